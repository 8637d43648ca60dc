//! $EDITOR and git hooks, which get the terminal for a while.

use crate::fixture::{self, list};
use crate::hanging::Hanging;
use crate::pty::{CTRL_C, CTRL_O, CTRL_S, ENTER, ESC, Screen};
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
    open_with_editor(&tree, "edit").press("G").sees("seedlings").press("E").sees("cabbages");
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

#[test]
fn ctrl_c_in_the_editor_is_the_editors() {
    let tree = fixture::initialised();
    tree.program("edit", r#"trap 'echo Interrupted. > "$1"; exit 0' INT; echo editing; read -r _"#);
    let mut screen = open_with_editor(&tree, "edit");
    screen.press("5So far").press(CTRL_O).sees("editing").press(CTRL_C).sees("Interrupted.").submit();
    assert_eq!(list(&tree, "rows")[0]["reason"], "Interrupted.");
}

#[test]
fn the_editor_is_a_shell_command_as_in_git() {
    let tree = fixture::initialised();
    tree.link(tree.home.join("ed"), tree.program("edit", r#"echo "$WORD $1." > "$2""#));
    open_with_editor(&tree, "WORD=From ~/ed $TERM").press("5").press(CTRL_O).sees("From xterm-256color.");
}

#[test]
fn a_hooks_question_is_shown_and_can_be_answered() {
    let tree = fixture::initialised();
    tree.commit()
        .program("pre-commit", r#"printf 'Ticket? '; read -r answer < /dev/tty; [ "$answer" = 42 ]"#);
    tree.git(&["config", "core.hooksPath", tree.bin.to_str().unwrap()]);
    let mut screen = fixture::open(&tree);
    screen.press("d1").agree().press("C").press(CTRL_S).sees("Ticket?").press("42\r").sees("Committed as");
}

#[test]
fn a_signing_program_finds_the_terminal() {
    let tree = fixture::initialised();
    // As ssh-keygen does, it asks on the terminal only if its input is one.
    let sign = r#"[ -t 0 ] || exit 1; printf 'Passphrase: ' > /dev/tty; read -r _; for last; do :; done; echo signed > "$last.sig""#;
    let signer = tree.commit().program("sign", sign);
    for (key, value) in [
        ("commit.gpgsign", "true"),
        ("gpg.format", "ssh"),
        ("user.signingkey", "key"),
        ("gpg.ssh.program", signer.to_str().unwrap()),
    ] {
        tree.git(&["config", key, value]);
    }
    let mut screen = fixture::open(&tree);
    screen
        .press("d1")
        .agree()
        .press("C")
        .press(CTRL_S)
        .sees("Passphrase:")
        .press("secret\r")
        .sees("Committed as");
}

#[test]
fn quitting_ends_a_claude_that_hangs() {
    for key in ["q", CTRL_C] {
        let tree = fixture::initialised();
        let program = Hanging::on_path(&tree, "claude");
        let mut screen = fixture::open(&tree);
        let running = program.starts();
        assert!(screen.press(key).ends().success());
        running.ends();
    }
}

#[test]
fn ctrl_c_on_a_command_ends_a_claude_that_hangs() {
    let tree = Tree::new();
    let program = Hanging::on_path(&tree, "claude");
    let mut command = Screen::start(Screen::command(&tree, &["inventory"]), 80, 24);
    let running = program.starts();
    assert!(!command.press(CTRL_C).ends().success());
    running.ends();
}

#[test]
fn being_told_to_end_ends_the_editor_too() {
    let tree = fixture::initialised();
    let program = Hanging::on_path(&tree, "edit");
    let mut screen = open_with_editor(&tree, "edit");
    screen.press("E");
    let running = program.starts();
    assert!(screen.signal("TERM").ends().success() && screen.is_restored());
    running.ends();
}
