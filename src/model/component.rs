//! A component: one skill, agent or command of ours.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::{Document, InvocableBy};

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
    JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    #[default]
    Skill,
    Agent,
    Command,
}

/// How the store and the reports name a component. Displays as `plugin:name`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct ComponentId {
    pub plugin: String,
    /// Stored under `skill` whatever the kind, as the Python tool does.
    #[serde(rename = "skill")]
    pub name: String,
    #[serde(default)]
    pub kind: Kind,
    /// The file, given only where the other three fit more than one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl ComponentId {
    /// `plugin:name`, with whatever else it takes to tell it from every other component.
    pub fn label(&self) -> String {
        match (&self.path, self.kind) {
            (Some(path), _) => format!("{self} ({path})"),
            (None, Kind::Skill) => self.to_string(),
            (None, kind) => format!("{self} ({kind})"),
        }
    }
}

impl fmt::Display for ComponentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.plugin, self.name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Component {
    pub id: ComponentId,
    /// From the repository's root.
    pub path: PathBuf,
    /// Links to it and identical copies within its plugin.
    pub copies: Vec<PathBuf>,
    /// `Document::description`, worked out once.
    pub description: String,
    pub document: Arc<Document>,
}

impl Component {
    pub fn invocable_by(&self) -> InvocableBy {
        let user = self.id.kind != Kind::Agent && self.document.user_invocable();
        InvocableBy::from_flags(Some(self.document.model_invocable()), Some(user))
    }
}
