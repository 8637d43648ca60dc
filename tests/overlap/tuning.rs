//! `[severity]`, `fail_threshold` and `ignore_builtins`.

use serde_json::{Value, json};

use crate::check::{failing, troubled};
use crate::garden::*;
use crate::support::{PIN, STORE, Tree, VIEW};

pub fn tune<'a>(tree: &'a Tree, config: &str) -> &'a Tree {
    tree.write(".skillvet.toml", config)
}

fn severities(tree: &Tree, command: &[&str], rule: &str) -> Vec<Value> {
    let run = tree.run(&[command, &["--json"]].concat());
    run.findings(rule).iter().map(|finding| finding["severity"].clone()).collect()
}

#[test]
fn a_rule_set_under_error_fails_nothing_even_where_warnings_do() {
    let tree = troubled();
    tree.run(&["collisions", "--repo", "."]).exits(1);
    for level in ["warning", "note"] {
        tune(&tree, &format!("[severity]\nnew-overlap = '{level}'\ndescription-overlap = '{level}'\n"));
        assert_eq!(failing(&tree), ["distribution"]);
        assert_eq!(severities(&tree, &["check"], "new-overlap"), [level]);
        assert_eq!(severities(&tree, &["collisions", "--repo", "."], "description-overlap"), [level]);
        tree.run(&["collisions", "--repo", "."]).exits(0);
        tree.run(&["self-check", "--deny-new"]).exits(0);
    }
    tree.run(&["check", "--format", "github"]).prints("::notice file=plugins/garden");
    tree.run(&["init", "--backlog"]).exits(0);
    let backlog = tree.json(STORE)["backlog"].to_string();
    assert!(backlog.contains("soup") && !backlog.contains("overlap"), "{backlog}");
}

#[test]
fn a_rule_that_is_off_is_counted_and_not_listed() {
    let tree = troubled();
    tune(&tree, "[severity]\nnew-overlap = 'off'\ndescription-overlap = 'off'\n");
    assert_eq!(failing(&tree), ["distribution"]);
    let run = tree.run(&["check", "--json"]);
    assert!(run.findings("new-overlap").is_empty());
    assert_eq!(run.json()["turned_off"], json!({ "description-overlap": 1, "new-overlap": 1 }));
    tree.run(&["check"]).prints("`new-overlap` (1 finding)");
    tree.run(&["collisions", "--repo", ".", "--format", "text"])
        .exits(0)
        .prints("Turned off in .skillvet.toml");
    let run = tree.run(&["detect", "--scorer", "lexical"]).exits(0).says("`new-overlap` (1 finding)");
    assert!(pairs(&run.json()).is_empty());
}

#[test]
fn the_flag_for_the_failing_threshold_leaves_the_short_form_of_format() {
    let tree = with_store();
    for command in ["check", "self-check", "report"] {
        assert!(tree.run(&[command, "--f", "json"]).json().is_object(), "{command}");
    }
}

#[test]
fn an_error_fails_even_in_an_audit_that_only_advises() {
    let tree = ruled();
    let long =
        format!("---\nname: menu\ndescription: Plan dinners.\nwhen_to_use: {}\n---\n", "soup ".repeat(400));
    tree.write("plugins/kitchen/skills/menu/SKILL.md", long).run(&["init", "--backlog"]).exits(0);
    tree.run(&["check"]).exits(0);
    tree.run(&["budget"]).exits(0);
    tune(&tree, "[severity]\nentry-over-cap = 'error'\n").run(&["budget"]).exits(1);
    assert_eq!(failing(&tree), ["budget"]);
    tree.run(&["init", "--backlog"]).exits(0);
    tree.run(&["check"]).exits(0);
}

#[test]
fn the_self_check_is_tuned_too() {
    let tree = ruled();
    let drifted = ["self-check", "--cli-version", "9.9.9"];
    tree.run(&drifted).exits(3);
    for (level, code) in [("error", 1), ("warning", 3), ("note", 0), ("off", 0)] {
        tune(&tree, &format!("[severity]\nversion-drift = '{level}'\n")).run(&drifted).exits(code);
    }
    tree.write(VIEW, tree.read(VIEW).replace("prune-branches", "edited")).run(&["check"]).exits(1);
    tune(&tree, "[severity]\nview-stale = 'warning'\n")
        .run(&["check"])
        .exits(0)
        .prints("warning[view-stale]");
}

