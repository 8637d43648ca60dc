//! A change of case, punctuation or filler words reopens nothing.

use serde_json::json;

use crate::check::{failing, troubled};
use crate::garden::*;
use crate::support::{PIN, STORE};

#[test]
fn a_row_and_a_dismissal_outlast_polish_on_either_side_but_not_a_new_meaning() {
    for (is_row, rule_id) in [(true, "recheck-due"), (false, "resurfaced-dismissal")] {
        let tree = with_store();
        match is_row {
            true => rule(&tree, "prune", "garden:prune-branches", "defer", &[]).exits(0),
            false => dismiss(&tree, "prune", "garden:prune-branches").exits(0),
        };
        let store = tree.read(STORE);
        let reopened = |ours: &str, theirs: &str| {
            tree.skill("garden", "prune-branches", ours);
            edit(&tree, PIN, |pin| pin["bundled_skills"]["prune"]["description"] = json!(theirs));
            tree.run(&["check", "--json"]).findings(rule_id).len()
        };
        assert_eq!(
            reopened("Trim the dead Git branches, after the merge!", "Trim the dead Git branches."),
            0
        );
        assert_eq!(reopened("Trim dead git branches before a merge.", "Trim dead git branches"), 1);
        assert_eq!(reopened(PRUNER_SAYS, "Trim only dead git branches"), 1);
        assert_eq!(tree.read(STORE), store);
    }
}

#[test]
fn an_accepted_collision_outlasts_polish() {
    let tree = troubled();
    tree.run(&["accept", "--rule", "description-overlap", "--all", "--reason", "One is for rye."]).exits(0);
    tree.skill("kitchen", "bake-bread", "Bake the Sourdough loaf from a starter (with proofing times)");
    assert_eq!(failing(&tree), ["overlap", "distribution"]);
    tree.skill("kitchen", "bake-bread", "Bake a sourdough loaf from a starter, without proofing times.");
    assert_eq!(failing(&tree), ["overlap", "collisions", "distribution"]);
}
