//! The repository decides when text is written, and one verdict can opt out.

use serde_json::json;

use crate::garden::*;
use crate::support::{STORE, Tree, assert_fits_schema};

fn with_policy(policy: &str) -> Tree {
    let tree = garden();
    tree.write(CONFIG, format!("bake = \"{policy}\"\n"));
    tree
}

#[track_caller]
fn is_untouched_and_green(tree: &Tree) {
    assert_eq!(tree.read(SKILL), HEDGE);
    assert!(!tree.path(REFERENCE).exists());
    passes_self_check(tree);
    tree.run(&["check"]).exits(0);
}

#[track_caller]
fn nothing_waits(tree: &Tree) {
    assert_eq!(tree.run(&["report", "--json"]).json()["registry"]["unbaked"], json!([]));
    tree.run(&["sweep", "start"]).exits(1);
}

#[test]
fn never_records_the_verdict_and_nothing_else() {
    let tree = with_policy("never");
    rule(&tree, "prune", "complementary", SPLIT);
    apply(&tree).prints("skipped prune -> garden:hedge: this repository writes nothing into skills");
    assert_eq!(row(&tree)["verdict"], "complementary");
    is_untouched_and_green(&tree);
    nothing_waits(&tree);
}

#[test]
fn on_apply_waits_for_apply_and_then_keeps_the_text_in_step() {
    let tree = with_policy("on-apply");
    rule(&tree, "prune", "complementary", SPLIT);
    is_untouched_and_green(&tree);

    apply(&tree).prints("description phrase, Boundary section");
    rule(&tree, "tally", "complementary", SPLIT);
    assert!(!tree.read(SKILL).contains("tally"));
    rule(&tree, "prune", "complementary", &["--theirs", "a twig"]);
    assert_eq!(tree.read(SKILL).matches("prefer it for a twig").count(), 2);
    passes_self_check(&tree);

    rule(&tree, "prune", "defer", &[]);
    is_untouched_and_green(&tree);
}

#[test]
fn only_on_rule_demands_a_section() {
    let tree = with_policy("never");
    rule(&tree, "prune", "complementary", SPLIT);
    tree.write(CONFIG, "");
    tree.run(&["check"]).exits(1).prints("boundary-required");
    apply(&tree);
    tree.run(&["check"]).exits(0);
}

#[test]
fn under_never_earlier_text_stays_while_it_is_true() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    rule(&tree, "tally", "complementary", SPLIT);
    apply(&tree);
    let baked = tree.read(SKILL);
    tree.write(CONFIG, "bake = \"never\"\n");
    rule(&tree, "prune", "complementary", SPLIT);
    apply(&tree).prints("nothing to change");
    assert_eq!(tree.read(SKILL), baked);

    rule(&tree, "tally", "prefer-ours", SPLIT);
    assert!(!tree.read(SKILL).contains("tally") && tree.read(SKILL).contains(PHRASE));
    passes_self_check(&tree);
    tree.run(&["apply", "garden", "--yes", "--rewrite"]).exits(0);
    is_untouched_and_green(&tree);
}

#[test]
fn under_never_text_that_was_deleted_by_hand_is_forgotten_by_apply() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    tree.write(CONFIG, "bake = \"never\"\n").write(SKILL, HEDGE);
    std::fs::remove_file(tree.path(REFERENCE)).unwrap();
    apply(&tree);
    is_untouched_and_green(&tree);
}

#[test]
fn one_verdict_can_stay_out_and_come_back() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[SPLIT, &["--no-bake"]].concat());
    apply(&tree).prints("marked to stay out of the skill");
    is_untouched_and_green(&tree);
    nothing_waits(&tree);
    assert_fits_schema("store", &tree.json(STORE));

    rule(&tree, "prune", "complementary", &["--bake"]);
    apply(&tree);
    assert!(tree.read(SKILL).contains(PHRASE));
    rule(&tree, "prune", "complementary", &["--no-bake"]);
    is_untouched_and_green(&tree);
}

#[test]
fn a_split_that_was_left_out_costs_no_budget_and_a_sweep_can_still_ask_for_it() {
    for more in [&[][..], &["--integration", "wrap"], &["--ours", "a whole hedge"]] {
        let tree = garden();
        rule(&tree, "prune", "complementary", more);
        assert!(!tree.run(&["budget"]).stdout.contains("still to write"));
        let waiting = &tree.run(&["report", "--json"]).json()["registry"]["unbaked"];
        assert_eq!(waiting[0]["missing"][0], "description phrase");
        tree.run(&["sweep", "start"]).exits(0);
    }
}
