//! An invented repository and an invented Claude Code, so that no test leans on the real catalogue.

use serde_json::{Value, json};

use crate::support::{PIN, Run, STORE, Tree};

pub const PRUNER: &str = "plugins/garden/skills/prune-branches/SKILL.md";
pub const PRUNER_SAYS: &str = "Trim dead git branches after a merge.";

pub fn inventory() -> Value {
    json!({
        "schema": 1,
        "builtin_commands": {
            "tally": { "description": "Count the lines of each file", "aliases": ["count"], "hidden": true,
                       "user_invocable": true, "model_invocable": false },
        },
        "bundled_skills": {
            "prune": { "description": "Trim dead git branches", "argument_hint": "[path]", "aliases": ["snip"],
                       "user_invocable": true, "model_invocable": true },
        },
        "plugin_backed": { "vet": "vet-plugin" },
        "integrity": { "status": "ok", "cli_version": "9.4.1", "validated_against": "9.4.1" },
    })
}

/// One skill that overlaps `prune` and one that overlaps nothing, with the inventory pinned and no store.
pub fn garden() -> Tree {
    let tree = Tree::new();
    tree.skill("garden", "prune-branches", PRUNER_SAYS).skill("kitchen", "menu", "Plan dinners for a week.");
    tree.write_json(PIN, &inventory());
    tree
}

pub fn with_store() -> Tree {
    let tree = garden();
    tree.run(&["init"]).exits(0);
    tree
}

pub fn rule(tree: &Tree, native: &str, component: &str, verdict: &str, more: &[&str]) -> Run {
    let pair = ["rule", "--native", native, "--component", component, "--verdict", verdict];
    let words =
        ["--reason", "Theirs trims one branch; ours sweeps a remote.", "--trigger", "prune learns to sweep"];
    tree.run(&[&pair, &words[..], more].concat())
}

pub fn dismiss(tree: &Tree, native: &str, component: &str) -> Run {
    tree.run(&["dismiss", "--native", native, "--component", component, "--reason", "Only words are shared."])
}

/// A store with `prune` and the pruner ruled complementary.
pub fn ruled() -> Tree {
    let tree = with_store();
    rule(&tree, "prune", "garden:prune-branches", "complementary", &[]).exits(0);
    tree
}

pub fn edit(tree: &Tree, path: &str, change: impl FnOnce(&mut Value)) {
    let mut value = tree.json(path);
    change(&mut value);
    tree.write_json(path, &value);
}

pub fn rows(tree: &Tree) -> Vec<Value> {
    tree.json(STORE)["rows"].as_array().unwrap().clone()
}

pub fn detect(tree: &Tree, more: &[&str]) -> Value {
    tree.run(&[&["detect", "--scorer", "lexical"], more].concat()).exits(0).json()
}

/// Each candidate as `native plugin:name`.
pub fn pairs(report: &Value) -> Vec<String> {
    let word = |value: &Value| value.as_str().unwrap().to_owned();
    let named = |one: &Value| {
        format!(
            "{} {}:{}",
            word(&one["native"]["name"]),
            word(&one["component"]["plugin"]),
            word(&one["component"]["skill"])
        )
    };
    report["candidates"].as_array().unwrap().iter().map(named).collect()
}

pub fn seeds(pairs: &[(&str, &str, &str)]) -> Value {
    let seed = |&(native, plugin, skill): &(&str, &str, &str)| json!({ "native": { "name": native, "class": "bundled-skill" }, "component": { "plugin": plugin, "skill": skill }, "why": "Someone said so." });
    json!({ "schema": 1, "pairs": pairs.iter().map(seed).collect::<Value>() })
}
