//! What loading one plugin's folder gives, and why it may give nothing.

use std::sync::Arc;

use crate::host::loaded::Loaded;
use crate::model::{Explained, Facts, Kind};
use crate::repo::manifest::{Declared, Manifest};
use crate::sys::ReadError;

/// A file that was reached, and lost its name to another of the same plugin.
#[derive(Clone, Debug)]
pub struct Displaced {
    pub loser: Loaded,
    /// An index into `Contents::components`. A command beats a skill; the last agent wins, else the first file.
    pub winner: usize,
}

/// Which manifest said something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declarer {
    Manifest,
    Entry,
}

/// Why Claude Code loads nothing at all from a plugin.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("its folder does not exist")]
    NoFolder,
    #[error("its plugin.json is unusable: {cause}")]
    Unreadable { line: Option<usize>, cause: Explained },
    #[error("`{key}` in its {} must be {expected}", if *.declarer == Declarer::Entry { "marketplace entry" } else { "plugin.json" })]
    Field { declarer: Declarer, key: &'static str, expected: &'static str },
    #[error("its marketplace entry has `strict: false` and lists components, although it has a plugin.json")]
    Conflict,
    #[error("it depends on `{0}`, which the marketplace does not list")]
    Dependency(String),
}

impl Refusal {
    pub fn facts(&self) -> Facts {
        match self {
            Refusal::NoFolder => Facts::of(["no-folder"]),
            Refusal::Unreadable { cause, .. } => Facts::of(["unreadable"]).and(cause.facts.clone()),
            Refusal::Field { declarer: Declarer::Entry, key, .. } => Facts::of(["field", "entry", key]),
            Refusal::Field { declarer: Declarer::Manifest, key, .. } => Facts::of(["field", "manifest", key]),
            Refusal::Conflict => Facts::of(["strict"]),
            Refusal::Dependency(name) => Facts::of(["dependency", name]),
        }
    }
}

/// A declared path from which nothing can load. The rest of the plugin still does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadPath {
    pub declarer: Declarer,
    pub kind: Kind,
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
    /// Commands, then skills, then agents. No two share a name, but for an agent and another kind.
    pub components: Vec<Loaded>,
    pub displaced: Vec<Displaced>,
    pub refusal: Option<Refusal>,
    pub bad_paths: Vec<BadPath>,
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

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Loaded> {
        self.components.iter().filter(move |component| component.file.kind == kind)
    }
}
