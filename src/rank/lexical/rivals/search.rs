//! Finds the pairs of vectors that are alike, without comparing them all.
//!
//! Pairs are found through an index that leaves out each text's commonest terms, as many as could
//! not reach the threshold alone (Bayardo's prefix filter). That misses no pair, but is quadratic
//! where thousands of texts draw on one vocabulary. So the work for one text has two limits,
//! `MOST_ENTRIES` and `MOST_COSINES`, and is spent on its rarest terms, which weigh most.
//! `reference/ranking.md` says where the limits start to count and what is lost there.

use std::iter;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::rank::lexical::vector::{Bag, Rarity};
use crate::rank::similar::Similar;
use crate::rank::words::Term;

/// The length of a vector's unindexed part, as a share of the threshold. Any share under 1 is exact;
/// a lower one reads more of the index and leaves fewer cosines to work out.
const UNINDEXED: f32 = 0.5;
/// The most entries of the index that are read for one text.
const MOST_ENTRIES: usize = 2000;
/// The most earlier texts that one text is compared with in full.
const MOST_COSINES: usize = 2 * Similar::MOST_PARTNERS;

/// A vector whose terms are numbered from the commonest, in that order.
type Numbered = Vec<(u32, f32)>;

pub struct Vectors {
    vectors: Vec<Numbered>,
    terms: usize,
}

impl Vectors {
    pub fn new(bags: Vec<Bag>, rarity: &Rarity) -> Vectors {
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
        Vectors { vectors: vectors.collect(), terms: terms.len() }
    }

    /// What `judge` makes of each place, given the earlier ones whose cosine with it is `floor` or more.
    pub fn alike<T: Send>(
        &self,
        floor: f32,
        judge: impl Fn(usize, Vec<(usize, f32)>) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let search = PairSearch::new(self, floor);
        let scratch = || (vec![0.0; self.terms], vec![0.0; self.vectors.len()]);
        let places = (0..self.vectors.len()).into_par_iter();
        let found = places.map_init(scratch, |(spread, sums), b| judge(b, search.earlier(b, spread, sums)));
        found.flatten_iter().collect()
    }

    pub fn cosine(&self, a: usize, b: usize) -> f32 {
        let other = &self.vectors[b];
        let find = |number| other.binary_search_by_key(number, |&(number, _)| number).ok();
        self.vectors[a].iter().filter_map(|(number, x)| Some(x * other[find(number)?].1)).sum()
    }
}

struct PairSearch<'a> {
    vectors: &'a [Numbered],
    /// For each term, the texts that are indexed under it, in order, with its weight there.
    postings: Vec<Vec<(u32, f32)>>,
    /// The lowest cosine that is wanted.
    floor: f32,
}

