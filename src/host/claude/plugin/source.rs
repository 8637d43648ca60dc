//! Where a marketplace entry's `source` leads.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::repo::manifest::{Declared, Manifest};
use crate::sys::path;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// From the marketplace's root.
    Local(PathBuf),
    /// Fetched from somewhere else.
    Remote,
    /// Claude Code refuses the entry.
    Invalid,
}

/// `metadata.pluginRoot` applies to a bare name only, and never to a source that starts with `./`.
pub fn source(marketplace: &Manifest, entry: Declared) -> Source {
    let written = match &entry.0["source"] {
        Value::String(written) => written,
        Value::Object(_) => return Source::Remote,
        _ => return Source::Invalid,
    };
    let base = match written.as_str() {
        _ if written.split('/').any(|part| part == "..") => None,
        _ if written == "." || written.starts_with("./") => Some(""),
        bare if !bare.is_empty() && !bare.contains('/') => marketplace.plugin_root(),
        _ => None,
    };
    base.and_then(|base| path::within(Path::new(base), written)).map_or(Source::Invalid, Source::Local)
}
