//! Each bad input gives a message that names the cause, and changes nothing.

use serde_json::json;

use crate::garden::*;
use crate::support::{PIN, Run, STORE, Tree};

#[track_caller]
fn refused(tree: &Tree, cause: &str, run: impl FnOnce() -> Run) {
    let before = tree.files();
    run().exits(1).says(cause);
    assert_eq!(tree.files(), before);
}

#[test]
fn a_bad_ruling() {
    let tree = with_store();
    let with = |reason, trigger, integration| {
        let pair =
            ["rule", "--native", "prune", "--component", "garden:prune-branches", "--verdict", "prefer-ours"];
        tree.run(
            &[&pair[..], &["--reason", reason, "--trigger", trigger, "--integration", integration]].concat(),
        )
    };
    refused(&tree, "blank", || with("  ", "prune changes", "route"));
    refused(&tree, "date", || with("Why.", "by 2027-01-01", "route"));
    refused(&tree, "use `route` or `wrap`", || with("Why.", "prune changes", "suggest"));
    refused(&tree, "did you mean `prune`", || rule(&tree, "prunes", "kitchen:menu", "defer", &[]));
    refused(&tree, "did you mean kitchen:menu", || rule(&tree, "prune", "garden:menu", "defer", &[]));
}

#[test]
fn a_bad_dismissal() {
    let tree = with_store();
    let with = |more: &[&str]| {
        tree.run(&[&["dismiss", "--native", "prune", "--component", "kitchen:menu"], more].concat())
    };
    refused(&tree, "300", || with(&["--reason", &"x".repeat(301)]));
    refused(&tree, "--date", || with(&["--reason", "No.", "--date", "2026-13-45"]));
    refused(&tree, "--as-of", || with(&["--reason", "No.", "--as-of", "latest"]));
}

#[test]
fn no_store() {
    let tree = garden();
    refused(&tree, "skillvet init", || dismiss(&tree, "prune", "kitchen:menu"));
    refused(&tree, "skillvet init", || rule(&tree, "prune", "kitchen:menu", "defer", &[]));
}

#[test]
fn a_store_that_cannot_be_trusted() {
    for (text, cause) in [
        ("{ \"schema\": 1, \"rows\": [", "not valid JSON"),
        ("{ \"schema\": 2, \"rows\": [] }", "newer"),
        ("{\n<<<<<<< ours\n}", "merge-conflict"),
    ] {
        let tree = garden();
        tree.write(STORE, text);
        for command in ["detect", "report", "init", "check"] {
            refused(&tree, cause, || tree.run(&[command]));
        }
        refused(&tree, cause, || dismiss(&tree, "prune", "kitchen:menu"));
    }
}

#[test]
fn a_read_only_store() {
    let tree = with_store();
    let mut permissions = tree.path(STORE).metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(tree.path(STORE), permissions).unwrap();
    refused(&tree, "read-only", || rule(&tree, "prune", "garden:prune-branches", "prefer-ours", &[]));
}

#[test]
fn an_inventory_without_a_required_key() {
    let tree = garden();
    edit(&tree, PIN, |pin| drop(pin.as_object_mut().unwrap().remove("plugin_backed")));
    refused(&tree, "plugin_backed", || tree.run(&["detect"]));
}

#[test]
fn a_pairs_file_that_is_missing_or_wrong() {
    let tree = garden();
    refused(&tree, "no such file", || tree.run(&["detect", "--pairs", "nowhere.json"]));
    tree.write_json("pairs.json", &json!({ "schema": 1, "pairs": [{ "native": {} }] }));
    refused(&tree, "pair 0", || tree.run(&["detect", "--pairs", "pairs.json"]));
}

#[test]
fn a_repository_that_is_not_there_or_is_empty() {
    let tree = Tree::new();
    tree.run(&["detect", "--repo", "nowhere"]).exits(2).says("check --repo");
    tree.run(&["report"]).exits(0).says("No skill, agent or command was found").prints("NO COMPONENTS");
}
