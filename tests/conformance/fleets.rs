//! The main job on real repositories.

use serde_json::json;

use crate::outside::{CLAUDE_VERSION, fleet};

#[test]
fn each_fleets_components_are_found_and_its_fixtures_are_not() {
    for (name, skills, agents, commands) in [
        ("chrono-meta-forge-harness", 40, 8, 0),
        ("everyinc-compound-engineering-plugin", 33, 0, 1),
        ("obra-superpowers", 14, 0, 0),
        ("wshobson-agents", 181, 202, 105),
    ] {
        let report = fleet(name).run(&["detect", "--scorer", "lexical", "--top-k", "0"]).exits(0).json();
        let read = ["skills", "agents", "commands"].map(|kind| &report["target_scan"][kind]);
        assert_eq!(json!(read), json!([skills, agents, commands]), "{name}");
        assert_eq!(report["findings"], json!([]), "{name}");
    }
}

#[test]
fn a_real_repository_starts_green_and_stays_so_after_a_ruling() {
    let tree = fleet("obra-superpowers");
    tree.run(&["init"]).exits(0);
    tree.run(&["check"]).exits(1).prints("new-overlap");
    tree.run(&["init", "--backlog"]).exits(0);
    let pair = ["--native", "plan", "--component", "superpowers:brainstorming"];
    let ruling =
        ["--verdict", "prefer-ours", "--reason", "It asks first.", "--trigger", "plan mode asks first"];
    tree.run(&[&["rule"], &pair[..], &ruling].concat()).exits(0);
    tree.run(&["self-check", "--cli-version", CLAUDE_VERSION]).exits(0);
    tree.run(&["check"]).exits(0);
}
