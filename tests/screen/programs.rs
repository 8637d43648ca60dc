//! $EDITOR and git hooks, which get the terminal for a while.

use crate::fixture::{self, list};
use crate::pty::{CTRL_O, CTRL_S, ENTER, ESC, Screen};
use crate::support::Tree;

fn open_with_editor(tree: &Tree, editor: &str) -> Screen {
    let mut command = Screen::command(tree, &["review"]);
    command.env("EDITOR", editor);
    let mut screen = Screen::start(command, 140, 40);
    screen.sees(" to go");
    screen
}

#[test]
fn the_reason_is_written_in_the_editor_which_gets_every_key() {
    let tree = fixture::initialised();
    tree.program("edit", r#"echo "editing $1 $(cat "$2")"; read -r typed; echo "$typed" > "$2""#);
    let mut screen = open_with_editor(&tree, "edit --wait");
    screen.press("5So far").press(CTRL_O).sees("editing --wait So far");
    assert!(screen.is_restored());
    screen.press("From the editor.").press(ENTER).sees("› Reason").submit();
    assert_eq!(list(&tree, "rows")[0]["reason"], "From the editor.");
}

#[test]
fn a_component_is_read_again_after_the_editor() {
    let tree = fixture::initialised();
    tree.program("edit", r#"sed s/seedlings/cabbages/ "$1" > "$1.new" && mv "$1.new" "$1""#);
    open_with_editor(&tree, "edit").sees("seedlings").press("E").sees("cabbages");
}

#[test]
fn a_missing_editor_is_named_and_the_text_is_kept() {
    let tree = fixture::initialised();
    open_with_editor(&tree, "nonesuch")
        .press("5So far")
        .press(CTRL_O)
        .sees("could not start `nonesuch`")
        .press(ESC)
        .sees("So far");
}

#[test]
fn a_commit_that_a_hook_refuses_keeps_its_message() {
    let tree = fixture::initialised();
    tree.commit().program("pre-commit", "echo not on Fridays >&2; exit 1");
    tree.git(&["config", "core.hooksPath", tree.bin.to_str().unwrap()]);
    let mut screen = fixture::open(&tree);
    screen
        .press("d1")
        .agree()
        .press("C, with care")
        .press(CTRL_S)
        .sees("Fridays")
        .press(ESC)
        .press("C")
        .sees(", with care");
}
