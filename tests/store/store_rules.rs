//! What makes a store invalid, and what only earns a warning.

use serde_json::{Value, json};

use crate::fixture::*;
use crate::support::STORE;

#[test]
fn each_rule_of_the_python_tool_fails_the_store() {
    let user_only =
        [("native.markers", json!(["model-invocation-disabled"])), ("integration", json!("suggest"))];
    let cases: Vec<(Value, &str)> = vec![
        (ruled(&[("verdict", json!("keep"))]), "invalid-entry"),
        (ruled(&[("reason", json!(" \n"))]), "invalid-entry"),
        (ruled(&[("evidence", json!([]))]), "invalid-entry"),
        (ruled(&[("native.name", json!(["prune"]))]), "invalid-entry"),
        (ruled(&[("native.docs_markers", json!(["gated"]))]), "invalid-entry"),
        (ruled(&[("component.skill", json!("../x"))]), "invalid-entry"),
        (ruled(&[("component.kind", json!("command"))]), "invalid-entry"),
        (ruled(&[("observation.date", json!("2 March"))]), "invalid-entry"),
        (ruled(&[("baked", json!([]))]), "invalid-entry"),
        (ruled(&[("budget_caveat", json!("no"))]), "invalid-entry"),
        (ruled(&[("retired", json!(true))]), "invalid-entry"),
        (json!(7), "invalid-entry"),
        (
            ruled(&[
                ("observation.class", json!("upstream-source")),
                ("observation.detail", json!("at 20260302")),
            ]),
            "source-without-commit",
        ),
        (ruled(&[("recheck.trigger", json!("(By 2027-03)"))]), "date-as-trigger"),
        (ruled(&[("observation.class", json!("live-roster"))]), "live-roster-baked"),
        (ruled(&[("integration", json!("suggest"))]), "illegal-integration"),
        (ruled(&[("integration", json!("wrap")), ("evidence", json!(["seen"]))]), "no-invocation-evidence"),
        (ruled(&[("baked.native_step", json!(true))]), "baked-against-integration"),
        (ruled(&[("baked.suggest_sentence", json!(true))]), "baked-against-integration"),
        (with(ruled(&user_only), &[("baked.description_phrase", json!(true))]), "phrase-for-user-only"),
    ];
    for (row, rule) in cases {
        let tree = garden(&store(std::slice::from_ref(&row), &[]));
        assert_eq!(found(&self_check(&tree, &["--json"]).exits(1))[0], format!("error {rule}"), "{row}");
        self_check(&tree, &[]).exits(1).prints(&format!("SELF-CHECK broken: 1 problem(s) in {STORE}\n"));
        tree.run(&["generate"]).exits(1).says("row 0 (");
    }
}

#[test]
fn a_dismissal_keeps_to_the_python_tools_limits() {
    for change in [
        ("reason", json!("x".repeat(301))),
        ("as_of", json!("v9.4.1")),
        ("native.name", json!("/prune")),
        ("fingerprint.native", json!("0e26fafd23f62ee0")),
    ] {
        let tree = garden(&store(&[], &[with(dismissal("prune", "shears"), std::slice::from_ref(&change))]));
        self_check(&tree, &[]).exits(1).says("dismissal 0 (").says(change.0);
    }
}

#[test]
fn a_pair_is_ruled_once_whatever_the_class() {
    let other_class = with(row("prune", "shears"), &[("native.class", json!("builtin-agent"))]);
    expect(&garden(&store(&[row("prune", "shears"), other_class], &[])), 1, &["error duplicate-ruling"]);
    let both = store(&[row("prune", "shears")], &[dismissal("prune", "shears")]);
    expect(&garden(&both), 1, &["error ruled-and-dismissed"]);
}

#[test]
fn every_problem_comes_at_once_with_its_line() {
    let first = with(row("a", "shears"), &[("verdict", json!("keep")), ("reason", json!(""))]);
    let second = with(row("b", "shears"), &[("recheck.trigger", json!("2027"))]);
    let tree = garden(&store(&[first, second], &[]));
    let run = expect(&tree, 1, &["error invalid-entry", "error invalid-entry", "error date-as-trigger"]);

    let text = tree.read(STORE);
    for (finding, written) in
        run.json()["findings"].as_array().unwrap().iter().zip(["\"keep\"", "\"\"", "\"2027\""])
    {
        let line = text.lines().nth(finding["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert!(line.contains(written), "{line}");
        assert_eq!(finding["paths"], json!([STORE]));
    }
}

#[test]
fn what_the_python_tool_lets_pass_is_only_a_warning() {
    let deferred = |changes: &[(&str, Value)]| with(row("prune", "shears"), changes);
    for (row, rule) in [
        (deferred(&[("recheck.trigger", json!("March 2027"))]), "date-as-trigger"),
        (deferred(&[("recheck.trigger", json!("in 2027"))]), "date-as-trigger"),
        (deferred(&[("recheck.trigger", json!("2027/01/01"))]), "date-as-trigger"),
        (deferred(&[("recheck.verified", json!("2026-13-45"))]), "impossible-date"),
        (deferred(&[("native.doc_markers", json!(["gated"]))]), "misspelt-key"),
        (deferred(&[("baked.boundary_section", json!(true))]), "deferred-baked"),
        (ruled(&[("native.class", json!("session-skill"))]), "session-skill-verdict"),
        (row("prune", "deleted"), "component-missing"),
    ] {
        expect(&generated(&[row]), 0, &[&format!("warning {rule}")]);
    }
    let tree = generated(&[]);
    tree.write_json(STORE, &json!({ "schema": true, "rows": [], "dismisals": [] }));
    expect(&tree, 0, &["warning invalid-store", "warning misspelt-key"]);
}

#[test]
fn an_event_that_mentions_a_date_or_a_version_is_a_trigger() {
    for trigger in ["the March 2027 release ships", "after 2.1.400", "v3"] {
        expect(&generated(&[ruled(&[("recheck.trigger", json!(trigger))])]), 0, &[]);
    }
}

#[test]
fn rows_of_the_two_older_generations_load_and_pass() {
    let mut old = ruled(&[("baked", json!({ "description_phrase": true, "boundary_section": false }))]);
    old.as_object_mut().unwrap().remove("integration");
    old["component"].as_object_mut().unwrap().remove("kind");
    let tree = garden(&json!({ "schema": 1, "rows": [old] }));
    shears(&tree, "When the bundled prune skill resolves in your session, prefer it.", "");
    let before = tree.read(STORE);

    tree.run(&["generate"]).exits(0);
    expect(&tree, 3, &["warning boundary-required", "warning retired-gate-token"]);
    assert!(tree.read(crate::support::VIEW).contains("- **Integration:** `route`"));
    assert_eq!(tree.read(STORE), before);
}
