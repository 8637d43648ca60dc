//! What the distribution audit learnt beside its findings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::arrival::Arrival;
use super::delivery::Delivery;
use super::trial::Trial;
use crate::audit::Settled;
use crate::host::Channels;
use crate::host::others::OnHost;
use crate::model::{Channel, Finding, Hosts, Phrase, Severity, Stake, Tone};
use crate::repo::Exclusion;
use crate::repo::{Fleet, Shipping, manifest, rules as reading};
use crate::sys::text;

#[derive(Debug)]
pub struct Distribution {
    /// The name of its folder.
    pub repository: String,
    pub channels: Channels,
    pub shipping: Shipping,
    /// Every `SKILL.md` that is not ignored, by path.
    pub skills: Vec<Delivery>,
    /// Each of the other hosts, held or not.
    pub on_hosts: Vec<OnHost>,
    /// The hosts that were asked about. Only they have findings.
    pub held: Hosts,
    /// The files that a host finds and that are ignored, or that the scan leaves out.
    pub(super) unaudited: FxHashSet<PathBuf>,
    /// A row for each of `skills`, once the screen has asked.
    pub(super) grid: OnceLock<Vec<Vec<Arrival>>>,
    /// Whether there was nothing to audit, so that a pass would mean nothing.
    pub is_empty: bool,
    /// What the real programs said, if they were asked.
    pub trials: Option<Vec<Trial>>,
}

impl Distribution {
    /// How many files were counted, and not audited, for each reason.
    pub fn set_aside(&self) -> BTreeMap<Exclusion, usize> {
        let mut counts = BTreeMap::new();
        for exclusion in self.skills.iter().filter_map(|skill| skill.exclusion) {
            *counts.entry(exclusion).or_default() += 1;
        }
        counts
    }

    /// The skills that a person means by a name, `plugin:name`, a folder's name or a path.
    pub fn lookup(&self, typed: &str) -> Vec<&Delivery> {
        let path = Path::new(typed.trim_start_matches("./"));
        let fits = |skill: &&Delivery| {
            skill.name == typed
                || (path.file_name().is_some() && skill.folder().ends_with(path))
                || skill.path == path
                || skill.loads.iter().any(|load| load.spelling == typed)
        };
        self.skills.iter().filter(fits).collect()
    }

    /// What the repository has that bears on what users get, and that is not predicted.
    pub fn not_modelled(&self) -> Vec<String> {
        let marketplace = &self.channels.marketplace;
        let remote: Vec<&str> = marketplace.remote().map(|plugin| plugin.name.as_str()).collect();
        let remote = (!remote.is_empty())
            .then(|| format!("the files of remote plugins ({})", text::list_first(3, remote)));
        let standing = || marketplace.plugins.iter().filter(|plugin| plugin.contents.refusal.is_none());
        let needs =
            standing().flat_map(|plugin| plugin.contents.dependencies.iter().map(move |it| (plugin, it)));
        let elsewhere =
            needs.filter(|(plugin, it)| plugin.entry.is_none() || marketplace.elsewhere(it).is_some());
        let elsewhere = elsewhere.map(|(plugin, it)| {
            format!("whether users can get `{it}`, without which `{}` does not load", plugin.name)
        });
        remote.into_iter().chain(elsewhere).collect()
    }

    pub fn held_hosts(&self) -> impl Iterator<Item = &OnHost> {
        self.on_hosts.iter().filter(|on_host| self.held.contains(on_host.host))
    }

    pub fn is_verified(&self) -> bool {
        self.trials.as_ref().is_some_and(|trials| trials.iter().all(|trial| trial.testimony.is_ok()))
    }

    pub fn basis(&self) -> &'static str {
        if self.is_verified() { "verified" } else { "predicted" }
    }

    /// `ships as intended`, or `2 defects`.
    pub fn verdict(&self, defects: usize) -> Phrase {
        match defects {
            0 if self.is_empty => Tone::Bad.of("nothing to audit"),
            0 => Tone::Good.of("ships as intended"),
            n => Tone::Bad.of(text::count(n, "defect")),
        }
    }
}

/// Whether a finding stands between the repository and "ships as intended".
pub fn is_defect(finding: &Finding) -> bool {
    finding.fails(finding.severity != Severity::Note && *finding.rule != reading::NO_COMPONENTS)
}

pub fn defects(findings: &Settled) -> usize {
    findings.open.iter().filter(|finding| is_defect(finding)).count()
}

/// The fleet's findings about files that it could not read, less those that `found` already explains.
pub fn reading_findings(fleet: &Fleet, found: &[Finding]) -> Vec<Finding> {
    let defects = found.iter().filter(|finding| is_defect(finding));
    let explained: FxHashSet<&Path> =
        defects.filter_map(|finding| Some(finding.places.first()?.path.as_path())).collect();
    let is_new = |finding: &&Finding| {
        [reading::OUTSIDE_REPOSITORY, reading::CONFLICT_MARKERS].contains(finding.rule)
            || finding.places.first().is_none_or(|place| !explained.contains(place.path.as_path()))
    };
    let is_manifest = |path: &Path| path.ends_with(manifest::PLUGIN) || path.ends_with(manifest::MARKETPLACE);
    let placed = |finding: Finding| match finding.places.first() {
        Some(place) if is_manifest(&place.path) => finding.concerning([Channel::Plugins], Stake::Mistake),
        _ => finding,
    };
    fleet.findings.iter().filter(is_new).cloned().map(placed).collect()
}
