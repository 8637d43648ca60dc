//! Rulings on a pair, in the shape that the store keeps them.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::{Class, ComponentId, Integration, InvocableBy, Marker, Pair, Source, Verdict, Version};

/// A verdict on a pair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub native: RowSurface,
    pub component: ComponentId,
    pub verdict: Verdict,
    pub reason: String,
    pub integration: Integration,
    pub evidence: Vec<String>,
    /// Absent from a row by 0.1.0 or the Python tool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence_record: Option<EvidenceRecord>,
    pub observation: Observation,
    pub recheck: Recheck,
    pub baked: Baked,
    pub budget_caveat: bool,
    #[serde(default, skip_serializing_if = "Routing::is_empty")]
    pub routing: Routing,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ruled_on: Option<RuledOn>,
    /// A fingerprint of each part as we baked it, to notice when someone has edited it.
    #[serde(default, skip_serializing_if = "BakedText::is_empty")]
    pub baked_text: BakedText,
    /// Keeps this verdict out of the skill, whatever the repository's policy.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_bake: bool,
    /// When a superseded component was given up. The ruling stays, and its file may go.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retired: Option<Date>,
}

impl Row {
    pub fn pair(&self) -> Pair {
        Pair { native: self.native.name.clone(), component: self.component.clone(), class: self.native.class }
    }
}

/// Evidence lines by their fingerprints, so that one which a person edits or adds is theirs from then on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct EvidenceRecord {
    pub(super) generated: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) withheld: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowSurface {
    pub name: String,
    pub class: Class,
    #[serde(default)]
    pub markers: Vec<Marker>,
    /// Those of `markers` known only from the docs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub docs_markers: Vec<Marker>,
}

impl RowSurface {
    /// Whether the model cannot invoke it, so that a person has to.
    pub fn is_user_only(&self) -> bool {
        self.markers.contains(&Marker::ModelInvocationDisabled)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ObservationClass {
    Extraction,
    LiveRoster,
    UpstreamSource,
}

/// Where and when the surface was seen. The date is text: the Python tool accepts `2026-13-45`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Observation {
    pub class: ObservationClass,
    pub detail: String,
    pub date: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recheck {
    pub trigger: String,
    pub verified: String,
}

/// Which baked parts the component carries for this row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Baked {
    pub description_phrase: bool,
    pub boundary_section: bool,
    pub native_step: bool,
    pub suggest_sentence: bool,
}

impl Baked {
    pub fn any(self) -> bool {
        self != Baked::default()
    }
}

/// The fingerprint of each baked part, by the name that `bake` gives it.
pub type BakedText = std::collections::BTreeMap<String, String>;

/// The person's words on which job goes to which side.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Routing {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub theirs: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ours: Option<String>,
    /// Whether theirs writes files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writes: Option<bool>,
}

impl Routing {
    pub fn is_empty(&self) -> bool {
        *self == Routing::default()
    }

    /// What was just said, with whatever it leaves open as it was `known`.
    pub fn or(self, known: Option<&Routing>) -> Routing {
        let known = known.cloned().unwrap_or_default();
        Routing {
            theirs: self.theirs.or(known.theirs),
            ours: self.ours.or(known.ours),
            writes: self.writes.or(known.writes),
        }
    }
}

/// Both sides as they were when a person ruled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuledOn {
    /// Absent for a surface that no inventory holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub native: Option<SurfaceSeen>,
    pub component: ComponentSeen,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SurfaceSeen {
    pub text: String,
    pub fingerprint: String,
    pub source: Source,
    pub invocable_by: InvocableBy,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ComponentSeen {
    /// The description that Claude Code uses, less what we baked.
    pub text: String,
    pub fingerprint: String,
    pub path: String,
    pub invocable_by: InvocableBy,
}

/// A ruling that a pair is no overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dismissal {
    pub native: DismissedSurface,
    pub component: ComponentId,
    pub reason: String,
    pub as_of: Version,
    pub date: String,
    /// Of both descriptions, as the Python tool reads them.
    pub fingerprint: Fingerprints,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ruled_on: Option<RuledOn>,
}

impl Dismissal {
    /// The most characters that the Python tool accepts in a reason.
    pub const REASON_LIMIT: usize = 300;

    pub fn pair(&self) -> Pair {
        Pair { native: self.native.name.clone(), component: self.component.clone(), class: self.native.class }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DismissedSurface {
    pub name: String,
    pub class: Class,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprints {
    pub native: String,
    pub component: String,
}
