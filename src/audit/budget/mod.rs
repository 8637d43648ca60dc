//! What the model is told about each skill once the listing has been fitted to its budget.
//!
//! `host::claude::listing` gives the entries and fits them as Claude Code does. This audit adds what
//! baking would cost, and says what a maintainer should do.

mod doc;
mod json;
mod measure;
pub mod rules;

use rustc_hash::FxHashMap;
use serde::Serialize;

pub use doc::{bar, outcome};
pub use json::{BudgetJson, BudgetSummaryJson};
pub use measure::Budget;

use super::contract::Audit;
use super::settled::Settled;
use crate::host::Loadout;
use crate::host::claude::listing::{self, Fate, Limits};
use crate::model::{ComponentId, Doc, Facts, Finding, Row, shell};
use crate::rank::RankError;
use crate::repo::Fleet;
use crate::store::Store;
use crate::sys::text::{count, thousands};

pub struct BudgetInput<'a> {
    pub loadout: &'a Loadout,
    /// The repository's rows, with the fleet that they are about.
    pub rows: Option<(&'a Fleet, &'a Store)>,
    /// The characters that `apply` has yet to add to a description.
    pub pending: FxHashMap<&'a ComponentId, usize>,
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
        let mut entries = listing::entries(input.loadout, &input.limits, &input.priorities);
        for entry in &mut entries {
            entry.pending =
                entry.component.as_ref().and_then(|id| input.pending.get(id)).copied().unwrap_or(0);
        }

        let budget = Budget::new(input.subject.clone(), entries, input.limits);
        let mut found = findings(&budget);
        let (recorded, exposed) = (rows().filter(|_| input.is_recorded), budget.overflow() > 0);
        found.extend(recorded.filter_map(|(_, row)| stale_caveat(row, exposed)));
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

const LARGEST_NAMED: usize = 3;

fn findings(budget: &Budget) -> Vec<Finding> {
    let cap = budget.limits.cap;
    let too_long = budget.with_fates().filter(|(entry, fate)| entry.length > cap && *fate != Fate::Unlisted);
    let cut = too_long.filter_map(|(entry, _)| {
        let (place, facts) = (entry.place()?, Facts::of([entry.length, cap]));
        let [length, lost] = [entry.length, entry.length - cap].map(thousands);
        let detail =
            format!("Its listing text is {length} characters, and the model never sees the last {lost}.");
        Some(Finding::new(&rules::ENTRY_OVER_CAP, &entry.name, facts, detail).at(place.path, place.line))
    });
    over_budget(budget).into_iter().chain(cut).collect()
}

fn over_budget(budget: &Budget) -> Option<Finding> {
    let largest: Vec<_> = budget.ours().into_iter().take(LARGEST_NAMED).map(|(entry, _)| entry).collect();
    if budget.overflow() == 0 || largest.is_empty() {
        return None;
    }
    let sizes: Vec<String> =
        largest.iter().map(|entry| format!("{} ({})", entry.name, thousands(budget.cost(entry)))).collect();
    let detail = format!(
        "The listing needs {} of {} characters, assuming {}, so {}{} would be listed by name only. Largest: {}.",
        thousands(budget.demand()),
        thousands(budget.limits.budget()),
        budget.limits,
        if budget.is_estimate() { "an estimated " } else { "" },
        count(budget.dropped().len(), "entry"),
        sizes.join(", "),
    );
    let facts = Facts::of([budget.demand(), budget.limits.budget()]);
    let mut finding = Finding::new(&rules::LISTING_OVER_BUDGET, "skill listing", facts, detail);
    finding.places = largest.iter().filter_map(|entry| entry.place()).collect();
    Some(finding)
}

/// For a row with a baked phrase whose `budget_caveat` is not `exposed`.
fn stale_caveat(row: &Row, exposed: bool) -> Option<Finding> {
    let detail = if exposed {
        "The listing is over budget, so its phrase may never reach the model, and the ruling does not say so."
    } else {
        "The listing fits its budget, and the ruling still warns that its phrase may be dropped."
    };
    (row.baked.description_phrase && row.budget_caveat != exposed).then(|| {
        Finding::new(&rules::STALE_BUDGET_CAVEAT, row.pair().to_string(), Facts::of([exposed]), detail)
            .told_apart_by(row.native.class)
            .fix(format!("Run `{}`.", shell::command("skillvet apply", &row.component.plugin, &[])))
    })
}
