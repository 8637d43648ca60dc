use crate::fixture::{self, REVIEW, list, open_review};
use crate::pty::{CTRL_R, CTRL_S, CTRL_U, ESC};
use crate::support::{STORE, VIEW};

#[test]
fn undo_and_redo_cover_every_file_that_a_ruling_touched() {
    let tree = fixture::bare();
    let before = tree.files();
    let mut screen = open_review(&tree);
    screen.press("3Different jobs.").submit();
    let after = tree.files();
    assert!(after.len() >= before.len() + 4, "{:?}", after.keys());

    screen.press("u").sees("Undone").sees("Queue 3");
    assert_eq!(tree.files(), before);
    screen.press("u").sees("nothing to undo").press(CTRL_R).sees("Redone").sees("Queue 2");
    assert_eq!(tree.files(), after);
}

#[test]
fn undo_never_overwrites_a_later_edit_by_hand() {
    let tree = fixture::initialised();
    let mut screen = open_review(&tree);
    screen.press("3Different jobs.").submit();
    tree.write(REVIEW, tree.read(REVIEW) + "\nA line of mine.\n");
    let edited = tree.files();
    screen.press("u").sees("That did not work").sees("SKILL.md");
    assert_eq!(tree.files(), edited);
}

#[test]
fn one_key_commits_this_sittings_files_and_no_others() {
    let tree = fixture::initialised();
    tree.commit().write("staged.txt", "mine").git(&["add", "staged.txt"]);
    let mut screen = fixture::open(&tree);
    screen.press("d1").agree().press("C").sees("Git commit").sees("Dismiss compact").lacks("staged.txt");
    screen.press(CTRL_U).press("Soil is not context").press(CTRL_S).sees("Committed as");
    assert_eq!(
        tree.git(&["show", "--format=%s", "--name-only"]),
        format!("Soil is not context\n\n{VIEW}\n{STORE}\n")
    );
    assert_eq!(tree.git(&["status", "--porcelain"]), "A  staged.txt\n");
    screen.press("C").sees("nothing that is left to commit");
}

#[test]
fn a_ruling_made_elsewhere_meanwhile_is_kept() {
    let tree = fixture::initialised();
    let mut screen = open_review(&tree);
    screen.press("5Too new.").press(CTRL_S).sees("nothing is done yet");
    fixture::rule(&tree, "simplify", "tools:simplify", "defer");
    screen.agree().sees("Queue 1");
    assert_eq!(list(&tree, "rows").len(), 2);
}

#[test]
fn a_ruling_on_the_same_pair_meanwhile_is_not_overwritten_and_the_form_stays() {
    let tree = fixture::initialised();
    let mut screen = open_review(&tree);
    screen.press("5Too new.").press(CTRL_S).sees("nothing is done yet");
    fixture::rule(&tree, "code-review", "tools:code-review", "prefer-ours");
    screen.press("y").sees("That did not work").press(ESC).sees("› Reason").sees("Too new.");
    assert_eq!(list(&tree, "rows")[0]["verdict"], "prefer-ours");
}
