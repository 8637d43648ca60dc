//! The sizes of a fitted listing.

use std::collections::BTreeMap;

use super::saving::Saving;
use crate::audit::grouping::group;
use crate::bake;
use crate::host::claude::listing::{self, AgentEntry, Fate, Limits, ListingEntry, joined};
use crate::model::Version;

#[derive(Clone, Debug)]
pub struct Budget {
    /// What was read.
    pub subject: String,
    pub limits: Limits,
    /// The build whose own entries are among `entries`.
    pub measured_on: Version,
    pub entries: Vec<ListingEntry>,
    /// Listed apart, and outside the budget. Largest first.
    pub agents: Vec<AgentEntry>,
    /// One for each entry.
    fates: Vec<Fate>,
    /// The same, once every pending phrase is baked.
    fates_once_baked: Vec<Fate>,
    /// For a repository of several plugins, which nobody installs all of: the listing of each alone, largest
    /// first, with its name for a subject. Empty where the entries are judged together.
    pub plugins: Vec<Budget>,
    /// For a machine: what is worth turning off.
    pub savings: Vec<Saving>,
    /// The most rows that a table of the report shows.
    pub rows_shown: usize,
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
    pub fn new(subject: String, entries: Vec<ListingEntry>, limits: Limits, measured_on: Version) -> Budget {
        let fates = listing::fit(&entries, &limits, |entry| entry.length);
        let fates_once_baked = listing::fit(&entries, &limits, |entry| entry.length + entry.pending);
        let (agents, plugins, savings) = Default::default();
        Budget {
            subject,
            limits,
            measured_on,
            entries,
            agents,
            fates,
            fates_once_baked,
            plugins,
            savings,
            rows_shown: 15,
        }
    }

    /// The same entries, as a model with a 200k-token window gets them.
    pub fn on_an_older_model(&self) -> Budget {
        Budget::new(
            self.subject.clone(),
            self.entries.clone(),
            self.limits.on_an_older_model(),
            self.measured_on,
        )
    }

    pub fn agents_size(&self) -> usize {
        joined(self.agents.iter().map(|agent| agent.size))
    }

    /// The same listing, to be judged plugin by plugin if it has several.
    pub fn by_plugin(mut self) -> Budget {
        let mut plugins: Vec<Budget> = self.each_alone(std::iter::empty()).into_values().collect();
        plugins.sort_by_cached_key(|plugin| std::cmp::Reverse(plugin.demand()));
        if plugins.iter().filter(|plugin| plugin.own() > 0).count() > 1 {
            self.plugins = plugins;
        }
        self
    }

    /// The listings that people really get.
    pub fn judged(&self) -> &[Budget] {
        if self.plugins.is_empty() { std::slice::from_ref(self) } else { &self.plugins }
    }

    /// Whether someone who installs only `plugin` may lose descriptions, which is what `budget_caveat` records.
    pub fn exposes(&self, plugin: &str) -> bool {
        let is_installed = |entry: &&ListingEntry| entry.file.is_none() || entry.origin == plugin;
        joined(self.entries.iter().filter(is_installed).map(|entry| self.cost(entry))) > self.limits.budget()
    }

    /// Whether it overflows by its authors' doing: their entries outweigh the built-ins, or the whole budget.
    pub fn is_too_large(&self) -> bool {
        self.overflow() > 0 && self.own() > self.native().min(self.limits.budget())
    }

    /// The part of `demand` that is not Claude Code's.
    pub fn own(&self) -> usize {
        self.demand().saturating_sub(self.native())
    }

    /// How much of an entry's length is baked phrases.
    pub fn baked(entry: &ListingEntry) -> usize {
        let description = entry.file.as_ref().map(|file| file.document.description()).unwrap_or_default();
        listing::length(&description).saturating_sub(listing::length(&bake::strip(&description)))
    }

    /// The size of the listing if nothing were dropped.
    pub fn demand(&self) -> usize {
        joined(self.entries.iter().map(|entry| self.cost(entry)))
    }

    /// The size of the listing that the model gets.
    pub fn listed(&self) -> usize {
        joined(self.with_fates().map(|(entry, fate)| match fate {
            Fate::NameOnly => entry.name_cost(),
            _ => self.cost(entry),
        }))
    }

