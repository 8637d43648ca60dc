//! The scores of one fleet against one inventory.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::audit::texts;
use crate::model::Scorer;
use crate::native::Inventory;
use crate::rank::{RankError, Ranker, Scores, Why};
use crate::repo::Fleet;

/// Every surface against every component, by their indices in the inventory and the fleet.
/// Rulings and baked text change no score, so this lasts until either list is read again.
#[derive(Clone, Debug)]
pub struct Scored {
    pub scorer: Scorer,
    scores: Scores,
    /// A surface's row in `scores`. Internal surfaces have none.
    rows: FxHashMap<usize, usize>,
}

impl Scored {
    pub fn new(fleet: &Fleet, inventory: &Inventory, ranker: &Ranker) -> Result<Scored, RankError> {
        let public = || inventory.surfaces.iter().enumerate().filter(|(_, surface)| !surface.internal);
        let surfaces: Vec<_> = public().map(|(_, surface)| texts::of_surface(surface)).collect();
        let components: Vec<_> = fleet.components.par_iter().map(texts::of_component).collect();
        Ok(Scored {
            scorer: ranker.scorer(),
            scores: ranker.cross(&surfaces, &components)?,
            rows: public().enumerate().map(|(row, (index, _))| (index, row)).collect(),
        })
    }

    pub fn surfaces_scored(&self) -> usize {
        self.rows.len()
    }

    pub fn score(&self, surface: usize, component: usize) -> Option<f64> {
        self.scores.score(*self.rows.get(&surface)?, component)
    }

    /// The components that score `threshold` or more against a surface, best first.
    pub fn above(&self, surface: usize, threshold: f64) -> Vec<(usize, f64)> {
        self.rows.get(&surface).map_or_else(Vec::new, |&row| self.scores.above(row, threshold))
    }

    /// What a pair has in common. Worked out on each call, so ask only for the pairs that are shown.
    pub fn why(&self, surface: usize, component: usize) -> Why {
        self.rows.get(&surface).map_or_else(Why::default, |&row| self.scores.why(row, component))
    }
}
