//! What the self-check found, and how far it got.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::settled::TurnedOff;
use crate::model::{Finding, Scorer, Severity, Version};
use crate::store::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum SelfCheckStatus {
    Ok,
    Degraded,
    Broken,
}

/// How far the store could be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reached {
    #[default]
    NoStore,
    NotJson,
    /// The store breaks this many of its own rules.
    Invalid(usize),
    /// This many rows were checked.
    Rows(usize),
}

#[derive(Clone, Debug, Default)]
pub struct SelfCheck {
    /// As reports show it.
    pub store: PathBuf,
    pub reached: Reached,
    /// What was read besides the store.
    pub read: Option<String>,
    pub version: Option<Version>,
    /// What `--deny-new` ranked with.
    pub scorer: Option<Scorer>,
    /// Errors and warnings.
    pub problems: Vec<Problem>,
    /// Warnings that degrade the pass.
    pub advisories: Vec<Problem>,
    pub turned_off: TurnedOff,
}

impl SelfCheck {
    pub fn status(&self) -> SelfCheckStatus {
        if self.errors() > 0 {
            SelfCheckStatus::Broken
        } else if self.advisories.is_empty() && self.reached != Reached::NoStore {
            SelfCheckStatus::Ok
        } else {
            SelfCheckStatus::Degraded
        }
    }

    pub fn errors(&self) -> usize {
        self.problems.iter().filter(|problem| problem.finding.severity == Severity::Error).count()
    }

    pub fn add(&mut self, findings: Vec<Finding>) {
        self.problems.extend(findings.into_iter().map(Problem::from));
        self.problems.sort_by_key(|problem| problem.finding.severity);
    }

    pub fn all(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().chain(&self.advisories)
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.all().map(|problem| problem.finding.clone()).collect()
    }

    /// Names files from `root`, tells namesakes apart, and puts the worst first.
    pub fn arranged(mut self, root: &Path) -> SelfCheck {
        let findings =
            self.problems.iter_mut().chain(&mut self.advisories).map(|problem| &mut problem.finding);
        for place in findings.flat_map(|finding| &mut finding.places) {
            if let Ok(inside) = place.path.strip_prefix(root) {
                place.path = inside.to_owned();
            }
        }
        self.store = self.store.strip_prefix(root).unwrap_or(&self.store).to_owned();
        let all = self.problems.iter_mut().chain(&mut self.advisories);
        Finding::name_apart(all.map(|problem| &mut problem.finding));
        self.problems.sort_by_key(|problem| problem.finding.severity);
        self
    }
}
