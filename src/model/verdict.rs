//! The five verdicts, and the integrations that each allows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::{Class, Marker};

/// In the order of the keys `1` to `5`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Verdict {
    PreferNative,
    PreferOurs,
    Complementary,
    Superseded,
    Defer,
}

impl Verdict {
    pub fn meaning(self) -> &'static str {
        match self {
            Verdict::PreferNative => "the built-in is as good; send this job to it",
            Verdict::PreferOurs => "yours is clearly better at this job",
            Verdict::Complementary => "alike, but different jobs; keep both",
            Verdict::Superseded => "the built-in covers all of yours; retire yours",
            Verdict::Defer => "too little evidence to say yet",
        }
    }
}

/// How our component acts on a verdict.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Integration {
    Route,
    Wrap,
    Suggest,
}

impl Integration {
    /// The values that a row may take; never empty.
    pub fn legal(verdict: Verdict, class: Class, markers: &[Marker]) -> &'static [Integration] {
        use Integration::{Route, Suggest, Wrap};
        match class {
            _ if verdict == Verdict::Defer => &[Route],
            Class::SessionSkill | Class::BuiltinAgent | Class::BuiltinTool => &[Route],
            Class::BuiltinCommand | Class::BundledWorkflow => &[Route, Suggest],
            Class::BundledSkill if markers.contains(&Marker::ModelInvocationDisabled) => &[Suggest],
            Class::BundledSkill | Class::PluginBackedBuiltin | Class::MarketplacePlugin => &[Route, Wrap],
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Integration::Route => "your skill says which job goes where",
            Integration::Wrap => "yours calls the built-in as one of its steps",
            Integration::Suggest => "yours tells the person to run the built-in",
        }
    }
}
