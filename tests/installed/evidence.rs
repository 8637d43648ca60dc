//! Use beside a case, in the order of the queue, against a ruling, and never in a tracked file.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::fixture::{PRIVATE_STORE, SECRET, candidates, machine, named, rule, used_machine, why};
use crate::machine::Machine;
use crate::support::Tree;
use crate::transcript::Transcript;

const TWIN: &str = "Review my changes for bugs before I commit.";

fn contradictions(tree: &Tree, command: &str) -> Vec<Value> {
    tree.run(&[command, "--installed", "--json"]).findings("contradicted-by-use")
}

#[test]
fn each_case_shows_how_often_both_sides_ran() {
    let tree = used_machine();
    tree.run(&["report", "--installed"]).prints("use: yours ran 3 times, the built-in 1\n").prints(
        "use: yours never ran, the built-in ran once; yours had no description in 3 of 4 conversations",
    );
    let used = &candidates(&tree, "my-review")[0]["use"];
    assert_eq!([&used["ours"]["called"], &used["ours"]["typed"], &used["theirs"]["called"]], [2, 1, 1]);
    assert!(candidates(&machine(), "my-review")[0].get("use").is_none());
}

#[test]
fn a_personal_skill_keeps_its_uses_from_an_earlier_home_and_gets_none_of_a_project() {
    let tree = machine();
    for folder in ["/Users/earlier/.claude/skills/my-review", "/srv/shop/.claude/skills/my-review"] {
        Transcript::new("/srv/shop")
            .request("review my changes")
            .call("my-review", Some(folder.as_ref()))
            .save(&tree);
    }
    let found = why(&tree, "review my changes");
    assert_eq!(named(&found["contenders"], "my-review")["uses"], 1);
    let ran = BTreeSet::from_iter(
        found["past_requests"].as_array().unwrap().iter().map(|one| one["ran"][0].as_str().unwrap()),
    );
    assert_eq!(ran, ["my-review", "my-review (another of that name)"].into());
}

#[test]
fn a_case_in_which_both_sides_run_comes_first() {
    let leads = |tree: &Tree| {
        let report = tree.run(&["report", "--installed"]).stdout;
        report.find("personal:my-review").unwrap() < report.find("bench:tidy").unwrap()
    };
    assert_eq!([leads(&machine()), leads(&used_machine())], [false, true]);
}

#[test]
fn use_contradicts_a_verdict_until_the_other_side_is_off() {
    let tree = used_machine();
    rule(&tree, "code-review", "my-review", "prefer-ours");
    assert!(contradictions(&tree, "report").is_empty());
    rule(&tree, "code-review", "my-review", "prefer-native");
    tree.run(&["report", "--installed"]).prints("but yours ran 3 times, the built-in 1.");
    assert_eq!(contradictions(&tree, "report")[0]["severity"], "note");
    tree.run(&["disable", "personal:my-review", "--yes"]).exits(0);
    assert!(contradictions(&tree, "report").is_empty());
}

#[test]
fn rivals_show_their_use_and_it_can_contradict_a_ruling_on_them() {
    let tree = used_machine();
    tree.personal("a-review", TWIN);
    tree.run(&["collisions", "--format", "text"]).prints("Use: my-review ran 3 times, a-review 0.");
    let accept = |verdict| {
        let finding =
            ["accept", "--installed", "--rule", "description-overlap", "--name", "a-review / my-review"];
        tree.run(&[&finding[..], &["--reason", "So.", "--verdict", verdict]].concat()).exits(0)
    };
    accept("prefer-other");
    assert!(contradictions(&tree, "collisions").is_empty());
    accept("prefer-this");
    assert_eq!(contradictions(&tree, "collisions")[0]["name"], "a-review / my-review");
    tree.run(&["disable", "my-review", "--yes"]).exits(0);
    assert!(contradictions(&tree, "collisions").is_empty());
}

#[test]
fn a_call_that_failed_is_a_note_and_changes_no_exit_code() {
    let tree = machine();
    Transcript::new(&tree.repo)
        .on("2026-03-01")
        .request("ship it")
        .failed_call("ship", "Unknown skill: ship")
        .save(&tree);
    let failed = tree.run(&["collisions", "--json"]).exits(0).findings("failed-call");
    assert_eq!(failed[0]["detail"], "1 call to `ship` failed, last on 2026-03-01: unknown skill.");
    tree.run(&["why", "/ship"]).prints("1 call to `ship` failed");
}

#[test]
fn nothing_of_a_transcript_reaches_a_store_or_a_report_on_the_repository() {
    let tree = used_machine();
    tree.project("inspect", TWIN).run(&["init"]).exits(0);
    rule(&tree, "code-review", "my-review", "prefer-native");
    let pair =
        ["rule", "--native", "code-review", "--component", ".claude/skills/inspect", "--verdict", "defer"];
    tree.run(&[&pair[..], &["--reason", "So.", "--trigger", "a release changes it"]].concat()).exits(0);
    let files = tree.files().into_values().map(|bytes| String::from_utf8(bytes).unwrap());
    let reports = ["report", "check", "budget"].map(|command| tree.run(&[command, "--json"]).stdout);
    for text in files.chain(reports).chain([tree.read(tree.at_home(PRIVATE_STORE))]) {
        assert!(!text.contains(SECRET) && !text.contains("2026-03-0"), "{text}");
    }
}

#[test]
fn one_setting_turns_reading_off_and_removes_what_was_kept() {
    let tree = used_machine();
    let digests = tree.at_home(".local/share/skillvet/transcripts");
    tree.run(&["why", "review my changes"]).prints(SECRET);
    assert!(digests.exists());
    tree.write(tree.at_home(".config/skillvet/config.toml"), "transcripts = false\n");
    let run = tree.run(&["why", "review my changes"]).prints("reading transcripts is turned off");
    assert!(!run.stdout.contains(SECRET) && !digests.exists());
}
