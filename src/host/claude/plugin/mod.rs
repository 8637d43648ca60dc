//! What Claude Code loads from one plugin's folder. Confirmed on 2.1.358.
//!
//! 1. `schema` checks the marketplace entry and `plugin.json`; if either is refused, nothing loads.
//! 2. `routes` works out which files and folders are searched for each kind.
//! 3. `gather` reads them, and gives each name to the first file that claims it.

mod gather;
mod routes;
mod schema;
mod source;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use schema::{disarmed, marketplace_fault};
pub use source::{Source, source};

use crate::model::{Document, Explained, Facts, Kind};
use crate::repo::Documents;
use crate::repo::manifest::{self, Declared, Manifest};
use crate::sys::ReadError;

pub const VERSION: &str = "2.1.358";

/// One skill, agent or command, as Claude Code knows it.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub kind: Kind,
    /// What follows the namespace: `dir`, or `sub:leaf` for a file in a subfolder.
    pub name: String,
    /// The frontmatter name of a skill or command, where it can be typed.
    pub alias: Option<String>,
    /// Below the plugin's folder as it was given. For an inline command, the manifest.
    pub path: PathBuf,
    /// With no links in it.
    pub real: PathBuf,
    pub document: Arc<Document>,
}

impl Loaded {
    /// Everything that runs it, less the slash: `p:dir` first, then `p:alias` and the bare `alias`.
    pub fn spellings(&self, namespace: &str) -> Vec<String> {
        let mut spellings = vec![format!("{namespace}:{}", self.name)];
        if let Some(alias) = &self.alias {
            let own = alias.strip_prefix(namespace).and_then(|rest| rest.strip_prefix(':'));
            let folders = &self.name[..self.name.rfind(':').map_or(0, |colon| colon + 1)];
            spellings.push(format!("{namespace}:{folders}{}", own.unwrap_or(alias)));
            spellings.extend((!alias.contains(':')).then(|| alias.clone()));
            spellings.dedup();
        }
        spellings
    }
}

/// A file that was reached, and lost its name to another of the same plugin.
#[derive(Clone, Debug)]
pub struct Displaced {
    pub loser: Loaded,
    /// An index into `LoadedPlugin::components`. A command beats a skill; the last agent wins, else the first file.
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
        let fault = match self.fault {
            PathFault::Missing => "missing",
            PathFault::Escapes => "escapes",
            PathFault::NotAFolder => "not-a-folder",
            PathFault::Empty => "empty",
        };
        Facts::of([fault, &self.written])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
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
pub struct LoadedPlugin {
    /// The manifest's name, else the entry's, else the folder's.
    pub namespace: String,
    pub manifest: Option<Manifest>,
    /// Commands, then skills, then agents. No two share a name, but for an agent and another kind.
    pub components: Vec<Loaded>,
    pub displaced: Vec<Displaced>,
    pub refusal: Option<Refusal>,
    pub bad_paths: Vec<BadPath>,
    /// Files that would be components, and could not be read or are past Claude Code's size limit.
    pub unreadable: Vec<Arc<ReadError>>,
    /// Whether the entry's own list took the place of `skills/`.
    pub curated: bool,
}

impl LoadedPlugin {
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Loaded> {
        self.components.iter().filter(move |component| component.kind == kind)
    }
}

/// Loads the plugin in `folder`. Links are followed wherever they lead.
pub fn load(folder: &Path, entry: Option<Declared>, documents: &Documents) -> LoadedPlugin {
    load_within(Path::new(""), folder, entry, documents)
}

/// Loads a plugin of the marketplace at `boundary`, a real path. Links that leave it are not followed.
pub fn load_within(
    boundary: &Path,
    folder: &Path,
    entry: Option<Declared>,
    documents: &Documents,
) -> LoadedPlugin {
    let folder_name = || folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let entry_name = entry.and_then(|entry| entry.text("name"));
    let mut plugin =
        LoadedPlugin { namespace: entry_name.map_or_else(folder_name, str::to_owned), ..Default::default() };
    match admit(boundary, folder, entry, &mut plugin) {
        Ok(()) => {
            let routes =
                routes::Routes::find(folder, plugin.manifest.as_ref().map(Manifest::declared), entry);
            gather::gather(&mut plugin, routes, boundary, documents);
        }
        Err(refusal) => plugin.refusal = Some(refusal),
    }
    plugin
}

/// Reads `plugin.json` into `plugin`, and says whether Claude Code takes the plugin at all.
fn admit(
    boundary: &Path,
    folder: &Path,
    entry: Option<Declared>,
    plugin: &mut LoadedPlugin,
) -> Result<(), Refusal> {
    entry.map_or(Ok(()), |entry| schema::check(entry, Declarer::Entry))?;
    if !dunce::canonicalize(folder).is_ok_and(|real| real.starts_with(boundary) && real.is_dir()) {
        return Err(Refusal::NoFolder);
    }
    plugin.manifest = Manifest::read(&folder.join(manifest::PLUGIN))
        .map_err(|error| Refusal::Unreadable { line: error.line(), cause: error.cause.explained() })?;
    let Some(own) = plugin.manifest.as_ref().map(Manifest::declared) else { return Ok(()) };
    schema::check(own, Declarer::Manifest)?;
    own.text("name").unwrap_or_default().clone_into(&mut plugin.namespace);
    if entry.is_some_and(schema::claims_sole_authority) { Err(Refusal::Conflict) } else { Ok(()) }
}
