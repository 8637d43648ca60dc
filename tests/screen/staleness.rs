use std::fs;

use crate::fixture::{self, REVIEW, assert_self_check_passes, list};
use crate::pty::ENTER;

#[test]
fn baking_our_own_text_makes_nothing_due() {
    let tree = fixture::ruled();
    fixture::open(&tree).sees("1 to go").lacks("changed");
}

#[test]
fn a_reworded_component_shows_old_against_new_beside_the_trigger() {
    let tree = fixture::ruled();
    tree.write(REVIEW, tree.read(REVIEW).replacen("logic errors", "leaked secrets", 1));
    let mut screen = fixture::open(&tree);
    screen
        .sees("Queue 2")
        .selects("changed")
        .sees("theirs learns to read house rules")
        .sees("[-logic")
        .sees("{+leaked");
    screen.press("v").agree().sees("Queue 1");
    assert!(
        list(&tree, "rows")[0]["ruled_on"]["component"]["text"].as_str().unwrap().contains("leaked secrets")
    );
}

#[test]
fn a_row_is_repointed_at_its_renamed_component() {
    let tree = fixture::ruled();
    fs::rename(tree.path("plugins/tools/skills/code-review"), tree.path("plugins/tools/skills/inspect"))
        .unwrap();
    let mut screen = fixture::open(&tree);
    screen.sees("seems to be `tools:inspect`").press("p").sees("looks like its new name");
    screen.press(ENTER).agree().sees("Queue 1");
    assert_eq!(list(&tree, "rows")[0]["component"]["skill"], "inspect");
    assert_self_check_passes(&tree);
}

#[test]
fn a_dismissal_resurfaces_in_the_queue_when_its_text_changes() {
    let tree = fixture::ruled();
    let mut screen = fixture::open(&tree);
    screen.sees("Queue 1");
    tree.skill("garden", "compact", "Tamp loose soil round saplings.");
    screen
        .press("R")
        .sees("Queue 2")
        .press("G")
        .selects("changed")
        .sees("Soil is not context.")
        .sees("{+saplings.+}");
}
