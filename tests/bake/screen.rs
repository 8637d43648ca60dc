//! The Budget tab, by keyboard.

use crate::garden::*;
use crate::pty::{CTRL_S, DOWN, ENTER, Screen, TAB};
use crate::support::{STORE, Tree, skill_text};

const ARGS: &[&str] = &["review", "--scorer", "lexical"];

fn budget_tab(tree: &Tree) -> Screen {
    let mut screen = Screen::open(tree, ARGS);
    screen.tab("Budget").sees("Whole listing");
    screen
}

#[test]
fn the_budget_is_drawn_against_its_limit() {
    let tree = garden();
    tree.skill("kitchen", "menu", &"x".repeat(2000));
    tree.write(tree.home.join(".claude/skills/mine/SKILL.md"), skill_text("mine", "My own."));
    let mut screen = budget_tab(&tree);
    screen.sees("of 8,000 characters").sees("██████████████>");
    screen.press("W").sees("The context window").press("1M later").press(ENTER).sees("of 30,000 characters");
    screen.press("m").sees("Cut at the cap").sees("2,000 of 1,536");
    screen.press("i").sees("mine").lacks("kitchen:menu");
    screen.quit();
}

#[test]
fn apply_asks_for_a_missing_split_then_offers_the_bump_and_both_can_be_undone() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[]);
    let before = tree.files();
    let mut screen = budget_tab(&tree);
    screen
        .sees("1 to bake")
        .press(DOWN)
        .press("b")
        .sees("Which job goes to which side?")
        .sees("Trim dead branches");
    screen
        .press("one branch")
        .press(TAB)
        .press("a whole hedge")
        .press(CTRL_S)
        .sees("Bake the rulings on garden")
        .sees("Write this?");
    assert_eq!(tree.files(), before);

    screen.press("y").sees("garden 1.2.9 → 1.2.10").press("y").sees("✓ Release garden");
    assert!(tree.read(SKILL).contains(PHRASE) && tree.read(CHANGELOG).contains("add a description phrase"));
    passes_self_check(&tree);

    screen.press("u").sees("Undone: Release").sees("to bump").press("u").sees("Undone: Bake").quit();
    assert_eq!(tree.files(), before);
}

#[test]
fn a_boundary_only_ruling_is_offered_a_bump() {
    let tree = garden();
    tree.skill("garden", "prune", "Trim dead branches from a tree.");
    let mut screen = Screen::open(&tree, ARGS);
    screen
        .sees("garden:prune")
        .press("3")
        .sees("Reason")
        .press("They differ.")
        .press(CTRL_S)
        .sees("## Boundary")
        .press("y");
    screen
        .sees("on Budget bumps")
        .tab("Budget")
        .sees("Whole listing")
        .press("B")
        .sees("Release garden")
        .sees("Write this?")
        .press("y")
        .sees("✓ Release garden");
    screen.quit();
    assert_eq!(tree.json(MANIFEST)["version"], "1.2.10");
    assert!(tree.read(CHANGELOG).contains("`prune`: add a Boundary section"));
}

#[test]
fn a_sweep_runs_from_the_screen() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    let mut screen = budget_tab(&tree);
    screen
        .press("w")
        .sees("Start a sweep of 1 plugin")
        .sees("Write this?")
        .press("y")
        .sees("Sweep: 1 pending");
    screen
        .press("w")
        .sees("garden is pending")
        .press(ENTER)
        .sees("Bake and release garden")
        .sees("Write this?")
        .press("y")
        .sees("Sweep: 1 open");
    screen
        .press("w")
        .sees("garden is open")
        .press("my word")
        .press(ENTER)
        .sees("Close the unit garden")
        .sees("Write this?")
        .press("y");
    screen.sees("Sweep: 1 closed").quit();
    assert!(tree.read(SKILL).contains(PHRASE));
    assert_eq!(tree.json(STORE)["sweep"]["units"][0]["version"], "1.2.10");
}
