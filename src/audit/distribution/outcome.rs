//! What the distribution audit learnt beside its findings.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::delivery::Delivery;
use super::exclusion::Exclusion;
use super::rules;
use crate::audit::Settled;
use crate::host::Channels;
use crate::model::{Channel, Explained, Finding, Phrase, Severity, Stake, Tone};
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

    pub fn is_verified(&self) -> bool {
        self.trials.as_ref().is_some_and(|trials| trials.iter().all(|trial| trial.differences.is_ok()))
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Program {
    Skills,
    Claude,
}

#[derive(Debug)]
pub struct Trial {
    pub program: Program,
    pub version: Option<String>,
    /// One sentence for each way in which it differs from the prediction. Or why it gave no answer, in
    /// words that follow its name.
    pub differences: Result<Vec<Explained>, String>,
}

impl Trial {
    pub fn finding(&self) -> Option<Finding> {
        let differences = self.differences.as_ref().ok().filter(|differences| !differences.is_empty())?;
        let facts = differences.iter().map(|difference| difference.facts.clone()).collect();
        let sentences: Vec<&str> = differences.iter().map(|difference| difference.words.as_str()).collect();
        Some(Finding::new(&rules::PREDICTION_DIFFERS, self.program.to_string(), facts, sentences.join(" ")))
    }

    pub fn problem(&self) -> Option<String> {
        self.differences.as_ref().err().map(|cause| format!("{} {cause}", self.program))
    }

    /// What came of it, in a line.
    pub fn outcome(&self) -> String {
        let program =
            self.version.iter().fold(self.program.to_string(), |name, version| name + " " + version);
        match &self.differences {
            Ok(differences) if differences.is_empty() => format!("{program} agrees with the prediction"),
            Ok(_) => format!("{program} differs from the prediction"),
            Err(cause) => format!("degraded, as {program} {cause}"),
        }
    }
}
