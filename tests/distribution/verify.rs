//! `--verify`, with stand-ins for the real programs. The conformance suite runs the real ones.

use serde_json::json;

use crate::fixture::{marketplace, repository};
use crate::support::{Tree, assert_fits_schema};

/// A `skills` that offers these names, and insists on a scratch home with telemetry off.
pub fn installer(tree: &Tree, names: &[&str]) {
    let list: String = names.iter().map(|name| format!("│    {name}\n│      Its description\n")).collect();
    let guard =
        format!("[ \"$DISABLE_TELEMETRY\" = 1 ] && [ \"$HOME\" != '{}' ] || exit 9", tree.home.display());
    let said = format!("◇  Found {} skills\n◇  Available Skills\n{list}", names.len());
    tree.program("skills", &format!("{guard}\n[ \"$1\" = --version ] && echo 1.7.4 && exit\necho '{said}'"));
}

#[test]
fn without_the_programs_it_is_degraded_and_fetches_nothing() {
    let tree = repository(&["skills/brew"]);
    tree.program("npx", &format!("touch '{}'", tree.path("fetched").display()));
    tree.run(&["distribution", "--verify"])
        .exits(3)
        .says("skills is not on PATH")
        .prints("(predicted): ships as intended");
    tree.run(&["distribution", "--verify", "--degraded-ok"]).exits(0);
    assert!(!tree.path("fetched").exists());
}

#[test]
fn an_installer_that_agrees_verifies_the_verdict() {
    let tree = repository(&["skills/brew"]);
    installer(&tree, &["brew"]);
    tree.run(&["distribution", "--verify"])
        .exits(0)
        .prints("skills 1.7.4 agrees")
        .prints("(verified): ships as intended");
}

#[test]
fn an_installer_that_differs_is_a_defect() {
    let tree = repository(&["skills/brew"]);
    installer(&tree, &["steep"]);
    let run = tree.run(&["distribution", "--verify", "--json"]).exits(1);
    assert_fits_schema("distribution", &run.json());
    let detail = run.findings("prediction-differs")[0]["detail"].to_string();
    assert!(detail.contains("not predicted: `steep`") && detail.contains("`brew`"), "{detail}");
}

#[test]
fn an_answer_that_cannot_be_read_is_not_taken_for_none() {
    let tree = repository(&["skills/brew"]);
    tree.program("skills", "echo 'Found 2 skills'; echo 'Available Skills'; echo '│    brew'");
    tree.run(&["distribution", "--verify"]).exits(3).says("could not be read");
}

#[test]
fn claude_code_is_given_a_copy_with_nothing_to_start() {
    let tree = repository(&["p/skills/brew"]);
    let hooks = json!({ "SessionStart": [{ "hooks": [{ "type": "command", "command": "./ring" }] }] });
    marketplace(&tree, json!([{ "name": "p", "source": "./p", "hooks": hooks, "future": "./ring" }]));
    tree.write_json(
        "p/.claude-plugin/plugin.json",
        &json!({ "name": "p", "mcpServers": { "s": { "command": "./ring" } } }),
    );
    tree.write_json("p/hooks/hooks.json", &json!({ "hooks": hooks }))
        .write_json("p/.mcp.json", &json!({ "t": { "command": "./ring" } }));
    installer(&tree, &["brew"]);
    let reply = |id: &str| json!({ "response": { "request_id": id, "response": { "commands": [{ "name": "p:brew" }] } } });
    let script = format!(
        "case \"$2\" in\nvalidate) echo '{{\"success\":true}}';;\nmarketplace) test -f \"$4/p/skills/brew/SKILL.md\" && ! grep -r /ring \"$4\";;\nlist) echo '[]';;\n*) echo '{}'; echo '{}';;\nesac",
        reply("1"),
        reply("2")
    );
    tree.program("claude", &script);
    tree.run(&["distribution", "--verify"]).exits(0).prints("claude agrees").prints("(verified)");
}

#[test]
fn whatever_claude_code_refuses_or_warns_of_is_reported() {
    let tree = repository(&["p/skills/brew"]);
    marketplace(&tree, json!([{ "name": "p", "source": "./p" }]));
    installer(&tree, &["brew"]);
    let validated =
        json!({ "success": true, "manifest": { "warnings": [{ "path": "owner", "message": "Too shy" }] } });
    let add = r#"grep -q '"shop"' "$4/.claude-plugin/marketplace.json" && echo 'Newly reserved' >&2 && exit 1; exit 0"#;
    tree.program("claude", &format!("case \"$2\" in\nvalidate) echo '{validated}';;\nmarketplace) {add};;\ninstall) echo 'No room' >&2; exit 1;;\nesac"));
    let run = tree
        .run(&["distribution", "--verify"])
        .exits(1)
        .prints("Too shy")
        .prints("Newly reserved")
        .prints("No room");
    run.prints("marketplace add` fails, which was not predicted").prints("install` fails for `p`");
}
