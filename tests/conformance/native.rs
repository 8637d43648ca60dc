//! The capture against real builds, and the workflows against actionlint.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::outside::{self, CLAUDE_OLD_VERSION, CLAUDE_VERSION};
use crate::support::{PIN, Run, Tree, assert_fits_schema, skill_text};

const KINDS: [(&str, &str); 6] = [
    ("builtin_commands", "command"),
    ("bundled_skills", "skill"),
    ("bundled_workflows", "workflow"),
    ("builtin_agents", "agent"),
    ("builtin_tools", "tool"),
    ("builtin_plugins", "builtin_plugin"),
];
/// The rosters were recorded with non-essential traffic allowed, and a capture turns it off.
const NEED_TRAFFIC: [&str; 2] = ["design-sync", "cc-plugin-telemetry"];
const NEED_TRAFFIC_IN_OLD: [&str; 6] =
    ["design-sync", "design", "design-consent", "design-revoke", "DesignSync", "telemetry"];

fn inventory(tree: &Tree, build: &str, args: &[&str]) -> Run {
    let claude = outside::path(build);
    outside::skillvet(tree, &[&["inventory", "--claude", claude.to_str().unwrap()], args].concat()).exits(0)
}

/// What a roster records of one name.
fn facts(kind: &str, entry: &Value) -> Value {
    let typed = matches!(kind, "command" | "skill" | "workflow");
    if typed {
        json!([entry["aliases"], entry["user_invocable"], entry["model_invocable"]])
    } else {
        Value::Null
    }
}

fn assert_capture_matches_roster(build: &str, version: &str, hidden: &[&str]) {
    let captured = inventory(&Tree::new(), build, &[]).json();
    assert_fits_schema("inventory", &captured);
    assert_eq!(captured["integrity"]["cli_version"], version);

    let mut seen = BTreeMap::new();
    for (lane, kind) in KINDS {
        for (name, entry) in
            captured[lane].as_object().unwrap().iter().filter(|(_, entry)| entry["in_roster"] == true)
        {
            // A build lists this tool by its alias.
            seen.insert((kind, if name == "Agent" { "Task" } else { name }), facts(kind, entry));
        }
    }
    let roster = outside::data_json(&format!("rosters/roster-{version}.json"));
    for entry in roster["entries"].as_array().unwrap() {
        let (kind, name) = (entry["kind"].as_str().unwrap(), entry["name"].as_str().unwrap());
        let expected = (!hidden.contains(&name)).then(|| facts(kind, entry));
        assert_eq!(seen.remove(&(kind, name)), expected, "the {kind} {name}");
    }
    assert_eq!(seen, BTreeMap::new(), "captured, and not in the roster");
}

#[test]
fn the_capture_matches_the_roster_of_the_current_build() {
    assert_capture_matches_roster("CLAUDE", CLAUDE_VERSION, &NEED_TRAFFIC);
}

#[test]
fn the_capture_matches_the_roster_of_the_older_build() {
    assert_capture_matches_roster("CLAUDE_OLD", CLAUDE_OLD_VERSION, &NEED_TRAFFIC_IN_OLD);
}

#[test]
fn the_catalogue_is_up_to_date_with_the_current_build() {
    let shipped: Value = serde_json::from_str(include_str!("../../assets/native-catalogue.json")).unwrap();
    assert!(
        inventory(&Tree::new(), "CLAUDE", &["--as-catalogue"]).json() == shipped,
        "see reference/catalogue.md"
    );
}

#[test]
fn a_capture_loads_nothing_of_the_repository_or_the_user() {
    let tree = Tree::new();
    let mark = tree.top.join("hook-ran");
    let hook = json!({ "hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": format!("touch '{}'", mark.display()) }] }] } });
    for folder in [&tree.repo, &tree.home] {
        tree.write_json(folder.join(".claude/settings.json"), &hook);
        tree.write(folder.join(".claude/skills/weed/SKILL.md"), skill_text("weed", "Pull up plants"));
    }
    assert!(!inventory(&tree, "CLAUDE", &[]).stdout.contains("Pull up plants") && !mark.exists());
    // The same tree does both to a Claude Code that is started in it.
    assert!(
        outside::roster(&tree, &[]).commands.iter().any(|command| command["name"] == "weed") && mark.exists()
    );
}

#[test]
fn a_pin_follows_a_real_release_and_an_older_build_cannot_undo_it() {
    let tree = Tree::new();
    inventory(&tree, "CLAUDE_OLD", &["--pin"]);
    let release = inventory(&tree, "CLAUDE", &["--pin", "--diff", PIN, "--json"]).json();
    let with = |aspect: &str| {
        let changed = release["changed"].as_array().unwrap().iter();
        changed
            .filter(|item| item["aspects"] == json!([aspect]))
            .map(|item| &item["name"])
            .collect::<Vec<_>>()
    };
    assert_eq!(with("roster"), ["plugin-authoring", "Monitor"]);
    assert!(with("text").contains(&&json!("code-review")));
    assert_eq!(release["removed"], json!([]));

    let pinned = tree.read(PIN);
    inventory(&tree, "CLAUDE_OLD", &["--pin"]);
    assert!(tree.read(PIN) == pinned);
}

#[test]
fn every_workflow_passes_actionlint() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [".github/workflows", "reference/recipes"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let workflows: Vec<PathBuf> = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension() == Some("yml".as_ref()))
        .collect();
    assert!(workflows.len() >= 4);
    let tools = outside::path("NODE");
    // With shellcheck beside it, actionlint checks each step's script too.
    Run::of(Command::new(tools.join("actionlint")).args(workflows).env("PATH", &tools)).exits(0);
}
