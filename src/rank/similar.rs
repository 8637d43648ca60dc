//! A pair of alike texts, and the rounding of every score.

use std::cmp::Ordering;

/// Two texts that are alike, by their places in the list; `a` is before `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similar {
    pub a: usize,
    pub b: usize,
    pub score: f64,
    pub jobs: Jobs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jobs {
    /// Nothing in their names or descriptions tells them apart.
    Same,
    /// At least one has a speciality, so only some requests fit both.
    Overlapping,
}

impl Similar {
    /// Keeps a thousand variants of one text from making half a million pairs.
    pub const MOST_PARTNERS: usize = 50;

    pub(super) fn new(a: usize, b: usize, score: f32, jobs: Jobs) -> Similar {
        Similar { a, b, score: rounded(score), jobs }
    }

    /// The best of one text's `pairs`.
    pub(super) fn closest(pairs: impl Iterator<Item = Similar>, threshold: f64) -> Vec<Similar> {
        let mut pairs: Vec<_> = pairs.filter(|pair| pair.score > 0.0 && pair.score >= threshold).collect();
        if pairs.len() > Similar::MOST_PARTNERS {
            pairs.select_nth_unstable_by(Similar::MOST_PARTNERS, Similar::best_first);
            pairs.truncate(Similar::MOST_PARTNERS);
        }
        pairs.shrink_to_fit();
        pairs
    }

    pub(super) fn best_first(&self, other: &Similar) -> Ordering {
        other.score.total_cmp(&self.score).then((self.a, self.b).cmp(&(other.a, other.b)))
    }
}

/// More than rounding can add to a score.
pub(super) const ROUNDING: f32 = 1e-4;

pub(super) fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1e4).round() / 1e4
}
