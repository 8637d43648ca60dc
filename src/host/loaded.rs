//! One skill, agent or command under the names that a host gives it, and whether it loads.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{ComponentId, Counts, Kind, SkillFile};

/// In the order in which skills of one name win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Level {
    Managed,
    Personal,
    Project,
    /// A repository ships it outside any plugin, so users copy it in beside their own.
    Repository,
    Plugin,
    Extra,
}

/// Where something comes from. Displays as `personal` or `plugin NAME`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    pub level: Level,
    /// The plugin's namespace, the extra folder's label, the store's name for its part of a repository, or the level again.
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

    /// Whether it is an extra folder that was given no label, and so goes by its level's name.
    pub fn is_unlabelled(&self) -> bool {
        *self == Origin::of(Level::Extra)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_no_name = self.is_loose() || self.is_unlabelled();
        if has_no_name { self.level.fmt(f) } else { write!(f, "{} {}", self.level, self.source) }
    }
}

/// An index is into `Loadout::components`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum LoadStatus {
    Loaded,
    /// It has `paths`, and loads once a file that matches is touched.
    Conditional,
    /// It is in the `.claude` of a package, and waits until Claude Code works there.
    InPackage,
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
    /// A repository holds it, and nothing delivers it.
    Unreached,
}

impl LoadStatus {
    /// Whether the model can come to be offered it: now, once a file is touched, or once its folder is installed.
    pub fn is_in_play(self) -> bool {
        matches!(self, LoadStatus::Loaded | LoadStatus::Conditional | LoadStatus::NotInstalled)
    }
}

#[derive(Clone, Debug)]
pub struct Loaded {
    pub file: SkillFile,
    pub origin: Origin,
    /// What the model is offered: its folder or file name, after `plugin:` in a plugin.
    pub name: String,
    /// What else may be typed for it, where nothing else has that spelling.
    pub spellings: Vec<String>,
    /// Its place in `Loadout::plugins`.
    pub plugin: Option<usize>,
    /// In a repository, what the store calls it.
    pub component: Option<ComponentId>,
    pub status: LoadStatus,
    /// Tells apart skills with one text whose other files differ. Set by `Inspection::of`.
    pub variant: usize,
}

impl Loaded {
    pub fn new(file: SkillFile, origin: Origin, name: String, spellings: Vec<String>) -> Loaded {
        let status = if origin.level == Level::Extra { LoadStatus::NotInstalled } else { LoadStatus::Loaded };
        Loaded { file, origin, name, spellings, plugin: None, component: None, status, variant: 0 }
    }

    /// How many of each kind there are. A workflow counts as none.
    pub fn counts<'a>(all: impl Iterator<Item = &'a Loaded>) -> Counts {
        all.filter(|one| !one.file.is_workflow()).map(|one| one.file.kind).collect()
    }

    /// Its name, then its other spellings.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.spellings).map(String::as_str)
    }

    /// All that a person or a text may call it: its `names`, then its `short_name`, which may be one of them.
    pub fn known_as(&self) -> impl Iterator<Item = &str> {
        self.names().chain([self.short_name()])
    }

    /// Its name without its plugin's.
    pub fn short_name(&self) -> &str {
        let rest = self.name.strip_prefix(&self.origin.source).and_then(|rest| rest.strip_prefix(':'));
        rest.filter(|_| self.origin.level == Level::Plugin).unwrap_or(&self.name)
    }

    /// Whether the two come from one plugin, or from one level outside plugins.
    pub fn shares_home_with(&self, other: &Loaded) -> bool {
        (self.plugin, &self.origin) == (other.plugin, &other.origin)
    }

    /// Skills and commands share one set of names; agents have their own.
    pub fn is_agent(&self) -> bool {
        self.file.kind == Kind::Agent
    }

    /// A skill or a command outside plugins: what `skillOverrides` reaches.
    pub fn is_loose_skill(&self) -> bool {
        self.origin.is_loose() && !self.is_agent()
    }
}
