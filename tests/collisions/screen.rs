//! The tab, in a real terminal.

use crate::contrast::pruners;
use crate::descriptions::{QUICK, SUITE};
use crate::machine::{Findings, Machine};
use crate::pty::{CTRL_S, ENTER, ESC, Screen};
use crate::support::{STORE, Tree};

#[test]
fn a_cluster_says_what_sets_each_description_apart_and_takes_a_verdict() {
    let tree = Tree::new();
    tree.run(&["init"]);
    tree.skill("app", "quick-runner", QUICK).skill("lib", "suite-runner", SUITE);
    let mut screen = Screen::open(&tree, &["review"]);
    screen.tab("Collisions").sees("Only `app:quick-runner` says");
    screen
        .press("3")
        .sees("Reason")
        .press("One a language.")
        .press(CTRL_S)
        .sees("records.json")
        .press("y")
        .sees("Ruled on");
    screen.quit();
    assert!(tree.read(STORE).contains("One a language."));
    tree.run(&["collisions", "--json", "--repo", "."]).is_clean();
}

#[test]
fn what_is_installed_is_a_key_away_and_its_rulings_stay_out_of_the_repository() {
    let tree = Tree::new();
    tree.skill("app", "quick-runner", QUICK)
        .personal("menu", "Plan dinners.")
        .project("menu", "Draw a dropdown.");
    let before = tree.files();
    let mut screen = Screen::open(&tree, &["review"]);
    screen.tab("Collisions").sees("No findings").press("i").sees("warning[shadowed] menu");
    screen
        .press("A")
        .sees("Reason")
        .press("Mine is better.")
        .press(CTRL_S)
        .sees("rulings.json")
        .press("y")
        .sees("Ruled on");
    screen.quit();
    assert_eq!(tree.files(), before);
    tree.audit().is_clean();
}

#[test]
fn with_nothing_to_ship_it_opens_on_the_machine_with_names_and_plugins_to_ask_about() {
    let tree = Tree::new();
    tree.skill_at(tree.install("p@shop").join("skills/menu"), "Plan dinners.");
    let mut screen = Screen::open(&tree, &["review"]);
    screen.tab("Collisions").sees("1 of 1 plugin enabled");
    screen
        .press("m")
        .sees("ABSENT")
        .sees("DRIFT-UNKNOWN(n=1)")
        .sees("p:menu")
        .sees("Plan dinners.")
        .press(ESC)
        .lacks("ABSENT");
    screen
        .press("f")
        .sees("Is this name free?")
        .press("menu")
        .press(ENTER)
        .sees("runs the plugin skill `p:menu`");
}

#[test]
fn notes_on_descriptions_follow_the_warnings_and_do_not_count_as_waiting() {
    let tree = Tree::new();
    pruners(&tree).write(".claude/commands/debug.md", "Plan dinners.");
    tree.write(".skillvet.toml", "[severity]\ndescription-overlap = 'note'\n");
    let mut screen = Screen::open(&tree, &["review"]);
    screen.tab("Collisions").sees("May compete 1").sees("Collisions 1 ");
    assert!(screen.find("Warnings 1").unwrap() < screen.find("May compete 1").unwrap());
    screen.lacks("add a sentence").press("j").sees("add a sentence");
}
