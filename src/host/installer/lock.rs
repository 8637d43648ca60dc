//! `skills-lock.json`, in which the installer records what it has put into a project.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use serde_json::Value;

use super::accept::{is_space, squeeze};
use super::places::{agent_folder, read_as_node};
use crate::repo::Fleet;
use crate::repo::manifest::Manifest;
use crate::sys::{ReadError, path, text};

pub const LOCK_FILE: &str = "skills-lock.json";

/// An entry whose source is a folder of the repository itself.
#[derive(Clone, Debug)]
pub struct LocalLock {
    pub name: String,
    /// From the root.
    pub source: PathBuf,
    pub line: Option<usize>,
}

pub fn local_locks(Fleet { disk, root, .. }: &Fleet) -> Result<Vec<LocalLock>, ReadError> {
    let Some(lock) = Manifest::read(disk, &root.join(LOCK_FILE))? else { return Ok(Vec::new()) };
    let entries = lock.value["skills"].as_object().into_iter().flatten();
    let local = |(name, entry): (&String, &Value)| {
        let source = entry["source"].as_str().filter(|_| entry["sourceType"] == "local")?;
        Some(LocalLock {
            name: name.clone(),
            source: path::within(Path::new(""), source)?,
            line: lock.line_of(name),
        })
    };
    Ok(entries.filter_map(local).collect())
}

/// The skills that `skills-lock.json` says were installed into this repository.
pub struct LockedSkills(FxHashSet<String>);

impl LockedSkills {
    pub fn read(fleet: &Fleet) -> LockedSkills {
        let lock = read_as_node(fleet, LOCK_FILE);
        let current = lock.as_ref().filter(|lock| lock.value["version"].as_f64().is_some_and(|n| n >= 1.0));
        // One entry that the installer trips over makes it take the whole lock for empty.
        let trips = |entry: &Value| {
            entry.is_null() || (entry["sourceType"] == "local" && !entry["source"].is_string())
        };
        let skills = current.and_then(|lock| lock.value["skills"].as_object());
        let sound = skills.filter(|skills| !skills.values().any(trips));
        LockedSkills(sound.into_iter().flatten().map(|(name, _)| key(name)).collect())
    }

    pub fn hides(&self, folder: &Path, name: &str) -> bool {
        let folder_name = text::file_name(folder);
        !self.0.is_empty()
            && agent_folder(folder).is_some()
            && [name, &folder_name].into_iter().any(|name| self.0.contains(&key(name)))
    }
}

fn key(name: &str) -> String {
    squeeze(&name.to_lowercase(), |c| is_space(c) || c == '_', '-')
}
