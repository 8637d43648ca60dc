//! Input in bursts, and input while the screen waits for another skillvet or is at work.

use std::fs::File;

use crate::fixture::{self, REVIEW, list, open_review};
use crate::pty::{CTRL_C, CTRL_S, Screen};
use crate::support::{STORE, Tree, VIEW};

const WAITING: &str = "Waiting for another skillvet";
const WORKING: &str = "Working…";
const DIFF: &str = "nothing is done yet";
/// A step of a commit at which some of its files are written and others are not.
const HALF_WAY: &str = "wait:10";
const OUTSIDE: &str = "../elsewhere/records.json";

/// At the diff of a dismissal, with the lock held as by another writer.
fn held_up(tree: &Tree) -> (Screen, File) {
    let mut screen = open_review(tree);
    screen.press("d1").sees(DIFF).is_idle();
    let lock = File::open(&tree.repo).unwrap();
    lock.lock().unwrap();
    (screen, lock)
}

#[test]
fn keys_past_one_read_of_the_terminal_need_no_further_key() {
    let words = "word ".repeat(300) + "finis";
    for burst in [words.clone(), format!("x\x1b[200~{words}\x1b[201~")] {
        let tree = fixture::initialised();
        open_review(&tree).press("5").sees("› Reason").press(&burst).sees("finis");
    }
}

#[test]
fn a_resize_and_a_large_paste_during_a_wait_leave_it_listening() {
    let tree = fixture::initialised();
    let (mut screen, lock) = held_up(&tree);
    screen.press("y").sees(WAITING).resize(120, 40).paste(&"word ".repeat(2000)).press("/typed ahead");
    drop(lock);
    screen.sees("typed ahead");
    assert!(screen.press(CTRL_C).ends().success() && screen.is_restored());
    assert_eq!(list(&tree, "dismissals").len(), 1);
}

#[test]
fn ctrl_c_ends_a_wait_for_the_lock_with_nothing_written() {
    let tree = fixture::initialised();
    let before = tree.files();
    let (mut screen, _lock) = held_up(&tree);
    screen.press("y").sees(WAITING).paste(&"word ".repeat(2000));
    assert!(screen.press(CTRL_C).ends().success() && screen.is_restored());
    assert_eq!(tree.files(), before);
}

#[test]
fn a_wait_for_the_lock_of_a_store_elsewhere_is_shown_and_ended_too() {
    let tree = fixture::initialised();
    let before = tree.write(OUTSIDE, tree.read(STORE)).read(OUTSIDE);
    let pair = ["--native", "code-review", "--component", "tools:code-review"];
    let mut screen = Screen::open(&tree, &[&["review", "--store", OUTSIDE], &pair[..]].concat());
    screen.sees(REVIEW).press("d1").sees(DIFF).is_idle();
    let lock = File::open(tree.path(OUTSIDE).parent().unwrap()).unwrap();
    lock.lock().unwrap();
    screen.press("y").sees(WAITING).signal("TERM");
    assert!(
        screen.ends().success() && screen.is_restored() && screen.text().contains("Nothing was changed.")
    );
    assert_eq!(tree.read(OUTSIDE), before);
}

/// In the middle of writing a dismissal, until the file is dropped.
fn held_up_while_writing(tree: &Tree) -> (Screen, File) {
    let hold = File::create(tree.path("wait")).unwrap();
    hold.lock().unwrap();
    let mut command = Screen::command(tree, &["review"]);
    command.env("SKILLVET_FAULT", HALF_WAY);
    let mut screen = Screen::start(command, 140, 40);
    let files = || [STORE, VIEW].map(|path| tree.read(path));
    let before = files();
    screen.sees(" to go").press("d1").sees(DIFF).press("y");
    screen.until("one of two files to change", |_| (files()[0] == before[0]) != (files()[1] == before[1]));
    screen.sees(WORKING);
    (screen, hold)
}

#[test]
fn slow_work_shows_the_time_passing_and_then_gives_the_line_back() {
    let tree = fixture::initialised();
    let (mut screen, hold) = held_up_while_writing(&tree);
    let first = screen.head();
    screen.until("the time to move on", |screen| screen.head() != first && screen.head().contains(WORKING));
    assert!(screen.text().contains(DIFF), "{}", screen.text());
    drop(hold);
    screen.until("the message alone on its line", |screen| {
        screen
            .head()
            .lines()
            .map(str::trim)
            .any(|line| line.starts_with("✓ Dismiss") && line.ends_with("undoes it"))
    });
    assert!(!screen.quit().contains(WORKING));
}

#[test]
fn a_resize_during_slow_work_is_drawn_at_once_and_laid_out_afterwards() {
    let tree = fixture::initialised();
    let (mut screen, hold) = held_up_while_writing(&tree);
    for (columns, rows) in [(80, 24), (150, 50)] {
        let is_at_foot = |screen: &Screen| screen.find("y write this") == Some((rows - 1, 1));
        screen.resize(columns, rows).until("the keys to move to the foot", is_at_foot).sees(WORKING);
    }
    drop(hold);
    screen.until("the new width to be used", |screen| screen.find("skillvet ") == Some((0, 141)));
}

#[test]
fn keys_typed_during_slow_work_are_counted_and_then_meet_its_result() {
    let tree = fixture::initialised();
    let (mut screen, hold) = held_up_while_writing(&tree);
    screen.press("5Too new.").press(CTRL_S).press("y").sees("11 keys to follow");
    drop(hold);
    screen.sees("Queue 1").sees("undoes it").quit();
    let (rows, dismissals) = (list(&tree, "rows"), list(&tree, "dismissals"));
    assert_eq!((rows.len(), dismissals.len(), &rows[0]["reason"]), (1, 1, &"Too new.".into()));
    assert_ne!(rows[0]["component"], dismissals[0]["component"]);
}

#[test]
fn quitting_in_the_middle_of_a_write_lets_it_end() {
    let by_key: fn(&mut Screen) = |screen| _ = screen.press(CTRL_C).sees("quitting once this is done");
    let by_signal: fn(&mut Screen) =
        |screen| _ = screen.signal("TERM").until("the shell's screen", |it| !it.cells().alternate_screen());
    for quit in [by_key, by_signal] {
        let tree = fixture::initialised();
        let (mut screen, hold) = held_up_while_writing(&tree);
        quit(&mut screen);
        drop(hold);
        assert!(screen.ends().success() && screen.is_restored() && screen.text().contains("1 change:"));
        assert_eq!(list(&tree, "dismissals").len(), 1);
        fixture::assert_self_check_passes(&tree);
    }
}
