//! Components against each other, by what a model chooses between: their names and descriptions.
//!
//! `search` finds the pairs whose words are alike. Here rarity does come from the texts themselves,
//! because what a whole plugin repeats is no sign that two of its skills compete. `profile` then
//! tells rivals from siblings and opposites, which share just as many words.

mod profile;
mod search;
mod vocabulary;

use rayon::prelude::*;

use super::vector::Rarity;
use crate::rank::similar::{Jobs, ROUNDING, Similar};
use crate::rank::text::Text;
use profile::{Claim, Profile, Relation, Usage};
use search::Vectors;

/// Rarity is worked out as if there were this many more texts, which keeps a small set steady.
const PADDING: f64 = 30.0;
/// How far each request that fits both raises the odds that they compete.
const SHARED_REQUEST: f32 = 0.25;
const MOST_REQUESTS: usize = 4;
/// The share of the odds that is left between specialists.
const SPECIALISTS: f32 = 0.6;
/// The odds that score 0.5, from which most pairs compete.
const EVEN: f32 = 0.56;
/// Only equal descriptions score 1.
const UNEQUAL: f32 = 0.99;

/// The texts of one set, ready to be compared with each other.
pub struct Rivals<'a> {
    texts: &'a [Text],
    profiles: Vec<Profile>,
    vectors: Vectors,
}

impl<'a> Rivals<'a> {
    pub fn new(texts: &'a [Text]) -> Rivals<'a> {
        let names = texts.iter().map(|text| text.name.as_str()).collect();
        let claims: Vec<_> = texts.par_iter().map(|text| Claim::all(text, &names)).collect();
        let usage = Usage::of(texts, &claims);
        let read = texts.par_iter().zip(&claims).map(|(text, claims)| Profile::read(text, claims, &usage));
        let (profiles, bags): (Vec<_>, Vec<_>) = read.map(|(profile, bag)| (profile, bag.summed())).unzip();
        let all = texts.len() as f64 + PADDING;
        let rarity = Rarity::new(&bags, |holders| (all / (holders + 2.0)).ln_1p());
        Rivals { texts, profiles, vectors: Vectors::new(bags, &rarity) }
    }

    /// The pairs that score `threshold` or more by their words.
    pub fn pairs(&self, threshold: f64) -> Vec<Similar> {
        self.vectors.alike(Rivals::least_likeness(threshold), |b, earlier| {
            Similar::closest(earlier.into_iter().filter_map(|(a, cosine)| self.pair(a, b, cosine)), threshold)
        })
    }

    /// No pair that is less alike can score `threshold`.
    pub fn least_likeness(threshold: f64) -> f32 {
        reweighed(threshold as f32 - ROUNDING, EVEN / (1.0 + SHARED_REQUEST * MOST_REQUESTS as f32))
    }

    pub fn cosine(&self, a: usize, b: usize) -> f32 {
        self.vectors.cosine(a, b)
    }

    /// Scores two texts whose `likeness` is a cosine. `None` for siblings and opposites.
    pub fn pair(&self, a: usize, b: usize, likeness: f32) -> Option<Similar> {
        let (one, other) = (&self.profiles[a], &self.profiles[b]);
        if self.texts[a].description == self.texts[b].description {
            return Some(Similar::new(a, b, 1.0, Jobs::Same));
        }
        let (share, jobs) = match one.relation(other) {
            Relation::Same => (1.0, Jobs::Same),
            Relation::Narrower => (1.0, Jobs::Overlapping),
            Relation::Specialists => (SPECIALISTS, Jobs::Overlapping),
            Relation::Siblings | Relation::Opposites => return None,
        };
        let requests = (one.requests_met_by(other) + other.requests_met_by(one)).min(MOST_REQUESTS);
        let score = reweighed(likeness.min(1.0), share * (1.0 + SHARED_REQUEST * requests as f32) / EVEN);
        Some(Similar::new(a, b, score.min(UNEQUAL), jobs))
    }
}

/// The chance whose odds are `factor` times those of `chance`.
fn reweighed(chance: f32, factor: f32) -> f32 {
    chance * factor / (chance * factor + 1.0 - chance)
}
