//! Findings, sorted by what people have already said about them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{Acceptance, Finding, Severity};
use crate::sys::text;

#[derive(Clone, Debug, Default)]
pub struct Settled {
    /// Worst first. One whose facts changed since it was ruled on is open again.
    pub open: Vec<Finding>,
    /// Each has the name that its ruling is filed under, unless that is a former one.
    pub accepted: Vec<(Finding, Acceptance)>,
    /// There before the gate was: shown, but no failure.
    pub backlog: Vec<Finding>,
    pub turned_off: TurnedOff,
}

/// How many findings of each rule are left out, because the repository's config turns the rule off.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct TurnedOff(BTreeMap<&'static str, usize>);

impl TurnedOff {
    pub fn add(&mut self, rule: &'static str, findings: usize) {
        *self.0.entry(rule).or_default() += findings;
    }

    pub fn extend(&mut self, other: &TurnedOff) {
        other.0.iter().for_each(|(rule, &findings)| self.add(rule, findings));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A sentence for a report, unless nothing was left out.
    pub fn notice(&self) -> Option<String> {
        let rules =
            self.0.iter().map(|(rule, &findings)| format!("`{rule}` ({})", text::count(findings, "finding")));
        (!self.is_empty())
            .then(|| format!("Turned off in .skillvet.toml: {}.", text::list_first(usize::MAX, rules)))
    }
}

impl Settled {
    /// For a report that the backlog does not apply to: it lets `check` pass, and mends nothing.
    pub fn reopen_backlog(&mut self) {
        self.open.append(&mut self.backlog);
        Finding::sort(&mut self.open);
    }

    pub fn retain(&mut self, is_wanted: impl Fn(&Finding) -> bool) {
        self.open.retain(&is_wanted);
        self.backlog.retain(&is_wanted);
        self.accepted.retain(|(finding, _)| is_wanted(finding));
    }

    /// `1 error, 0 warnings, 2 notes; 3 accepted; 4 in the backlog`.
    pub fn tally(&self) -> String {
        let open = [Severity::Error, Severity::Warning, Severity::Note].map(|severity| {
            let count = self.open.iter().filter(|finding| finding.severity == severity).count();
            text::count(count, &severity.to_string())
        });
        let quiet = [
            (self.accepted.len(), "accepted"),
            (self.backlog.len(), "in the backlog"),
            (self.turned_off.0.values().sum(), "turned off"),
        ];
        let quiet = quiet.into_iter().filter(|&(n, _)| n > 0).map(|(n, state)| format!("; {n} {state}"));
        open.join(", ") + &quiet.collect::<String>()
    }

    pub fn extend(&mut self, other: Settled) {
        self.open.extend(other.open);
        self.accepted.extend(other.accepted);
        self.backlog.extend(other.backlog);
        self.turned_off.extend(&other.turned_off);
        Finding::sort(&mut self.open);
    }

    /// Every finding, whatever has been said of it, under the name by which a new ruling replaces its old one.
    pub fn into_findings(self) -> Vec<Finding> {
        let as_filed = |(mut finding, ruling): (Finding, Acceptance)| {
            if let Some((_, former)) = &mut finding.formerly
                && (finding.rule.id, &*former) == (&ruling.rule, &ruling.name)
            {
                std::mem::swap(&mut finding.name, former);
            }
            finding
        };
        self.accepted.into_iter().map(as_filed).chain(self.open).chain(self.backlog).collect()
    }
}
