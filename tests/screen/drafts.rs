use crate::fixture::{self, open_review};
use crate::pty::{CTRL_C, ESC};

#[test]
fn a_half_written_reason_survives_ctrl_c_and_goes_once_it_is_ruled() {
    let tree = fixture::initialised();
    let before = tree.files();
    let mut screen = open_review(&tree);
    assert!(screen.press("5Half a thou").press(CTRL_C).ends().success());
    assert!(screen.is_restored() && screen.text().contains("1 draft kept"), "{}", screen.text());
    assert_eq!(tree.files(), before);

    let mut screen = open_review(&tree);
    screen.selects("draft").press("5ght.").sees("Half a thought.").submit();
    assert!(!screen.quit().contains("draft"));
}

#[cfg(unix)]
#[test]
fn a_half_written_reason_survives_a_kill_and_a_hang_up() {
    for signal in ["KILL", "HUP"] {
        let tree = fixture::initialised();
        open_review(&tree).press("5Half a thou").sees("Half a thou").signal(signal).ends();
        open_review(&tree).press("5").sees("Half a thou");
    }
}

#[test]
fn a_draft_belongs_to_its_own_pair() {
    let tree = fixture::initialised();
    let mut screen = open_review(&tree);
    screen.press("5About reviews").press(ESC).press("j5").sees("Why, in a sentence").lacks("About reviews");
}
