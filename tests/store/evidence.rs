//! Ruling again replaces the evidence that came from an inventory, and keeps all of a person's.

use serde_json::{Value, json};

use crate::fixture::*;
use crate::support::{PIN, STORE, Tree};

const REFERENCE: &str = "plugins/garden/skills/shears/references/boundary.md";
/// Each starts as a line of ours or of the Python tool's does.
const A_PERSONS: [&str; 6] = [
    "aliases: the team calls it polish",
    "markers: none that we could see",
    "native description: misleading, in our view",
    "[1] model invocation: only after a nudge",
    "discovered: in a support thread",
    "`simplify` is listed as a favourite by our users",
];

fn pin(tree: &Tree, version: &str, description: &str) {
    let surface = json!({ "description": description, "user_invocable": true, "model_invocable": true });
    let integrity = json!({ "status": "ok", "cli_version": version, "validated_against": version });
    let lanes = json!({ "schema": 1, "builtin_commands": {}, "bundled_skills": { "simplify": surface }, "plugin_backed": {}, "integrity": integrity });
    tree.write_json(PIN, &lanes);
}

fn ruled_with(lines: &[&str]) -> Tree {
    let tree = garden(&store(&[], &[]));
    pin(&tree, "9.4.1", "Polish one change");
    let flags = lines.iter().flat_map(|line| ["--evidence", line]);
    tree.run(&rule("garden:shears", "Apart.").into_iter().chain(flags).collect::<Vec<_>>()).exits(0);
    tree
}

fn edit_row(tree: &Tree, change: impl FnOnce(&mut Value)) {
    let mut store = tree.json(STORE);
    change(&mut store["rows"][0]);
    tree.write_json(STORE, &store);
}

/// Rules again after a release, and holds the evidence to be today's lines and then the person's.
#[track_caller]
fn rule_again(tree: &Tree) {
    pin(tree, "9.5.0", "Polish a branch");
    tree.run(&rule("garden:shears", "Still apart.")).exits(0);
    let today = [
        "`simplify` is listed as a bundled skill in an inventory extracted from Claude Code 9.5.0",
        "native description: Polish a branch",
        "model invocation: enabled",
    ];
    assert_eq!(tree.json(STORE)["rows"][0]["evidence"], json!([&today[..], &A_PERSONS].concat()));
}

#[test]
fn a_persons_lines_stay_however_they_start_and_are_not_published() {
    let tree = ruled_with(&A_PERSONS);
    rule_again(&tree);
    let reference = tree.read(REFERENCE).replace('\\', "");
    assert!(A_PERSONS.iter().all(|line| !reference.contains(line)), "{reference}");
    assert!(!reference.contains("Polish a"), "{reference}");
}

#[test]
fn lines_added_by_hand_stay_also_in_a_row_that_has_no_record_of_who_wrote_what() {
    for has_record in [true, false] {
        let tree = ruled_with(&[]);
        edit_row(&tree, |row| {
            row["evidence"].as_array_mut().unwrap().extend(A_PERSONS.map(Value::from));
            row.as_object_mut().unwrap().retain(|key, _| has_record || key != "evidence_record");
        });
        rule_again(&tree);
        rule_again(&tree);
    }
}

#[test]
fn a_catalogue_summary_is_replaced_like_any_other_line_of_the_inventory() {
    let tree = generated(&[]);
    tree.run(&rule("garden:shears", "Apart.")).exits(0);
    assert!(tree.read(STORE).contains("catalogue summary: "));
    pin(&tree, "9.5.0", "Polish a branch");
    tree.run(&rule("garden:shears", "Still apart.")).exits(0);
    assert!(!tree.read(STORE).contains("catalogue summary: "));
}
