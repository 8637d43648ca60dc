//! Input in bursts, and input while the screen waits for another skillvet.

use std::fs::File;

use crate::fixture::{self, list, open_review};
use crate::pty::{CTRL_C, Screen};
use crate::support::Tree;

const WAITING: &str = "Waiting for another skillvet";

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
