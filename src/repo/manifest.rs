//! `plugin.json` and `marketplace.json`. Both are kept as written: each reader trips on other things.

use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use crate::model::Kind;
use crate::sys::text_file::{self, TextFile};
use crate::sys::{ReadError, json, limits};

pub const PLUGIN: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    pub file: TextFile,
    pub value: Value,
}

impl Manifest {
    /// `None` when there is no such file.
    pub fn read(path: &Path) -> Result<Option<Manifest>, ReadError> {
        let Some(file) = text_file::optional(text_file::read(path, limits::JSON_BYTES))? else {
            return Ok(None);
        };
        let value = json::parse(path, &file.text)?;
        Ok(Some(Manifest { file, value }))
    }

    /// What a `plugin.json` says of its plugin.
    pub fn declared(&self) -> Declared<'_> {
        Declared(&self.value)
    }

    /// What a marketplace says of each of its plugins.
    pub fn entries(&self) -> impl Iterator<Item = Declared<'_>> {
        self.value["plugins"].as_array().into_iter().flatten().map(Declared)
    }

    pub fn plugin_root(&self) -> Option<&str> {
        self.value["metadata"]["pluginRoot"].as_str()
    }

    /// The first line, from 1, on which this key or string value is written.
    pub fn line_of(&self, text: &str) -> Option<usize> {
        let quoted = Value::from(text).to_string();
        self.file.text.lines().position(|line| line.contains(&quoted)).map(|index| index + 1)
    }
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
        match &self.0[key] {
            Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
            other => other.as_str().into_iter().collect(),
        }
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

/// `path` followed from `base`, both relative to one root; `None` if its text leaves that root.
pub fn within(base: &Path, path: &str) -> Option<PathBuf> {
    let mut joined = PathBuf::new();
    for part in base.join(path).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(name) => joined.push(name),
            Component::ParentDir if joined.pop() => {}
            _ => return None,
        }
    }
    Some(joined)
}
