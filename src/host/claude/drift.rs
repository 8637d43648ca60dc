//! Whether an install still is what its marketplace holds.
//!
//! The recorded commit goes stale while the files move on, so it is asked only with no copy to compare.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::installs::Plugin;
use crate::model::Facts;
use crate::repo::manifest::{self, Manifest};
use crate::sys::{Disk, FileKind, limits, text, text_file};

/// What git, Claude Code and a plugin's own tools leave in a folder.
const LITTER: [&str; 7] =
    [".git", ".in_use", ".orphaned_at", ".DS_Store", "node_modules", "__pycache__", ".venv"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Drift {
    Match,
    /// The marketplace has another version, which an update would bring.
    Outdated {
        offered: String,
    },
    /// These files differ although the version does not, so no update will bring them.
    Diverged {
        files: Vec<PathBuf>,
        content: Facts,
    },
    /// Only the cached copy is behind; Claude Code reads the marketplace's own folder.
    CacheBehind,
    /// The marketplace pins another commit than the one recorded.
    OtherCommit {
        pinned: String,
    },
    Unknown(&'static str),
}

impl Drift {
    pub const LABELS: [&str; 3] = ["MATCH", "DRIFTED", "DRIFT-UNKNOWN"];

    pub fn of(disk: &Disk, plugin: &Plugin) -> Drift {
        let installed = plugin.install.as_ref().and_then(|install| install.install_path.as_deref());
        let Some(installed) = installed.filter(|path| disk.is_folder(path)) else {
            return Drift::Unknown("there are no installed files to compare");
        };
        let Some(copy) = &plugin.copy else { return by_commit(plugin) };
        let Some(files) = differing_files(disk, installed, copy) else {
            return Drift::Unknown("some of its files could not be read");
        };
        let version = plugin.install.as_ref().and_then(|install| install.version.as_deref());
        match offered_version(disk, plugin, copy) {
            _ if files.is_empty() => Drift::Match,
            _ if plugin.folder.as_ref() == Some(copy) => Drift::CacheBehind,
            Some(offered) if version.is_none_or(|version| version == offered) => {
                Drift::Diverged { content: content(disk, [installed, copy], &files), files }
            }
            // With no version declared, each commit is one.
            offered => Drift::Outdated { offered: offered.unwrap_or_else(|| "a later commit".into()) },
        }
    }

    pub fn label(&self) -> &'static str {
        let [same, drifted, unknown] = Drift::LABELS;
        match self {
            Drift::Match => same,
            Drift::Unknown(_) => unknown,
            _ => drifted,
        }
    }
}

fn by_commit(plugin: &Plugin) -> Drift {
    let recorded = plugin.install.as_ref().and_then(|install| install.git_commit_sha.as_deref());
    let pinned = plugin.entry.as_ref().and_then(|entry| entry["source"]["sha"].as_str());
    match recorded.zip(pinned) {
        Some((recorded, pinned)) if recorded == pinned => Drift::Match,
        Some((_, pinned)) => Drift::OtherCommit { pinned: pinned.to_owned() },
        None => Drift::Unknown("this machine has no marketplace copy to compare it with"),
    }
}

fn offered_version(disk: &Disk, plugin: &Plugin, copy: &Path) -> Option<String> {
    let own = Manifest::read(disk, &copy.join(manifest::PLUGIN)).ok().flatten();
    let mut declarers = own.iter().map(|manifest| &manifest.value).chain(&plugin.entry);
    declarers.find_map(|declared| declared["version"].as_str()).map(str::to_owned)
}

/// The paths, from either folder, of the files that only one has or that differ. `None` if that cannot be told.
pub fn differing_files(disk: &Disk, one: &Path, other: &Path) -> Option<Vec<PathBuf>> {
    let (mut differing, mut pending, mut seen) = (Vec::new(), vec![PathBuf::new()], 0);
    while let Some(folder) = pending.pop() {
        let mut kinds: BTreeMap<PathBuf, [Option<FileKind>; 2]> = BTreeMap::new();
        for (side, root) in [one, other].into_iter().enumerate() {
            let entries = text_file::optional(disk.list(&root.join(&folder))).ok()?.unwrap_or_default();
            for entry in entries.iter().filter(|entry| !LITTER.iter().any(|litter| entry.name == *litter)) {
                kinds.entry(folder.join(&entry.name)).or_default()[side] = Some(entry.kind);
            }
        }
        seen = Some(seen + kinds.len()).filter(|&seen| seen <= limits::ENTRIES)?;
        for (path, kinds) in kinds {
            let digest = |root: &Path| Some(disk.digests(&root.join(&path))?.as_saved);
            match kinds {
                // An install turns a link into a copy of its target, so what lies behind one is not compared.
                _ if kinds.iter().any(|kind| matches!(kind, Some(FileKind::Link | FileKind::Other))) => {}
                [Some(FileKind::File), Some(FileKind::File)] if digest(one)? == digest(other)? => {}
                _ if kinds.contains(&Some(FileKind::File)) => differing.push(path),
                _ => pending.push(path),
            }
        }
    }
    differing.sort();
    Some(differing)
}

/// The content of these files in both folders, whatever their line ends.
fn content(disk: &Disk, folders: [&Path; 2], files: &[PathBuf]) -> Facts {
    let (mut contents, mut as_saved) = (Vec::new(), String::new());
    for (folder, file) in folders.iter().flat_map(|folder| files.iter().map(move |file| (folder, file))) {
        let digests = disk.digests(&folder.join(file)).map(|digests| [digests.as_saved, digests.without_cr]);
        let [whole, without_cr] = digests.unwrap_or_else(|| [text::digest(b""), text::digest(b"")]);
        as_saved += &format!("{} {whole}\n", text::slashed(file));
        contents.extend([text::slashed(file), without_cr]);
    }
    Facts::of(contents).beside(as_saved)
}
