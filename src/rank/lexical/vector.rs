//! Texts as sparse vectors of terms, and an index over them.

use rustc_hash::FxHashMap;

use crate::rank::words::{Term, TermSpan};

/// How often each term occurs, where one occurrence may count for more or less than another.
#[derive(Default)]
pub struct Bag(Vec<(Term, f32)>);

impl Bag {
    /// What a pair of neighbouring terms counts for, as a share of a single term.
    const NEIGHBOURS: f32 = 0.5;

    pub fn add_terms(&mut self, terms: impl Iterator<Item = Term>, count: f32) {
        self.0.extend(terms.map(|term| (term, count)));
    }

    pub fn add_words(&mut self, tokens: &[TermSpan], count: f32) {
        self.add_terms(tokens.iter().map(|token| token.term), count);
    }

    /// The words, and each two in a row: "code review" says more than "code" and "review" apart.
    pub fn add_phrases(&mut self, tokens: &[TermSpan], count: f32) {
        self.add_words(tokens, count);
        let neighbours = tokens.windows(2).map(|two| two[0].term.beside(two[1].term));
        self.0.extend(neighbours.map(|term| (term, count * Bag::NEIGHBOURS)));
    }

    /// Leaves each term once, with its total.
    pub fn summed(mut self) -> Bag {
        self.0.sort_by_key(|&(term, _)| term);
        self.0.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 += next.1;
            }
            same
        });
        self
    }
}

/// How much each term tells, from how few of some reference texts hold it.
pub struct Rarity {
    weights: FxHashMap<Term, f32>,
    unseen: f32,
}

impl Rarity {
    /// `weight` turns the number of summed `bags` that hold a term into its weight.
    pub fn new(bags: &[Bag], weight: impl Fn(f64) -> f64) -> Rarity {
        let mut weights = FxHashMap::<Term, f32>::default();
        bags.iter().flat_map(|bag| &bag.0).for_each(|&(term, _)| *weights.entry(term).or_default() += 1.0);
        // Narrowing to `f32` drops the last bits, in which platforms' logarithms differ.
        weights.values_mut().for_each(|holders| *holders = weight(f64::from(*holders)) as f32);
        Rarity { weights, unseen: weight(0.0) as f32 }
    }

    pub fn of(&self, term: Term) -> f32 {
        self.weights.get(&term).copied().unwrap_or(self.unseen)
    }

    pub fn vector(&self, bag: Bag) -> Vector {
        let Bag(mut terms) = bag.summed();
        terms.iter_mut().for_each(|(term, count)| *count = count.sqrt() * self.of(*term));
        let length = terms.iter().map(|(_, x)| x * x).sum::<f32>().sqrt();
        terms.iter_mut().for_each(|(_, x)| *x /= length);
        Vector(terms)
    }
}

/// The weight of each term in a text, sorted by term. Its length is 1 unless it is empty.
pub struct Vector(Vec<(Term, f32)>);

impl Vector {
    pub fn entries(&self) -> &[(Term, f32)] {
        &self.0
    }

    pub fn get(&self, term: Term) -> Option<f32> {
        self.0.binary_search_by_key(&term, |&(term, _)| term).ok().map(|at| self.0[at].1)
    }
}

/// For each term, the places of the vectors that hold it, with its weight in each.
#[derive(Default)]
pub struct Index(FxHashMap<Term, Vec<(usize, f32)>>);

impl Index {
    pub fn insert(&mut self, place: usize, vector: &Vector) {
        vector.0.iter().for_each(|&(term, x)| self.0.entry(term).or_default().push((place, x)));
    }

    /// Calls `add` for each term that `vector` shares with a place, with its part of their cosine.
    pub fn products(&self, vector: &Vector, mut add: impl FnMut(usize, f32)) {
        for (term, x) in &vector.0 {
            self.0.get(term).into_iter().flatten().for_each(|&(place, y)| add(place, x * y));
        }
    }
}
