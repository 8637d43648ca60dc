//! Whether an install still is what its marketplace holds.
//!
//! The recorded commit goes stale while the files move on, so it is asked only with no copy to compare.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::installs::InstalledPlugin;
use crate::model::Facts;
use crate::repo::manifest::{self, Manifest};
use crate::sys::{limits, text, text_file};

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

    pub fn of(plugin: &InstalledPlugin) -> Drift {
        let installed = plugin.install.as_ref().and_then(|install| install.install_path.as_deref());
        let Some(installed) = installed.filter(|path| path.is_dir()) else {
            return Drift::Unknown("there are no installed files to compare");
        };
        let Some(copy) = &plugin.copy else { return by_commit(plugin) };
        let Some(files) = differing_files(installed, copy) else {
            return Drift::Unknown("some of its files could not be read");
        };
        let version = plugin.install.as_ref().and_then(|install| install.version.as_deref());
        match offered_version(plugin, copy) {
            _ if files.is_empty() => Drift::Match,
            _ if plugin.folder.as_ref() == Some(copy) => Drift::CacheBehind,
            Some(offered) if version.is_none_or(|version| version == offered) => Drift::Diverged { files },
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

fn by_commit(plugin: &InstalledPlugin) -> Drift {
    let recorded = plugin.install.as_ref().and_then(|install| install.git_commit_sha.as_deref());
    let pinned = plugin.entry.as_ref().and_then(|entry| entry["source"]["sha"].as_str());
    match recorded.zip(pinned) {
        Some((recorded, pinned)) if recorded == pinned => Drift::Match,
        Some((_, pinned)) => Drift::OtherCommit { pinned: pinned.to_owned() },
        None => Drift::Unknown("this machine has no marketplace copy to compare it with"),
    }
}

fn offered_version(plugin: &InstalledPlugin, copy: &Path) -> Option<String> {
    let own = Manifest::read(&copy.join(manifest::PLUGIN)).ok().flatten();
    let mut declarers = own.iter().map(|manifest| &manifest.value).chain(&plugin.entry);
    declarers.find_map(|declared| declared["version"].as_str()).map(str::to_owned)
}

/// The paths, from either folder, of the files that only one has or that differ. `None` if that cannot be told.
pub fn differing_files(one: &Path, other: &Path) -> Option<Vec<PathBuf>> {
    let (ours, theirs) = (listing(one)?, listing(other)?);
    let read = |path: PathBuf| text_file::read_bytes(&path, limits::JSON_BYTES).ok();
    // An install turns a link into a copy of its target, so what lies behind one is not compared.
    let links: Vec<&PathBuf> =
        ours.iter().chain(&theirs).filter(|(_, size)| size.is_none()).map(|(path, _)| path).collect();
    let mut differing = Vec::new();
    for path in ours.keys().chain(theirs.keys()).collect::<BTreeSet<_>>() {
        let is_same = links.iter().any(|link| path.starts_with(link))
            || (ours.get(path) == theirs.get(path) && read(one.join(path))? == read(other.join(path))?);
        differing.extend((!is_same).then(|| path.clone()));
    }
    Some(differing)
}

/// The content of these files in both folders, whatever their line ends.
pub fn facts(folders: [&Path; 2], files: &[PathBuf]) -> Facts {
    let (mut contents, mut as_saved) = (Vec::new(), String::new());
    for (folder, file) in folders.iter().flat_map(|folder| files.iter().map(move |file| (folder, file))) {
        let mut bytes = text_file::read_bytes(&folder.join(file), limits::JSON_BYTES).unwrap_or_default();
        as_saved += &format!("{} {}\n", text::slashed(file), text::digest(&bytes));
        bytes.retain(|&byte| byte != b'\r');
        contents.extend([text::slashed(file), text::digest(&bytes)]);
    }
    Facts::of(contents).beside(as_saved)
}

/// Each file's size, and `None` for a link.
fn listing(folder: &Path) -> Option<BTreeMap<PathBuf, Option<u64>>> {
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    let mut files = BTreeMap::new();
    for entry in walk.filter_entry(|entry| !LITTER.iter().any(|litter| entry.file_name() == *litter)) {
        let entry = entry.ok().filter(|_| files.len() < limits::ENTRIES)?;
        if !entry.file_type().is_dir() {
            let size = if entry.file_type().is_file() { Some(entry.metadata().ok()?.len()) } else { None };
            files.insert(entry.path().strip_prefix(folder).ok()?.to_owned(), size);
        }
    }
    Some(files)
}
