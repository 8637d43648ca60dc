//! What one host makes of the files that it finds: which it loads, under what names, and what its model sees.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::reading::HostRefusal;
use super::table::PluginRefusal;
use crate::host::Level;
use crate::host::shape::Mismatch;
use crate::model::{Document, Host, Kind};
use crate::sys::text;

/// How a skill stands to others of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rivalry {
    Alone,
    Wins,
    Loses,
    /// Both are listed, and the name runs neither.
    Ambiguous,
    /// One is kept, and not always the same.
    Varies,
    /// Each is listed under its plugin's name.
    Qualified,
}

/// What the model is told of a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Described,
    /// The host lists no descriptions at all.
    NameOnly,
    /// Only its name, as the descriptions before it have used up the room.
    OverBudget,
    /// Nothing, for want of a description.
    Undescribed,
    /// Nothing, as only a person may run it.
    UserOnly,
    SwitchedOff,
}

#[derive(Clone, Debug)]
pub struct Listed {
    pub name: String,
    /// The name before a rival made the host qualify it.
    pub contested_name: String,
    /// What a plugin's manifest has put before its name, although it was not installed as a plugin.
    pub stray_namespace: Option<String>,
    pub rivalry: Rivalry,
    pub visibility: Visibility,
    /// As a host with a budget counts it; 0 on the others.
    pub(super) description_length: usize,
}

#[derive(Clone, Debug)]
pub struct HostSkill {
    /// From the repository's root, or as it lies on the machine.
    pub path: PathBuf,
    pub real: PathBuf,
    /// A skill, or a command that the host makes one of.
    pub kind: Kind,
    pub level: Level,
    pub plugin: Option<String>,
    pub document: Option<Arc<Document>>,
    pub verdict: Result<Listed, HostRefusal>,
}

impl HostSkill {
    pub fn listed(&self) -> Option<&Listed> {
        self.verdict.as_ref().ok()
    }

    /// How it is listed, unless it has lost its name or is switched off.
    pub fn loaded(&self) -> Option<&Listed> {
        self.listed().filter(|it| it.rivalry != Rivalry::Loses && it.visibility != Visibility::SwitchedOff)
    }

    /// What its author calls it.
    pub fn own_name(&self) -> String {
        let written = self.document.as_ref().and_then(|document| document.fields.text("name"));
        written.unwrap_or_else(|| match self.kind {
            Kind::Skill => text::file_name(self.real.parent().unwrap_or(&self.real)),
            _ => text::file_name(&self.real.with_extension("")),
        })
    }
}

#[derive(Clone, Debug)]
pub struct HostLoadout {
    pub host: Host,
    /// In falling order of precedence.
    pub skills: Vec<HostSkill>,
    pub plugin_gaps: Vec<PluginGap>,
    /// Whether one of the host's limits ended a search, so that it never saw the rest.
    pub is_cut_short: bool,
}

impl HostLoadout {
    pub fn loaded_names(&self) -> BTreeSet<&str> {
        self.skills.iter().filter_map(HostSkill::loaded).map(|listed| listed.name.as_str()).collect()
    }

    pub fn refused(&self) -> impl Iterator<Item = (&HostSkill, &HostRefusal)> {
        self.skills.iter().filter_map(|skill| Some((skill, skill.verdict.as_ref().err()?)))
    }

    /// Each name that several files have, with those files.
    pub fn shared_names(&self) -> BTreeMap<&str, Vec<&HostSkill>> {
        let mut shared: BTreeMap<&str, Vec<&HostSkill>> = BTreeMap::new();
        for skill in &self.skills {
            if let Some(listed) = skill.listed().filter(|listed| listed.rivalry != Rivalry::Alone) {
                shared.entry(&listed.contested_name).or_default().push(skill);
            }
        }
        shared
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GapCause {
    #[error("it is not JSON in plain UTF-8")]
    MarketplaceNotJson,
    #[error(transparent)]
    Marketplace(Mismatch),
    #[error(transparent)]
    Plugin(PluginRefusal),
    /// The plugin installs, without these skills that Claude Code loads from it.
    #[error("it does not look where they are")]
    Unreached(Vec<PathBuf>),
}

/// Something of a marketplace that a host does not deliver.
#[derive(Clone, Debug)]
pub struct PluginGap {
    /// `None` for the whole marketplace.
    pub plugin: Option<String>,
    /// The manifest to correct.
    pub file: PathBuf,
    pub line: Option<usize>,
    pub cause: GapCause,
}
