//! Rulings on findings, and the backlog, which is no ruling at all.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::doc::Doc;
use super::phrase::Tone;
use super::rule::Decision;
use super::{Finding, released};
use crate::sys::text;

/// Keeps the finding with this rule and name quiet for as long as its fingerprint holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Acceptance {
    pub rule: String,
    pub name: String,
    /// Only in the private store, where each project has rulings of its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub project: Option<Project>,
    pub decision: Decision,
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trigger: Option<String>,
    pub date: Date,
    pub fingerprint: String,
    /// For a finding that rests on texts: their fingerprint less case, punctuation and filler words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gist: Option<String>,
    /// For a group of rivals: a fingerprint of each member, so that the ruling holds for any part of the group.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<String>,
}

impl Acceptance {
    pub fn of(
        finding: &Finding,
        decision: Decision,
        reason: &str,
        trigger: Option<String>,
        date: Date,
    ) -> Acceptance {
        Acceptance {
            rule: finding.rule.id.to_owned(),
            name: finding.name.clone(),
            project: None,
            fingerprint: finding.facts.fingerprint(),
            gist: finding.facts.gist().map(str::to_owned),
            members: finding.facts.members().to_vec(),
            reason: reason.to_owned(),
            decision,
            trigger,
            date,
        }
    }

    pub fn doc(&self) -> Doc {
        let mut doc = Doc::new();
        doc.field("Ruled", Tone::Good.of(self.decision) + format!(" on {}", self.date));
        doc.field("Reason", &self.reason).field("Trigger", self.trigger.clone().unwrap_or_default());
        doc
    }

    /// Whether this was ruled on the facts that `finding` has today.
    pub fn covers(&self, finding: &Finding) -> bool {
        let was_hashed = |hashed: &String| text::fingerprint(hashed) == self.fingerprint;
        self.fingerprint == finding.facts.fingerprint()
            || (self.gist.is_some() && self.gist.as_deref() == finding.facts.gist())
            || released::hashed_texts(finding).iter().any(was_hashed)
    }
}

/// The real path of the folder for which a private ruling was made.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Project(pub String);

/// A finding that was there before the gate, and that nobody has looked at yet.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BacklogEntry {
    pub rule: String,
    pub name: String,
}
