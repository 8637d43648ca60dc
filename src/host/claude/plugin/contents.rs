//! What loading one plugin's folder gives, and why it may give nothing.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::host::claude::schema::Mismatch;
use crate::host::loaded::Loaded;
use crate::model::{Explained, Facts, Kind};
use crate::repo::manifest::{Declared, Manifest};
use crate::sys::{ReadError, text};

/// A file that was reached, and lost its name to another of the same plugin.
#[derive(Clone, Debug)]
pub struct Displaced {
    pub loser: Loaded,
    /// An index into `Contents::components`. A command beats a skill; the last agent wins, else the first file.
    pub winner: usize,
}

/// Which manifest said something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Declarer {
    #[strum(to_string = "plugin.json")]
    Manifest,
    #[strum(to_string = "marketplace entry")]
    Entry,
}

/// Why Claude Code loads nothing at all from a plugin.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("its folder does not exist")]
    NoFolder,
    #[error("its plugin.json is unusable: {cause}")]
    Unreadable { line: Option<usize>, cause: Explained },
    #[error("{} in its {} {}", .1.subject(), .0, .1.problem)]
    Field(Declarer, Mismatch),
    #[error("{} in its {} {}, and a hook that may guard permissions is never skipped", .mismatch.subject(), text::slashed(.file), .mismatch.problem)]
    Hooks { file: PathBuf, mismatch: Mismatch },
    #[error("its marketplace entry has `strict: false` and lists components, although it has a plugin.json")]
    Conflict,
    #[error("an earlier entry of the marketplace has its name")]
    Duplicate,
    #[error("it depends on `{0}`, {1}")]
    Dependency(Box<Dependency>, Unmet),
}

impl Refusal {
    pub fn facts(&self) -> Facts {
        match self {
            Refusal::NoFolder => Facts::of(["no-folder"]),
            Refusal::Unreadable { cause, .. } => Facts::of(["unreadable"]).and(cause.facts.clone()),
            Refusal::Field(Declarer::Entry, mismatch) => Facts::of(["field", "entry", mismatch.key()]),
            Refusal::Field(Declarer::Manifest, mismatch) => Facts::of(["field", "manifest", mismatch.key()]),
            Refusal::Hooks { file, .. } => Facts::of(["hooks", &text::slashed(file)]),
            Refusal::Conflict => Facts::of(["strict"]),
            Refusal::Duplicate => Facts::of(["duplicate"]),
            Refusal::Dependency(dependency, _) => Facts::of(["dependency", &dependency.name]),
        }
    }

    /// Whether `claude plugin install` succeeds all the same.
    pub fn installs(&self) -> bool {
        match self {
            Refusal::Hooks { .. } | Refusal::Conflict => true,
            Refusal::Dependency(_, Unmet::NotInstallable | Unmet::Circle | Unmet::NoRange(_)) => false,
            Refusal::Dependency(dependency, Unmet::Unlisted | Unmet::NotAllowed) => {
                dependency.declarer == Declarer::Manifest
            }
            Refusal::Dependency(..) => true,
            Refusal::NoFolder | Refusal::Unreadable { .. } | Refusal::Field(..) | Refusal::Duplicate => false,
        }
    }
}

/// Another plugin that one needs. Displays as its id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependency {
    pub name: String,
    /// `None` for the plugin's own.
    pub marketplace: Option<String>,
    pub range: Option<String>,
    pub declarer: Declarer,
    /// An entry's list is only installed, unless there is no `plugin.json`.
    pub is_checked_at_load: bool,
}

impl fmt::Display for Dependency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.marketplace.iter().try_for_each(|marketplace| write!(f, "@{marketplace}"))
    }
}

/// What is wrong with a dependency, in words that follow its name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unmet {
    #[error("which the marketplace does not list")]
    Unlisted,
    #[error("whose marketplace is not in `allowCrossMarketplaceDependenciesOn`")]
    NotAllowed,
    #[error("which cannot be installed")]
    NotInstallable,
    #[error("which does not load")]
    NotLoading,
    #[error("which is installed for it without the dependencies of its own plugin.json")]
    LeftBehind,
    #[error("which is not installed and enabled")]
    Off,
    #[error("and the entries' dependencies go round in a circle")]
    Circle,
    #[error("at `{0}`, which is no range of versions")]
    NoRange(String),
    #[error("at `{range}`, while its plugin.json has {}", .version.as_deref().unwrap_or("no version"))]
    Version { range: String, version: Option<String> },
}

