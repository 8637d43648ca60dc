//! Input in bursts, and input while the screen waits for another skillvet or is at work.

use std::fs::File;

use crate::fixture::{self, REVIEW, list, open_review};
use crate::pty::{CTRL_C, Screen};
use crate::support::{STORE, Tree};

const WAITING: &str = "Waiting for another skillvet";
const WORKING: &str = "Working…";
const OUTSIDE: &str = "../elsewhere/records.json";

/// At the diff of a dismissal, with the lock held as by another writer.
fn held_up(tree: &Tree) -> (Screen, File) {
    let mut screen = open_review(tree);
    screen.press("d1").sees("nothing is done yet").is_idle();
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

/// The same with a store outside the repository. The loop looks only at the repository's lock before
/// `y`, so it is held up in the middle of the key, as by any slow work.
fn held_up_within_the_key(tree: &Tree) -> (Screen, File) {
    tree.write(OUTSIDE, tree.read(STORE));
    let pair = ["--native", "code-review", "--component", "tools:code-review"];
    let mut screen = Screen::open(tree, &[&["review", "--store", OUTSIDE], &pair[..]].concat());
    screen.sees(REVIEW).press("d1").sees("nothing is done yet").is_idle();
    let lock = File::open(tree.path(OUTSIDE).parent().unwrap()).unwrap();
    lock.lock().unwrap();
    screen.press("y").sees(WORKING);
    (screen, lock)
}

#[test]
fn a_slow_key_shows_the_time_passing_and_then_gives_the_line_back() {
    let tree = fixture::initialised();
    let (mut screen, lock) = held_up_within_the_key(&tree);
    let first = screen.head();
    screen.until("the time to move on", |screen| screen.head() != first && screen.head().contains(WORKING));
    assert!(screen.text().contains("nothing is done yet"), "{}", screen.text());
    drop(lock);
    let whole = "✓ Dismiss tools:code-review against code-review · 2 files · u undoes it";
    screen.until("the message alone on its line", |screen| {
        screen.head().lines().any(|line| line.trim() == whole)
    });
    assert!(!screen.quit().contains(WORKING));
}

#[test]
fn ctrl_c_during_a_slow_key_quits_once_its_change_is_whole() {
    let tree = fixture::initialised();
    let (mut screen, lock) = held_up_within_the_key(&tree);
    screen.press(CTRL_C);
    drop(lock);
    assert!(screen.ends().success() && screen.is_restored() && !screen.text().contains(WORKING));
    assert_eq!(tree.json(OUTSIDE)["dismissals"].as_array().unwrap().len(), 1);
}
