//! The calls that `check` reports too.

use serde_json::{Value, json};

use crate::fixture::{Fixture, NONE, findings};
use crate::support::{Tree, assert_fits_schema};

fn kitchen() -> Tree {
    let tree = Tree::new();
    tree.put("tea:brew", "Steep loose leaves.", "")
        .put("cups:pour", "Fill mugs.", "")
        .put_with("cups:smash", "Break china.", "disable-model-invocation: true\n", "")
        .agent("tea:waiter", "");
    tree
}

/// The findings of `check` on calls, which `synergy` has to agree with.
fn checked(tree: &Tree) -> Value {
    let mut report = tree.run(&["check", "--json"]).json();
    assert_fits_schema("check", &report);
    report["findings"].as_array_mut().unwrap().retain(|one| one["rule"].as_str().unwrap().contains("call"));
    assert_eq!(findings(&tree.scan_repository()), findings(&report));
    report
}

/// Does what a fix of the form "Write `new` in place of `old`." says.
fn apply(tree: &Tree, finding: &Value) {
    let spans: Vec<&str> = finding["fix"].as_str().unwrap().split('`').collect();
    let path = finding["paths"][0].as_str().unwrap();
    tree.write(path, tree.read(path).replace(spans[3], spans[1]));
}

#[test]
fn an_unknown_name_in_an_agents_skills_is_a_warning_at_its_line() {
    let tree = kitchen();
    tree.agent("tea:waiter", "skills:\n  - brew\n  - stir\n");
    let report = checked(&tree);
    assert_eq!(findings(&report), ["warning missing-call tea:waiter -> stir"]);
    assert_eq!(report["findings"][0]["line"], 6);
    let path = "plugins/tea/agents/waiter.md";
    tree.write(path, format!("\u{feff}{}", tree.read(path).replace('\n', "\r\n")));
    assert_eq!(checked(&tree)["findings"], report["findings"]);
}

#[test]
fn a_listed_skill_may_be_of_any_plugin_or_built_in() {
    for list in ["brew, pour", "brew pour", "[tea:brew, cups:pour]", "simplify", "[]", "7"] {
        assert_eq!(findings(&checked(kitchen().agent("tea:waiter", &format!("skills: {list}\n")))), NONE);
    }
}

#[test]
fn a_user_only_skill_cannot_be_listed_and_an_outside_plugin_is_a_note() {
    assert_eq!(
        findings(&checked(kitchen().agent("tea:waiter", "skills: smash, pots:warm\n"))),
        ["warning user-only-call tea:waiter -> cups:smash", "note missing-call tea:waiter -> pots:warm"]
    );
    let only_agents = Tree::new();
    only_agents.agent("tea:waiter", "skills: stir\n");
    assert_eq!(findings(&checked(&only_agents)), ["note missing-call tea:waiter -> stir"]);
}

#[test]
fn one_lost_skill_or_one_habit_is_one_finding() {
    let tree = kitchen();
    tree.agent("tea:waiter", "skills: stir, tea/brew\n").agent("tea:cook", "skills: stir, cups/pour\n");
    let report = checked(&tree);
    assert_eq!(
        findings(&report),
        ["warning missing-call tea:* -> paths", "warning missing-call tea:* -> stir"]
    );
    assert_eq!(report["findings"][1]["paths"].as_array().unwrap().len(), 2);
    let phrase = checked(kitchen().agent("tea:waiter", "skills: carrying full trays\n"));
    assert_eq!(findings(&phrase), ["warning missing-call tea:waiter -> carrying full trays"]);
}

#[test]
fn a_forking_skill_needs_its_agents_exact_name_and_the_fix_gives_it() {
    for written in ["waiter", "old-tea:waiter"] {
        let tree = kitchen();
        tree.put_with("tea:brew", "Steep.", &format!("context: fork\nagent: {written}\n"), "");
        let report = checked(&tree);
        assert_eq!(findings(&report), [format!("warning missing-call tea:brew -> {written}")]);
        assert_eq!(report["findings"][0]["line"], 5);
        apply(&tree, &report["findings"][0]);
        assert_eq!(findings(&checked(&tree)), NONE);
    }
}

#[test]
fn built_in_agents_and_fields_that_claude_code_ignores_are_fine() {
    for fields in [
        "context: fork\nagent: Explore\n",
        "context: fork\nagent: general-purpose\n",
        "agent: x\n",
        "skills: x\n",
    ] {
        assert_eq!(
            findings(&checked(kitchen().put_with("tea:brew", "Steep.", fields, ""))),
            NONE,
            "{fields}"
        );
    }
}

#[test]
fn a_bare_call_that_lands_on_a_built_in_is_a_warning_and_the_fix_ends_it() {
    for (fields, body) in [
        ("", "Then run `/simplify`."),
        ("", "Invoke the `simplify` skill."),
        ("", "```\nSkill(\"simplify\")\n```"),
        ("skills: simplify\n", ""),
    ] {
        let tree = kitchen();
        tree.put("tea:simplify", "Thin the blend.", "").agent("tea:waiter", fields);
        let path = "plugins/tea/agents/waiter.md";
        tree.write(path, tree.read(path) + body);
        let report = checked(&tree);
        assert_eq!(findings(&report), ["warning call-to-builtin tea:simplify"], "{body}");
        apply(&tree, &report["findings"][0]);
        assert_eq!(findings(&checked(&tree)), NONE);
    }
}

