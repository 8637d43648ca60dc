//! The key, in a real terminal.

use crate::garden::{PRUNER, rows, ruled};
use crate::pty::{CTRL_S, ENTER, Screen};
use crate::support::skill_text;
use crate::{MOVED, state};

const CLEAR: &str = "\x15";

#[test]
fn a_rename_is_previewed_undone_redone_and_committed() {
    let tree = ruled();
    tree.write("plugins/garden/skills/prune-branches/notes.txt", "Kept.\n").commit();
    let before = state(&tree);
    let mut screen = Screen::open(&tree, &["review"]);
    screen.tab("Rulings").sees("prune-branches").press("N").sees("Rename garden:prune-branches");
    screen.press(CLEAR).press("No good").press(ENTER).sees("cannot be a name");
    screen.press(CLEAR).press("sweep-remotes").press(ENTER).sees("Carried to the new name: 1 verdict");
    screen.press("y").sees("✓ Rename garden:prune-branches");
    assert!(tree.path(MOVED).exists());
    screen.press("u").sees("Undone");
    assert_eq!(state(&tree), before);
    screen.press("U").sees("Redone").press("C").sees("Git commit").press(CTRL_S).sees("Committed");
    screen.quit();
    assert_eq!(tree.git(&["status", "--porcelain"]), "");
    assert_eq!(
        tree.git(&["log", "-1", "--format=%s"]),
        "Rename garden:prune-branches to garden:sweep-remotes\n"
    );
}

#[test]
fn a_skill_that_was_moved_by_hand_has_its_new_name_filled_in() {
    let tree = ruled();
    std::fs::rename(tree.path(PRUNER).parent().unwrap(), tree.path(MOVED).parent().unwrap()).unwrap();
    let mut screen = Screen::open(&tree, &["review"]);
    screen.tab("Rulings").sees("prune-branches").press("N").sees("no longer in this repository");
    screen.press(ENTER).sees("moved already").press("y").sees("✓ Rename");
    screen.quit();
    assert_eq!(rows(&tree)[0]["component"]["skill"], "sweep-remotes");
}

#[test]
fn a_finding_whose_fix_is_a_rename_offers_the_key() {
    let tree = ruled();
    tree.write("skills/tally/SKILL.md", skill_text("tally", "Water the roses."));
    let mut screen = Screen::open(&tree, &["review"]);
    screen.tab("Collisions").sees("N renames repo:tally here").press("N").sees("Rename repo:tally");
}
