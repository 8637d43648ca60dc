//! `check` on a store that an older skillvet settled.

use serde_json::{Value, json};

use crate::garden::*;
use crate::support::{Run, STORE, Tree, VIEW, assert_fits_schema};

const COMMAND: &str = "skillvet init --backlog";

/// With one candidate that nobody has ruled on.
fn settled_by(version: Option<&str>) -> Tree {
    let tree = with_store();
    edit(&tree, STORE, |store| match version {
        Some(version) => store["settled_by"] = json!(version),
        None => drop(store.as_object_mut().unwrap().remove("settled_by")),
    });
    tree
}

#[test]
fn new_findings_come_with_the_command_that_moves_them_to_the_backlog() {
    for version in [None, Some("0.1.5")] {
        let tree = settled_by(version);
        for format in ["text", "markdown", "github"] {
            tree.run(&["check", "--format", format]).exits(1).prints("an older skillvet").prints(COMMAND);
        }
        tree.run(&["check", "--format", "sarif"]).exits(1).says(COMMAND);
        let report = tree.run(&["check", "--json"]).json();
        assert_fits_schema("check", &report);
        let now = env!("CARGO_PKG_VERSION");
        assert_eq!(
            report["upgrade"],
            json!({ "settled_by": version, "version": now, "findings": 1, "command": COMMAND })
        );

        tree.run(&["init", "--backlog"]).exits(0);
        tree.run(&["check"]).exits(0);
        assert_fits_schema("store", &tree.json(STORE));
        tree.skill("garden", "snip", "Cuts string.");
        assert_eq!(tree.run(&["check", "--json"]).exits(1).json()["upgrade"], Value::Null);
    }
}

#[test]
fn nothing_is_said_of_a_store_of_this_release_or_a_later_one_or_where_the_backlog_cannot_help() {
    let broken = settled_by(None);
    dismiss(&broken, "prune", "garden:prune-branches").exits(0);
    std::fs::remove_file(broken.path(VIEW)).unwrap();
    for tree in [with_store(), settled_by(Some("99.0.0")), broken] {
        assert!(!tree.run(&["check"]).exits(1).stdout.contains(COMMAND));
    }
}

#[test]
fn one_ruling_does_not_settle_the_rest() {
    let tree = settled_by(None);
    dismiss(&tree, "tally", "kitchen:menu").exits(0);
    tree.run(&["check"]).exits(1).prints(COMMAND);
}

#[test]
fn the_printed_command_works_from_where_check_ran_and_covers_an_outdated_acceptance() {
    let tree = settled_by(None);
    let bread = "Bake a sourdough loaf from a starter, with proofing times.";
    tree.skill("kitchen", "bake-bread", bread).skill("kitchen", "bread-baker", bread);
    tree.run(&["accept", "--repo", ".", "--rule", "description-overlap", "--all", "--reason", "Meant."])
        .exits(0);
    tree.skill("kitchen", "bake-bread", &bread.replace("a starter", "your starter"));
    std::fs::rename(&tree.repo, tree.top.join("our skills")).unwrap();

    let run = |args: &[&str]| Run::of(tree.command(args).current_dir(&tree.top));
    let check = ["check", "--repo", "our skills", "--threshold=-1", "--json"];
    let words =
        shell_words::split(run(&check).exits(1).json()["upgrade"]["command"].as_str().unwrap()).unwrap();
    run(&words[1..].iter().map(String::as_str).collect::<Vec<_>>()).exits(0);
    run(&check).exits(0);
}
