//! The scores of surfaces against components.

use std::sync::Arc;

use super::error::RankError;
use super::lexical;
use super::semantic::{Embedding, Semantic, closest_sentences};
use super::similar::{ROUNDING, rounded};
use super::tables::{self, Reach, Role};
use super::text::Text;

/// Every surface's score against every component, by their places in the lists given to `Ranker::cross`.
#[derive(Clone, Debug)]
pub struct Scores {
    /// A row for each surface, since `above` reads one whole.
    table: Vec<Vec<f32>>,
    surfaces: Vec<Text>,
    components: Vec<Text>,
    /// Of the surfaces, then of the components. The lexical scorer leaves none.
    encodings: Vec<Arc<Embedding>>,
}

/// Why a pair is a candidate.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Why {
    /// The words that they share, the most telling first. Some may stand only as a synonym, or in a wording.
    pub words: Vec<String>,
    /// The two closest sentences, the surface's first. Only from the semantic scorer.
    pub sentences: Option<(String, String)>,
}

/// What evidence for the built-in of this name is worth. The same words say less of a setting than of a job
/// that skills often do, and less of a rare way to do a job than of the usual one.
pub(super) fn weight(surface: &str) -> f32 {
    let Some((job, role)) = tables::job_and_role(surface) else { return 1.0 };
    let of_job = match job.reach {
        Reach::Common => 1.0,
        Reach::Narrow => 0.85,
        Reach::Plumbing => 0.4,
    };
    let of_role = match role {
        Role::Usual => 1.0,
        Role::Sibling => 0.85,
        Role::Rare => 0.7,
    };
    of_job * of_role
}

/// Evidence has no upper limit. A score bends towards 1 and never meets it, so the best pairs keep their order.
pub(super) fn eased(evidence: f32) -> f32 {
    const BEND: f32 = 0.7;
    const ROOM: f32 = 1.0 - BEND;
    if evidence > BEND { 1.0 - ROOM * ROOM / (evidence - BEND + ROOM) } else { evidence.max(0.0) }
}

impl Scores {
    pub(super) fn new(
        surfaces: &[Text],
        components: &[Text],
        semantic: Option<&Semantic>,
    ) -> Result<Scores, RankError> {
        let mut by_component = lexical::evidence(surfaces, components);
        let encodings = match semantic {
            Some(semantic) => semantic.add_meaning(surfaces, components, &mut by_component)?,
            None => Vec::new(),
        };
        let weights: Vec<f32> = surfaces.iter().map(|surface| weight(&surface.name)).collect();
        let mut table: Vec<_> = surfaces.iter().map(|_| Vec::with_capacity(components.len())).collect();
        for evidence in by_component {
            for ((row, weight), evidence) in table.iter_mut().zip(&weights).zip(evidence) {
                row.push(eased(weight * evidence));
            }
        }
        Ok(Scores { table, surfaces: surfaces.to_vec(), components: components.to_vec(), encodings })
    }

    /// `None` where the two have nothing in common.
    pub fn score(&self, surface: usize, component: usize) -> Option<f64> {
        let score = rounded(self.table[surface][component]);
        (score > 0.0).then_some(score)
    }

    /// The components that score `threshold` or more against `surface`: best first, ties in list order.
    pub fn above(&self, surface: usize, threshold: f64) -> Vec<(usize, f64)> {
        let near =
            (0..self.components.len()).filter(|&c| self.table[surface][c] >= threshold as f32 - ROUNDING);
        let scored = near.filter_map(|component| Some((component, self.score(surface, component)?)));
        let mut kept: Vec<_> = scored.filter(|&(_, score)| score >= threshold).collect();
        kept.sort_by(|x, y| y.1.total_cmp(&x.1));
        kept
    }

    /// Worked out on each call, without the model, so ask only for the pairs that are shown.
    pub fn why(&self, surface: usize, component: usize) -> Why {
        let (theirs, ours) = (&self.surfaces[surface], &self.components[component]);
        let encodings = self.encodings.get(surface).zip(self.encodings.get(self.surfaces.len() + component));
        let sentences = encodings.and_then(|(a, b)| closest_sentences((theirs, a), (ours, b)));
        Why { words: lexical::shared_words(theirs, ours), sentences }
    }
}
