//! One installed skill, agent or command, and whether Claude Code loads it.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::claude::settings::HostSettings;
use crate::model::{Document, Kind};

/// The one native skill that a project's skill or command does not replace (2.1.358; earlier builds let it).
const KEPT_NATIVE: &str = "claude-api";

/// In the order in which skills of one name win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Level {
    Managed,
    Personal,
    Project,
    Plugin,
    Extra,
}

/// Where something comes from. Displays as `personal` or `plugin NAME`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    pub level: Level,
    /// The plugin's namespace, the extra folder's label, or else the level again.
    pub source: String,
}

impl Origin {
    pub fn of(level: Level) -> Origin {
        Origin { level, source: level.to_string() }
    }

    /// Whether it is loose in a `.claude` folder, with no namespace before its name.
    pub fn is_loose(&self) -> bool {
        self.level < Level::Plugin
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_loose() { self.level.fmt(f) } else { write!(f, "{} {}", self.level, self.source) }
    }
}

/// An index is into `Installed::components`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    Loaded,
    /// It has `paths`, and loads once a file that matches is touched.
    Conditional,
    /// Another has its name.
    #[strum(to_string = "hidden")]
    LostTo(usize),
    /// Claude Code keeps its own skill of this name.
    #[strum(to_string = "hidden")]
    LostToNative,
    /// The file was reached before by another path, and loads once.
    #[strum(to_string = "same-file")]
    SameFileAs(usize),
    /// By `skillOverrides`, or by managed policy.
    SwitchedOff,
    /// Its plugin does not load here.
    PluginOff,
    /// It is in an extra folder.
    NotInstalled,
}

#[derive(Clone, Debug)]
pub struct InstalledComponent {
    pub kind: Kind,
    pub origin: Origin,
    /// What the model is offered: its folder or file name, after `plugin:` in a plugin.
    pub name: String,
    /// What else may be typed for it, where nothing else has that spelling.
    pub spellings: Vec<String>,
    pub path: PathBuf,
    /// With no links in it.
    pub real: PathBuf,
    pub document: Arc<Document>,
    /// Its place in `Installed::plugins`.
    pub plugin: Option<usize>,
    pub status: Status,
}

impl InstalledComponent {
    /// Its name, then its other spellings.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.spellings).map(String::as_str)
    }

    /// Its name without its plugin's.
    pub fn short_name(&self) -> &str {
        let rest = self.plugin.and_then(|_| self.name.strip_prefix(&self.origin.source)?.strip_prefix(':'));
        rest.unwrap_or(&self.name)
    }

    /// Skills and commands share one set of names; agents have their own.
    pub fn is_agent(&self) -> bool {
        self.kind == Kind::Agent
    }

    /// Lower loads first. Stable sorting keeps nearer folders and earlier plugins ahead.
    fn rank(&self) -> (u8, usize, u8) {
        match (self.origin.level, self.kind) {
            (Level::Extra, _) => (3, 0, 0),
            (Level::Plugin, kind) => (2, self.plugin.unwrap_or_default(), u8::from(kind != Kind::Command)),
            (Level::Personal, Kind::Agent) => (0, Level::Project as usize + 1, 0),
            (level, kind) => (u8::from(kind == Kind::Command), level as usize, 0),
        }
    }
}

/// Puts the components in the order that Claude Code takes them, and marks each that loses.
pub fn settle(components: &mut [InstalledComponent], settings: &HostSettings) {
    components.sort_by_key(InstalledComponent::rank);
    let mut by_file = FxHashMap::default();
    let mut by_name = FxHashMap::default();
    let mut status = |index: usize, one: &InstalledComponent| {
        let (agent, loose) = (one.is_agent(), one.origin.is_loose());
        if one.status != Status::Loaded {
            return one.status;
        }
        if is_switched_off(one, settings) {
            return Status::SwitchedOff;
        }
        let first = *by_file.entry((agent, loose, one.real.clone())).or_insert(index);
        if first != index && (loose || one.kind == Kind::Skill) {
            return Status::SameFileAs(first);
        }
        if one.kind == Kind::Skill && loose && !one.document.fields.list("paths").is_empty() {
            return Status::Conditional;
        }
        if !agent && one.origin.level == Level::Project && one.names().any(|name| name == KEPT_NATIVE) {
            return Status::LostToNative;
        }
        let key = (agent, one.name.clone());
        if let Some(&winner) = by_name.get(&key) {
            return Status::LostTo(winner);
        }
        by_name.insert(key, index);
        Status::Loaded
    };
    for (index, component) in components.iter_mut().enumerate() {
        component.status = status(index, component);
    }
}

fn is_switched_off(component: &InstalledComponent, settings: &HostSettings) -> bool {
    let level = component.origin.level;
    let by_policy = matches!(level, Level::Personal | Level::Project)
        && settings.plugins_only(if component.is_agent() { "agents" } else { "skills" });
    let by_override = component.origin.is_loose()
        && !component.is_agent()
        && settings.member("skillOverrides", &component.name).is_some_and(|value| value == "off");
    by_policy || by_override
}
