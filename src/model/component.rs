//! A component: one skill, agent or command of ours.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::{Document, InvocableBy};
use crate::sys::text;

pub const SKILL_FILE: &str = "SKILL.md";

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
    JsonSchema,
    Display,
    EnumString,
    VariantArray,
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

/// One skill, agent or command on disk. What it is called depends on who loads it.
#[derive(Clone, Debug, PartialEq)]
pub struct SkillFile {
    pub kind: Kind,
    /// As reports show it: in a repository, from its root.
    pub path: PathBuf,
    /// Absolute, with no links in it. Two paths with one `real` are one file.
    pub real: PathBuf,
    pub document: Arc<Document>,
}

impl SkillFile {
    /// A workflow is a script that takes a name like a command. No ruling is ever about one.
    pub fn is_workflow(&self) -> bool {
        self.kind == Kind::Command && self.path.extension().is_some_and(|ending| ending == "js")
    }

    pub fn noun(&self) -> String {
        if self.is_workflow() { "workflow".to_owned() } else { self.kind.to_string() }
    }

    /// Names it from `root`, if it is inside.
    pub fn shorten(&mut self, root: &Path) {
        self.path = self.path.strip_prefix(root).unwrap_or(&self.path).to_owned();
    }
}

/// A file of a repository, under the id that rulings refer to.
#[derive(Clone, Debug, PartialEq)]
pub struct Component {
    pub id: ComponentId,
    pub file: SkillFile,
    /// Links to it and identical copies within its plugin.
    pub copies: Vec<PathBuf>,
    /// `Document::description`, worked out once.
    pub description: String,
}

/// How much was read.
#[derive(Clone, Copy, Debug, Default, Serialize, JsonSchema)]
pub struct Counts {
    pub skills: usize,
    pub agents: usize,
    pub commands: usize,
}

impl FromIterator<Kind> for Counts {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Counts {
        let mut counts = [0; 3];
        kinds.into_iter().for_each(|kind| counts[kind as usize] += 1);
        let [skills, agents, commands] = counts;
        Counts { skills, agents, commands }
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [(self.skills, "skill"), (self.agents, "agent"), (self.commands, "command")];
        f.write_str(&text::list(counts.map(|(count, noun)| text::count(count, noun))))
    }
}

impl Component {
    pub fn invocable_by(&self) -> InvocableBy {
        let user = self.id.kind != Kind::Agent && self.file.document.user_invocable();
        InvocableBy::from_flags(Some(self.file.document.model_invocable()), Some(user))
    }
}
