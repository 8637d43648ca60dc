//! A copy of the repository from which Claude Code can load components, and start nothing.
//!
//! Only folders, Markdown files, workflows and links to those are copied, and a session only lists them.
//! The manifests, and the files of hooks and servers, are written anew and defused.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rustc_hash::FxHashSet;
use serde_json::{Value, json};
use walkdir::{DirEntry, WalkDir};

use super::defused;
use crate::host::claude::Marketplace;
use crate::repo::manifest;
use crate::sys::{limits, link, text, text_file};

/// For a repository that has no marketplace that can be added.
pub const NAME: &str = "skillvet-verify";

pub struct Stage {
    pub folder: PathBuf,
    /// Of the local plugins.
    entries: Vec<Value>,
}

impl Stage {
    pub fn copy(root: &Path, copy: &Path, marketplace: &Marketplace) -> io::Result<Stage> {
        copy_components(root, copy, marketplace)?;
        let mut entries = Vec::new();
        for (plugin, folder) in
            marketplace.plugins.iter().filter_map(|plugin| Some((plugin, plugin.folder()?)))
        {
            let listed = marketplace.entry(plugin).map(|entry| defused::manifest(entry.0));
            let mut entry = listed.unwrap_or_else(|| json!({ "name": plugin.name }));
            entry["source"] = format!("./{}", text::slashed(folder)).into();
            entries.push(entry);
            let programs = plugin
                .contents
                .program_files
                .iter()
                .map(|file| (file.as_path(), defused::programs as fn(&_) -> _));
            for (file, defuse) in programs.chain([(Path::new(manifest::PLUGIN), defused::manifest as _)]) {
                let (from, to) = (root.join(folder).join(file), copy.join(folder).join(file));
                if let Some(text) =
                    defused_text(&from, defuse).filter(|_| to.parent().is_some_and(Path::is_dir))
                {
                    write(&to, &text)?;
                }
            }
        }
        Ok(Stage { folder: copy.to_owned(), entries })
    }

    /// Writes a marketplace with the local plugins, and otherwise like this one.
    pub fn list_under(&self, marketplace: &Value) -> io::Result<()> {
        let mut listing = defused::manifest(marketplace);
        if marketplace["plugins"].is_array() {
            listing["plugins"] = self.entries.clone().into();
        }
        if let Some(metadata) = marketplace.get("metadata") {
            listing["metadata"] = defused::programs(metadata);
        }
        write(&self.folder.join(manifest::MARKETPLACE), &listing.to_string())
    }
}

/// A file that is no JSON stays so, and one with a byte-order mark keeps it.
fn defused_text(file: &Path, defuse: fn(&Value) -> Value) -> Option<String> {
    let bytes = text_file::read_bytes(file, limits::JSON_BYTES).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let (mark, json) = text.strip_prefix('\u{feff}').map_or(("", &*text), |rest| ("\u{feff}", rest));
    Some(
        serde_json::from_str(json).map_or("not JSON".to_owned(), |value| format!("{mark}{}", defuse(&value))),
    )
}

pub fn write(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text)
}

fn copy_components(root: &Path, copy: &Path, marketplace: &Marketplace) -> io::Result<()> {
    let loaded = marketplace.plugins.iter().flat_map(|plugin| &plugin.contents.components);
    let workflows: FxHashSet<PathBuf> =
        loaded.filter(|one| one.file.is_workflow()).map(|one| root.join(&one.file.path)).collect();
    let is_component = |path: &Path| {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md")) || workflows.contains(path)
    };
    copy_files(entries(root), root, copy, is_component)
}

/// Unlike the audit's `Tree`, this heeds no `ignore` and enters every folder but `.git`, as the real programs do.
pub fn entries(root: &Path) -> impl Iterator<Item = DirEntry> {
    WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != ".git").flatten()
}

/// Of the `entries` of `root`, copies every folder, the files that pass `is_component`, and the links to either.
pub fn copy_files(
    entries: impl Iterator<Item = DirEntry>,
    root: &Path,
    copy: &Path,
    is_component: impl Fn(&Path) -> bool,
) -> io::Result<()> {
    let wanted = entries.filter(|entry| !entry.file_type().is_file() || is_component(entry.path()));
    for entry in wanted.take(limits::ENTRIES) {
        let Ok(relative) = entry.path().strip_prefix(root) else { continue };
        let (kind, to) = (entry.file_type(), copy.join(relative));
        if kind.is_dir() {
            fs::create_dir_all(to)?;
        } else if kind.is_symlink() {
            // Every link of the copy stays inside it, so that no manifest is written anywhere else.
            let Ok(real) = dunce::canonicalize(entry.path()) else { continue };
            if let Some(target) =
                real.strip_prefix(root).ok().filter(|_| real.is_dir() || is_component(entry.path()))
            {
                link::make(&copy.join(target), &to, real.is_dir())?;
            }
        } else if kind.is_file() && entry.metadata().is_ok_and(|file| file.len() <= limits::TEXT_BYTES) {
            // A file that we cannot read is missing for the host as well.
            fs::read(entry.path()).map_or(Ok(()), |bytes| fs::write(to, bytes))?;
        }
    }
    Ok(())
}
