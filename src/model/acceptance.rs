//! Rulings on findings, and the backlog, which is no ruling at all.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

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
    pub decision: Decision,
    pub reason: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trigger: Option<String>,
    pub date: Date,
    pub fingerprint: String,
}

/// A finding that was there before the gate, and that nobody has looked at yet.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BacklogEntry {
    pub rule: String,
    pub name: String,
}
