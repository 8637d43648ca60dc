//! A small repository and the entries of a store, as the Python tool would have them.

use serde_json::{Value, json};

use crate::support::{Run, STORE, Tree};

pub const VERSION: &str = "9.4.1";
pub const SKILL: &str = "plugins/garden/skills/shears/SKILL.md";
pub const BOUNDARY: &str = "## Boundary\n\nThe bundled `prune` trims one branch.\n";

/// A valid row that asks nothing of its component.
pub fn row(native: &str, skill: &str) -> Value {
    json!({
        "native": { "name": native, "class": "bundled-skill", "markers": [] },
        "component": { "plugin": "garden", "skill": skill, "kind": "skill" },
        "verdict": "defer",
        "reason": "Too early to say.",
        "integration": "route",
        "evidence": ["model invocation: enabled"],
        "observation": { "class": "extraction", "detail": "read from build v9.4.1", "date": "2026-03-02" },
        "recheck": { "trigger": "it learns to sweep remotes", "verified": "2026-03-02" },
        "baked": { "description_phrase": false, "boundary_section": false, "native_step": false, "suggest_sentence": false },
        "budget_caveat": false,
    })
}

/// `prune` against `garden:shears`, ruled, with a Boundary section claimed.
pub fn ruled(changes: &[(&str, Value)]) -> Value {
    let ruled = [("verdict", json!("complementary")), ("baked.boundary_section", json!(true))];
    with(with(row("prune", "shears"), &ruled), changes)
}

pub fn dismissal(native: &str, skill: &str) -> Value {
    json!({
        "native": { "name": native, "class": "bundled-skill" },
        "component": { "plugin": "garden", "skill": skill, "kind": "skill" },
        "reason": "Only a word is shared.",
        "as_of": VERSION,
        "date": "2026-03-02",
        "fingerprint": { "native": "0e26fafd23f62ee092304a1e4e4dcfb0", "component": "273996a7efe0bf0fa97d5466f378608c" },
    })
}

/// Sets the value at each dotted path.
pub fn with(mut entry: Value, changes: &[(&str, Value)]) -> Value {
    for (path, value) in changes {
        *path.split('.').fold(&mut entry, |inner, key| &mut inner[key]) = value.clone();
    }
    entry
}

pub fn store(rows: &[Value], dismissals: &[Value]) -> Value {
    json!({ "schema": 1, "rows": rows, "dismissals": dismissals })
}

/// A repository with the skill `garden:shears`, this store and no view.
pub fn garden(store: &Value) -> Tree {
    let tree = Tree::new();
    shears(&tree, "Prunes stale branches.", BOUNDARY);
    tree.write_json(STORE, store);
    tree
}

/// As `garden`, with a view.
pub fn generated(rows: &[Value]) -> Tree {
    let tree = garden(&store(rows, &[]));
    tree.run(&["generate"]).exits(0);
    tree
}

/// The body starts on line 5.
pub fn shears(tree: &Tree, description: &str, body: &str) {
    tree.write(SKILL, format!("---\nname: shears\ndescription: {description}\n---\n{body}"));
}

pub fn self_check(tree: &Tree, flags: &[&str]) -> Run {
    tree.run(&[&["self-check", "--cli-version", VERSION], flags].concat())
}

/// Each finding of a JSON report as `severity rule`.
pub fn found(run: &Run) -> Vec<String> {
    let label = |it: &Value| format!("{} {}", it["severity"].as_str().unwrap(), it["rule"].as_str().unwrap());
    run.json()["findings"].as_array().unwrap().iter().map(label).collect()
}

/// Fails unless the self-check has exactly this exit code and these findings.
#[track_caller]
pub fn expect(tree: &Tree, code: i32, findings: &[&str]) -> Run {
    let run = self_check(tree, &["--json"]).exits(code);
    assert_eq!(found(&run), findings, "{run}");
    run
}

/// The arguments that dismiss a component against a bundled skill of the shipped catalogue.
pub fn dismiss<'a>(component: &'a str, reason: &'a str) -> [&'a str; 7] {
    ["dismiss", "--native", "simplify", "--component", component, "--reason", reason]
}

/// The arguments of a verdict that bakes a Boundary section and its reference file.
pub fn rule<'a>(component: &'a str, reason: &'a str) -> Vec<&'a str> {
    let verdict = ["--verdict", "complementary", "--trigger", "a release changes what it covers"];
    [&["rule"], &dismiss(component, reason)[1..], &verdict].concat()
}
