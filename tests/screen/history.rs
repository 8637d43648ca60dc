use crate::fixture::{self, REVIEW, open_review};
use crate::pty::{CTRL_R, CTRL_S, CTRL_U, ESC};
use crate::support::{Run, STORE, VIEW};

#[test]
fn undo_and_redo_cover_every_file_that_a_ruling_touched() {
    let tree = fixture::bare();
    let before = tree.files();
    let mut screen = open_review(&tree);
    screen.press("3Different jobs.").press(CTRL_S).press("11").agree();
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
    screen.press("u").sees("That did not work").sees("SKILL.md").reads("changed since that step");
    assert_eq!(tree.files(), edited);
}

#[test]
fn one_key_commits_this_sessions_files_and_no_others() {
    let tree = fixture::initialised();
    tree.commit().write("staged.txt", "mine").git(&["add", "staged.txt"]);
    let mut screen = fixture::open(&tree);
    screen
        .press("Gd1")
        .agree()
        .press("C")
        .sees("Git commit")
        .sees("Dismiss garden:compact")
        .lacks("staged.txt");
    screen.press(CTRL_U).press("Soil is not context").press(CTRL_S).sees("Committed as");
    assert_eq!(
        tree.git(&["show", "--format=%s", "--name-only"]),
        format!("Soil is not context\n\n{VIEW}\n{STORE}\n")
    );
    assert_eq!(tree.git(&["status", "--porcelain"]), "A  staged.txt\n");
    screen.press("C").sees("is left to commit");
}

#[test]
fn a_file_in_conflict_is_never_committed() {
    let tree = fixture::initialised();
    let mut screen = open_review(tree.commit());
    screen.press("d1").agree();
    tree.git(&["stash", "--quiet"]);
    tree.run(&["dismiss", "--native", "compact", "--component", "garden:compact", "--reason", "Soil."])
        .exits(0);
    Run::of(&mut tree.commit().start(which::which("git").unwrap(), &["stash", "pop"])).exits(1);
    let (head, status) = (tree.git(&["rev-parse", "HEAD"]), tree.git(&["status", "--porcelain"]));
    assert!(status.contains("UU "), "{status}");
    screen.press("C").sees("unmerged").press(ESC).lacks("unmerged");
    assert_eq!(tree.git(&["status", "--porcelain"]), status);

    tree.git(&["add", "--all"]);
    screen.press("C").sees("merge-conflict marker");
    assert_eq!(tree.git(&["rev-parse", "HEAD"]), head);
}

#[test]
fn a_conflict_that_arises_while_the_message_is_typed_stops_the_commit_too() {
    let tree = fixture::initialised();
    let mut screen = open_review(tree.commit());
    screen.press("d1").agree().press("C").sees("Git commit");
    tree.write(VIEW, format!("<<<<<<< HEAD\nOurs.\n=======\nTheirs.\n>>>>>>> main\n{}", tree.read(VIEW)));
    screen.press(CTRL_S).sees("merge-conflict marker");
    assert_eq!(tree.git(&["rev-list", "--count", "HEAD"]), "1\n");
}

#[test]
fn a_skill_in_a_submodule_is_committed_there_first_and_the_submodule_follows() {
    let tree = fixture::initialised();
    let inside = |args: &[&str]| tree.git(&[&["-C", "plugins/tools"], args].concat());
    for step in [&["init", "--quiet"][..], &["add", "--all"], &["commit", "--quiet", "--message=Start"]] {
        inside(step);
    }
    let mut screen = open_review(tree.commit());
    screen.press("3Different jobs.").submit().press("C").sees("submodule").sees(REVIEW).press(ESC);
    inside(&["add", "--all"]);
    inside(&["commit", "--quiet", "--message=Bake"]);
    screen.press("C").sees("Git commit").press(CTRL_S).sees("Committed as");
    assert_eq!(tree.git(&["status", "--porcelain"]), "");
}
