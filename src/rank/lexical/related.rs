//! Words that stand in for a request's own, since people seldom use those of a description.

use std::iter;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::rank::tables::entries;
use crate::rank::words::{Term, tokens};

/// `semantic/relate.rs` makes this table.
const RELATED: &str = include_str!("../../../assets/ranking/related.txt");

/// What the closest related word counts for, and the place in its line at which one counts half of that.
const CLOSEST: f32 = 0.6;
const HALF_WAY: f32 = 8.0;
/// The share of their trigrams that two spellings of one word have in common.
const SAME_WORD: f32 = 0.5;

/// The terms that are related to `term`, each with what it counts for.
pub fn related(term: Term) -> impl Iterator<Item = (Term, f32)> {
    static LINES: LazyLock<FxHashMap<Term, &str>> = LazyLock::new(|| {
        let lines = entries(RELATED).filter_map(|line| line.split_once(':'));
        lines.filter_map(|(word, others)| Some((tokens(word).first()?.term, others))).collect()
    });
    // One at a time, so that two neighbours in a line are never read as a phrase.
    let others = LINES.get(&term).into_iter().flat_map(|others| others.split(' ')).flat_map(tokens);
    iter::zip(others, 0u8..).map(|(token, at)| (token.term, CLOSEST * HALF_WAY / (HALF_WAY + f32::from(at))))
}

/// Each three letters in a row of a word. They join what a stemmer does not: "auditor" and "audit", or a typo.
pub struct Trigrams(Vec<[char; 3]>);

impl Trigrams {
    pub fn of(word: &str) -> Trigrams {
        let letters = Vec::from_iter(format!(" {} ", word.to_lowercase()).chars());
        let mut trigrams = Vec::from_iter(letters.array_windows().copied());
        trigrams.sort_unstable();
        trigrams.dedup();
        Trigrams(trigrams)
    }

    /// What the other word counts for, if it is spelt much like this one.
    pub fn likeness(&self, other: &Trigrams) -> Option<f32> {
        let shared = self.0.iter().filter(|trigram| other.0.binary_search(trigram).is_ok()).count();
        Some((2 * shared) as f32 / (self.0.len() + other.0.len()) as f32).filter(|&share| share >= SAME_WORD)
    }
}
