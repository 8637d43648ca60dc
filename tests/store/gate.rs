//! `self-check --deny-new`.

use crate::fixture::*;
use crate::support::{Tree, assert_fits_schema};

fn overlapping() -> Tree {
    let tree = Tree::new();
    tree.skill("garden", "simplify", "Tends the roses.");
    tree
}

#[test]
fn an_unruled_overlap_fails_until_someone_rules() {
    let tree = overlapping();
    tree.run(&["init"]).exits(0);
    self_check(&tree, &[]).exits(0);
    tree.run(&["self-check", "--deny-new"])
        .exits(1)
        .says("[new-overlap]")
        .says("skillvet review --native simplify")
        .says("lexical");
    tree.run(&dismiss("garden:simplify", "Only the name is shared.")).exits(0);
    tree.run(&["self-check", "--deny-new"]).exits(0);
}

#[test]
fn the_backlog_is_listed_and_passes() {
    let tree = overlapping();
    tree.run(&["init", "--backlog"]).exits(0);
    let report = tree.run(&["self-check", "--deny-new", "--json"]).exits(0).json();
    assert_fits_schema("self-check", &report);
    assert_eq!(report["backlog"][0]["name"], "simplify -> garden:simplify");
    assert_fits_schema("store", &tree.json(crate::support::STORE));
}

#[test]
fn having_no_store_does_not_get_past_the_gate() {
    overlapping().run(&["self-check", "--deny-new"]).exits(1).says("[new-overlap]");
}

#[cfg(unix)]
#[test]
fn the_gate_never_asks_the_installed_claude() {
    let tree = generated(&[]);
    tree.program("claude", &format!("touch '{}'", tree.top.join("asked").display()));
    tree.run(&["self-check", "--deny-new"]).prints("[version-unknown]");
    assert!(!tree.top.join("asked").exists());
}
