//! The Budget tab, by keyboard.

use crate::garden::*;
use crate::pty::{CTRL_S, ENTER, Screen, TAB};
use crate::support::{STORE, Tree, skill_text};

const ARGS: &[&str] = &["review", "--scorer", "lexical"];

fn budget_tab(tree: &Tree) -> Screen {
    let mut screen = Screen::open(tree, ARGS);
    screen.tab("Budget").sees("nothing else");
    screen
}

#[test]
fn the_budget_is_drawn_against_its_limit() {
    let tree = garden();
    tree.skill("kitchen", "menu", &"x".repeat(2000));
    (0..20).for_each(|n| _ = tree.skill("kitchen", &format!("dish{n}"), &"x".repeat(1200)));
    tree.write(tree.home.join(".claude/skills/mine/SKILL.md"), skill_text("mine", "My own."));
    let mut screen = budget_tab(&tree);
    screen
        .sees("Budget 1")
        .sees("1 of 2 plugins over 30,000")
        .sees("██████████████>")
        .sees("If someone installed");
    // The built-ins take 6,451 characters, and garden's one skill 37.
    screen.sees("6,488");
    let (row, column) = screen.find("██████████████>").unwrap();
    let colour = screen.cells().cell(row, column).unwrap().fgcolor();
    assert_eq!(colour, vt100::Color::Idx(1), "the selected bar stays red");
    screen.press("W").sees("The context window").press("1").sees("over 8,000");
    screen.press("m").sees("name only").sees("2,000 of 1,536");
    screen.press("i").sees("Budget · installed").press("m").sees("mine").lacks("kitchen:menu");
    screen.quit();
}

#[test]
fn apply_asks_for_a_missing_split_then_offers_the_bump_and_both_can_be_undone() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[]);
    let before = tree.files();
    let mut screen = budget_tab(&tree);
    screen.lacks("to write").press("b").sees("Which job goes to which side?").sees("Trim dead branches");
    screen
        .press("one branch")
        .press(TAB)
        .press("a whole hedge")
        .press(CTRL_S)
        .sees("Write the rulings on prune into garden:hedge")
        .sees("Write this?");
    assert_eq!(tree.files(), before);

    screen.press("y").sees("garden 1.2.9 → 1.2.10").press("y").sees("✓ Bump garden to 1.2.10");
    assert!(tree.read(SKILL).contains(PHRASE) && tree.read(CHANGELOG).contains("updates what it says about"));
    passes_self_check(&tree);

    screen.press("u").sees("Undone: Bump").sees("to bump").press("u").sees("Undone: Write").quit();
    assert_eq!(tree.files(), before);
}

#[test]
fn a_boundary_only_ruling_is_offered_a_bump() {
    let tree = garden();
    tree.skill("garden", "prune", "Trim dead branches from a tree.");
    let mut screen = Screen::open(&tree, ARGS);
    screen
        .sees("Your skill prune")
        .press("3")
        .sees("Reason")
        .press("They differ.")
        .press(CTRL_S)
        .sees("## Boundary")
        .press("y");
    screen
        .sees("on Budget bumps")
        .tab("Budget")
        .sees("B bumps it")
        .press("B")
        .sees("Bump garden to 1.2.10")
        .sees("Write this?")
        .press("y")
        .sees("✓ Bump garden to 1.2.10");
    screen.quit();
    assert_eq!(tree.json(MANIFEST)["version"], "1.2.10");
    assert!(tree.read(CHANGELOG).contains("`prune`: now says how it relates to"));
}

#[test]
fn a_sweep_runs_from_the_screen() {
    let tree = garden();
    rule(&tree, "prune", "complementary", SPLIT);
    let mut screen = budget_tab(&tree);
    screen.press("w").sees("Start a sweep of garden").sees("Write this?").press("y").sees("Sweep: 1 pending");
    screen
        .press("w")
        .sees("garden is pending")
        .press(ENTER)
        .sees("into garden:hedge; bump to 1.2.10")
        .sees("Write this?")
        .press("y")
        .sees("Sweep: 1 open");
    screen
        .press("w")
        .sees("garden is open")
        .press("jjjk")
        .press(ENTER)
        .sees("Mark garden as merged")
        .sees("Write this?")
        .press("y");
    screen.sees("Sweep: 1 closed").lacks("to bump").press("B").sees("Nothing to do").quit();
    assert!(tree.read(SKILL).contains(PHRASE));
    assert_eq!(tree.json(STORE)["sweep"]["units"][0]["version"], "1.2.10");
}