impl<'a> PairSearch<'a> {
    fn new(all: &'a Vectors, floor: f32) -> PairSearch<'a> {
        let mut postings = vec![Vec::new(); all.terms];
        for (place, vector) in iter::zip(0.., &all.vectors) {
            indexed(vector, floor).iter().for_each(|&(term, x)| postings[term as usize].push((place, x)));
        }
        PairSearch { vectors: &all.vectors, postings, floor }
    }

    /// The texts before `b` that reach the floor, with their cosines. `weights` has a zero for
    /// each term and `sums` for each text, and both are left so.
    fn earlier(&self, b: usize, weights: &mut [f32], sums: &mut [f32]) -> Vec<(usize, f32)> {
        let mut found = self.candidates(b, sums);
        if found.len() > MOST_COSINES {
            found.select_nth_unstable_by(MOST_COSINES, |x, y| y.1.total_cmp(&x.1).then(x.0.cmp(&y.0)));
            found.truncate(MOST_COSINES);
        }
        self.vectors[b].iter().for_each(|&(term, x)| weights[term as usize] = x);
        for (a, cosine) in &mut found {
            *cosine = self.vectors[*a].iter().map(|&(term, y)| weights[term as usize] * y).sum();
        }
        self.vectors[b].iter().for_each(|&(term, _)| weights[term as usize] = 0.0);
        found.retain(|&(_, cosine)| cosine >= self.floor);
        found
    }

    /// The promising texts before `b`, each with the part of its cosine that the index shows.
    fn candidates(&self, b: usize, sums: &mut [f32]) -> Vec<(usize, f32)> {
        let (mut read, mut room, mut share_read) = (Vec::new(), MOST_ENTRIES, 0.0);
        for &(term, x) in indexed(&self.vectors[b], self.floor).iter().rev() {
            let all = &self.postings[term as usize];
            let earlier = all[..all.len().min(room + 1)].partition_point(|&(a, _)| (a as usize) < b);
            let entries = &all[..earlier.min(room)];
            entries.iter().for_each(|&(a, y)| sums[a as usize] += x * y);
            read.push(entries);
            if earlier > room {
                break;
            }
            room -= earlier;
            share_read += x * x;
        }
        // Unindexed terms add less than `UNINDEXED` of the floor. Where the room ran out early, a
        // pair need only show as much of the floor as was read of the text.
        let least = (self.floor * f32::min(1.0 - UNINDEXED, share_read)).max(f32::MIN_POSITIVE);
        let mut found = Vec::new();
        for &(a, _) in read.into_iter().flatten() {
            let sum = std::mem::take(&mut sums[a as usize]);
            if sum >= least {
                found.push((a as usize, sum));
            }
        }
        found
    }
}

/// A vector less its commonest terms.
fn indexed(vector: &Numbered, floor: f32) -> &[(u32, f32)] {
    let mut squares = 0.0;
    let is_left_out = |(_, x): &&(u32, f32)| {
        squares += x * x;
        f32::sqrt(squares) < UNINDEXED * floor
    };
    &vector[vector.iter().take_while(is_left_out).count()..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::words::tokens;

    fn vectors(texts: &[String]) -> Vectors {
        let bag = |text: &String| {
            let mut bag = Bag::default();
            bag.add_words(&tokens(text), 1.0);
            bag.summed()
        };
        let bags = Vec::from_iter(texts.iter().map(bag));
        let rarity = Rarity::new(&bags, |holders| (texts.len() as f64 / holders).ln_1p());
        Vectors::new(bags, &rarity)
    }

    fn pairs(all: &Vectors, floor: f32) -> FxHashSet<(usize, usize)> {
        FxHashSet::from_iter(all.alike(floor, |b, earlier| earlier.iter().map(|&(a, _)| (a, b)).collect()))
    }

    #[test]
    fn the_index_finds_what_comparing_every_pair_finds() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut text = || {
            let words = (0..random.usize(0..12))
                .map(|_| format!("w{}", random.usize(1..7).pow(2) + random.usize(..3)));
            words.collect::<Vec<_>>().join(" ")
        };
        let all = vectors(&Vec::from_iter((0..MOST_COSINES).map(|_| text())));
        for floor in [0.01, 0.3, 0.51, 0.7] {
            let every = (0..MOST_COSINES).flat_map(|b| (0..b).map(move |a| (a, b)));
            let expected = FxHashSet::from_iter(every.filter(|&(a, b)| all.cosine(a, b) >= floor));
            assert!(!expected.is_empty());
            assert_eq!(pairs(&all, floor), expected, "at {floor}");
        }
    }

    #[test]
    fn past_the_limits_a_family_stays_linked_and_rare_words_still_meet() {
        let text = |words: &str| format!("Reviews code {words}");
        let mut texts = vec![text("for bugs and style"); MOST_ENTRIES + 2];
        texts.extend([text("for bugs in kiln firmware"), text("for style in kiln firmware")]);
        let pairs = pairs(&vectors(&texts), 0.5);
        let partners = |b| FxHashSet::from_iter(pairs.iter().filter(|pair| pair.1 == b).map(|pair| pair.0));
        assert_eq!(partners(MOST_ENTRIES + 1), (0..MOST_COSINES).collect());
        assert_eq!(partners(MOST_ENTRIES + 3), FxHashSet::from_iter([MOST_ENTRIES + 2]));
    }
}
