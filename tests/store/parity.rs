//! Baked flags against the text that skills really carry.

use serde_json::json;

use crate::fixture::*;
use crate::support::{STORE, skill_text};

const PLAIN: &str = "Prunes stale branches.";
const PHRASE: &str = "When the bundled prune skill resolves in this session, prefer it for one branch.";
const SUGGESTION: &str = "If /prune is available in your session (the user types it), say so.\n";

fn fenced(text: &str) -> String {
    format!("```markdown\n{text}```\n")
}

#[test]
fn a_ruled_skill_needs_a_boundary_section_that_names_the_surface() {
    expect(
        &generated(&[ruled(&[("baked.boundary_section", json!(false))])]),
        1,
        &["error boundary-required"],
    );

    let tree = generated(&[ruled(&[])]);
    expect(&tree, 0, &[]);
    for body in ["Nothing.\n", "## Boundary\n\nSee `trim`.\n\n## Steps\n\n`prune`\n"] {
        shears(&tree, PLAIN, body);
        let finding = expect(&tree, 1, &["error boundary-missing"]).json()["findings"][0].take();
        assert_eq!((&finding["paths"], &finding["line"]), (&json!([SKILL, STORE]), &json!(5)));
        assert_eq!(finding["fix"], "Run `skillvet apply garden`.");
    }
    shears(&tree, PLAIN, &fenced(BOUNDARY));
    expect(&tree, 0, &["warning boundary-missing"]);
}

#[test]
fn a_claimed_phrase_has_to_be_there_and_about_its_own_surface() {
    let tree = generated(&[ruled(&[("baked.description_phrase", json!(true))])]);
    expect(&tree, 1, &["error phrase-missing"]);
    shears(&tree, PHRASE, BOUNDARY);
    expect(&tree, 0, &[]);

    let other = PHRASE.replace("prune", "tally");
    shears(&tree, &other, BOUNDARY);
    expect(&tree, 0, &["warning phrase-missing"]);
    shears(&tree, &format!("{PHRASE} {other}"), BOUNDARY);
    expect(&tree, 0, &["warning orphan-phrase"]);
}

#[test]
fn a_native_step_is_checked_both_ways_and_by_its_label() {
    let step = |label: &str| format!("{BOUNDARY}\n## Native step: prune ({label})\n");
    let tree = generated(&[ruled(&[("integration", json!("wrap")), ("baked.native_step", json!(true))])]);
    expect(&tree, 1, &["error native-step-missing"]);
    shears(&tree, PLAIN, &step("bundled skill"));
    expect(&tree, 0, &[]);
    shears(&tree, PLAIN, &step("built-in command"));
    expect(&tree, 0, &["warning native-step-missing"]);

    let unclaimed = generated(&[ruled(&[])]);
    shears(&unclaimed, PLAIN, &step("bundled skill"));
    expect(&unclaimed, 0, &["warning orphan-native-step"]);
}

#[test]
fn a_suggest_sentence_may_be_wrapped_but_not_fenced() {
    let suggests = [
        ("native.class", json!("builtin-command")),
        ("integration", json!("suggest")),
        ("baked.suggest_sentence", json!(true)),
    ];
    let tree = generated(&[ruled(&suggests)]);
    expect(&tree, 1, &["error suggestion-missing"]);
    shears(&tree, PLAIN, &format!("{BOUNDARY}\n{}", SUGGESTION.replace(" in ", "\nin ")));
    expect(&tree, 0, &[]);
    shears(&tree, PLAIN, &format!("{BOUNDARY}\n{}", fenced(SUGGESTION)));
    expect(&tree, 0, &["warning suggestion-missing"]);
}

#[test]
fn baked_text_with_no_row_is_an_orphan() {
    let tree = generated(&[]);
    shears(&tree, PHRASE, &format!("{BOUNDARY}\n{SUGGESTION}\n{SUGGESTION}"));
    expect(&tree, 1, &["error orphan-phrase", "error orphan-suggestion", "error orphan-suggestion"]);
    shears(&tree, PLAIN, &SUGGESTION.replace("/prune", "`/prune`"));
    expect(&tree, 0, &["warning orphan-suggestion"]);
    shears(&tree, PLAIN, &fenced(SUGGESTION));
    expect(&tree, 0, &[]);
}

#[test]
fn an_orphan_where_the_python_tool_never_looked_is_a_warning() {
    let tree = generated(&[]);
    tree.write(".claude/skills/local/SKILL.md", skill_text("local", PHRASE));
    expect(&tree, 0, &["warning orphan-phrase"]);
}

#[test]
fn only_a_skill_that_exists_can_be_baked() {
    expect(&generated(&[ruled(&[("component.kind", json!("agent"))])]), 1, &["error baked-non-skill"]);
    expect(&generated(&[ruled(&[("component.skill", json!("deleted"))])]), 1, &["error component-missing"]);
}

#[test]
fn a_retired_row_outlives_its_skill() {
    let retired = [("verdict", json!("superseded")), ("retired", json!("2026-04-01"))];
    let tree = garden(
        &json!({ "schema": 1, "rows": [], "extended_rows": [with(row("prune", "deleted"), &retired)] }),
    );
    tree.run(&["generate"]).exits(0).prints("1 row(s)");
    expect(&tree, 0, &[]);
}

#[test]
fn a_presence_clause_with_no_gate_is_an_advisory() {
    let tree = generated(&[]);
    shears(&tree, "If the bundled prune skill is available, use it.", "");
    tree.write_json(
        "plugins/garden/.claude-plugin/plugin.json",
        &json!({ "name": "garden", "description": "Defers where Built-in commands exist" }),
    );
    expect(&tree, 3, &["warning ungated-presence", "warning ungated-presence"]);
}

#[test]
fn backticks_do_not_hide_a_presence_clause_but_do_not_degrade_the_pass() {
    let tree = generated(&[]);
    shears(&tree, "If the bundled `prune` skill is available, use it.", "");
    expect(&tree, 0, &["warning ungated-presence"]);
}
