//! Where a plugin's version is written, and what the next one is.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::bake::body::splice;
use crate::repo::manifest::{self, Declared, Manifest};
use crate::repo::{Fleet, PluginFolder};
use crate::sys::{Disk, ReadError, json, path};

/// A `plugin.json`, a marketplace or one of its entries, with its values as they are written.
#[derive(Deserialize)]
struct RawManifest<'a> {
    #[serde(borrow)]
    version: Option<&'a RawValue>,
    #[serde(borrow)]
    plugins: Option<Vec<&'a RawValue>>,
}

/// Each file that gives the plugin a version, with that version: its manifest, then the marketplace. Read afresh.
pub fn files(fleet: &Fleet, plugin: &PluginFolder) -> Result<Vec<(PathBuf, String)>, ReadError> {
    let mut files = Vec::new();
    for path in manifests(plugin).map(|path| fleet.root.join(path)) {
        let version = Manifest::read(&Disk::default(), &path)?
            .and_then(|manifest| in_manifest(&manifest.file.text, plugin));
        files.extend(version.map(|version| (path, version)));
    }
    Ok(files)
}

/// The files that may hold the plugin's version, from the repository's root. The first that does decides.
pub fn manifests(plugin: &PluginFolder) -> [PathBuf; 2] {
    [plugin.folder.join(manifest::PLUGIN), manifest::MARKETPLACE.into()]
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T> {
    json::parse(Path::new(""), text).ok()
}

/// Where the plugin's version is written in the text of its `plugin.json` or of a marketplace.
fn span(text: &str, plugin: &PluginFolder) -> Option<Range<usize>> {
    let mut object: RawManifest = parse(text)?;
    if let Some(entries) = object.plugins {
        let is_own = |entry: &&RawValue| {
            parse(entry.get()).is_some_and(|value: Value| lists(Declared(&value), plugin))
        };
        object = parse(entries.into_iter().find(is_own)?.get())?;
    }
    let written = object.version?.get();
    let start = written.as_ptr().addr() - text.as_ptr().addr();
    Some(start..start + written.len())
}

/// Whether a marketplace entry is this plugin's.
fn lists(entry: Declared, plugin: &PluginFolder) -> bool {
    let Some(source) = entry.text("source").and_then(|source| path::within(Path::new(""), source)) else {
        return false;
    };
    if !source.as_os_str().is_empty() {
        return plugin.folder.ends_with(&source);
    }
    // Several entries may share the root.
    plugin.folder == source && (plugin.manifest.is_some() || entry.text("name") == Some(&plugin.name))
}

pub fn in_manifest(text: &str, plugin: &PluginFolder) -> Option<String> {
    parse(&text[span(text, plugin)?])
}

pub fn set(text: &str, plugin: &PluginFolder, version: &str) -> String {
    span(text, plugin)
        .map_or_else(|| text.to_owned(), |span| splice(text, span, &Value::from(version).to_string()))
}

/// The version with its last number one higher, build metadata aside: `1.2.9` gives `1.2.10`.
pub fn raised(version: &str) -> Option<String> {
    let core = version.split('+').next()?;
    let end = core.rfind(|c: char| c.is_ascii_digit())? + 1;
    let start = core[..end].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let next = core[start..end].parse::<u64>().ok()?.checked_add(1)?;
    Some(splice(version, start..end, &format!("{next:0width$}", width = end - start)))
}
