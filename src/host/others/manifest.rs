//! The manifests that another host reads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::loadout::{GapCause, PluginGap};
use super::table::HostTable;
use super::walk::{Ground, Links, Spot};
use crate::repo::manifest::Manifest;
use crate::sys::{Disk, Encoding};

/// The first of a host's manifests that a folder has.
pub struct FirstManifest {
    pub path: PathBuf,
    /// `None` unless it is JSON in plain UTF-8.
    pub parsed: Option<Arc<Manifest>>,
}

impl FirstManifest {
    pub fn of(disk: &Disk, folder: &Path, candidates: &[&str]) -> Option<FirstManifest> {
        let path = candidates.iter().map(|file| folder.join(file)).find(|path| disk.is_file(path))?;
        let parsed = disk.read::<Manifest>(&path).ok().filter(|it| it.file.encoding == Encoding::Utf8);
        Some(FirstManifest { path, parsed })
    }

    pub fn gap(&self, plugin: Option<&str>, at: &str, cause: GapCause) -> PluginGap {
        let line = self.parsed.as_ref().and_then(|manifest| manifest.line_of(at));
        PluginGap { plugin: plugin.map(str::to_owned), file: self.path.clone(), line, cause }
    }
}

/// The name of the plugin in whose folder a loose skill lies. A copy has left the folders above it behind.
pub fn namespace(table: &HostTable, ground: Ground, skill: &Spot) -> Option<String> {
    let (folder, named) = match ground.links {
        Links::Kept => (ground.disk.real(&skill.on_disk), None),
        _ => (skill.on_disk.clone(), Some(&skill.seen_as)),
    };
    let names = named.unwrap_or(&folder).ancestors().map_while(Path::file_name);
    folder.ancestors().zip(names).find_map(|(folder, folder_name)| {
        // Most folders have no dot-folder, and the listing that says so has been read already.
        let entries = ground.disk.list(folder).ok()?;
        entries.iter().find(|entry| entry.name.as_encoded_bytes().starts_with(b"."))?;
        let manifest = FirstManifest::of(ground.disk, folder, table.manifests())?.parsed?;
        let name = manifest.value.as_object()?.get("name").map_or(Some(""), Value::as_str)?;
        Some(if name.trim().is_empty() {
            folder_name.to_string_lossy().into_owned()
        } else {
            name.to_owned()
        })
    })
}
