//! Manifests that are as valid or invalid as the real ones, and that name no program or address of theirs.

use serde_json::{Map, Value};

/// Stands for every command, argument and header. No such program exists.
const NOTHING: &str = "skillvet-defused";
const NOWHERE: &str = "https://skillvet.invalid/";
/// These hold names and words, and can start nothing.
#[rustfmt::skip]
const INERT: [&str; 25] = [
    "agents", "allowCrossMarketplaceDependenciesOn", "author", "category", "commands", "defaultEnabled", "dependencies",
    "description", "displayName", "forceRemoveDeletedPlugins", "homepage", "keywords", "license", "name", "outputStyles",
    "owner", "renames", "repository", "skills", "strict", "tags", "themes", "userConfig", "version", "workflows",
];
/// These name programs, in themselves or in a JSON file of the plugin.
const PROGRAMS: [&str; 4] = ["hooks", "mcpServers", "lspServers", "monitors"];
/// The keys whose strings choose among Claude Code's own alternatives.
const CHOICES: [&str; 6] = ["type", "shell", "onFailure", "transport", "when", "name"];

/// Of a `plugin.json`, a marketplace or an entry. `source` and all unknown keys go.
pub fn manifest(declared: &Value) -> Value {
    let Some(fields) = declared.as_object() else { return programs(declared) };
    let kept = |(key, value): (&String, &Value)| {
        let value = match key.as_str() {
            key if INERT.contains(&key) => value.clone(),
            key if PROGRAMS.contains(&key) => named_programs(value)?,
            _ => return None,
        };
        Some((key.clone(), value))
    };
    fields.iter().filter_map(kept).collect()
}

/// A path to a JSON file stays, as that file is defused too. A bundle would be unpacked or fetched, so it goes.
fn named_programs(value: &Value) -> Option<Value> {
    match value {
        Value::String(path) if path.ends_with(".mcpb") || path.ends_with(".dxt") => None,
        Value::String(path) if path.ends_with(".json") => Some(value.clone()),
        Value::Array(items) => Some(items.iter().filter_map(named_programs).collect()),
        other => Some(programs(other)),
    }
}

/// Of a file of hooks, servers or monitors.
pub fn programs(value: &Value) -> Value {
    let field = |(key, value): (&String, &Value)| {
        let defused = match value {
            Value::String(_) if CHOICES.contains(&key.as_str()) => value.clone(),
            Value::String(url) if key == "url" && url.contains(':') => NOWHERE.into(),
            // A module is code, which the copy does not have.
            Value::Array(_) if key == "modules" => Value::Array(Vec::new()),
            _ => programs(value),
        };
        (key.clone(), defused)
    };
    match value {
        Value::String(text) if !text.is_empty() => NOTHING.into(),
        Value::Array(items) => items.iter().map(programs).collect(),
        Value::Object(fields) => fields.iter().map(field).collect::<Map<_, _>>().into(),
        other => other.clone(),
    }
}
