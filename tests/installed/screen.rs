//! From "why did that run?" to a rival turned off, and the other ways to the same switch.

use serde_json::{Value, json};

use crate::fixture::{home_files, machine, rule, used_machine};
use crate::machine::{Machine, SETTINGS};
use crate::pty::{CTRL_S, ENTER, ESC, Screen};
use crate::support::Tree;

fn overrides(tree: &Tree) -> Value {
    tree.json(tree.at_home(SETTINGS))["skillOverrides"].clone()
}

#[test]
fn from_a_request_to_a_rival_turned_off_and_back() {
    let tree = used_machine();
    let before = home_files(&tree);
    let mut screen = Screen::open(&tree, &[]);
    screen
        .sees("Use: yours ran 3 times, code-review 1")
        .press("Y")
        .sees("Why did that run?")
        .press("review my changes")
        .press(ENTER);
    screen.sees("“please review these changes”").sees("ran 3 times").click("my-review personal");
    screen.press("X").sees("List the personal skill `my-review` by name only").press("1");
    screen.sees("\"my-review\": \"off\"").press(ENTER).press("y").sees("Turned off 1");
    assert_eq!(overrides(&tree), json!({ "my-review": "off" }));
    screen.press("u").sees("Undone").lacks("Turned off 1").press(ESC).sees("yours → built-ins").quit();
    assert!(before == home_files(&tree));
}

#[test]
fn a_narrow_terminal_still_says_what_ran_for_a_long_request() {
    let tree = used_machine();
    let mut screen = Screen::start(Screen::command(&tree, &[]), 80, 24);
    screen.sees("Use: yours ran 3 times").press("Y").sees("Why did that run?");
    screen.press("please review these changes, and then please review my changes").press(ENTER);
    screen.sees("my-review ran for a request like “please review").quit();
}

#[test]
fn a_verdict_for_the_built_in_offers_to_turn_yours_off() {
    let tree = machine();
    let mut screen = Screen::open(&tree, &[]);
    screen
        .sees("Your skill tidy")
        .press("1")
        .sees("Reason")
        .press("Theirs will do.")
        .press(CTRL_S)
        .sees("Write this?");
    screen.press("y").sees("Turn off the side that you passed over?").press("1");
    screen
        .sees("All this goes with the plugin `bench@shop`")
        .sees("bench:reviewer")
        .press("y")
        .sees("✓ Turn off");
    assert_eq!(tree.json(tree.at_home(SETTINGS))["enabledPlugins"]["bench@shop"], false);
    screen.tab("Rulings").sees("turned off prefer-native").press("X").sees("Turn on the plugin").press("1");
    screen.sees("All this comes with").press("y").sees("✓ Turn on").lacks("turned off prefer-native").quit();
}

#[test]
fn a_verdict_for_yours_offers_the_bundled_skill_and_declining_keeps_the_ruling() {
    let tree = machine();
    let mut screen = Screen::open(&tree, &[]);
    screen
        .sees("Your skill tidy")
        .press("2")
        .sees("Reason")
        .press("Mine is better.")
        .press(CTRL_S)
        .sees("Write this?");
    screen.press("y").sees("Turn off the built-in `simplify`").press(ESC).sees("Rulings 1").quit();
    assert_eq!(overrides(&tree), Value::Null);
}

#[test]
fn a_built_in_that_is_replaced_is_marked_and_nothing_is_turned_off_for_it() {
    let tree = machine();
    tree.personal("simplify", "Knit a jumper.");
    let mut screen = Screen::open(&tree, &[]);
    screen
        .sees("Your skill tidy")
        .sees("Replaced here by the personal")
        .press("1")
        .sees("Reason")
        .press("Theirs.");
    screen.press(CTRL_S).sees("Write this?").press("y").sees("✓ Rule").sees("yours → built-ins").quit();
}

#[test]
fn every_tab_says_that_the_settings_do_not_load() {
    let tree = machine();
    tree.write(tree.at_home(SETTINGS), "{\"a\":");
    let notice = "~/.claude/settings.json does not load";
    Screen::open(&tree, &[]).sees(notice).tab("Budget").sees("All together").sees(notice).quit();
}

#[test]
fn the_key_works_on_what_ran_for_a_past_request() {
    let tree = used_machine();
    let mut screen = Screen::open(&tree, &[]);
    screen.sees("Use: yours").press("Y").sees("Why did that run?").press("review my changes").press(ENTER);
    screen
        .sees("Your requests like it")
        .press("/please")
        .press(ENTER)
        .sees("Asked on")
        .press("X")
        .sees("Turn off the personal skill `my-review`");
    screen.press(ESC).quit();
}

#[test]
fn a_ruling_on_rivals_offers_the_one_that_yields() {
    let tree = machine();
    tree.personal("a-review", "Review my changes for bugs before I commit.");
    let mut screen = Screen::open(&tree, &[]);
    screen
        .tab("Collisions")
        .sees("a-review / my-review")
        .press("1")
        .sees("Reason")
        .press("Old.")
        .press(CTRL_S);
    screen
        .sees("Write this?")
        .press("y")
        .sees("Turn off the personal skill `a-review`")
        .lacks("skill `my-review`");
    screen.press("1").sees("Write this?").press("y").sees("✓ Turn off").quit();
    assert_eq!(overrides(&tree), json!({ "a-review": "off" }));
}

#[test]
fn the_budget_tab_proposes_what_to_turn_off() {
    let tree = used_machine();
    let mut screen = Screen::open(&tree, &[]);
    screen.tab("Budget").sees("Worth turning off").click("recipes").sees("never ran in the 4 conversations");
    screen
        .press("X")
        .sees("What should change")
        .press("2")
        .sees("\"name-only\"")
        .press("y")
        .sees("✓ List")
        .quit();
    assert_eq!(overrides(&tree), json!({ "recipes": "name-only" }));
}

#[test]
fn a_long_name_leaves_room_for_the_ground_of_a_proposal() {
    let tree = machine();
    tree.personal(&format!("lantern{}", "-polish".repeat(8)), &"Polish the brass lanterns. ".repeat(35));
    let is_its_row = |row: &str| ["lantern-polish", "…", "costly"].iter().all(|part| row.contains(part));
    let mut screen = Screen::open(&tree, &[]);
    screen.tab("Budget").sees("Worth turning off");
    screen.until("the cut name and its ground", |screen| screen.text().split('│').any(is_its_row)).quit();
}

#[test]
fn the_rulings_tab_marks_what_use_contradicts() {
    let tree = used_machine();
    rule(&tree, "code-review", "my-review", "prefer-native");
    Screen::open(&tree, &[])
        .tab("Rulings")
        .sees("use contradicts 1")
        .reads("Use says otherwise yours ran 3 times, the built-in 1")
        .quit();
}

#[test]
fn no_key_renames_an_installed_file() {
    let tree = machine();
    let mut screen = Screen::open(&tree, &[]);
    screen.sees("Your skill tidy");
    screen.press("N").sees("That key is for a repository").quit();
}

#[test]
fn a_settings_file_that_changes_behind_the_diff_is_not_overwritten() {
    let tree = machine();
    let mut screen = Screen::open(&tree, &[]);
    screen.sees("Your skill tidy").press("X").sees("What should change").press("1").sees("Write this?");
    tree.edit(tree.at_home(SETTINGS), |settings| settings["model"] = json!("haiku"));
    let changed = tree.read(tree.at_home(SETTINGS));
    screen.press("y").sees("That did not work").press(ESC).press(ESC).quit();
    assert_eq!(tree.read(tree.at_home(SETTINGS)), changed);
}
