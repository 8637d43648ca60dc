//! The one type in which every audit reports.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::text;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A kind of finding, with its page in the manual.
#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// Stable: stores and scripts refer to it.
    pub id: &'static str,
    /// What its findings usually have.
    pub severity: Severity,
    pub summary: &'static str,
    pub cause: &'static str,
    pub fix: &'static str,
    /// The outside program and version that the rule was checked against, if it is about one.
    pub confirmed_on: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// From the repository's root for a file inside it; as the user would type it otherwise.
    pub path: PathBuf,
    pub line: Option<usize>,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::slashed(&self.path))?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// What it is about. With the rule, this is what a ruling refers to.
    pub name: String,
    /// The place to fix, or the winner, first.
    pub places: Vec<Place>,
    /// What is wrong, and its consequence in the user's terms.
    pub detail: String,
    pub fix: String,
    /// For a collision, which side runs.
    pub winner: Option<String>,
    /// Changes when the facts behind the finding do, which ends a ruling on it.
    pub fingerprint: String,
}

impl Finding {
    /// A finding with its rule's severity and fix, whose rulings hold until `detail` changes.
    pub fn new(rule: &'static Rule, name: impl Into<String>, detail: impl Into<String>) -> Finding {
        let detail = detail.into();
        Finding {
            rule,
            severity: rule.severity,
            name: name.into(),
            places: Vec::new(),
            fingerprint: text::fingerprint(&detail),
            detail,
            fix: rule.fix.to_owned(),
            winner: None,
        }
    }

    pub fn at(mut self, path: impl Into<PathBuf>, line: impl Into<Option<usize>>) -> Finding {
        self.places.push(Place { path: path.into(), line: line.into() });
        self
    }

    pub fn fix(mut self, fix: impl Into<String>) -> Finding {
        self.fix = fix.into();
        self
    }

    pub fn severity(mut self, severity: Severity) -> Finding {
        self.severity = severity;
        self
    }

    pub fn winner(mut self, winner: impl Into<String>) -> Finding {
        self.winner = Some(winner.into());
        self
    }

    /// Makes rulings hold until `facts` change, so that rewording `detail` reopens nothing.
    pub fn resting_on(mut self, facts: &str) -> Finding {
        self.fingerprint = text::fingerprint(facts);
        self
    }

    /// Worst first, then by rule and name.
    pub fn sort(findings: &mut [Finding]) {
        findings.sort_by(|a, b| {
            (a.severity, a.rule.id, &a.name, &a.places).cmp(&(b.severity, b.rule.id, &b.name, &b.places))
        });
    }
}
