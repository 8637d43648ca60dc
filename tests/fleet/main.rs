//! Which components a repository is found to hold.

#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod layouts;
mod names;
#[cfg(target_os = "linux")]
mod once;

use serde_json::{Value, json};
use support::Tree;

/// Every test component says this, so that each is a candidate and `detect` lists it.
const SAYS: &str = "Trim dead branches";

fn component(tree: &Tree, path: &str) {
    tree.write(path, format!("---\ndescription: {SAYS}\n---\nFrom {path}\n"));
}

fn scan(tree: &Tree) -> Value {
    let inventory = tree.top.join("inventory.json");
    let native = json!({ "prune": { "description": SAYS } });
    let integrity = json!({ "status": "ok" });
    tree.write_json(&inventory, &json!({ "schema": 1, "builtin_commands": {}, "bundled_skills": native, "plugin_backed": {}, "integrity": integrity }));
    let flags = [
        "--inventory",
        inventory.to_str().unwrap(),
        "--scorer",
        "lexical",
        "--threshold",
        "0",
        "--top-k",
        "99",
    ];
    tree.run(&[&["detect"], &flags[..]].concat()).exits(0).json()
}

/// Each component as `plugin:name kind`, sorted.
fn found(tree: &Tree) -> Vec<String> {
    let report = scan(tree);
    let word = |one: &Value, key| one["component"][key].as_str().unwrap().to_owned();
    let label = |one: &Value| format!("{}:{} {}", word(one, "plugin"), word(one, "skill"), word(one, "kind"));
    let mut labels: Vec<String> = report["candidates"].as_array().unwrap().iter().map(label).collect();
    labels.sort();
    labels
}
