//! Findings as every JSON report gives them.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Serialize;

use super::settled::{Settled, TurnedOff};
use crate::model::{Acceptance, Channel, Decision, Finding, Rule, Severity};
use crate::sys::text;

/// The version of every report's shape. Later releases only add keys.
pub const SCHEMA: u8 = 1;

#[derive(Serialize, JsonSchema)]
pub struct FindingJson<'a> {
    rule: &'a str,
    severity: Severity,
    /// With the rule, what `accept` takes.
    name: &'a str,
    paths: Vec<String>,
    /// In the first path.
    line: Option<usize>,
    detail: &'a str,
    fix: Cow<'a, str>,
    /// Where it matters only to those who install in one of these ways.
    #[serde(skip_serializing_if = "Option::is_none")]
    channels: Option<&'a [Channel]>,
    /// For a collision, which side runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<&'a str>,
}

impl<'a> FindingJson<'a> {
    pub fn of(finding: &'a Finding) -> FindingJson<'a> {
        FindingJson {
            rule: finding.rule.id,
            severity: finding.severity,
            name: &finding.name,
            paths: finding.places.iter().map(|place| text::slashed(&place.path)).collect(),
            line: finding.places.first().and_then(|place| place.line),
            detail: &finding.detail,
            fix: finding.whole_fix(),
            channels: finding.concern.as_ref().map(|concern| concern.channels.as_slice()),
            winner: finding.winner.as_deref(),
        }
    }

    pub fn all(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<FindingJson<'a>> {
        findings.into_iter().map(FindingJson::of).collect()
    }
}

#[derive(Serialize, JsonSchema)]
pub struct RulingJson<'a> {
    decision: Decision,
    reason: &'a str,
    date: String,
}

impl<'a> RulingJson<'a> {
    pub fn of(ruling: &'a Acceptance) -> RulingJson<'a> {
        RulingJson { decision: ruling.decision, reason: &ruling.reason, date: ruling.date.to_string() }
    }
}

#[derive(Serialize, JsonSchema)]
struct AcceptedJson<'a> {
    #[serde(flatten)]
    finding: FindingJson<'a>,
    ruling: RulingJson<'a>,
}

/// An audit that says more of each open finding gives its own type for `F`.
#[derive(Serialize, JsonSchema)]
pub struct SettledJson<'a, F = FindingJson<'a>> {
    /// Those that nobody has ruled on.
    findings: Vec<F>,
    accepted: Vec<AcceptedJson<'a>>,
    /// There before the gate was: shown, but no failure.
    backlog: Vec<FindingJson<'a>>,
    turned_off: &'a TurnedOff,
}

impl SettledJson<'_> {
    pub fn without(mut self, rule: &Rule) -> Self {
        self.findings.retain(|finding| finding.rule != rule.id);
        self.accepted.retain(|accepted| accepted.finding.rule != rule.id);
        self
    }
}

impl Settled {
    pub fn json(&self) -> SettledJson<'_> {
        self.json_with(FindingJson::all(&self.open))
    }

    pub fn json_with<F>(&self, findings: Vec<F>) -> SettledJson<'_, F> {
        let accepted = self.accepted.iter().map(|(finding, ruling)| AcceptedJson {
            finding: FindingJson::of(finding),
            ruling: RulingJson::of(ruling),
        });
        SettledJson {
            findings,
            accepted: accepted.collect(),
            backlog: FindingJson::all(&self.backlog),
            turned_off: &self.turned_off,
        }
    }
}
