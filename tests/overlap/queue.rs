//! The screen's queue follows the gate's settings.

use serde_json::json;

use crate::garden::*;
use crate::pty::Screen;
use crate::support::{PIN, Tree};
use crate::tuning::tune;

const EMPTY: &str = "Nothing waits for a ruling";

fn shows(tree: &Tree, config: &str, text: &str) {
    Screen::open(tune(tree, config), &["review", "--scorer", "lexical"]).sees(text).quit();
}

#[test]
fn an_ignored_built_in_or_a_rule_that_is_off_queues_nothing() {
    let (unruled, due) = (with_store(), ruled());
    edit(&due, PIN, |pin| pin["bundled_skills"]["prune"]["description"] = json!("Trim stale git branches"));
    for (tree, rule) in [(unruled, "new-overlap"), (due, "recheck-due")] {
        shows(&tree, &format!("[severity]\n{rule} = 'note'\n"), "prune-branches");
        shows(&tree, &format!("[severity]\n{rule} = 'off'\n"), EMPTY);
        shows(&tree, "ignore_builtins = ['snip']", EMPTY);
    }
}

#[test]
fn whatever_fails_the_gate_is_queued_even_under_the_listing_threshold() {
    let tree = with_store();
    shows(&tree, "threshold = 1.0", EMPTY);
    tune(&tree, "threshold = 1.0\nfail_threshold = 0.3").run(&["check"]).exits(1);
    shows(&tree, "threshold = 1.0\nfail_threshold = 0.3", "prune-branches");
}
