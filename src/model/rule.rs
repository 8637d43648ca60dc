//! A kind of finding, and what a person may decide about one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A kind of finding, with its page in the manual.
#[derive(Debug, Eq)]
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
    /// What a finding may be ruled, in the screen and by `accept`. The first is the default.
    pub decisions: &'static [Decision],
}

impl Rule {
    /// The base of a rule whose findings have to be put right.
    pub const TO_FIX: Rule = Rule {
        id: "",
        severity: Severity::Error,
        summary: "",
        cause: "",
        fix: "",
        confirmed_on: None,
        decisions: &[],
    };
    /// The base of a rule whose findings may be meant.
    pub const ACCEPTABLE: Rule = Rule { decisions: &[Decision::Intended], ..Rule::TO_FIX };
}

impl PartialEq for Rule {
    fn eq(&self, other: &Rule) -> bool {
        self.id == other.id
    }
}

/// What a person decided about a finding.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Display, EnumString, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Decision {
    Intended,
    Dismissed,
    PreferOther,
    PreferThis,
    Complementary,
    Superseded,
    Defer,
    Kept,
    Rejected,
}

impl Decision {
    pub fn meaning(self) -> &'static str {
        match self {
            Decision::Intended => "it is meant to be so",
            Decision::Dismissed => "the components do not compete",
            Decision::PreferOther => "the first one named should yield",
            Decision::PreferThis => "the first one named should get the request",
            Decision::Complementary => "alike, but different jobs",
            Decision::Superseded => "the others cover all of the first",
            Decision::Defer => "too little evidence to say yet",
            Decision::Kept => "the pair is worth using",
            Decision::Rejected => "the pair does not hold",
        }
    }

    /// Whether it is one of the five verdicts, which take a recheck trigger.
    pub fn is_verdict(self) -> bool {
        !matches!(self, Decision::Intended | Decision::Dismissed | Decision::Kept | Decision::Rejected)
    }
}
