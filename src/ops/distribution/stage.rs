//! A copy of the repository from which Claude Code can load components, and start nothing.
//!
//! Only folders, Markdown files and links to either are copied, so no hook, server or script is in it.
//! The manifests are written anew, without whatever could name a program or a remote source.

use std::path::Path;
use std::{fs, io};

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::host::claude::plugin::{self, Refusal};
use crate::host::claude::{ListedPlugin, Marketplace};
use crate::repo::manifest;
use crate::sys::{limits, link, text};

const NAME: &str = "skillvet-verify";

/// Makes the copy, and returns the ids of its plugins in the marketplace's order.
pub fn disarmed_copy(root: &Path, copy: &Path, marketplace: &Marketplace) -> io::Result<Vec<String>> {
    copy_components(root, copy)?;
    let mut entries = Vec::new();
    for (plugin, folder) in marketplace.plugins.iter().filter_map(|plugin| Some((plugin, plugin.folder()?))) {
        let mut entry =
            marketplace.entry(plugin).map_or_else(|| json!({ "name": "plugin" }), plugin::disarmed);
        entry["source"] = format!("./{}", text::slashed(folder)).into();
        entries.push(entry);
        if let Some(text) = manifest_text(plugin).filter(|_| copy.join(folder).is_dir()) {
            write(&copy.join(folder).join(manifest::PLUGIN), &text)?;
        }
    }
    let ids =
        entries.iter().filter_map(|entry| Some(format!("{}@{NAME}", entry["name"].as_str()?))).collect();
    let listing = json!({ "name": NAME, "owner": { "name": NAME }, "plugins": Value::Array(entries) });
    write(&copy.join(manifest::MARKETPLACE), &listing.to_string()).map(|()| ids)
}

fn manifest_text(ListedPlugin { contents, .. }: &ListedPlugin) -> Option<String> {
    match (&contents.manifest, &contents.refusal) {
        (Some(own), _) => Some(plugin::disarmed(own.declared()).to_string()),
        (None, Some(Refusal::Unreadable { .. })) => Some("not JSON".to_owned()),
        (None, _) => None,
    }
}

pub fn write(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, text)
}

fn copy_components(root: &Path, copy: &Path) -> io::Result<()> {
    let is_markdown = |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md"));
    let walk = WalkDir::new(root).into_iter().filter_entry(|entry| entry.file_name() != ".git");
    let wanted = walk.flatten().filter(|entry| !entry.file_type().is_file() || is_markdown(entry.path()));
    for entry in wanted.take(limits::ENTRIES) {
        let Ok(relative) = entry.path().strip_prefix(root) else { continue };
        let (kind, to) = (entry.file_type(), copy.join(relative));
        if kind.is_dir() {
            fs::create_dir_all(to)?;
        } else if kind.is_symlink() {
            // Every link of the copy stays inside it, so that no manifest is written anywhere else.
            let Ok(real) = dunce::canonicalize(entry.path()) else { continue };
            if let Some(target) =
                real.strip_prefix(root).ok().filter(|_| real.is_dir() || is_markdown(relative))
            {
                link::make(&copy.join(target), &to, real.is_dir())?;
            }
        } else if kind.is_file() && entry.metadata().is_ok_and(|file| file.len() <= limits::TEXT_BYTES) {
            // A file that we cannot read is missing for Claude Code as well.
            fs::read(entry.path()).map_or(Ok(()), |bytes| fs::write(to, bytes))?;
        }
    }
    Ok(())
}
