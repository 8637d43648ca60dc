//! Where a marketplace entry's `source` leads.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::repo::manifest::{Declared, Manifest};
use crate::sys::{path, text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PluginSource {
    /// From the marketplace's root.
    Local(PathBuf),
    /// Fetched from somewhere else.
    Remote,
    /// Claude Code refuses the entry.
    Invalid,
}

impl PluginSource {
    /// `metadata.pluginRoot` applies to a bare name only, and never to a source that starts with `./`.
    pub fn of(marketplace: &Manifest, entry: Declared) -> PluginSource {
        let written = match &entry.0["source"] {
            Value::String(written) => written,
            Value::Object(_) => return PluginSource::Remote,
            _ => return PluginSource::Invalid,
        };
        let base = match written.as_str() {
            _ if written.split('/').any(|part| part == "..") || written.contains('\\') => None,
            _ if written == "." || written.starts_with("./") => Some(""),
            bare if text::is_segment(bare) => marketplace.plugin_root().filter(|root| !root.is_empty()),
            _ => None,
        };
        base.and_then(|base| path::within(Path::new(base), written))
            .map_or(PluginSource::Invalid, PluginSource::Local)
    }

    pub fn folder(&self) -> Option<&Path> {
        if let PluginSource::Local(folder) = self { Some(folder) } else { None }
    }
}