/// Where a fault is written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Site {
    Entry,
    /// From the plugin's folder.
    File(PathBuf),
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Site::Entry => f.write_str("its marketplace entry"),
            Site::File(file) => f.write_str(&text::slashed(file)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FaultCost {
    /// The plugin loads without this, as in "its hooks".
    Part(&'static str),
    /// Only `claude plugin validate` objects.
    Validation,
    /// The manifest's own list leaves files out, which may be meant.
    Unlisted,
}

/// Something wrong with a plugin that still loads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub site: Site,
    /// What it is about there, which is a fact and no wording.
    pub key: String,
    pub cost: FaultCost,
    /// A clause.
    pub cause: String,
    pub fix: String,
}

impl Fault {
    pub(super) fn of_mismatch(site: Site, cost: FaultCost, mismatch: &Mismatch) -> Fault {
        let (key, fix) = (mismatch.path.join("."), mismatch.remedy(&site.to_string()));
        Fault { site, key, cost, cause: mismatch.to_string(), fix }
    }

    pub(super) fn of_unreadable(file: PathBuf, cost: FaultCost, error: &ReadError) -> Fault {
        let (cause, fix) = (format!("it is {}", error.cause), format!("Repair {}.", text::slashed(&file)));
        Fault { site: Site::File(file), key: String::new(), cost, cause, fix }
    }
}

/// A declared path from which nothing can load. The rest of the plugin still does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadPath {
    pub declarer: Declarer,
    pub written: String,
    pub fault: PathFault,
}

impl BadPath {
    pub fn facts(&self) -> Facts {
        Facts::of([self.fault.as_ref(), &self.written])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
#[strum(serialize_all = "kebab-case")]
pub enum PathFault {
    #[error("does not exist")]
    Missing,
    #[error("leads out of the plugin's folder")]
    Escapes,
    #[error("is a file, where a folder is needed")]
    NotAFolder,
    #[error("holds no SKILL.md, in itself or one folder down")]
    Empty,
}

#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// The manifest's name, else the entry's, else the folder's.
    pub namespace: String,
    pub manifest: Option<Arc<Manifest>>,
    /// In its stead, one in the plugin's own folder. An install checks it and takes its version, and no session reads it.
    pub stray_manifest: Option<Arc<Manifest>>,
    /// Workflows, commands, then skills, then agents. No two share a name, but for an agent and another kind.
    pub components: Vec<Loaded>,
    pub displaced: Vec<Displaced>,
    pub refusal: Option<Refusal>,
    pub bad_paths: Vec<BadPath>,
    pub faults: Vec<Fault>,
    pub dependencies: Vec<Dependency>,
    /// Its JSON files of hooks, servers and monitors, sound or not, from the plugin's folder.
    pub program_files: Vec<PathBuf>,
    /// The files of hooks that load, from the plugin's folder.
    pub hook_files: Vec<PathBuf>,
    /// Files that would be components, and could not be read or are past Claude Code's size limit.
    pub unreadable: Vec<ReadError>,
    /// Whether the entry's own list took the place of `skills/`.
    pub curated: bool,
}

impl Contents {
    /// What its `plugin.json` says.
    pub fn declared(&self) -> Option<Declared<'_>> {
        self.manifest.as_deref().map(Manifest::declared)
    }

    /// That of its own manifest, which goes before its entry's.
    pub fn version(&self) -> Option<&str> {
        self.manifest.as_ref().or(self.stray_manifest.as_ref())?.declared().text("version")
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Loaded> {
        self.components
            .iter()
            .filter(move |component| component.file.kind == kind && !component.file.is_workflow())
    }

    /// Whether Claude Code or its validator has anything against it.
    pub fn is_faulty(&self) -> bool {
        self.refusal.is_some()
            || !self.bad_paths.is_empty()
            || self.faults.iter().any(|it| it.cost != FaultCost::Unlisted)
    }

    /// Nothing loads, so nothing else about it matters yet.
    pub fn refuse(&mut self, refusal: Refusal) {
        let Contents { namespace, manifest, stray_manifest, dependencies, program_files, .. } =
            std::mem::take(self);
        *self = Contents {
            namespace,
            manifest,
            stray_manifest,
            dependencies,
            program_files,
            refusal: Some(refusal),
            ..Contents::default()
        };
    }
}
