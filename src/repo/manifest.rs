//! `plugin.json` and `marketplace.json`. Both are kept as written: each reader trips on other things.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::model::Kind;
use crate::sys::text_file::{self, Cause, TextFile};
use crate::sys::{Disk, Encoding, Parsed, ReadError, json, limits};

pub const PLUGIN: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

#[derive(Debug)]
pub struct Manifest {
    pub file: TextFile,
    pub value: Value,
    /// Each string as it is written, with the first line that holds it.
    lines: OnceLock<FxHashMap<String, usize>>,
}

impl Parsed for Manifest {
    fn limit() -> u64 {
        limits::JSON_BYTES
    }

    fn parse(file: TextFile) -> Result<Manifest, Cause> {
        let value = json::parse(Path::new(""), &file.text).map_err(|error| error.cause)?;
        Ok(Manifest { file, value, lines: OnceLock::new() })
    }

    fn saved(&self) -> (&str, Encoding) {
        self.file.saved()
    }
}

impl Manifest {
    /// `None` when there is no such file.
    pub fn read(disk: &Disk, path: &Path) -> Result<Option<Arc<Manifest>>, ReadError> {
        text_file::optional(disk.read(path))
    }

    /// What a `plugin.json` says of its plugin.
    pub fn declared(&self) -> Declared<'_> {
        Declared(&self.value)
    }

    /// What a marketplace says of each of its plugins.
    pub fn entries(&self) -> impl Iterator<Item = Declared<'_>> {
        json::items(&self.value["plugins"]).map(Declared)
    }

    pub fn plugin_root(&self) -> Option<&str> {
        self.value["metadata"]["pluginRoot"].as_str()
    }

    /// The first line, from 1, on which this key or string value is written.
    pub fn line_of(&self, text: &str) -> Option<usize> {
        let index = || {
            let mut lines = FxHashMap::default();
            for (number, line) in (1..).zip(self.file.text.lines()) {
                for string in strings(line) {
                    lines.entry(string.to_owned()).or_insert(number);
                }
            }
            lines
        };
        self.lines.get_or_init(index).get(&Value::from(text).to_string()).copied()
    }
}

/// The strings on a line of JSON, as they are written.
fn strings(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = &line[line.find('"')?..];
        let mut parser = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        parser.next()?.ok()?;
        let string;
        (string, line) = rest.split_at(parser.byte_offset());
        Some(string)
    })
}

/// The fields that a `plugin.json` and a marketplace entry have in common.
#[derive(Clone, Copy, Debug)]
pub struct Declared<'a>(pub &'a Value);

impl<'a> Declared<'a> {
    pub fn text(self, key: &str) -> Option<&'a str> {
        self.0[key].as_str().filter(|text| !text.is_empty())
    }

    /// A list of strings, or one string.
    pub fn list(self, key: &str) -> Vec<&'a str> {
        json::one_or_many(&self.0[key]).iter().filter_map(Value::as_str).collect()
    }

    pub fn paths(self, kind: Kind) -> Vec<&'a str> {
        self.list(folder_of(kind))
    }
}

/// The default folder of a kind, which is also its key in a manifest.
pub fn folder_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Skill => "skills",
        Kind::Agent => "agents",
        Kind::Command => "commands",
    }
}
