//! No two findings share a rule and a name, and a ruling rests on its own finding's facts.

use serde_json::{Value, json};

use crate::garden::*;
use crate::support::{PIN, STORE, Tree};

const RULE: &str = "outside-repository";
const MANIFEST: &str = "plugins/kitchen/.claude-plugin/plugin.json";

fn with_paths<'a>(tree: &'a Tree, paths: &[&str]) -> &'a Tree {
    tree.write_json(MANIFEST, &json!({ "name": "kitchen", "skills": paths }))
}

/// The findings of a rule under one key of `check`'s report.
fn listed(tree: &Tree, key: &str, rule: &str) -> Vec<Value> {
    let report = tree.run(&["check", "--json"]).json();
    report[key].as_array().unwrap().iter().filter(|finding| finding["rule"] == rule).cloned().collect()
}

fn names(tree: &Tree, key: &str, rule: &str) -> Vec<String> {
    listed(tree, key, rule).iter().map(|finding| finding["name"].as_str().unwrap().to_owned()).collect()
}

fn accept(tree: &Tree, rule: &str, name: &str) {
    tree.run(&["accept", "--rule", rule, "--name", name, "--reason", "Shared with a sibling."]).exits(0);
}

#[test]
fn two_findings_on_one_file_are_ruled_apart_or_together() {
    let tree = with_store();
    let both = names(with_paths(&tree, &["../../../a", "../../../b"]), "findings", RULE);
    assert_eq!(both, [format!("{MANIFEST} (../../../a)"), format!("{MANIFEST} (../../../b)")]);
    accept(&tree, RULE, &both[0]);
    assert_eq!(names(&tree, "findings", RULE), both[1..]);
    accept(&tree, RULE, MANIFEST);
    assert_eq!(names(&tree, "accepted", RULE), both);
}

#[test]
fn a_namesake_that_comes_or_goes_reopens_nothing() {
    let tree = with_store();
    accept(with_paths(&tree, &["../../../b"]), RULE, MANIFEST);
    let open = listed(with_paths(&tree, &["../../../a", "../../../b"]), "findings", RULE);
    assert!(open.len() == 1 && !open[0]["detail"].to_string().contains("has changed"), "{open:?}");

    accept(&tree, RULE, open[0]["name"].as_str().unwrap());
    assert_eq!(names(with_paths(&tree, &["../../../a"]), "findings", RULE), [""; 0]);
}

#[test]
fn a_ruling_outlasts_a_message_that_changes_while_the_fault_does_not() {
    let tree = with_store();
    let detail = || listed(&tree, "accepted", "plugin-refused")[0]["detail"].clone();
    let market = json!({ "name": "m", "owner": { "name": "o" }, "plugins": [{ "name": "kitchen", "source": "./plugins/kitchen" }] });
    tree.write_json(".claude-plugin/marketplace.json", &market).write(MANIFEST, "{ nonsense");
    accept(&tree, "plugin-refused", "kitchen");
    let before = detail();
    tree.write(MANIFEST, "\r\n\r\n{ nonsense");
    assert_ne!(detail(), before);

    tree.write_json(MANIFEST, &json!({ "name": "kitchen", "version": 1 }));
    assert_eq!(names(&tree, "findings", "plugin-refused"), ["kitchen"]);
}

#[test]
fn ruling_on_one_class_of_a_name_leaves_the_other_in_the_backlog() {
    let tree = with_store();
    edit(&tree, PIN, |pin| pin["builtin_commands"]["prune"] = pin["bundled_skills"]["prune"].clone());
    let pair = "prune -> garden:prune-branches";
    let both = [format!("{pair} (builtin-command)"), format!("{pair} (bundled-skill)")];
    let mut open = names(&tree, "findings", "new-overlap");
    open.sort();
    assert_eq!(open, both);

    // One entry, as 0.1.0 wrote it, stands for both.
    edit(&tree, STORE, |store| store["backlog"] = json!([{ "rule": "new-overlap", "name": pair }]));
    rule(&tree, "prune", "garden:prune-branches", "defer", &["--class", "bundled-skill"]).exits(0);
    tree.run(&["check"]).exits(0);
    assert_eq!(names(&tree, "backlog", "new-overlap").len(), 1);
}

#[test]
fn the_self_check_names_each_flaw_of_a_row_apart() {
    let tree = ruled();
    edit(&tree, STORE, |store| {
        store["rows"][0]["verdict"] = json!("maybe");
        store["rows"][0]["native"]["markers"] = json!(["odd", "odder", "oddest"]);
    });
    let flaws = tree.run(&["self-check", "--json"]).exits(1).findings("invalid-entry");
    let names: std::collections::BTreeSet<String> =
        flaws.iter().map(|flaw| flaw["name"].to_string()).collect();
    assert_eq!((flaws.len(), names.len()), (4, 4), "{names:?}");
}
