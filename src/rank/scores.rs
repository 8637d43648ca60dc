//! Every surface's score against every component.

use super::{Text, lexical};

/// Surfaces and components go by their places in the lists given to `Ranker::cross`.
#[derive(Clone, Debug)]
pub struct Scores {
    /// A row for each component.
    table: Vec<Vec<f32>>,
    surfaces: Vec<Text>,
    components: Vec<Text>,
}

/// Why a pair is a candidate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Why {
    /// The words that they share, the most telling first. `highlight` finds them in either text.
    pub words: Vec<String>,
    /// The two closest sentences, the surface's first. Only from the semantic scorer.
    pub sentences: Option<(String, String)>,
}

impl Why {
    pub(super) fn between(a: &Text, b: &Text) -> Why {
        Why { words: lexical::shared_words(a, b), sentences: None }
    }
}

impl Scores {
    pub(super) fn new(table: Vec<Vec<f32>>, surfaces: &[Text], components: &[Text]) -> Scores {
        Scores { table, surfaces: surfaces.to_vec(), components: components.to_vec() }
    }

    /// `None` where the two have nothing in common.
    pub fn score(&self, surface: usize, component: usize) -> Option<f64> {
        let score = rounded(self.table[component][surface]);
        (score > 0.0).then_some(score)
    }

    /// The components that score `threshold` or more against `surface`: best first, ties in list order.
    pub fn above(&self, surface: usize, threshold: f64) -> Vec<(usize, f64)> {
        let scored = (0..self.components.len()).filter_map(|c| Some((c, self.score(surface, c)?)));
        let mut kept: Vec<_> = scored.filter(|&(_, score)| score >= threshold).collect();
        kept.sort_by(|x, y| y.1.total_cmp(&x.1));
        kept
    }

    /// Worked out on each call, so ask only for the pairs that are shown.
    pub fn why(&self, surface: usize, component: usize) -> Why {
        Why::between(&self.surfaces[surface], &self.components[component])
    }
}

pub(super) fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1e4).round() / 1e4
}
