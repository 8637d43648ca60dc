//! The requests for each built-in's job, and how well the best of them fits a component.

use std::iter;

use rustc_hash::FxHashMap;

use super::vector::{Index, Rarity, Vector};
use crate::rank::words::{Term, TermSpan};

#[derive(Default)]
pub struct Requests {
    vectors: Index,
    /// For each word, the requests that hold it, with its share of each. The shares of a request sum to 1.
    shares: FxHashMap<Term, Vec<(usize, f32)>>,
    /// The place of the built-in that each request belongs to.
    owners: Vec<usize>,
}

/// The best that any of one built-in's requests does, by each measure.
#[derive(Clone, Copy, Default)]
pub struct Fit {
    pub cosine: f32,
    /// The share of the request's words that the component has. Unlike a cosine, a long description loses nothing.
    pub covered: f32,
}

impl Requests {
    pub fn insert(&mut self, owner: usize, tokens: &[TermSpan], vector: &Vector, rarity: &Rarity) {
        let request = self.owners.len();
        self.owners.push(owner);
        self.vectors.insert(request, vector);
        let mut words: Vec<Term> = tokens.iter().map(|token| token.term).collect();
        words.sort_unstable();
        words.dedup();
        let weight = |word| rarity.of(word) * rarity.of(word);
        let total: f32 = words.iter().map(|&word| weight(word)).sum();
        for word in words {
            self.shares.entry(word).or_default().push((request, weight(word) / total));
        }
    }

    /// One for each of the `owners` built-ins.
    pub fn fits(&self, component: &Vector, owners: usize) -> Vec<Fit> {
        let mut each = vec![Fit::default(); self.owners.len()];
        self.vectors.products(component, |request, product| each[request].cosine += product);
        for &(request, share) in
            component.entries().iter().filter_map(|(term, _)| self.shares.get(term)).flatten()
        {
            each[request].covered += share;
        }
        let mut best = vec![Fit::default(); owners];
        for (&owner, fit) in iter::zip(&self.owners, each).filter(|(_, fit)| fit.cosine > 0.0) {
            let best = &mut best[owner];
            *best = Fit { cosine: best.cosine.max(fit.cosine), covered: best.covered.max(fit.covered) };
        }
        best
    }
}
