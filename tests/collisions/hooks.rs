//! Hooks of different sources on one tool call.

use serde_json::{Value, json};

use crate::machine::{Findings, Machine, SETTINGS, holds};
use crate::support::Tree;

const REWRITE: &str = r#"touch "$0.ran"; echo '{"hookSpecificOutput": {"updatedInput": {}}}'"#;

fn hooks(event: &str, matcher: &str, command: &str) -> Value {
    json!({ "hooks": { event: [{ "matcher": matcher, "hooks": [{ "type": "command", "command": command }] }] } })
}

/// A project hook and a plugin's, each running a script with this text.
fn two_hooks(event: &str, [ours, theirs]: [&str; 2], scripts: [&str; 2]) -> Tree {
    let tree = Tree::new();
    let plugin = tree.personal("tea", "Steep it.").install("p@shop");
    tree.write_json(SETTINGS, &hooks(event, ours, r#""$CLAUDE_PROJECT_DIR"/guard.sh"#))
        .write("guard.sh", scripts[0]);
    tree.write_json(
        plugin.join("hooks/hooks.json"),
        &hooks(event, theirs, "sh ${CLAUDE_PLUGIN_ROOT}/wrap.sh"),
    );
    tree.write(plugin.join("wrap.sh"), scripts[1]);
    tree
}

#[test]
fn two_hooks_that_may_rewrite_one_call_are_a_warning_and_neither_is_run() {
    let tree = two_hooks("PreToolUse", ["Bash", "Bash|Edit"], [REWRITE; 2]);
    let before = tree.files();
    let finding = tree.audit().exits(1).only("hook-rewrite");
    assert_eq!(finding["name"], "PreToolUse Bash");
    holds(&finding["detail"], "Both hooks may rewrite the input of Bash, and the result depends on timing");
    assert_eq!(tree.files(), before);
}

#[test]
fn sharing_a_matcher_is_only_a_note() {
    two_hooks("PreToolUse", ["Bash"; 2], [REWRITE, "exit 0"]).audit().exits(0).only("hook-overlap");
    two_hooks("PostToolUse", ["Bash"; 2], [REWRITE; 2]).audit().exits(0).only("hook-overlap");
}

#[test]
fn matchers_meet_as_claude_code_reads_them() {
    for (matchers, tools) in [
        (["", "Edit, Write"], Some("Edit,Write")),
        (["*", ""], Some("*")),
        (["^Note.*", "NotebookEdit"], Some("NotebookEdit")),
        (["mcp__.*", "mcp__pantry__(add|take).*"], Some("mcp__pantry__add*,mcp__pantry__take*")),
        (["Edit", "NotebookEdit"], None),
        (["mcp__pantry", "mcp__pantry__.*"], None),
        (["Bash", "(unclosed"], None),
    ] {
        let found = two_hooks("PreToolUse", matchers, [""; 2]).audit().findings("hook-overlap");
        let names: Vec<&str> = found.iter().map(|finding| finding["name"].as_str().unwrap()).collect();
        assert_eq!(names, Vec::from_iter(tools.map(|tools| format!("PreToolUse {tools}"))), "{matchers:?}");
    }
}

#[test]
fn one_handler_in_two_settings_files_runs_once() {
    let tree = Tree::new();
    let same = hooks("PreToolUse", "Bash", REWRITE);
    tree.personal("tea", "Steep it.")
        .write_json(SETTINGS, &same)
        .write_json(tree.at_home(SETTINGS), &same)
        .audit()
        .is_clean();
}

#[test]
fn hooks_that_are_off_meet_nobody() {
    let tree = two_hooks("PreToolUse", ["Bash"; 2], [REWRITE; 2]);
    for off in [json!({ "enabledPlugins": { "p@shop": false } }), json!({ "disableAllHooks": true })] {
        tree.write_json(".claude/settings.local.json", &off).audit().is_clean();
    }
}

#[test]
fn only_the_policy_can_allow_managed_hooks_alone() {
    let (tree, only) =
        (two_hooks("PreToolUse", ["Bash"; 2], [REWRITE; 2]), json!({ "allowManagedHooksOnly": true }));
    let audit = || tree.collisions(&["--json", "--managed", "policy"]);
    tree.write_json("policy/managed-settings.json", &json!({}))
        .write_json(".claude/settings.local.json", &only);
    audit().only("hook-rewrite");
    tree.write_json("policy/managed-settings.json", &only);
    audit().is_clean();
}

#[test]
fn hooks_in_a_manifest_and_in_frontmatter_count_and_a_file_named_twice_counts_once() {
    let tree = Tree::new();
    let (plugin, rewriting) = (tree.install("p@shop"), hooks("PreToolUse", "Bash", REWRITE));
    tree.write_json(plugin.join("hooks/hooks.json"), &hooks("Stop", "", "true"));
    tree.edit(plugin.join(".claude-plugin/plugin.json"), |own| {
        own["hooks"] = json!(["./hooks/hooks.json", rewriting["hooks"]])
    });
    let run = tree
        .write(".claude/skills/x/SKILL.md", format!("---\nhooks: {}\n---\nGo.\n", rewriting["hooks"]))
        .audit();
    holds(&run.only("hook-rewrite")["detail"], "from skill x");
    assert_eq!(run.plugin("p@shop")["assets"]["hooks"].as_array().unwrap().len(), 2);
}
