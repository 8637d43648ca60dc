//! The plugins whose committed components have changed since their version last did.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::marketplace::{ListedPlugin, Marketplace};
use super::plugin::TOP_FOLDERS;
use crate::repo::manifest;
use crate::sys::git::{Git, GitError};

/// Their names. Any change of a line with `"version"` in a manifest counts as a release, so some may be missed.
pub fn plugins(root: &Path, marketplace: &Marketplace) -> Result<FxHashSet<String>, GitError> {
    let versioned: Vec<_> =
        marketplace.local().filter_map(|it| Some((it, versioned_in(marketplace, it)?))).collect();
    let Some(git) = Git::of_work_tree(root).filter(|_| !versioned.is_empty()) else {
        return Ok(FxHashSet::default());
    };
    let releases = git.last_changes_of("\"version\"", "**/.claude-plugin/*.json")?;
    let (mut changes, mut names) = (FxHashMap::default(), FxHashSet::default());
    for (plugin, file) in versioned {
        let (Some(commit), Some(folder)) = (releases.get(&file), plugin.folder()) else { continue };
        if !changes.contains_key(commit) {
            changes.insert(commit, git.changed_since(commit)?);
        }
        let loaded = TOP_FOLDERS.map(|name| folder.join(name));
        let is_changed =
            changes[commit].iter().any(|file| loaded.iter().any(|folder| file.starts_with(folder)));
        names.extend(is_changed.then(|| plugin.name.clone()));
    }
    Ok(names)
}

/// The file whose version Claude Code goes by. With none, each commit is a release.
fn versioned_in(marketplace: &Marketplace, plugin: &ListedPlugin) -> Option<PathBuf> {
    match plugin.contents.declared().and_then(|own| own.text("version")) {
        Some(_) => Some(plugin.folder()?.join(manifest::PLUGIN)),
        None => marketplace.entry(plugin)?.text("version").map(|_| manifest::MARKETPLACE.into()),
    }
}
