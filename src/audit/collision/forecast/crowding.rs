//! Who would lose a description in the skill listing.

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::installs::BeforeAndAfter;
use crate::audit::budget::Budget;
use crate::host::Loadout;
use crate::host::claude::listing::{self, BuildListing, Fate, Limits, ListingEntry};

/// What decides who keeps a description on this machine.
pub struct ListingRoom<'a> {
    pub build: &'a BuildListing,
    pub limits: Limits,
    /// By listed name.
    pub priorities: FxHashMap<String, f64>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Crowding {
    /// What is installed and has its description today, and would be listed by name only.
    pub pushed_out: Vec<PushedOut>,
    /// The pack's own entries that would get no description.
    pub name_only: Vec<String>,
    pub listing: ListingSizes,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PushedOut {
    pub name: String,
    /// Its plugin, or its level.
    source: String,
}

/// In characters.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ListingSizes {
    pub budget: usize,
    /// What the model gets.
    pub before: usize,
    pub after: usize,
    /// What it would get if no description were dropped.
    demand_before: usize,
    pub demand_after: usize,
    /// How many entries are the pack's.
    pub pack_entries: usize,
}

impl ListingRoom<'_> {
    pub(super) fn crowding(&self, install: BeforeAndAfter) -> Crowding {
        let [before, after] = [install.before, install.after].map(|loadout| self.measured(loadout));
        let described = listed(&before).filter(|(_, fate)| *fate != Fate::NameOnly);
        let described: FxHashSet<&str> = described.map(|(entry, _)| entry.name.as_str()).collect();
        let newcomers: FxHashSet<_> = install.newcomers().map(|one| (&one.name, &one.file.path)).collect();
        let (own, others): (Vec<_>, Vec<_>) = listed(&after).partition(|(entry, _)| {
            entry.file.as_ref().is_some_and(|file| newcomers.contains(&(&entry.name, &file.path)))
        });
        let is_dropped = |(entry, fate): &(&ListingEntry, Fate)| entry.is_dropped(*fate);
        let pushed_out = others.into_iter().filter(is_dropped).map(|(entry, _)| entry);
        let pushed_out = pushed_out.filter(|entry| described.contains(entry.name.as_str()));
        Crowding {
            listing: ListingSizes {
                budget: self.limits.budget(),
                before: before.listed(),
                after: after.listed(),
                demand_before: before.demand(),
                demand_after: after.demand(),
                pack_entries: own.len(),
            },
            pushed_out: pushed_out
                .map(|it| PushedOut { name: it.name.clone(), source: it.origin.clone() })
                .collect(),
            name_only: own.into_iter().filter(is_dropped).map(|(entry, _)| entry.name.clone()).collect(),
        }
    }

    fn measured(&self, loadout: &Loadout) -> Budget {
        let entries = listing::entries(loadout, self.build, &self.limits, &self.priorities);
        Budget::new(loadout.summary.clone(), entries, self.limits, self.build.version)
    }
}

/// The entries that are listed at all.
fn listed(budget: &Budget) -> impl Iterator<Item = (&ListingEntry, Fate)> {
    budget.with_fates().filter(|&(_, fate)| fate != Fate::Unlisted)
}
