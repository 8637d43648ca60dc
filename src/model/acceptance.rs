//! Rulings on findings, and the backlog, which is no ruling at all.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::{Finding, Rule, released, rules, text};

/// What a person decided about a finding.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Decision {
    /// It is meant to be so
    Intended,
    /// The components do not compete
    Dismissed,
    /// The first component named should yield to the others
    PreferOther,
    /// The first component named should get the request
    PreferThis,
    /// Alike, but different jobs
    Complementary,
    /// The others cover all of the first
    Superseded,
    /// Too little evidence to say yet
    Defer,
    /// A synergy pair worth using
    Kept,
    /// A synergy pair that does not hold
    Rejected,
}

impl Decision {
    /// What a finding of this rule may be ruled, the usual one first. Empty where it has to be put right.
    pub fn allowed_for(rule: &Rule) -> &'static [Decision] {
        use Decision::*;
        match rule {
            _ if [rules::overlap::ALL, rules::self_check::ALL, rules::budget::ALL]
                .iter()
                .any(|group| group.contains(&rule)) =>
            {
                &[]
            }
            _ if *rule == rules::synergy::PAIR => &[Kept, Rejected],
            _ if rules::collision::ALL.contains(&rule) => {
                &[Intended, Dismissed, PreferOther, PreferThis, Complementary, Superseded, Defer]
            }
            _ => &[Intended],
        }
    }

    /// The five verdicts as worded for components, in the order of the keys `1` to `5`.
    pub const VERDICTS: [Decision; 5] = [
        Decision::PreferOther,
        Decision::PreferThis,
        Decision::Complementary,
        Decision::Superseded,
        Decision::Defer,
    ];
}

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
            reason: reason.to_owned(),
            decision,
            trigger,
            date,
        }
    }

    /// Whether this was ruled on the facts that `finding` has today.
    pub fn covers(&self, finding: &Finding) -> bool {
        self.fingerprint == finding.facts.fingerprint()
            || released::hashed_texts(finding)
                .iter()
                .any(|hashed| text::fingerprint(hashed) == self.fingerprint)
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
