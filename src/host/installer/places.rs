//! The folders that the installer searches: those that it always does, and those that the manifests add.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::repo::Fleet;
use crate::repo::manifest::{self, Manifest};
use crate::sys::{Encoding, json, path};

/// How far the search goes into `skills/` and the agent folders.
pub const CONTAINER_DEPTH: usize = 3;
/// How far the search of the whole tree goes.
pub const FALLBACK_DEPTH: usize = 5;
/// Never entered, and in the search of the whole tree not even looked at.
pub const SKIPPED: [&str; 5] = ["node_modules", ".git", "dist", "build", "__pycache__"];

pub const CONTAINERS: [&str; 4] = ["skills", "skills/.curated", "skills/.experimental", "skills/.system"];
/// Each holds a `skills` folder. The installer's own documentation lists others.
#[rustfmt::skip]
pub const AGENTS: [&str; 30] = [
    ".agents", ".claude", ".cline", ".codebuddy", ".codex", ".commandcode", ".continue", ".factory", ".github",
    ".goose", ".grok", ".iflow", ".junie", ".kilo", ".kilocode", ".kimchi", ".kiro", ".minimax", ".mux",
    ".neovate", ".opencode", ".openhands", ".pi", ".posit/assistant", ".qoder", ".roo", ".trae", ".windsurf",
    ".zcode", ".zencoder",
];

/// The searched agent folder, such as `.claude/skills`, that holds `path`.
pub fn agent_folder(path: &Path) -> Option<PathBuf> {
    let agent = AGENTS.iter().filter(|_| path.as_os_str().as_encoded_bytes().starts_with(b"."));
    agent.map(|agent| Path::new(agent).join("skills")).find(|folder| path.starts_with(folder))
}

/// The innermost place that holds `path` and is searched to `CONTAINER_DEPTH`.
pub fn container(path: &Path) -> Option<PathBuf> {
    let published = CONTAINERS.iter().rev().find(|folder| path.starts_with(folder));
    published.map(PathBuf::from).or_else(|| agent_folder(path))
}

/// Why the installer does not look where a marketplace entry's `source` points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Miss {
    #[error("marketplace.json is not plain UTF-8 with no byte-order mark")]
    Encoding,
    #[error("`pluginRoot` does not start with `./`")]
    PluginRootForm,
    #[error("`source` does not start with `./`")]
    SourceForm,
    #[error("its reading of marketplace.json stops at a `null` entry or a `skills` item that is no string")]
    CutShort,
    #[error("`pluginRoot` is put in front of a `source` that needs none")]
    Prefixed,
}

/// What the two manifests at the root add to the search.
#[derive(Default)]
pub struct Places {
    /// Each is searched one level deep.
    pub folders: Vec<PathBuf>,
    /// One for each marketplace entry.
    pub misses: Vec<Option<Miss>>,
}

impl Places {
    pub fn read(fleet: &Fleet, marketplace: Option<&Manifest>) -> Places {
        let mut places = Places::default();
        if let Some(marketplace) = marketplace {
            let mut prefix = prefix(marketplace);
            for entry in marketplace.entries() {
                let miss = prefix.and_then(|prefix| places.add_entry(prefix, entry.0)).err();
                if miss == Some(Miss::CutShort) {
                    prefix = Err(Miss::CutShort);
                }
                places.misses.push(miss);
            }
        }
        if let Some(own) = read_as_node(fleet, manifest::PLUGIN) {
            // Where it trips, all that is left to add is `skills`, which has been searched already.
            let _ = places.add_plugin(Path::new(""), &own.value["skills"]);
        }
        places
    }

    fn add_entry(&mut self, prefix: &str, entry: &Value) -> Result<(), Miss> {
        let source = match entry.get("source") {
            _ if entry.is_null() => return Err(Miss::CutShort),
            None => "",
            Some(Value::String(source)) if source.starts_with("./") => source,
            Some(_) => return Err(Miss::SourceForm),
        };
        let base = path::within(Path::new(prefix), source);
        if let Some(base) = &base {
            self.add_plugin(base, &entry["skills"])?;
        }
        if base == path::within(Path::new(""), source) { Ok(()) } else { Err(Miss::Prefixed) }
    }

    fn add_plugin(&mut self, base: &Path, skills: &Value) -> Result<(), Miss> {
        for item in json::items(skills) {
            let written = item.as_str().ok_or(Miss::CutShort)?;
            // The parent is searched, so a listed skill brings its siblings with it.
            let listed = path::within(base, written).filter(|_| written.starts_with("./"));
            let parent = listed.as_deref().and_then(Path::parent);
            if parent != self.folders.last().map(PathBuf::as_path) {
                self.folders.extend(parent.map(Path::to_owned));
            }
        }
        self.folders.push(base.join("skills"));
        Ok(())
    }
}

fn prefix(marketplace: &Manifest) -> Result<&str, Miss> {
    match marketplace.value["metadata"].get("pluginRoot") {
        _ if !node_reads(marketplace) => Err(Miss::Encoding),
        None => Ok(""),
        Some(Value::String(prefix)) if prefix.starts_with("./") => Ok(prefix),
        Some(_) => Err(Miss::PluginRootForm),
    }
}

/// The JSON file at `path` from the root, if the installer can read it.
pub fn read_as_node(fleet: &Fleet, path: &str) -> Option<Arc<Manifest>> {
    fleet.disk.read::<Manifest>(&fleet.root.join(path)).ok().filter(|file| node_reads(file))
}

/// Node reads JSON as UTF-8, replaces bad bytes, and chokes on a byte-order mark.
fn node_reads(manifest: &Manifest) -> bool {
    matches!(manifest.file.encoding, Encoding::Utf8 | Encoding::Invalid)
}
