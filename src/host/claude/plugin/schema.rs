//! The manifest fields whose wrong shape costs the whole plugin, and where an entry's `source` leads.
//!
//! A `plugin.json` may get its descriptive fields wrong and still load; a marketplace entry may not.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::{Declarer, Refusal};
use crate::model::{Explained, Facts};
use crate::repo::manifest::{Declared, Manifest};
use crate::sys::{json, path};

struct Shape {
    expected: &'static str,
    fits: fn(&Value) -> bool,
}

const NAME: Shape = Shape {
    expected: "a name with no spaces",
    fits: |value| value.as_str().is_some_and(|name| !name.is_empty() && !name.contains(char::is_whitespace)),
};
const TEXT: Shape = Shape { expected: "a string", fits: Value::is_string };
const TEXTS: Shape = Shape {
    expected: "a list of strings",
    fits: |value| value.as_array().is_some_and(|items| items.iter().all(Value::is_string)),
};
const LIST: Shape = Shape { expected: "a list", fits: Value::is_array };
const OBJECT: Shape = Shape { expected: "an object", fits: Value::is_object };
const FLAG: Shape = Shape { expected: "true or false", fits: Value::is_boolean };
const PERSON: Shape = Shape { expected: "an object with a `name`", fits: |value| value["name"].is_string() };
const ADDRESS: Shape = Shape {
    expected: "a URL",
    fits: |value| {
        value.as_str().and_then(|url| url.split_once(':')).is_some_and(|(scheme, _)| !scheme.is_empty())
    },
};
const PATHS: Shape = Shape {
    expected: "a path that starts with `./`, or a list of such",
    fits: |value| each(value, |item| is_path(item, "")),
};
const SKILLS: Shape = Shape { fits: |value| each(value, |item| item == "." || is_path(item, "")), ..PATHS };
const COMMANDS: Shape = Shape { fits: |value| value.is_object() || (PATHS.fits)(value), ..PATHS };
const AGENTS: Shape = Shape {
    expected: "a path that starts with `./` and ends in `.md`, or a list of such",
    fits: |value| each(value, |item| is_path(item, ".md")),
};
const CONFIG: Shape = Shape {
    expected: "an object, or a path that starts with `./` and ends in `.json`",
    fits: |value| each(value, |item| item.is_object() || is_path(item, ".json")),
};
const SERVERS: Shape = Shape {
    fits: |value| {
        let bundle = |path: &str| path.ends_with(".mcpb") || path.ends_with(".dxt");
        each(value, |item| item.is_object() || is_path(item, ".json") || item.as_str().is_some_and(bundle))
    },
    ..CONFIG
};

const EVERYWHERE: [(&str, Shape); 11] = [
    ("version", TEXT),
    ("dependencies", LIST),
    ("skills", SKILLS),
    ("commands", COMMANDS),
    ("agents", AGENTS),
    ("outputStyles", PATHS),
    ("hooks", CONFIG),
    ("mcpServers", SERVERS),
    ("lspServers", CONFIG),
    ("userConfig", OBJECT),
    ("settings", OBJECT),
];

const IN_AN_ENTRY: [(&str, Shape); 10] = [
    ("description", TEXT),
    ("displayName", TEXT),
    ("author", PERSON),
    ("homepage", ADDRESS),
    ("repository", TEXT),
    ("license", TEXT),
    ("category", TEXT),
    ("keywords", TEXTS),
    ("tags", TEXTS),
    ("strict", FLAG),
];

pub fn check(declared: Declared, declarer: Declarer) -> Result<(), Refusal> {
    let refuse = |key, shape: &Shape| Err(Refusal::Field { declarer, key, expected: shape.expected });
    if !(NAME.fits)(&declared.0["name"]) {
        return refuse("name", &NAME);
    }
    let mut checked = EVERYWHERE.iter().chain(IN_AN_ENTRY.iter().filter(|_| declarer == Declarer::Entry));
    let wrong = checked.find(|(key, shape)| declared.0.get(key).is_some_and(|value| !(shape.fits)(value)));
    wrong.map_or(Ok(()), |(key, shape)| refuse(key, shape))
}

/// Why Claude Code would not add this marketplace. A bad entry costs only itself.
pub fn marketplace_fault(marketplace: &Manifest) -> Option<Explained> {
    let needs = [
        ("name", NAME, "it needs a `name` with no spaces"),
        ("owner", PERSON, "it needs an `owner`, an object with a `name`"),
        ("plugins", LIST, "it needs a list of `plugins`"),
    ];
    let (key, _, words) = needs.into_iter().find(|(key, shape, _)| !(shape.fits)(&marketplace.value[key]))?;
    Some(Explained { words: words.to_owned(), facts: Facts::of(["needs", key]) })
}

/// A manifest or entry that loads the same components, and can start nothing.
///
/// `source` and unknown keys go. A key that could name a program is emptied, and stays as valid or invalid as it was.
pub fn disarmed(declared: Declared) -> Value {
    const MAY_RUN: [&str; 5] = ["hooks", "mcpServers", "lspServers", "userConfig", "settings"];
    let mut kept = Map::new();
    for (key, shape) in EVERYWHERE.iter().chain(&IN_AN_ENTRY).chain(&[("name", NAME)]) {
        let harmless = match declared.0.get(key) {
            None => continue,
            Some(value) if !MAY_RUN.contains(key) => value.clone(),
            Some(value) if (shape.fits)(value) => Value::Object(Map::new()),
            Some(_) => Value::Bool(false),
        };
        kept.insert((*key).to_owned(), harmless);
    }
    Value::Object(kept)
}

/// Whether an entry says that it alone defines the plugin, which a `plugin.json` would contradict.
pub fn claims_sole_authority(entry: Declared) -> bool {
    let components = ["skills", "commands", "agents", "hooks", "outputStyles"];
    entry.0["strict"] == false && components.iter().any(|key| entry.0.get(key).is_some())
}

/// Where a marketplace entry's `source` leads.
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
            _ if written.split('/').any(|part| part == "..") => None,
            _ if written == "." || written.starts_with("./") => Some(""),
            bare if !bare.is_empty() && !bare.contains('/') => marketplace.plugin_root(),
            _ => None,
        };
        base.and_then(|base| path::within(Path::new(base), written))
            .map_or(PluginSource::Invalid, PluginSource::Local)
    }

    pub fn folder(&self) -> Option<&Path> {
        if let PluginSource::Local(folder) = self { Some(folder) } else { None }
    }
}

/// Whether one value, or every item of a list, fits.
fn each(value: &Value, fits: impl Fn(&Value) -> bool) -> bool {
    json::one_or_many(value).iter().all(fits)
}

fn is_path(value: &Value, ending: &str) -> bool {
    value.as_str().is_some_and(|path| path.starts_with("./") && path.ends_with(ending))
}
