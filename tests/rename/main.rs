//! `rename` and `reverify`, and the key that renames.
#![cfg(unix)]

#[allow(dead_code)]
#[path = "../overlap/garden.rs"]
mod garden;
#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/mod.rs"]
mod support;

mod faults;
mod files;
mod refusals;
mod reverify;
mod rulings;
mod screen;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use support::{Run, Tree};

const OLD: &str = "garden:prune-branches";
const NEW: &str = "garden:sweep-remotes";
const MOVED: &str = "plugins/garden/skills/sweep-remotes/SKILL.md";

fn rename(tree: &Tree) -> Run {
    tree.run(&["rename", OLD, NEW, "--yes"])
}

/// Every file, folder and link, with its mode and its content or target.
fn state(tree: &Tree) -> BTreeMap<PathBuf, (u32, String)> {
    let walk =
        walkdir::WalkDir::new(&tree.repo).into_iter().filter_entry(|entry| entry.file_name() != ".git");
    let describe = |entry: walkdir::DirEntry| {
        let target = fs::read_link(entry.path()).map(|target| target.display().to_string());
        let content = target.or_else(|_| fs::read_to_string(entry.path())).unwrap_or_default();
        (
            entry.path().strip_prefix(&tree.repo).unwrap().to_owned(),
            (fs::symlink_metadata(entry.path()).unwrap().mode(), content),
        )
    };
    walk.map(Result::unwrap).map(describe).collect()
}
