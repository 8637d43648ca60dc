//! Which components do the job of something that Claude Code ships.
//!
//! 1. `Scored` ranks every surface against every component. It is the slow part, and knows no rulings.
//! 2. `Detection` takes out what is ruled, adds seeds and shared names, and cuts the rest.
//! 3. `recheck` finds the rows whose surface or component has changed since they were ruled.
//! 4. `gate` turns whatever waits for a person into findings.
//! 5. `Precedents` orders the candidates for a person by what has been ruled on their like.

mod candidate;
mod detection;
mod doc;
pub mod gate;
mod json;
mod outcome;
mod precedent;
pub mod recheck;
mod recommendation;
mod resolver;
pub mod rules;
mod scored;

use std::sync::Arc;

use serde::Serialize;

pub use candidate::Candidate;
pub use detection::{Detection, Ranking};
pub use doc::by_component;
pub use json::{OverlapJson, PairJson};
pub use outcome::Overlap;
pub use precedent::{Precedent, Precedents};
pub use recommendation::Recommender;
pub use resolver::{PairResolver, PairSide, own_text};
pub use scored::Scored;

use super::contract::Audit;
use super::settled::Settled;
use super::usage::PairUse;
use crate::model::{Doc, Finding, Pair, Scorer, Severity};
use crate::native::Inventory;
use crate::rank::{RankError, Ranker};
use crate::repo::Fleet;
use crate::store::Store;
use crate::store::pairs::Seed;

pub struct OverlapInput<'a> {
    pub fleet: &'a Arc<Fleet>,
    pub inventory: &'a Arc<Inventory>,
    pub ignored: &'a [String],
    pub store: Option<&'a Store>,
    pub seeds: &'a [Seed],
    pub ranker: &'a Ranker,
    pub ranking: Ranking,
    pub files: gate::Files<'a>,
    /// Gives `None` where use is unknown.
    pub use_of: &'a dyn Fn(&Pair) -> Option<PairUse>,
}

impl Audit for Overlap {
    type Input<'a> = OverlapInput<'a>;

    /// Unruled candidates, resurfaced dismissals and rows due for recheck.
    fn run(input: OverlapInput) -> Result<(Overlap, Vec<Finding>), RankError> {
        let OverlapInput { fleet, inventory, ignored, store, ranking, .. } = input;
        let resolver = PairResolver { fleet, inventory, ignored };
        let scored = Scored::new(fleet, inventory, input.ranker)?;
        let detection = Detection::find(&resolver, &scored, store, input.seeds, ranking);
        let standings = recheck::of_rows(&resolver, store.into_iter().flat_map(Store::rows));

        let pairs =
            detection.candidates.iter().map(|one| &one.pair).chain(standings.iter().map(|row| &row.pair));
        let uses = pairs.filter_map(|pair| Some((pair.clone(), (input.use_of)(pair)?))).collect();
        let (fleet, inventory, store) = (Arc::clone(fleet), Arc::clone(inventory), store.cloned());
        let overlap = Overlap {
            fleet,
            inventory,
            ignored: ignored.to_vec(),
            store,
            scored,
            ranking,
            detection,
            standings,
            uses,
        };
        let findings = gate::findings(&overlap, &input.files);
        Ok((overlap, findings))
    }

    fn fails_on(finding: &Finding) -> bool {
        finding.severity == Severity::Error
    }

    fn doc(&self, _: &Settled) -> Doc {
        doc::candidates(self)
    }

    fn json<'a>(&'a self, _: &'a Settled) -> impl Serialize {
        OverlapJson::of(self)
    }

    fn scorer(&self) -> Option<Scorer> {
        Some(self.scored.scorer)
    }
}
