//! What others do to the store while the screen is open.

use crate::fixture::{self, list, open_review};
use crate::pty::{CTRL_R, CTRL_S, ESC, Screen};
use crate::support::{PIN, STORE, Tree, skill_text};

const DIFF: &str = "nothing is done yet";

#[test]
fn a_ruling_made_elsewhere_before_the_diff_is_kept() {
    let tree = fixture::initialised();
    let mut screen = open_review(&tree);
    screen.press("5Too new.").sees("Too new.");
    fixture::rule(&tree, "simplify", "tools:simplify", "complementary");
    screen.submit().sees("Queue 1");
    assert_eq!(list(&tree, "rows").len(), 2);
    screen.quit();
    fixture::assert_self_check_passes(&tree);
}

#[test]
fn a_store_that_changes_under_the_diff_stops_it_and_the_next_diff_lands() {
    let tree = fixture::initialised();
    let mut screen = open_review(&tree);
    screen.press("5Too new.").press(CTRL_S).sees(DIFF);
    fixture::rule(&tree, "simplify", "tools:simplify", "defer");
    let theirs = tree.files();
    screen.press("y").reads("changed since that diff").press(ESC).sees("› Reason").sees("Too new.");
    assert_eq!(tree.files(), theirs);
    screen.submit();
    assert_eq!(list(&tree, "rows").len(), 2);
}

/// Fills a form, lets `rival` rule before or under the diff, and holds that its ruling stays.
fn rival_wins(
    open_form: impl Fn() -> (Tree, Screen),
    rival: impl Fn(&Tree),
    reason: impl Fn(&Tree) -> String,
) {
    for under_the_diff in [false, true] {
        let (tree, mut screen) = open_form();
        screen.press("Mine.").sees("Mine.");
        if under_the_diff {
            screen.press(CTRL_S).sees(DIFF);
        }
        rival(&tree);
        let theirs = reason(&tree);
        screen.press(if under_the_diff { "y" } else { CTRL_S }).reads("someone else changed the ruling");
        if under_the_diff {
            screen.press(ESC);
        }
        screen.sees("› Reason").sees("Mine.");
        assert_eq!(reason(&tree), theirs);
    }
}

#[test]
fn a_rival_ruling_on_a_pair_is_not_overwritten() {
    let open_form = || {
        let tree = fixture::initialised();
        let mut screen = open_review(&tree);
        screen.press("5");
        (tree, screen)
    };
    let rival = |tree: &Tree| fixture::rule(tree, "code-review", "tools:code-review", "prefer-ours");
    rival_wins(open_form, rival, |tree| tree.read(STORE));
}

fn accept(tree: &Tree, finding: &[&str]) {
    tree.run(&[&["accept", "--all", "--reason", "A colleague's."], finding].concat()).exits(0);
}

#[test]
fn a_rival_ruling_on_a_finding_is_not_overwritten() {
    let open_form = || {
        let tree = fixture::initialised();
        let mut screen = fixture::open(&tree);
        screen.tab("Collisions").sees("note[short-name]").press("A");
        (tree, screen)
    };
    rival_wins(
        open_form,
        |tree| accept(tree, &["--repo", ".", "--rule", "short-name"]),
        |tree| tree.read(STORE),
    );
}

#[test]
fn a_rival_private_ruling_is_not_overwritten() {
    let open_form = || {
        let tree = fixture::initialised();
        tree.write(tree.home.join(".claude/skills/debug/SKILL.md"), skill_text("debug", "Plan dinners."));
        let mut screen = fixture::open(&tree);
        screen.tab("Collisions").sees("note[short-name]").press("i").sees("warning[builtin-name]").press("A");
        (tree, screen)
    };
    let rulings = |tree: &Tree| tree.run(&["collisions", "--json"]).json()["accepted"].to_string();
    rival_wins(open_form, |tree| accept(tree, &["--rule", "builtin-name"]), rulings);
}

#[test]
fn reopening_a_finding_never_removes_a_ruling_that_was_not_shown() {
    let tree = fixture::initialised();
    tree.run(&["accept", "--repo", ".", "--rule", "short-name", "--all", "--reason", "First."]).exits(0);
    let mut screen = fixture::open(&tree);
    screen.tab("Collisions").sees("First.").press("r").sees(DIFF);
    accept(&tree, &["--repo", ".", "--rule", "short-name"]);
    let theirs = tree.files();
    screen.press("y").reads("someone else changed the ruling");
    assert_eq!(tree.files(), theirs);
}

#[test]
fn a_store_that_has_gone_is_not_made_again_unasked() {
    for under_the_diff in [false, true] {
        let tree = fixture::initialised();
        let mut screen = open_review(&tree);
        screen.press("5Too new.").sees("Too new.");
        if under_the_diff {
            screen.press(CTRL_S).sees(DIFF);
        }
        std::fs::remove_dir_all(tree.path("docs")).unwrap();
        screen.press(if under_the_diff { "y" } else { CTRL_S }).reads("the store has gone");
        assert!(!tree.path("docs").exists());
        if under_the_diff {
            screen.press(ESC);
        }
        screen.sees("› Reason").press(CTRL_S).press("11").sees("inventory.json");
    }
}

#[test]
fn an_undo_that_landed_is_not_reported_as_failed_over_another_file() {
    let tree = fixture::initialised();
    let mut screen = open_review(&tree);
    screen.press("5Too new.").submit();
    tree.write(PIN, "damaged");
    screen.press("u").sees("Undone").press(CTRL_R).sees("Redone");
    assert!(!screen.text().contains("did not work"));
    assert_eq!(list(&tree, "rows").len(), 1);
}

#[test]
fn a_long_queue_survives_a_reload_that_adds_a_ruling_and_removes_skills() {
    let tree = fixture::initialised();
    for number in 0..520 {
        tree.skill(&format!("p{number:03}"), "compact", "Tamp soil.");
    }
    let mut screen = fixture::open(&tree);
    screen.sees("523 to go").press("G");
    fixture::rule(&tree, "compact", "garden:compact", "defer");
    (0..520).for_each(|number| std::fs::remove_dir_all(tree.path(format!("plugins/p{number:03}"))).unwrap());
    screen.press("R").sees("Queue 2 ").quit();
}