    /// The part of `demand` that Claude Code's own skills take.
    pub fn native(&self) -> usize {
        self.entries.iter().filter(|entry| entry.file.is_none()).map(|entry| self.cost(entry) + 1).sum()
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

    pub fn cost(&self, entry: &ListingEntry) -> usize {
        entry.cost(entry.length.min(self.limits.cap))
    }

    pub fn growth(&self, entry: &ListingEntry) -> usize {
        entry.cost((entry.length + entry.pending).min(self.limits.cap)) - self.cost(entry)
    }

    pub fn with_fates(&self) -> impl Iterator<Item = (&ListingEntry, Fate)> + Clone {
        self.entries.iter().zip(self.fates.iter().copied())
    }

    /// The entries that are not Claude Code's own, largest first.
    pub fn ours(&self) -> Vec<(&ListingEntry, Fate)> {
        let mut ours: Vec<_> = self.with_fates().filter(|(entry, _)| entry.file.is_some()).collect();
        ours.sort_by_key(|(entry, _)| std::cmp::Reverse(self.cost(entry)));
        ours
    }

    /// The names of ours that pass `test`, largest first.
    pub fn names_where(&self, test: impl Fn(&ListingEntry, Fate) -> bool) -> Vec<&str> {
        let passing = self.ours().into_iter().filter(|&(entry, fate)| test(entry, fate));
        passing.map(|(entry, _)| entry.name.as_str()).collect()
    }

    pub fn cut(&self) -> Vec<&str> {
        self.names_where(|_, fate| fate == Fate::Cut)
    }

    /// Ours that wanted their description listed and did not get it.
    pub fn dropped(&self) -> Vec<&str> {
        self.names_where(ListingEntry::is_dropped)
    }

    /// Those that have their description now, and would lose it to the pending phrases.
    pub fn dropped_by_baking(&self) -> Vec<&str> {
        let fates = self.with_fates().zip(&self.fates_once_baked);
        let dropped = fates.filter(|&((_, now), &then)| now != then && then == Fate::NameOnly);
        dropped.map(|((entry, _), _)| entry.name.as_str()).collect()
    }

    /// By plugin, the listing of someone who installs only that one. Each of `plugins` gets one, entries or not.
    pub fn each_alone<'a>(&self, plugins: impl Iterator<Item = &'a str>) -> BTreeMap<String, Budget> {
        let (ours, builtins): (Vec<_>, Vec<_>) = self.entries.iter().partition(|entry| entry.file.is_some());
        let mut own: BTreeMap<&str, Vec<&ListingEntry>> = plugins.map(|name| (name, Vec::new())).collect();
        ours.into_iter().for_each(|entry| own.entry(&entry.origin).or_default().push(entry));
        let agents = group(&self.agents, |&agent| Some(agent.origin.as_str()));
        let alone = |(name, entries): (&str, Vec<&ListingEntry>)| {
            let entries = entries.into_iter().chain(builtins.iter().copied()).cloned().collect();
            let agents = agents.get(name).into_iter().flatten().map(|&agent| agent.clone()).collect();
            (
                name.to_owned(),
                Budget { agents, ..Budget::new(name.to_owned(), entries, self.limits, self.measured_on) },
            )
        };
        own.into_iter().map(alone).collect()
    }

    /// Ours by plugin, largest first.
    pub fn shares(&self) -> Vec<Share<'_>> {
        let listed =
            self.with_fates().filter(|(entry, fate)| entry.file.is_some() && *fate != Fate::Unlisted);
        let shares =
            group(listed, |&(entry, _)| Some(&entry.origin)).into_iter().map(|(origin, own)| Share {
                origin,
                entries: own.len(),
                size: own.iter().map(|(entry, _)| self.cost(entry) + 1).sum(),
                pending: own.iter().map(|(entry, _)| self.growth(entry)).sum(),
                name_only: own.iter().filter(|(_, fate)| *fate == Fate::NameOnly).count(),
            });
        let mut shares: Vec<Share> = shares.collect();
        shares.sort_by_key(|share| std::cmp::Reverse(share.size));
        shares
    }
}
