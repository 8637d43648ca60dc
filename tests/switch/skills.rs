use serde_json::json;

use crate::fixture::{Switches, machine};
use crate::machine::{Machine, SETTINGS, described};
use crate::support::skill_text;

#[test]
fn each_setting_is_written_as_claude_code_spells_it() {
    let tree = machine();
    for (flag, word) in [("", "off"), (" --name-only", "name-only"), (" --user-only", "user-invocable-only")]
    {
        tree.switch(&format!("disable tidy{flag}")).prints("every project").prints("next start");
        assert_eq!(tree.user_settings(), json!({ "skillOverrides": { "tidy": word } }));
    }
    tree.undoes("disable tidy").prints("to undo: skillvet disable tidy --user-only");
    tree.undoes("enable tidy").prints("`/tidy` runs the personal skill `tidy`");
}

#[test]
fn consequences_come_before_the_diff_and_the_undo_after_it() {
    let run = machine().undoes("disable tidy");
    let places = ["`/tidy` then runs nothing", "+++ ", "to undo: skillvet enable tidy\n"]
        .map(|it| run.stdout.find(it));
    assert!(places[0].is_some() && places.is_sorted(), "{run}");
}

#[test]
fn the_diff_names_a_file_outside_the_project_in_full() {
    let tree = machine();
    tree.typed("disable tidy --dry-run").prints(&format!("+++ {}\n", tree.at_home(SETTINGS).display()));
}

#[test]
fn the_calls_that_a_switch_breaks_are_named_first() {
    let tree = machine();
    tree.plugin("bench@shop");
    for (name, body) in [
        ("release", "Invoke the `tidy` skill, then tag it."),
        ("gentle", "Invoke the `tidy` skill if available."),
        ("close", "Invoke the `bench:sweep` skill."),
        ("stale", "Invoke the `bench:mop` skill."),
    ] {
        let file = tree.at_home(".claude/skills").join(name).join("SKILL.md");
        tree.write(file, format!("---\ndescription: Does one job.\n---\n{body}\n"));
    }
    let calls = |line: &str| {
        let run = tree.typed(&format!("{line} --dry-run")).exits(0);
        let listed = run.stdout.lines().filter_map(|line| line.strip_prefix("- ")?.split_once(", at "));
        Vec::from_iter(listed.map(|(call, _)| call.to_owned()))
    };
    assert_eq!(calls("disable tidy"), ["release -> tidy"]);
    assert_eq!(calls("disable tidy --user-only"), ["release -> tidy"]);
    assert_eq!(calls("disable bench@shop"), ["close -> bench:sweep"]);
    assert!(calls("disable tidy --name-only").is_empty() && calls("disable release").is_empty());

    tree.switch("disable tidy --user-only");
    tree.typed("synergy --format text")
        .prints("user-only-call")
        .prints("Take `tidy` out of `skillOverrides`");
    assert!(calls("disable tidy").is_empty());
}

#[test]
fn what_is_so_already_is_said_and_needs_no_consent() {
    let tree = machine();
    tree.typed("enable tidy").exits(0).prints("The personal skill `tidy` is on already.");
    assert!(!tree.at_home(SETTINGS).exists());
    tree.switch("disable tidy");
    tree.typed("disable tidy").exits(0).prints("is off already");
}

#[test]
fn a_dry_run_creates_nothing_and_no_terminal_means_no_change() {
    let tree = machine();
    let paths =
        || Vec::from_iter(walkdir::WalkDir::new(&tree.top).into_iter().map(|it| it.unwrap().into_path()));
    let before = paths();
    tree.typed("disable tidy --dry-run").exits(0).prints("+    \"tidy\": \"off\"").prints("dry run");
    tree.typed("disable deploy").exits(2).says("--yes");
    assert_eq!(paths(), before);
}

#[test]
fn all_that_the_key_reaches_is_named() {
    let tree = machine();
    tree.personal("simplify", "Mine.").project("simplify", "Ours.");
    tree.write(tree.at_home(".claude/commands/simplify.md"), described("simplify", "Old."));
    tree.switch("disable simplify")
        .prints("reaches all of these")
        .prints("the project skill `simplify`")
        .prints("the personal command `simplify`")
        .prints("the bundled skill `/simplify`");
    assert_eq!(tree.user_settings(), json!({ "skillOverrides": { "simplify": "off" } }));
}

#[test]
fn a_skill_that_is_off_gives_no_name_back() {
    let tree = machine();
    tree.personal("review", "Mine.")
        .write(tree.at_home(".claude/skills/mine/SKILL.md"), skill_text("debug", "Mine."));
    tree.switch("disable review")
        .prints("`/review` then runs nothing, not even the bundled skill `/code-review`")
        .prints("type `/code-review` for that");
    tree.switch("disable mine").prints("`/debug` still runs the bundled skill `/debug`");
}

#[test]
fn turning_on_says_what_else_keeps_it_off() {
    let tree = machine();
    tree.write_json(tree.at_home(SETTINGS), &json!({ "disableBundledSkills": true }));
    tree.switch("enable simplify").prints("another setting turns off every bundled skill");
    tree.write(
        ".claude/skills/deploy/SKILL.md",
        "---\ndescription: Ships.\ndisable-model-invocation: true\n---\n",
    );
    tree.switch("disable deploy --name-only")
        .prints("does not see the project skill `deploy` under any setting");
}

#[test]
fn private_rulings_are_not_in_the_way() {
    let tree = machine();
    tree.personal("simplify", "Mine.");
    let finding = tree.audit().json()["findings"][0].clone();
    let [rule, name] = ["rule", "name"].map(|key| finding[key].as_str().unwrap());
    tree.run(&["accept", "--rule", rule, "--name", name, "--home", "../home", "--reason", "Mine is better."])
        .exits(0);
    tree.undoes("disable tidy");
}
