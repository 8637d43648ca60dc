//! A pair of alike texts, and the rounding of every score.

use std::cmp::Ordering;

/// Two texts that are alike, by their places in the list; `a` is before `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similar {
    pub a: usize,
    pub b: usize,
    pub score: f64,
}

impl Similar {
    /// Keeps a thousand copies of one text from making half a million pairs. They stay one cluster.
    pub(super) const MOST_PARTNERS: usize = 50;

    /// The pairs of `b` with the best of these earlier texts.
    pub(super) fn closest(
        b: usize,
        earlier: impl IntoIterator<Item = (usize, f32)>,
        threshold: f64,
    ) -> Vec<Similar> {
        let pairs = earlier.into_iter().map(|(a, score)| Similar { a, b, score: rounded(score) });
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