#[test]
fn the_form_counts_its_skills_and_names_no_flag() {
    let tree = garden();
    tree.skill("garden", "lawn", "Mows a lawn.");
    for skill in ["garden:hedge", "garden:lawn"] {
        try_rule(&tree, "prune", skill, "complementary", &[]).exits(0);
    }
    let mut screen = budget_tab(&tree);
    screen.press("b").sees("1 of 2").sees("next skill").press(CTRL_S).sees("2 of 2");
    screen.press("one branch").press(TAB).press("a lawn").press(CTRL_S).sees("Write this?");
    screen.sees("no routing split").lacks("--theirs");
}

#[test]
fn a_bump_that_an_earlier_run_left_owing_is_offered_and_its_commit_names_it() {
    let tree = garden();
    rule(tree.commit(), "prune", "prefer-ours", SPLIT);
    apply(&tree);
    let mut screen = budget_tab(tree.commit());
    screen.sees("to bump").press("B").sees("1.2.9 → 1.2.10").press("y").sees("✓ Bump").lacks("to bump");
    screen.press("C").sees("Git commit").press(CTRL_S).sees("Committed").press("B").sees("Nothing to do");
    screen.quit();
    assert_eq!(tree.git(&["log", "-1", "--format=%s"]), "Bump garden to 1.2.10\n");
}

#[test]
fn with_no_manifest_there_is_no_version_to_bump() {
    let tree = garden();
    std::fs::remove_file(tree.path(MANIFEST)).unwrap();
    rule(&tree, "prune", "complementary", &[]);
    budget_tab(&tree).press("B").sees("this repository has no plugin manifest").quit();
}

#[test]
fn under_never_nothing_is_left_to_write_and_rewriting_takes_the_text_out() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[]);
    let mut screen = budget_tab(tree.write(".skillvet.toml", "bake = 'never'\n"));
    screen.lacks("to write").press("b").sees("only records rulings");
    screen.press("T").sees("Take the rulings out of garden's hedge").press("y").sees("1.2.9 → 1.2.10");
    assert_eq!(tree.read(SKILL), HEDGE);
}

#[test]
fn the_tab_counts_before_it_is_visited() {
    let tree = garden();
    Screen::open(&tree, ARGS).sees("Budget 0").quit();
    rule(&tree, "prune", "complementary", &[]);
    Screen::open(&tree, ARGS).sees("Budget 0").quit();
    rule(&tree, "prune", "complementary", SPLIT);
    Screen::open(&tree, ARGS).sees("Budget 1").quit();
}

#[test]
fn a_skill_is_asked_about_once_and_keeps_the_halves_that_it_has() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &["--theirs", "one branch"]);
    rule(&tree, "tally", "complementary", &[]);
    let mut screen = budget_tab(&tree);
    screen.press("b").sees("1 of 1").sees("The built-ins prune and tally").sees("theirs is for one branch");
    screen.press("counting").press(TAB).press("a hedge").press(CTRL_S).sees("Write this?");
    screen.press("y").sees("1.2.9 → 1.2.10");
    let rows = tree.json(STORE)["rows"].clone();
    for (row, theirs) in rows.as_array().unwrap().iter().zip(["one branch", "counting"]) {
        assert_eq!(row["routing"], serde_json::json!({ "theirs": theirs, "ours": "a hedge" }));
    }
}

#[test]
fn the_summary_gives_the_bump_a_line_and_says_what_else_it_writes() {
    for (split, said) in [(&[][..], "adds no description phrase:"), (SPLIT, "description phrase to 1 skill:")]
    {
        let tree = garden();
        tree.skill("garden", "prune", "Trim dead branches from a tree.");
        rule(&tree, "prune", "complementary", split);
        let mut screen = Screen::open(&tree, ARGS);
        screen.sees("Your skill prune").press("3").sees("Reason").press("They differ.").press(CTRL_S);
        let left = screen.sees("## Boundary").press("y").sees("on Budget bumps").quit();
        let lines: Vec<&str> = left.lines().map(str::trim).collect();
        let at = lines.iter().position(|&line| line == "skillvet apply garden --bump").expect(&left);
        assert!(lines[at - 1].ends_with(said), "{left}");
    }
}
