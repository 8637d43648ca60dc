//! What the model is told about each skill once the listing has been fitted to its budget.
//!
//! `host::claude::listing` gives the entries and fits them as Claude Code does. This audit adds what
//! baking would cost, and says what a maintainer should do.

mod doc;
mod findings;
mod json;
mod measure;
pub mod rules;

use rustc_hash::FxHashMap;
use serde::Serialize;

pub use doc::{bar, outcome};
pub use json::{BudgetJson, BudgetSummaryJson};
pub use measure::{Budget, Share};

use super::contract::Audit;
use super::settled::Settled;
use crate::bake;
use crate::host::Loadout;
use crate::host::claude::listing::{self, Limits};
use crate::model::{ComponentId, Doc, Finding};
use crate::rank::RankError;
use crate::repo::Fleet;
use crate::store::Store;

pub struct BudgetInput<'a> {
    pub loadout: &'a Loadout,
    /// The repository's rows, with the fleet that they are about.
    pub rows: Option<(&'a Fleet, &'a Store)>,
    pub limits: Limits,
    /// Recent use, by name.
    pub priorities: FxHashMap<String, f64>,
    /// What was read, where that is not simply the loadout.
    pub subject: String,
    /// Whether this is the listing that `budget_caveat` is about: the whole repository under the default limits.
    pub is_recorded: bool,
}

impl Audit for Budget {
    type Input<'a> = BudgetInput<'a>;

    fn run(input: BudgetInput) -> Result<(Budget, Vec<Finding>), RankError> {
        let rows = || input.rows.iter().flat_map(|&(fleet, store)| store.rows().map(move |row| (fleet, row)));
        let mut pending: FxHashMap<&ComponentId, usize> = FxHashMap::default();
        for (component, length) in
            rows().filter_map(|(fleet, row)| fleet.component(&row.component).zip(bake::listing::pending(row)))
        {
            *pending.entry(&component.id).or_default() += length;
        }
        let mut entries = listing::entries(input.loadout, &input.limits, &input.priorities);
        for entry in &mut entries {
            entry.pending = entry.component.as_ref().and_then(|id| pending.get(id)).copied().unwrap_or(0);
        }

        let budget = Budget::new(input.subject.clone(), entries, input.limits);
        let mut found = findings::of(&budget);
        found.extend(findings::stale_caveats(
            rows().map(|(_, row)| row).filter(|_| input.is_recorded),
            budget.overflow() > 0,
        ));
        found.extend(input.loadout.findings.iter().cloned());
        Ok((budget, found))
    }

    fn doc(&self, findings: &Settled) -> Doc {
        doc::report(self, findings)
    }

    fn json<'a>(&'a self, findings: &'a Settled) -> impl Serialize {
        BudgetJson::of(self, findings)
    }
}
