//! The budget follows the model, as the capture, the pin and the settings have it.

use serde_json::{Value, json};

use crate::support::{PIN, Tree, skill_text};

fn installed(tree: &Tree) -> Value {
    tree.run(&["budget", "--json", "--installed"]).exits(0).json()
}

#[test]
fn thirty_long_descriptions_fit_a_current_model_and_a_note_says_what_an_older_one_loses() {
    let tree = Tree::new();
    for n in 0..30 {
        tree.write(
            tree.home.join(format!(".claude/skills/s{n}/SKILL.md")),
            skill_text(&format!("s{n}"), &"x".repeat(290)),
        );
    }
    tree.write_json(tree.home.join(".claude/settings.json"), &json!({ "model": "opus" }));
    let run = tree
        .run(&["budget", "--installed"])
        .exits(0)
        .prints("of 30,000 characters")
        .prints("note[small-window]");
    assert!(!run.stdout.contains("name only") && !run.stdout.contains("listing-over-budget"), "{run}");
    assert_eq!(
        tree.run(&["budget", "--installed", "--json", "--chars", "30000"]).json()["findings"],
        json!([])
    );
}

#[test]
fn the_settings_choose_the_model() {
    let tree = Tree::new();
    for (settings, budget) in [
        (json!({}), 30_000),
        (json!({ "model": "haiku" }), 30_000),
        (json!({ "model": "claude-opus-4-6" }), 8_000),
        (json!({ "model": "us.anthropic.claude-sonnet-4-5-20250929-v1" }), 8_000),
        (json!({ "model": "claude-sonnet-4-20250514[1m]" }), 40_000),
        (json!({ "env": { "CLAUDE_CODE_DISABLE_1M_CONTEXT": "1" } }), 6_000),
        (
            json!({ "model": "sonnet", "env": { "ANTHROPIC_DEFAULT_SONNET_MODEL": "claude-sonnet-4-6" } }),
            8_000,
        ),
        (json!({ "model": "other", "env": { "CLAUDE_CODE_MAX_CONTEXT_TOKENS": "500000" } }), 15_000),
    ] {
        tree.write_json(tree.home.join(".claude/settings.json"), &settings);
        assert_eq!(installed(&tree)["limits"]["budget"], budget, "{settings}");
    }
}

#[cfg(unix)]
#[test]
fn a_capture_gives_the_default_model_and_the_builds_own_sizes_and_the_pin_keeps_them() {
    let tree = Tree::new();
    let skills =
        json!([{ "name": "whole", "description": "x".repeat(91) }, { "name": "more", "description": "x" }]);
    let tokens = [("whole", 25), ("more", 52)]
        .map(|(name, n)| json!({ "name": name, "source": "built-in", "tokens": n }));
    let replies = [
        json!({ "commands": skills }),
        json!({ "skills": skills }),
        json!({ "model": "next", "rawMaxTokens": 500_000, "skills": { "skillFrontmatter": tokens } }),
    ];
    let lines = (1..)
        .zip(replies)
        .map(|(id, it)| json!({ "response": { "request_id": id.to_string(), "response": it } }));
    let init = json!({ "type": "system", "subtype": "init", "claude_code_version": "9.0.0" });
    let script: String = lines.chain([init]).map(|line| format!("echo '{line}'\n")).collect();
    let program = tree.skill("p", "a", "Short.").program("claude", &script);

    let measured = |report: Value| {
        assert_eq!(report["limits"]["budget"], 20_000);
        assert_eq!(
            report["native"],
            json!({ "size": 100 + 1 + 208 + 1, "measured_on": "Claude Code 9.0.0" })
        );
    };
    measured(installed(&tree));
    tree.run(&["init"]).exits(0);
    std::fs::remove_file(program).unwrap();
    measured(tree.run(&["budget", "--json"]).json());
    assert_eq!(tree.json(PIN)["listing"]["model"], "next");
    assert_eq!(installed(&tree)["limits"]["budget"], 30_000);
}

#[test]
fn agents_are_counted_outside_the_budget() {
    let tree = Tree::new();
    tree.write("plugins/p/agents/a.md", "---\ndescription: Tastes.\ntools: Read, Grep\n---\n");
    let report = tree.run(&["budget", "--json"]).json();
    assert_eq!(report["agents"]["size"], "- p:a: Tastes. (Tools: Read, Grep)".len());
    tree.run(&["budget"]).prints("34 more characters for 1 agent");
}
