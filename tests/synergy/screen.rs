use crate::fixture::{Fixture, NONE, findings, pairs};
use crate::pty::{CTRL_S, ENTER, ESC, Screen};
use crate::support::{Tree, skill_text};

fn open(tree: &Tree) -> Screen {
    let mut screen = Screen::open(tree, &["review"]);
    screen.tab("Synergy");
    screen
}

#[test]
fn keeping_a_pair_shows_its_note_and_it_is_not_proposed_again() {
    let tree = Tree::new();
    let before = tree.caller_and_callee().files();
    let mut screen = open(&tree);
    screen
        .sees("0 to fix, 0 discovered, 1 wired")
        .sees("Already wired")
        .sees("Then invoke `cups:pour`.")
        .sees("SKILL.md:5");
    screen
        .press("A")
        .sees("rulings.json")
        .press("y")
        .sees("How to chain them")
        .sees("Start with `/tea:brew`.");
    screen.press(ESC).sees("0 wired").sees("Decided").quit();
    assert_eq!(tree.scan_repository()["decided"][0]["ruling"]["decision"], "kept");
    assert_eq!(tree.files(), before);
}

#[test]
fn rejecting_needs_a_reason_and_each_risk_is_acknowledged_apart() {
    let tree = Tree::new();
    tree.put("tea:brew", "Steep.", "Write `order.md` now. Invoke `cups:pour`.").put(
        "cups:pour",
        "Fill.",
        "Save to `order.md`.",
    );
    let mut screen = open(&tree);
    screen.sees("1 to fix").press("A").press("We commit between.").press(CTRL_S).sees("rulings.json");
    screen.press("y").sees("Decided 1").press("d").press(CTRL_S).sees("cannot be blank");
    screen.press("Never together.").press(CTRL_S).sees("rulings.json").press("y");
    screen.sees("Decided 2").quit();
    let report = tree.scan_repository();
    assert_eq!((pairs(&report), findings(&report)), (vec![], vec![]));
    assert_eq!(report["decided"][0]["ruling"]["reason"], "Never together.");
}

#[test]
fn saving_is_asked_for_and_enter_does_not_agree() {
    let tree = Tree::new();
    tree.caller_and_callee();
    let mut screen = open(&tree);
    screen
        .sees("1 wired")
        .press("O")
        .sees("Save this scan?")
        .press(ENTER)
        .press(ESC)
        .lacks("Save this scan?");
    assert_eq!(tree.scan(&["--repo", ".", "--new"])["new"]["has_baseline"], false);
    screen.press("O").sees("Save this scan?").press("y").sees("Saved").quit();
    assert_eq!(pairs(&tree.scan(&["--repo", ".", "--new"])), NONE);
}

#[test]
fn one_key_switches_to_what_is_installed() {
    let tree = Tree::new();
    tree.caller_and_callee();
    open(&tree).sees("1 wired").press("i").sees("nothing to pair").sees("installed here").quit();
}

#[test]
fn a_repository_without_plugins_is_what_it_reads() {
    let tree = Tree::new();
    tree.write("skills/brew/SKILL.md", skill_text("brew", "Steep tea."));
    tree.write("skills/pour/SKILL.md", skill_text("pour", "Fill cups."));
    open(&tree).sees("Read 2 skills").sees("in this repository").sees("nothing to pair").quit();
}

#[test]
fn a_call_that_check_reports_is_ruled_on_in_the_repositorys_store() {
    let tree = Tree::new();
    tree.put("tea:brew", "Steep.", "").agent("tea:waiter", "skills: stir\n");
    tree.run(&["init", "--no-capture"]).exits(0);
    let mut screen = open(&tree);
    screen.sees("1 to fix").press("A").press("Users have it.").press(CTRL_S).sees("records.json").press("y");
    screen.sees("Decided 1");
    assert!(tree.run(&["check", "--json"]).findings("missing-call").is_empty());
    screen.press("r").sees("records.json").press("y").sees("To fix 1").quit();
}
