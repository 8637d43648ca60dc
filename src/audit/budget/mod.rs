//! What the model is told about each skill once the listing has been fitted to its budget.
//!
//! `host::claude::listing` gives the entries and fits them as Claude Code does. This audit adds what
//! baking would cost, and says what a maintainer should do. A marketplace is judged plugin by plugin.
//! `measure` has the sizes, and `dispensable` finds each `saving` that the owner of a machine could make.

mod dispensable;
mod doc;
mod findings;
mod json;
mod measure;
pub mod rules;
mod saving;

use rustc_hash::FxHashMap;
use serde::Serialize;

pub use dispensable::SavingsInput;
pub use doc::{bar, outcome};
pub use findings::stale_caveats;
pub use json::{BudgetJson, BudgetSummaryJson};
pub use measure::Budget;
pub use saving::Saving;

use super::contract::Audit;
use super::settled::Settled;
use crate::host::Loadout;
use crate::host::claude::listing::{self, BuildListing, Limits};
use crate::model::{ComponentId, Doc, Finding};
use crate::rank::RankError;

pub struct BudgetInput<'a> {
    pub loadout: &'a Loadout,
    pub build: &'a BuildListing,
    /// From `stale_caveats`.
    pub caveats: Vec<Finding>,
    /// The characters that `apply` has yet to add to a description.
    pub pending: FxHashMap<&'a ComponentId, usize>,
    pub limits: Limits,
    /// Recent use, by name.
    pub priorities: FxHashMap<String, f64>,
    /// What was read, where that is not simply the loadout.
    pub subject: String,
    /// Whether the user named the plugins that are installed together.
    pub is_chosen: bool,
    /// Whether no flag sets the budget's size.
    pub is_assumed: bool,
}

impl Audit for Budget {
    type Input<'a> = BudgetInput<'a>;

    fn run(input: BudgetInput) -> Result<(Budget, Vec<Finding>), RankError> {
        let mut entries = listing::entries(input.loadout, input.build, &input.limits, &input.priorities);
        for entry in &mut entries {
            entry.pending =
                entry.component.as_ref().and_then(|id| input.pending.get(id)).copied().unwrap_or(0);
        }

        let mut budget = Budget::new(input.subject.clone(), entries, input.limits, input.build.version);
        budget.agents = listing::agents(input.loadout);
        let is_whole_repository = input.loadout.is_repository() && !input.is_chosen;
        let budget = if is_whole_repository { budget.by_plugin() } else { budget };
        let mut found = findings::over_budget(&budget, input.loadout);
        found.extend(findings::on_an_older_model(&budget).filter(|_| input.is_assumed));
        found.extend(findings::over_cap(&budget).chain(input.caveats));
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
