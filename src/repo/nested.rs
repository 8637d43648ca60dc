//! The packages of a monorepo that have a host's folder of their own.

use std::env;
use std::path::{Path, PathBuf};

use super::exclusion::{CACHE_MARKS, Exclusion};
use super::ignore::Ignore;
use crate::model::SKILL_FILE;
use crate::sys::{Disk, FileKind};

const DEPTH: usize = 4;
/// The search stops after this many folders, the shallowest first.
const MOST_FOLDERS: usize = 20_000;
/// These hold components, and no packages.
const NOT_ENTERED: [&str; 4] = ["skills", "agents", "commands", "__pycache__"];
/// A folder with one of these is another repository or a skill, and the search ends there.
const END_MARKS: [&str; 2] = [".git", SKILL_FILE];

/// The folders below `root` that hold a `host_folder`, by their paths from it. `root` is a real path.
/// The user's home, or a folder above it, is no monorepo and has none.
pub fn packages(disk: &Disk, root: &Path, ignore: &Ignore, host_folder: &str) -> Vec<PathBuf> {
    if env::home_dir().is_some_and(|home| disk.real(&home).starts_with(root)) {
        return Vec::new();
    }
    let (mut found, mut folders, mut next) = (Vec::new(), vec![PathBuf::new()], 0);
    while let Some(folder) = folders.get(next).filter(|_| next < MOST_FOLDERS).cloned() {
        next += 1;
        let (entries, depth) = (disk.list(&root.join(&folder)).unwrap_or_default(), folder.iter().count());
        let has = |name: &str| entries.iter().any(|entry| entry.name == name);
        if depth > 0 && END_MARKS.into_iter().chain(CACHE_MARKS).any(has) {
            continue;
        }
        let children = entries.iter().filter(|entry| depth < DEPTH && entry.kind == FileKind::Folder);
        let children = children.filter(|entry| NOT_ENTERED.iter().all(|name| entry.name != *name));
        let is_source =
            |child: &PathBuf| !ignore.covers(child) && Exclusion::of_folder(&child.join("skill")).is_none();
        folders.extend(children.map(|entry| folder.join(&entry.name)).filter(is_source));
        found.extend((depth > 0 && has(host_folder)).then_some(folder));
    }
    found
}
