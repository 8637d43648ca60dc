//! Components against each other, by their descriptions alone.
//!
//! Here rarity does come from the texts themselves, because what a whole plugin repeats is no sign
//! that two of its skills compete. Pairs are found through an index that leaves out each text's
//! commonest terms, as many as could not reach the threshold alone (Bayardo's prefix filter). No
//! pair is missed, and texts that share only common words are never compared.

use std::iter;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::vector::{Bag, Rarity};
use crate::rank::scores::ROUNDING;
use crate::rank::words::{Term, tokens};
use crate::rank::{Similar, Text, claims::claims};

/// Rarity is worked out as if there were this many more texts, which keeps a small set steady.
const PADDING: f64 = 30.0;
/// A sentence that this many different descriptions hold is boilerplate.
const BOILERPLATE: usize = 3;

/// A vector whose terms are numbered from the commonest, in that order.
type Numbered = Vec<(u32, f32)>;

pub struct Peers {
    vectors: Vec<Numbered>,
    terms: usize,
}

/// The part of a vector that is not indexed.
struct Prefix {
    terms: usize,
    length: f32,
}

impl Peers {
    pub fn new(texts: &[Text]) -> Peers {
        let repeats = repeats(texts);
        let bags = texts.par_iter().map(|text| {
            let mut bag = Bag::default();
            for claim in claims(&text.description) {
                let count = repeats.get(claim).map_or(1.0, |&holders| 1.0 / holders as f32);
                bag.add_words(&tokens(claim), count);
            }
            bag.summed()
        });
        let bags: Vec<Bag> = bags.collect();
        let all = texts.len() as f64 + PADDING;
        let rarity = Rarity::new(&bags, |holders| (all / (holders + 2.0)).ln_1p());
        let vectors: Vec<_> = bags.into_par_iter().map(|bag| rarity.vector(bag)).collect();

        let terms: FxHashSet<Term> =
            vectors.iter().flat_map(|v| v.entries()).map(|&(term, _)| term).collect();
        let mut terms: Vec<_> = terms.into_iter().map(|term| (rarity.of(term), term)).collect();
        terms.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let numbers: FxHashMap<Term, u32> = iter::zip(terms.iter().map(|&(_, term)| term), 0..).collect();
        let vectors = vectors.into_par_iter().map(|vector| {
            let mut numbered: Numbered =
                vector.entries().iter().map(|(term, x)| (numbers[term], *x)).collect();
            numbered.sort_unstable_by_key(|&(number, _)| number);
            numbered
        });
        Peers { vectors: vectors.collect(), terms: terms.len() }
    }

    /// The pairs whose cosine is `threshold` or more.
    pub fn pairs(&self, threshold: f64) -> Vec<Similar> {
        let search = Search::new(self, threshold as f32 - ROUNDING);
        let scratch = || (vec![0.0; self.terms], vec![0.0; self.vectors.len()]);
        let found = (0..self.vectors.len()).into_par_iter().map_init(scratch, |(spread, sums), b| {
            Similar::closest(b, search.earlier(b, spread, sums), threshold)
        });
        found.flatten_iter().collect()
    }

    pub fn cosine(&self, a: usize, b: usize) -> f32 {
        let other = &self.vectors[b];
        let find = |number| other.binary_search_by_key(number, |&(number, _)| number).ok();
        self.vectors[a].iter().filter_map(|(number, x)| Some(x * other[find(number)?].1)).sum()
    }
}

/// Each sentence of boilerplate, with the number of descriptions that hold it.
fn repeats(texts: &[Text]) -> FxHashMap<&str, usize> {
    let different: FxHashSet<&str> = texts.iter().map(|text| text.description.as_str()).collect();
    let mut holders = FxHashMap::default();
    different.into_iter().flat_map(claims).for_each(|claim| *holders.entry(claim).or_default() += 1);
    holders.retain(|_, holders| *holders >= BOILERPLATE);
    holders
}

struct Search<'a> {
    vectors: &'a [Numbered],
    prefixes: Vec<Prefix>,
    /// For each term, the texts that are indexed under it, in order.
    postings: Vec<Vec<(u32, f32)>>,
    floor: f32,
}

impl<'a> Search<'a> {
    fn new(peers: &'a Peers, floor: f32) -> Search<'a> {
        let mut postings = vec![Vec::new(); peers.terms];
        let mut prefixes = Vec::with_capacity(peers.vectors.len());
        for (place, vector) in iter::zip(0.., &peers.vectors) {
            let lengths = vector.iter().scan(0.0, |squares: &mut f32, (_, x)| {
                *squares += x * x;
                Some(squares.sqrt())
            });
            // Stopping short of the floor indexes a little more and leaves far fewer pairs to finish.
            let short = iter::zip(1.., lengths).take_while(|&(_, length)| length < 0.7 * floor);
            let (terms, length) = short.last().unwrap_or((0, 0.0));
            vector[terms..].iter().for_each(|&(number, x)| postings[number as usize].push((place, x)));
            prefixes.push(Prefix { terms, length });
        }
        Search { vectors: &peers.vectors, prefixes, postings, floor }
    }

    /// The texts before `b` that may reach the floor, with their cosines. `spread` has a zero for
    /// each term and `sums` for each text, and both are left so.
    fn earlier(&self, b: usize, spread: &mut [f32], sums: &mut [f32]) -> Vec<(usize, f32)> {
        let mut met = Vec::new();
        for &(number, x) in &self.vectors[b] {
            spread[number as usize] = x;
            for &(a, y) in self.postings[number as usize].iter().take_while(|&&(a, _)| (a as usize) < b) {
                if sums[a as usize] == 0.0 {
                    met.push(a as usize);
                }
                sums[a as usize] += x * y;
            }
        }
        let finish = |a: usize| {
            let (sum, prefix) = (std::mem::take(&mut sums[a]), &self.prefixes[a]);
            (sum + prefix.length >= self.floor).then(|| {
                let rest =
                    self.vectors[a][..prefix.terms].iter().map(|&(number, y)| spread[number as usize] * y);
                (a, sum + rest.sum::<f32>())
            })
        };
        let found = met.into_iter().filter_map(finish).collect();
        self.vectors[b].iter().for_each(|&(number, _)| spread[number as usize] = 0.0);
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_what_comparing_every_pair_finds() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut text = || {
            let words = (0..random.usize(0..12))
                .map(|_| format!("w{}", random.usize(1..7).pow(2) + random.usize(..3)));
            Text { description: words.collect::<Vec<_>>().join(" "), ..Text::default() }
        };
        let texts: Vec<Text> = (0..Similar::MOST_PARTNERS).map(|_| text()).collect();
        let peers = Peers::new(&texts);
        for threshold in [0.0, 0.3, 0.5, 0.7] {
            let every = (0..texts.len())
                .flat_map(|b| Similar::closest(b, (0..b).map(|a| (a, peers.cosine(a, b))), threshold));
            let places =
                |pairs: Vec<Similar>| pairs.iter().map(|pair| (pair.a, pair.b)).collect::<FxHashSet<_>>();
            let expected = places(every.collect());
            assert!(!expected.is_empty());
            assert_eq!(places(peers.pairs(threshold)), expected, "at {threshold}");
        }
    }
}
