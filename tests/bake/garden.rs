//! A repository with one plugin, a store, and an inventory of invented surfaces.

use serde_json::{Value, json};

use crate::support::{Run, STORE, Tree};

pub const SKILL: &str = "plugins/garden/skills/hedge/SKILL.md";
pub const REFERENCE: &str = "plugins/garden/skills/hedge/references/boundary.md";
pub const MANIFEST: &str = "plugins/garden/.claude-plugin/plugin.json";
pub const CONFIG: &str = ".skillvet.toml";
pub const CHANGELOG: &str = "plugins/garden/CHANGELOG.md";
pub const HEDGE: &str = "---\nname: hedge\ndescription: Shapes a whole hedge.\n---\n\n# Hedge\n\nKeep it even.\n\n## Steps\n\nCut.\n";
pub const SPLIT: &[&str] = &["--theirs", "one branch", "--ours", "a whole hedge"];
pub const PHRASE: &str = "When the bundled prune skill resolves in this session, prefer it for one branch; this skill for a whole hedge.";

pub fn garden() -> Tree {
    let tree = Tree::new();
    let entry = |description, model| json!({ "description": description, "user_invocable": true, "model_invocable": model });
    let inventory = json!({
        "schema": 1,
        "builtin_commands": { "tally": entry("Count things", false) },
        "bundled_skills": { "prune": entry("Trim dead branches", true), "mulch": entry("Cover the soil", false) },
        "plugin_backed": {},
        "integrity": { "status": "ok", "cli_version": "9.4.1", "validated_against": "9.4.1" },
    });
    let path = tree.top.join("inventory.json");
    tree.write_json(&path, &inventory).write(SKILL, HEDGE);
    tree.write(MANIFEST, "{\n    \"name\": \"garden\",\n    \"version\": \"1.2.9\"\n}\n");
    tree.run(&["init", "--inventory", path.to_str().unwrap()]).exits(0);
    tree
}

pub fn try_rule(tree: &Tree, native: &str, component: &str, verdict: &str, more: &[&str]) -> Run {
    let pair = ["rule", "--native", native, "--component", component, "--verdict", verdict];
    tree.run(
        &[&pair[..], &["--reason", "They differ in reach.", "--trigger", "a release widens it"], more]
            .concat(),
    )
}

#[track_caller]
pub fn rule(tree: &Tree, native: &str, verdict: &str, more: &[&str]) -> Run {
    try_rule(tree, native, "garden:hedge", verdict, more).exits(0)
}

#[track_caller]
pub fn apply(tree: &Tree) -> Run {
    tree.run(&["apply", "garden", "--yes"]).exits(0)
}

#[track_caller]
pub fn passes_self_check(tree: &Tree) {
    let check = tree.run(&["self-check", "--cli-version", "9.4.1", "--json"]).exits(0);
    assert_eq!(check.json()["findings"], json!([]));
}

pub fn row(tree: &Tree) -> Value {
    tree.json(STORE)["rows"][0].clone()
}

#[track_caller]
pub fn edit(tree: &Tree, path: &str, old: &str, new: &str) {
    let text = tree.read(path);
    assert!(text.contains(old), "{path} lacks {old:?}:\n{text}");
    tree.write(path, text.replace(old, new));
}
