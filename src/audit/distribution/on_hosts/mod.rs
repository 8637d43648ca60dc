//! The other hosts' part of the distribution audit.
//!
//! `audit::hosts` says what is amiss on each host. This keeps what concerns the skills that are meant to ship:
//! as `findings`, as the screen's `grid`, and as the `cures` of `--fix`.

mod cures;
mod findings;
mod grid;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

pub use cures::Cure;

use super::delivery::InstallerFate;
use super::{Delivery, Distribution};
use crate::audit::hosts::{Occurrence, Trouble, Way};
use crate::host::installer::Outcome;
use crate::host::others::{HostLoadout, HostSkill, OnHost};
use crate::model::{Counts, Hosts, Kind};
use crate::repo::Ignore;
use crate::sys::text;

/// Gives each host's files the paths by which the report knows them, and sets aside those that get no finding.
pub(super) fn align(on_hosts: &mut [OnHost], skills: &[Delivery], ignore: &Ignore) -> FxHashSet<PathBuf> {
    let known: FxHashMap<&Path, &Delivery> =
        skills.iter().map(|skill| (skill.real.as_path(), skill)).collect();
    let mut unaudited = FxHashSet::default();
    for skill in on_hosts.iter_mut().flat_map(OnHost::loadouts_mut).flat_map(|loadout| &mut loadout.skills) {
        match known.get(skill.real.as_path()) {
            Some(delivery) => skill.path.clone_from(&delivery.path),
            None if skill.kind == Kind::Skill || ignore.covers(&skill.path) => {
                _ = unaudited.insert(skill.path.clone())
            }
            None => {}
        }
    }
    unaudited
}

impl Distribution {
    fn ways(on_host: &OnHost) -> impl Iterator<Item = (Way, &HostLoadout)> {
        [(Way::Installer, &on_host.installer)]
            .into_iter()
            .chain(on_host.plugins.iter().map(|it| (Way::Plugins, it)))
    }

    fn is_used(&self, way: Way) -> bool {
        way.channels().iter().any(|&channel| !self.shipping.rules_out(channel))
    }

    fn delivery_of(&self, skill: &HostSkill) -> Option<&Delivery> {
        self.skills.binary_search_by(|it| it.path.cmp(&skill.path)).ok().map(|at| &self.skills[at])
    }

    fn is_meant_to_ship(&self, skill: &HostSkill) -> bool {
        self.delivery_of(skill)
            .map_or_else(|| !self.unaudited.contains(&skill.path), |it| it.exclusion.is_none())
    }

    /// A fixture that a host loads is nobody's concern, until it takes the name of a real skill.
    fn occurrences(&self) -> Vec<Occurrence<'_>> {
        let all =
            self.on_hosts.iter().flat_map(Distribution::ways).flat_map(|(way, it)| Occurrence::all(it, way));
        let mut all = Vec::from_iter(all);
        let is_meant = |one: &Occurrence| one.skill.is_none_or(|skill| self.is_meant_to_ship(skill));
        let is_shared = |one: &&Occurrence| matches!(one.trouble, Trouble::SameName { .. });
        let contested: FxHashSet<String> =
            all.iter().filter(is_shared).filter(|it| is_meant(it)).map(Occurrence::subject).collect();
        all.retain(|one| if is_shared(&one) { contested.contains(&one.subject()) } else { is_meant(one) });
        // A host that gets a file only by a way that is not in use has no part in a defect that others have.
        let cause = |one: &Occurrence| (one.rule().id, one.code(), one.place());
        let has_unused = all.iter().any(|one| !self.is_used(one.way));
        let live: BTreeSet<_> =
            all.iter().filter(|one| has_unused && self.is_used(one.way)).map(cause).collect();
        all.retain(|one| self.is_used(one.way) || !live.contains(&cause(one)));
        all
    }

    /// How much the hosts that are not held would refuse. `None` where that is nothing.
    pub fn refusals_elsewhere(&self) -> Option<String> {
        let unheld = self.on_hosts.iter().filter(|on_host| !self.held.contains(on_host.host));
        let (mut hosts, mut files, mut plugins) = (Vec::new(), FxHashMap::default(), FxHashSet::default());
        for (_, loadout) in unheld.flat_map(Distribution::ways).filter(|&(way, _)| self.is_used(way)) {
            let refused =
                loadout.refused().map(|(skill, _)| skill).filter(|skill| self.is_meant_to_ship(skill));
            let refused = Vec::from_iter(refused.map(|skill| (&skill.path, skill.kind)));
            hosts.extend((!refused.is_empty() || !loadout.plugin_gaps.is_empty()).then_some(loadout.host));
            files.extend(refused);
            plugins.extend(loadout.plugin_gaps.iter().map(|gap| &gap.plugin));
        }
        let Counts { skills, commands, .. } = files.into_values().collect();
        let mut lost = text::counts([(skills, "skill"), (commands, "command")]);
        lost.extend(match plugins.len() {
            0 => None,
            _ if plugins.contains(&None) => Some("the marketplace".to_owned()),
            n => Some(format!("all or part of {}", text::count(n, "plugin"))),
        });
        let hosts = Hosts::from_iter(hosts);
        let (titles, lost) = (hosts.titles().replace(" and ", " or "), text::list(lost));
        (!hosts.is_empty())
            .then(|| format!("{titles} would refuse {lost}; see `skillvet distribution {}`", hosts.flag()))
    }

    /// What a host loads, in a line. What the installer skips never gets there to be refused.
    pub(super) fn host_summary(&self, on_host: &OnHost) -> String {
        let is_skipped = |skill: &HostSkill| {
            self.delivery_of(skill)
                .is_some_and(|it| matches!(it.fate, InstallerFate::Reached(_, Outcome::Refused(_))))
        };
        let through = |(way, loadout): (Way, &HostLoadout)| {
            let refused =
                loadout.refused().filter(|(skill, _)| way == Way::Plugins || !is_skipped(skill)).count();
            let refused = if refused > 0 { format!(" ({refused} more refused)") } else { String::new() };
            let cut = if loadout.is_cut_short { ", where it stops searching" } else { "" };
            format!("{} through {way}{refused}{cut}", text::count(loadout.loaded_names().len(), "skill"))
        };
        Vec::from_iter(Distribution::ways(on_host).map(through)).join("; ")
    }
}