#[test]
fn other_uses_of_a_built_ins_name_are_fine() {
    for (caller, body) in [
        ("cups:pour", "Then run `/simplify`."),
        ("tea:simplify", "Run `/simplify` again."),
        ("tea:brew", "Then run the built-in `/simplify`."),
        ("tea:brew", "Then simplify it, and never run `/simplify`."),
        ("tea:brew", "Run `kettle --prompt /simplify`."),
        ("tea:brew", "In Gemini, run `/simplify`."),
    ] {
        let tree = kitchen();
        tree.put("tea:simplify", "Thin the blend.", "").put(caller, "Warm the pot.", body);
        assert_eq!(findings(&checked(&tree)), NONE, "{body}");
    }
}

#[test]
fn they_fail_the_gate_unless_in_the_backlog_or_tuned_and_are_listed_once() {
    let tree = kitchen();
    tree.agent("tea:waiter", "skills: stir\n").run(&["init", "--backlog", "--no-capture"]).exits(0);
    tree.run(&["check"]).exits(0);
    tree.agent("tea:cook", "skills: whisk\n").run(&["check"]).exits(1).prints("tea:cook -> whisk");
    tree.run(&["synergy", "--repo", "."]).exits(0);
    tree.write(".skillvet.toml", "[severity]\nmissing-call = 'warning'\n").run(&["check"]).exits(0);
    tree.write(".skillvet.toml", "[severity]\nmissing-call = 'error'\n");
    let failing = tree.run(&["check", "--json"]).exits(1).findings("missing-call");
    assert_eq!(failing.iter().filter(|one| one["name"] == "tea:cook -> whisk").count(), 1);
}

#[test]
fn a_folder_of_skills_is_a_path_like_any_other() {
    let tree = kitchen();
    tree.agent("tea:waiter", "skills: plugins\n").agent("tea:cook", "skills: cups/pour\n");
    let report = checked(&tree);
    assert_eq!(findings(&report), ["warning missing-call tea:* -> paths"]);
    assert!(report["findings"][0]["fix"].as_str().unwrap().contains("List the skills of `plugins`"));
}

#[test]
fn a_ruling_goes_in_the_repositorys_store_and_holds_in_both_commands() {
    let tree = kitchen();
    tree.agent("tea:waiter", "skills: stir\n").run(&["init", "--no-capture"]).exits(0);
    let about = ["--rule", "missing-call", "--name", "tea:waiter -> stir", "--reason", "Users have it."];
    tree.run(&[&["accept", "--no-capture"], &about[..]].concat()).exits(0);
    let report = checked(&tree);
    assert_eq!((findings(&report), &report["accepted"][0]["name"]), (vec![], &json!("tea:waiter -> stir")));
    let mut elsewhere = tree.command(&["synergy", "--json", "--repo", tree.repo.to_str().unwrap()]);
    assert_eq!(findings(&crate::support::Run::of(elsewhere.current_dir(&tree.home)).json()), NONE);
}

#[test]
fn mending_one_of_several_calls_fails_nothing_and_a_path_to_nowhere_is_new() {
    let tree = kitchen();
    tree.agent("tea:waiter", "skills: stir, tea/brew\n").agent("tea:cook", "skills: stir, cups/pour\n");
    tree.run(&["init", "--backlog", "--no-capture"]).exits(0);
    tree.agent("tea:waiter", "").run(&["check"]).exits(0);
    tree.agent("tea:waiter", "skills: no/where\n").run(&["check"]).exits(1).prints("tea:waiter -> no/where");
}

#[test]
fn a_web_address_is_no_call_and_only_a_plugin_loses_its_bare_names() {
    let tree = kitchen();
    tree.put("tea:login", "Sign in.", "").put("tea:brew", "Steep.", "Use the `/login` route.");
    assert_eq!(findings(&checked(&tree)), NONE);
    tree.put("tea:brew", "Steep.", "Run `/login` first.");
    assert_eq!(findings(&checked(&tree)), ["warning call-to-builtin tea:login"]);
    tree.write(".skillvet.toml", "channels = ['installer']");
    assert_eq!(findings(&checked(&tree)), ["note call-to-builtin tea:login"]);
}

#[test]
fn a_ruling_that_check_will_not_read_says_so() {
    let tree = kitchen();
    let accept =
        ["accept", "--repo", ".", "--rule", "missing-call", "--all", "--reason", "Fine.", "--no-capture"];
    let run = tree.agent("tea:waiter", "skills: stir\n").run(&accept).exits(0);
    assert!(run.stderr.contains("skillvet init"), "{run}");
    let in_text = kitchen().put("tea:brew", "Steep.", "Run `/tea:stir`.").run(&accept).exits(0);
    assert!(!in_text.stderr.contains("skillvet init"), "{in_text}");
}
