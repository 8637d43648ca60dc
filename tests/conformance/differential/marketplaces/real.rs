//! Reads what real Claude Code makes of a marketplace.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::layout::{Layout, SUBJECT};
use crate::outside;
use crate::support::Tree;

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn strings(list: &Value) -> impl Iterator<Item = &str> {
    items(list).filter_map(Value::as_str)
}

/// Runs `claude plugin ARGS`. The error is what it said.
pub fn plugin(tree: &Tree, args: &[&str]) -> Result<(), String> {
    let run = outside::claude(tree, &[&["plugin"], args].concat());
    match run.code {
        Some(0) => Ok(()),
        Some(1) => Err(run.stderr.trim().chars().take(300).collect()),
        _ => panic!("plugin {args:?} ended with {:?}{run}", run.code),
    }
}

fn settings_path(tree: &Tree) -> PathBuf {
    tree.home.join(".claude/settings.json")
}

pub fn enabled_plugins(tree: &Tree) -> Value {
    tree.json(settings_path(tree))["enabledPlugins"].clone()
}

pub fn set_enabled(tree: &Tree, id: &str, enabled: bool) {
    let mut settings = tree.json(settings_path(tree));
    settings["enabledPlugins"][id] = json!(enabled);
    tree.write_json(settings_path(tree), &settings);
}

#[derive(Default)]
pub struct Validation {
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

impl Validation {
    pub fn of(layout: &Layout) -> Validation {
        let mut validation = Validation::default();
        validation.add(&layout.tree, ".");
        // Only a run on the plugin's own folder reads files such as `.mcp.json`.
        if layout.has_mutated_file {
            validation.add(&layout.tree, SUBJECT);
        }
        validation
    }

    fn add(&mut self, tree: &Tree, folder: &str) {
        let report = outside::claude(tree, &["plugin", "validate", "--json", folder]).json();
        let line = |one: &Value| {
            let [path, message] = ["path", "message"].map(|key| one[key].as_str().unwrap_or_default());
            format!("{path}: {message:.160}")
        };
        for file in items(&report["contents"]).chain([&report["manifest"]]) {
            self.errors.extend(items(&file["errors"]).map(line));
            self.warnings.extend(items(&file["warnings"]).map(line));
        }
        assert!(report["success"] == true || !self.errors.is_empty(), "a failure with no error: {report}");
    }
}

/// What a session loads, and what `plugin list` then says.
pub struct Session {
    init: Value,
    list: Value,
}

impl Session {
    /// The session goes first: until one has run, the list shows a renamed plugin under its old name.
    pub fn start(tree: &Tree) -> Session {
        let init = outside::roster(tree, &[]).init;
        Session { init, list: outside::claude(tree, &["plugin", "list", "--json"]).json() }
    }

    pub fn loads(&self, id: &str) -> bool {
        items(&self.init["plugins"]).any(|plugin| plugin["source"] == id)
    }

    /// The names that come from plugins, in `slash_commands` or `agents`.
    pub fn names(&self, list: &str) -> BTreeSet<String> {
        strings(&self.init[list]).filter(|name| name.contains(':')).map(str::to_owned).collect()
    }

    pub fn errors_of(&self, id: &str) -> Vec<&str> {
        self.errors_where(|plugin| plugin["id"] == id)
    }

    pub fn errors_of_enabled(&self) -> Vec<&str> {
        self.errors_where(|plugin| plugin["enabled"] == true)
    }

    fn errors_where(&self, wanted: impl Fn(&&Value) -> bool) -> Vec<&str> {
        items(&self.list).filter(wanted).flat_map(|plugin| strings(&plugin["errors"])).collect()
    }
}
