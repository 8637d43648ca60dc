//! What the budget proposes to turn off, and whether the descriptions then come back.

use serde_json::{Value, json};

use crate::fixture::{machine, named, names, rule, used_machine};
use crate::machine::{Machine, SETTINGS};
use crate::support::{Tree, assert_fits_schema};

fn budget(tree: &Tree) -> Value {
    let budget = tree.run(&["budget", "--installed", "--json"]).json();
    assert_fits_schema("budget", &budget);
    budget
}

#[test]
fn what_was_on_offer_and_never_ran_is_proposed() {
    let tree = used_machine();
    let hooks = json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "true" }] }] } });
    tree.write_json(tree.at_home(".claude/plugins/cache/shop/bench/1.0.0/hooks/hooks.json"), &hooks);
    tree.personal("brand-new", "Knit a jumper.");
    let proposed = &budget(&tree)["turn_off"];
    assert_eq!(names(proposed), ["bench@shop", "recipes", "deploy"]);
    assert_eq!(named(proposed, "recipes")["grounds"], json!(["unused"]));
    tree.run(&["budget", "--installed"])
        .prints("It never ran in the 4 conversations that offered it.")
        .prints("It also has 1 hook, whose use is not counted.")
        .prints("`skillvet disable recipes`");
}

#[test]
fn with_no_transcripts_nothing_is_called_unused() {
    assert_eq!(budget(&machine())["turn_off"], json!([]));
}

#[test]
fn a_skill_is_covered_by_a_ruling_or_by_a_twin_that_runs() {
    let tree = used_machine();
    tree.personal("a-review", "Review my changes for bugs before I commit.");
    let grounds = |name| named(&budget(&tree)["turn_off"], name)["grounds"].clone();
    assert_eq!(grounds("a-review"), json!(["covered"]));
    assert!(!names(&budget(&tree)["turn_off"]).contains(&"my-review"));
    rule(&tree, "code-review", "my-review", "superseded");
    assert_eq!(grounds("my-review"), json!(["covered"]));
}

#[test]
fn the_descriptions_that_are_promised_do_come_back() {
    let tree = machine();
    tree.personal("almanac", &"Look up the phases of the moon. ".repeat(20));
    let room = budget(&tree)["demand"].as_u64().unwrap() - 400;
    tree.edit(tree.at_home(SETTINGS), |settings| {
        settings["env"]["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = json!(room.to_string())
    });
    let before = budget(&tree);
    let saving = named(&before["turn_off"], "almanac");
    assert_eq!(saving["grounds"], json!(["costly"]));
    let dropped = before["name_only"].as_array().unwrap();
    assert!(
        !dropped.is_empty()
            && dropped.iter().all(|name| saving["restores"].as_array().unwrap().contains(name))
    );
    tree.run(&["disable", "almanac", "--yes"]).exits(0);
    assert_eq!(budget(&tree)["name_only"], json!([]));
}