#[test]
fn a_wrong_rule_or_severity_is_refused_with_the_nearest() {
    let tree = with_store();
    for (line, hint) in [
        ("new-overlaps = 'off'", "did you mean `new-overlap`?"),
        ("new-overlap = 'warn'", "did you mean `warning`?"),
        ("new-overlap = 'x'", "error, warning, note or off"),
        ("invalid-store = 'off'", "cannot be tuned"),
        ("interrupted-change = 'note'", "cannot be tuned"),
    ] {
        tune(&tree, &format!("[severity]\n{line}\n")).run(&["check"]).exits(1).says(hint).says("line 2");
    }
}

#[test]
fn between_the_two_thresholds_a_pair_is_a_note() {
    let tree = with_store();
    let score = detect(&tree, &[])["candidates"][0]["score"].as_f64().unwrap();
    tree.run(&["check", "--fail-threshold", &score.to_string()]).exits(1);
    tune(&tree, &format!("fail-threshold = {}\n[severity]\nnew-overlap = 'error'\n", score + 0.01));
    tree.run(&["check"]).exits(0).prints("note[new-overlap]: prune -> garden:prune-branches");
    tree.run(&["self-check", "--deny-new"]).exits(0);
    assert_eq!(pairs(&detect(&tree, &[])).len(), 1);
    tree.run(&["check", "--threshold", "1", "--fail-threshold", "0.3"]).exits(1);

    dismiss(&tree, "prune", "garden:prune-branches").exits(0);
    tree.skill("garden", "prune-branches", "Plant roses in the spring sun, a row at a time.");
    tree.run(&["check"]).exits(0).prints("note[resurfaced-dismissal]");
}

#[test]
fn a_score_is_shown_on_its_own_side_of_the_failing_threshold() {
    let tree = with_store();
    let score = detect(&tree, &[])["candidates"][0]["score"].as_f64().unwrap();
    let rounded: f64 = format!("{score:.2}").parse().unwrap();
    assert_ne!(score, rounded);
    let limit = (score + rounded) / 2.0;
    tune(&tree, &format!("fail_threshold = {limit}\n"));
    for (format, lead) in [("json", "(score "), ("text", "(bundled skill, ")] {
        let said = tree.run(&["check", "--format", format]).stdout;
        let shown: f64 = said.split_once(lead).unwrap().1.split_once(')').unwrap().0.parse().unwrap();
        assert_eq!(shown < limit, score < limit, "{said}");
    }
}

#[test]
fn a_shared_name_and_a_seed_fail_whatever_they_score() {
    let tree = with_store();
    tune(&tree, "fail_threshold = 1.0\n").skill("kitchen", "snip", "Cut chives.");
    tree.write_json("docs/native-surfaces/pairs.json", &seeds(&[("prune", "kitchen", "menu")]));
    assert_eq!(severities(&tree, &["check"], "new-overlap"), ["error", "error", "note"]);
}

#[test]
fn an_ignored_built_in_asks_nothing_and_keeps_its_rulings() {
    let tree = ruled();
    tree.skill("attic", "snip", "Cut chives.");
    dismiss(&tree, "prune", "kitchen:menu").exits(0);
    edit(&tree, PIN, |pin| pin["bundled_skills"]["prune"]["description"] = json!("Trim stale git branches"));
    let store = tree.read(STORE);
    let run = tree.run(&["check", "--json"]);
    for rule in ["new-overlap", "resurfaced-dismissal", "recheck-due"] {
        assert_eq!(run.findings(rule).len(), 1, "{rule}");
    }

    for config in ["ignore_builtins = ['prune']", "ignore-builtins = ['/snip']"] {
        let run = tune(&tree, config).run(&["check"]).exits(0).prints("(1 pair left out)");
        assert_eq!(run.stderr, "");
        let report = detect(&tree, &[]);
        assert_eq!((pairs(&report).len(), &report["discovery"]["ignored"]), (0, &json!(1)));
    }
    assert_eq!(tree.read(STORE), store);
    tune(&tree, "ignore_builtins = ['prunes']").run(&["check"]).exits(1).says("did you mean `prune`?");
}
