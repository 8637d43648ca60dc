//! What the collision audit learnt beside its findings.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::answer::{Answer, keep_findings_on};
use super::clusters::Cluster;
use super::forecast::PackForecast;
use super::rules;
use crate::audit::Settled;
use crate::host::claude::Drift;
use crate::host::{LoadStatus, Loadout};
use crate::model::{Counts, Finding, Place, Scorer};
use crate::repo::rules::UNREADABLE_FILE;
use crate::sys::text;

#[derive(Clone, Debug)]
pub struct Collisions {
    pub loadout: Arc<Loadout>,
    /// For each of the loadout's plugins.
    pub drift: Vec<Option<Drift>>,
    /// By the places of the `description-overlap` finding on each.
    pub clusters: BTreeMap<Vec<Place>, Arc<Cluster>>,
    /// The findings that a `stale-backup` stands in for.
    pub(super) explained: Vec<Finding>,
    pub scorer: Scorer,
    pub overlap: f64,
    /// Where the built-in names came from.
    pub inventory: String,
    /// Where one name was asked about.
    pub answer: Option<Answer>,
    /// For each extra folder.
    pub forecasts: Vec<PackForecast>,
    /// With extra folders, the rule and places of each finding that involves one.
    pub(super) from_packs: Option<BTreeSet<(&'static str, Vec<Place>)>>,
    /// Whether the report lists all that each plugin ships. JSON always does.
    pub shows_assets: bool,
}

impl Collisions {
    /// Answers for one name, and keeps only the findings that bear on it.
    pub fn narrow(&mut self, answer: Answer, findings: &mut Settled) {
        keep_findings_on(answer.holders(), findings);
        self.answer = Some(answer);
    }

    /// Whether an extra folder causes it. `None` where there is no such folder.
    pub(super) fn is_new(&self, finding: &Finding) -> Option<bool> {
        Some(self.from_packs.as_ref()?.contains(&(finding.rule.id, finding.places.clone())))
    }

    pub fn cluster_of(&self, finding: &Finding) -> Option<&Cluster> {
        self.clusters
            .get(&finding.places)
            .map(Arc::as_ref)
            .filter(|_| *finding.rule == rules::DESCRIPTION_OVERLAP)
    }

    /// An audit of nothing passes, so it has to say so.
    pub fn emptiness(&self) -> Option<&'static str> {
        let Counts { skills, agents, commands } = self.loadout.counts;
        (skills + agents + commands == 0 && self.loadout.strays.is_empty())
            .then_some("No skill, agent or command was found, so nothing was compared. Check the locations.")
    }

    pub(super) fn method(&self) -> String {
        let Collisions { scorer, overlap, inventory, .. } = self;
        format!("Scorer: {scorer}, competing from {overlap}. Built-in names: {inventory}.")
    }

    /// What is there and plays no part in the findings, a sentence for each cause.
    pub(super) fn left_out(&self) -> Vec<String> {
        let causes = [
            (LoadStatus::Conditional, "Not loaded until a file in their `paths` is touched"),
            (LoadStatus::InPackage, "Loaded only where Claude Code works in their package"),
            (LoadStatus::SwitchedOff, "Switched off in the settings"),
        ];
        let waiting = causes.into_iter().filter(|_| self.answer.is_none()).filter_map(|(status, lead)| {
            let names = self
                .loadout
                .components
                .iter()
                .filter(|one| one.status == status)
                .map(|one| one.name.as_str());
            Some(text::distinct(names))
                .filter(|it| !it.is_empty())
                .map(|names| format!("{lead}: {}.", text::quoted(names)))
        });
        let unknown = Some(&self.loadout.not_modelled).filter(|met| !met.is_empty());
        waiting
            .chain(unknown.map(|met| format!("Not modelled, so a session may differ: {}.", text::list(met))))
            .collect()
    }
}

/// Whether the counts are only a floor.
pub fn is_partial(findings: &Settled) -> bool {
    findings.open.iter().any(|finding| *finding.rule == UNREADABLE_FILE)
}

/// The open findings in the order of `skill_collisions.py`.
pub fn by_rule(findings: &Settled) -> Vec<&Finding> {
    let mut open: Vec<&Finding> = findings.open.iter().collect();
    open.sort_by_key(|finding| (finding.rule.id, &finding.name));
    open
}

pub fn winner(finding: &Finding) -> &str {
    finding.winner.as_deref().unwrap_or(Finding::NO_WINNER)
}
