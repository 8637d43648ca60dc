//! The form in which a host is described.

use std::path::{Path, PathBuf};

use globset::GlobMatcher;
use serde_json::{Map, Value};

use super::walk::Walk;
use crate::host::Level;
use crate::host::shape::{Mismatch, Shape};
use crate::model::{Document, Flaw, Host, Kind};
use crate::sys::{Disk, Encoding, ReadError, json};

pub type Frontmatter = Map<String, Value>;

pub struct HostTable {
    pub host: Host,
    /// What all of this was confirmed on.
    pub version: &'static str,

    /// In falling order of precedence.
    pub(super) folders: &'static [Folder],
    /// A variable, and the folder of the home that it stands in for.
    pub(super) moved_by: (&'static str, &'static str),
    pub(super) climb: Climb,
    /// Whether the project's folders count only once the user trusts the project.
    pub asks_for_trust: bool,
    pub(super) walk: Walk,

    pub(super) refused_encodings: &'static [Encoding],
    pub(super) largest_file: Option<usize>,
    /// Its fences, its parser and its second try.
    pub(super) frontmatter: fn(&Document, Kind) -> Result<Frontmatter, Flaw>,
    /// Whether a skill without a `name` gets its folder's.
    pub(super) names_by_folder: bool,
    pub(super) fields: Shape,
    /// The name that it makes of the one written.
    pub(super) identity: fn(&str) -> String,
    /// Whether a plugin's manifest in or above a skill's folder puts the plugin's name before the skill's.
    pub(super) has_namespaces: bool,

    pub namesakes: Namesakes,
    pub(super) user_only: UserOnly,
    pub(super) listing: Listing,
    /// What stands before a skill's name when a person calls it.
    pub sigil: char,
    pub builtin_skills: &'static [&'static str],
    /// Those that are typed as a skill is.
    pub builtin_commands: &'static [&'static str],

    pub(super) plugins: Option<PluginTable>,
    pub(super) settings: fn(&SettingsFiles) -> Result<Configured, ReadError>,
}

impl HostTable {
    /// The files that it takes for a plugin's manifest.
    pub fn manifests(&self) -> &'static [&'static str] {
        self.plugins.as_ref().map_or(&[], |plugins| plugins.manifests)
    }

    pub fn marketplaces(&self) -> &'static [&'static str] {
        self.plugins.as_ref().map_or(&[], |plugins| plugins.marketplaces)
    }
}

pub struct Folder {
    pub level: Level,
    pub path: &'static str,
    /// Skills, or Markdown files of commands that it takes for skills.
    pub holds: Kind,
    pub skips_dot_folders: bool,
}

impl Folder {
    pub const fn project(path: &'static str) -> Folder {
        Folder { level: Level::Project, path, holds: Kind::Skill, skips_dot_folders: false }
    }

    pub const fn home(path: &'static str) -> Folder {
        Folder { level: Level::Personal, ..Folder::project(path) }
    }

    pub const fn undotted(self) -> Folder {
        Folder { skips_dot_folders: true, ..self }
    }
}

/// How far above the working folder it looks for a project's folders.
#[derive(Clone, Copy)]
pub enum Climb {
    Never,
    WithinRepository,
    /// Outside a repository, all the way.
    ToRepositoryOrRoot,
}

/// What becomes of two skills of one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namesakes {
    /// Both are listed and the name runs neither, even where one is a built-in.
    Ambiguous,
    FirstWins,
    AnyWins,
}

/// What keeps the model from running a skill.
#[derive(Clone, Copy)]
pub enum UserOnly {
    Nothing,
    /// `disable-model-invocation`, as in Claude Code.
    Field,
    /// A file in the skill's folder, which this reads.
    Policy(fn(&Disk, &Path) -> bool),
}

/// What the model is told of the skills.
#[derive(Clone, Copy)]
pub enum Listing {
    Names,
    /// It leaves out a skill that has no description.
    Descriptions,
    /// Descriptions up to this many characters of markup, and then names.
    Budget(usize),
}

pub struct PluginTable {
    /// It reads the first of each that exists.
    pub marketplaces: &'static [&'static str],
    pub manifests: &'static [&'static str],
    pub marketplace: Shape,
    /// Given a marketplace and one of its entries.
    pub source: fn(&Value, &Value) -> EntrySource,
    /// What it loads from a plugin, or why it does not install it.
    pub contents: fn(&PluginFiles) -> Result<PluginContents, PluginRefusal>,
    /// Whether it copies a plugin without its links.
    pub drops_links: bool,
    pub commands: Commands,
}

pub enum EntrySource {
    /// From the marketplace's root.
    Local(PathBuf),
    Remote,
    Unusable,
}

#[derive(Clone, Copy)]
pub enum Commands {
    /// Each Markdown file of a folder is read as a skill is.
    AsSkills,
    /// Some become skills. This gives the name for a file, by its path from its folder of commands.
    Converted(fn(&Path, &Document) -> Option<String>),
}

pub struct PluginFiles<'a> {
    pub disk: &'a Disk,
    pub folder: &'a Path,
    pub entry: &'a Value,
    pub manifest: PluginManifest<'a>,
}

#[derive(Clone, Copy)]
pub enum PluginManifest<'a> {
    Absent,
    NotJson,
    Read(&'a Value),
}

/// Paths are from the plugin's folder.
pub struct PluginContents {
    pub name: String,
    pub skills: Vec<PathBuf>,
    pub commands: Vec<PathBuf>,
}

/// Why a host does not install a plugin.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum PluginRefusal {
    #[error("its `source` is no path that starts with `./` and stays in the repository")]
    Source,
    #[error("it has no plugin.json, and its entry has only a `name` and a `source`")]
    NoManifest,
    #[error("it looks for the plugin in a folder that does not exist")]
    NoFolder,
    #[error("its plugin.json is not JSON in plain UTF-8")]
    NotJson,
    #[error("its plugin.json gives it another name than its entry does")]
    OtherName,
    #[error("{0}")]
    Field(Mismatch),
}

/// Where a host's settings are on a machine.
pub struct SettingsFiles<'a> {
    pub disk: &'a Disk,
    /// Gives the place of a path of the home folder, if there is a home.
    pub in_home: &'a dyn Fn(&str) -> Option<PathBuf>,
    /// The working folder and those above it that count, nearest first.
    pub projects: &'a [PathBuf],
}

impl SettingsFiles<'_> {
    /// `Null` where there is no home, or no such file in it.
    pub fn json_in_home(&self, path: &str) -> Result<Value, ReadError> {
        (self.in_home)(path).map_or(Ok(Value::Null), |file| json::read_with_comments(&file))
    }
}

#[derive(Default)]
pub struct Configured {
    /// The last that fits a skill decides.
    pub switches: Vec<HostSwitch>,
    /// The enabled plugins.
    pub plugins: Vec<InstalledPlugin>,
}

pub struct HostSwitch {
    pub subject: SwitchSubject,
    pub is_on: bool,
}

impl HostSwitch {
    pub fn off(names: &Value) -> Vec<HostSwitch> {
        let names = json::strings(names);
        names.map(|name| HostSwitch { subject: SwitchSubject::Name(name.to_owned()), is_on: false }).collect()
    }
}

pub enum SwitchSubject {
    Name(String),
    /// Of names.
    Pattern(GlobMatcher),
    /// By its real path.
    File(PathBuf),
}

pub enum InstalledPlugin {
    Copied {
        name: String,
        folder: PathBuf,
    },
    /// It is read from the folder of this marketplace.
    Live {
        name: String,
        marketplace: PathBuf,
    },
}
