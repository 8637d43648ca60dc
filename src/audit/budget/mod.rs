//! What the model is told about each skill once the listing has been fitted to its budget.
//!
//! 1. `entries` turns a repository or an install into entries, in the order that Claude Code lists them.
//! 2. `limits` says how many characters there are, and `native` what Claude Code's own skills take.
//! 3. `Budget::new` walks the entries as Claude Code does, and gives each its fate.
//! 4. `findings` says what a maintainer should do about it.

pub mod entries;
mod findings;
mod limits;
mod native;
pub mod rules;

use std::collections::BTreeMap;

pub use entries::{Entry, Standing};
pub use findings::stale_caveats;
pub use limits::{Limits, Stated, thousands};
pub use native::MEASURED_ON;

use crate::model::Finding;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Full,
    /// Listed up to the cap.
    Cut,
    NameOnly,
    Unlisted,
}

#[derive(Clone, Debug)]
pub struct Budget {
    /// What was read.
    pub subject: String,
    pub limits: Limits,
    pub entries: Vec<Entry>,
    /// One for each entry.
    pub fates: Vec<Fate>,
    /// The same, once every pending phrase is baked.
    pub fates_once_baked: Vec<Fate>,
    /// What could not be read, and notes on the store.
    pub notes: Vec<Finding>,
}

/// One plugin's part of the listing.
#[derive(Clone, Debug, Default)]
pub struct Share<'a> {
    pub origin: &'a str,
    pub entries: usize,
    pub size: usize,
    pub pending: usize,
    pub name_only: usize,
}

impl Budget {
    pub fn new(subject: String, entries: Vec<Entry>, limits: Limits) -> Budget {
        let fates = allocate(&entries, &limits, |entry| entry.length);
        let fates_once_baked = allocate(&entries, &limits, |entry| entry.length + entry.pending);
        Budget { subject, limits, entries, fates, fates_once_baked, notes: Vec::new() }
    }

    /// The size of the listing if nothing were dropped.
    pub fn demand(&self) -> usize {
        joined(self.entries.iter().map(|entry| self.cost(entry)))
    }

    /// The size of the listing that the model gets.
    pub fn listed(&self) -> usize {
        joined(
            self.with_fates().map(
                |(entry, fate)| if fate == Fate::NameOnly { entry.name_cost() } else { self.cost(entry) },
            ),
        )
    }

    /// The part of `demand` that Claude Code's own skills take.
    pub fn native(&self) -> usize {
        self.entries.iter().filter(|entry| entry.place.is_none()).map(|entry| self.cost(entry) + 1).sum()
    }

    /// What baking the pending phrases would add to `demand`.
    pub fn pending(&self) -> usize {
        self.entries.iter().map(|entry| self.growth(entry)).sum()
    }

    pub fn overflow(&self) -> usize {
        self.demand().saturating_sub(self.limits.budget())
    }

    /// With no usage data the size is exact, but who loses a description depends on listing order.
    pub fn is_estimate(&self) -> bool {
        self.entries.iter().all(|entry| entry.priority == 0.0)
    }

    pub fn cost(&self, entry: &Entry) -> usize {
        entry.cost(entry.length.min(self.limits.cap))
    }

    pub fn growth(&self, entry: &Entry) -> usize {
        entry.cost((entry.length + entry.pending).min(self.limits.cap)) - self.cost(entry)
    }

    pub fn with_fates(&self) -> impl Iterator<Item = (&Entry, Fate)> + Clone {
        self.entries.iter().zip(self.fates.iter().copied())
    }

    /// The entries that are not Claude Code's own, largest first.
    pub fn ours(&self) -> Vec<(&Entry, Fate)> {
        let mut ours: Vec<_> = self.with_fates().filter(|(entry, _)| entry.place.is_some()).collect();
        ours.sort_by_key(|(entry, _)| std::cmp::Reverse(self.cost(entry)));
        ours
    }

    /// Ours that wanted their description listed and did not get it, largest first.
    pub fn dropped(&self) -> Vec<&Entry> {
        let lost =
            |(entry, fate): &(&Entry, Fate)| *fate == Fate::NameOnly && entry.standing == Standing::Competes;
        self.ours().into_iter().filter(lost).map(|(entry, _)| entry).collect()
    }

    /// Those that have their description now, and would lose it to the pending phrases.
    pub fn dropped_by_baking(&self) -> Vec<&Entry> {
        let fates = self.with_fates().zip(&self.fates_once_baked);
        fates
            .filter(|&((_, now), &then)| now != then && then == Fate::NameOnly)
            .map(|((entry, _), _)| entry)
            .collect()
    }

    /// Ours by plugin, largest first.
    pub fn shares(&self) -> Vec<Share<'_>> {
        let mut shares: BTreeMap<&str, Share> = BTreeMap::new();
        for (entry, fate) in
            self.with_fates().filter(|(entry, fate)| entry.place.is_some() && *fate != Fate::Unlisted)
        {
            let share =
                shares.entry(&entry.origin).or_insert(Share { origin: &entry.origin, ..Share::default() });
            share.entries += 1;
            share.size += self.cost(entry) + 1;
            share.pending += self.growth(entry);
            share.name_only += usize::from(fate == Fate::NameOnly);
        }
        let mut shares: Vec<Share> = shares.into_values().collect();
        shares.sort_by_key(|share| std::cmp::Reverse(share.size));
        shares
    }
}

/// Entries with one line feed between them; a cost of 0 is no entry.
fn joined(costs: impl Iterator<Item = usize>) -> usize {
    costs.filter(|&cost| cost > 0).map(|cost| cost + 1).sum::<usize>().saturating_sub(1)
}

/// Every name is paid for first. Descriptions are then granted by priority wherever one still fits,
/// so a short one can get in after a longer one was refused.
fn allocate(entries: &[Entry], limits: &Limits, length: impl Fn(&Entry) -> usize) -> Vec<Fate> {
    let full_cost = |entry: &Entry| entry.cost(length(entry).min(limits.cap));
    let competes = |entry: &Entry| entry.standing == Standing::Competes;
    let floor = joined(
        entries.iter().map(|entry| if competes(entry) { entry.name_cost() } else { full_cost(entry) }),
    );
    let mut remaining = limits.budget().saturating_sub(floor);

    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by(|&a, &b| entries[b].priority.total_cmp(&entries[a].priority));
    let mut fates = vec![Fate::Unlisted; entries.len()];
    for index in order {
        let entry = &entries[index];
        let granted = if length(entry) > limits.cap { Fate::Cut } else { Fate::Full };
        fates[index] = match entry.standing {
            Standing::Unlisted(_) => Fate::Unlisted,
            Standing::NameOnly => Fate::NameOnly,
            Standing::Bundled => granted,
            Standing::Competes => match remaining.checked_sub(full_cost(entry) - entry.name_cost()) {
                Some(left) => {
                    remaining = left;
                    granted
                }
                None => Fate::NameOnly,
            },
        };
    }
    fates
}
