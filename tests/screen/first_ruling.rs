//! The two questions before a repository's first ruling.

use crate::fixture::{self, REVIEW, assert_self_check_passes, open_review};
use crate::pty::{CTRL_S, CTRL_U, ENTER, ESC};
use crate::support::{PIN, STORE};

const WHETHER: &str = "Should verdicts be written into your skills?";
const WHERE: &str = "Where should your rulings be kept?";

#[test]
fn nothing_is_written_until_both_are_answered_and_the_diff_is_agreed_to() {
    let tree = fixture::bare();
    let before = tree.files();
    let mut screen = open_review(&tree);
    screen.press("3Different jobs.").press(CTRL_S).sees(WHETHER).press(ESC).sees("› Reason");
    screen.press(CTRL_S).sees(WHETHER).press("1").sees(WHERE).press("1").reads("fails until every case");
    screen
        .press("n")
        .sees(WHERE)
        .press(ESC)
        .sees(WHETHER)
        .press(ESC)
        .sees("› Reason")
        .sees("Different jobs.");
    assert_eq!(tree.files(), before);

    screen.press(CTRL_S).sees(WHETHER).press("11").agree().sees("Queue 2");
    assert_eq!(tree.read(".skillvet.toml"), "threshold = 0.999\nbake = \"on-rule\"\n");
    assert!(tree.path(STORE).exists() && tree.path(PIN).exists());
    assert!(tree.read(REVIEW).contains("Different jobs."));
    assert_self_check_passes(&tree);
    screen.press("d1").agree().sees("Queue 1");
}

#[test]
fn a_no_leaves_every_skill_alone_and_the_files_go_where_they_were_sent() {
    let tree = fixture::bare();
    let skill = tree.read(REVIEW);
    let mut screen = open_review(&tree);
    screen.press("3Different jobs.").press(CTRL_S).sees(WHETHER).press("3").sees(WHERE).press("3");
    screen.press("../out").press(ENTER).sees("inside the repository");
    screen
        .press(CTRL_U)
        .press("meta")
        .press(ENTER)
        .sees("meta/inventory.json (the list")
        .agree()
        .sees("Queue 2");
    screen.press("3Fractions.").sees("Nothing is added to your skill").submit().quit();

    assert_eq!(tree.read(REVIEW), skill);
    assert_eq!(tree.json("meta/records.json")["rows"].as_array().unwrap().len(), 2);
    assert!(!tree.path("docs").exists());
    assert_self_check_passes(&tree);
}

#[test]
fn what_the_config_has_answered_is_not_asked() {
    let tree = fixture::bare();
    tree.write(".skillvet.toml", "threshold = 0.999\nbake = 'on-apply'\n");
    open_review(&tree).press("d1").sees(WHERE).lacks(WHETHER).press("2").agree();
    assert!(tree.path(".skillvet/records.json").exists());
}
