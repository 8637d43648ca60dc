//! Names that Claude Code uses itself.

use serde_json::json;

use crate::machine::{Findings, Machine, SETTINGS, described, holds};
use crate::support::{Tree, skill_text};

const OURS: &str = "Plan the week's dinners.";

#[test]
fn a_personal_skill_replaces_a_bundled_one_whose_alias_survives() {
    let tree = Tree::new();
    let finding = tree.personal("code-review", OURS).audit().exits(1).only("builtin-name");
    for said in [
        "replaces the bundled skill `/code-review`",
        "The built-in still runs as `/review`",
        "Other hosts may differ",
    ] {
        holds(&finding["detail"], said);
    }
    holds(&finding["winner"], "personal (");

    tree.write_json(SETTINGS, &json!({ "disableBundledSkills": true })).audit().is_clean();
}

#[test]
fn a_command_takes_an_alias_and_leaves_the_main_name() {
    let tree = Tree::new();
    let finding = tree.write(".claude/commands/reset.md", OURS).audit().only("builtin-name");
    holds(&finding["detail"], "The built-in still runs as `/clear`");
}

#[test]
fn a_hidden_command_counts() {
    let tree = Tree::new();
    holds(&tree.personal("heapdump", OURS).audit().only("builtin-name")["detail"], "hidden built-in command");
}

#[test]
fn a_frontmatter_name_loses_to_the_built_in() {
    let tree = Tree::new();
    let finding =
        tree.write(".claude/skills/mine/SKILL.md", skill_text("status", OURS)).audit().only("builtin-name");
    assert_eq!(finding["winner"], "built-in (status)");
    holds(&finding["detail"], "Yours answers only to `/mine`");
}

#[test]
fn a_plugin_skill_never_replaces_a_built_in_and_only_loses_its_short_name() {
    let tree = Tree::new();
    let skill = tree.install("si@shop").join("skills/status");
    let finding = tree.skill_at(&skill, OURS).audit().exits(0).only("short-name");
    holds(&finding["detail"], "`si:status` shares the short name `status`");
    tree.write(skill.join("SKILL.md"), format!("---\ndescription: {OURS}\n---\n")).audit().is_clean();
}

#[test]
fn a_project_skill_cannot_replace_the_api_skill() {
    let tree = Tree::new();
    assert_eq!(
        tree.project("claude-api", OURS).audit().only("builtin-name")["winner"],
        "built-in (claude-api)"
    );
}

#[test]
fn an_agent_replaces_a_built_in_agent_but_not_a_command() {
    let tree = Tree::new();
    tree.write(".claude/agents/a.md", described("Explore", OURS))
        .write(".claude/agents/b.md", described("status", "Tea."));
    assert_eq!(tree.audit().only("builtin-name")["name"], "Explore (agent)");
}

#[test]
fn more_names_come_from_a_file_however_it_was_saved() {
    let tree = Tree::new();
    tree.personal("menu", OURS).audit().is_clean();
    let text = "\u{feff}/soup\r\n\r\n  /menu   Plan dinner\r\n";
    for bytes in [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let run = tree.write("names.txt", bytes).collisions(&["--json", "--builtin-names", "names.txt"]);
        assert_eq!(run.only("builtin-name")["name"], "menu");
    }
}

#[test]
fn a_name_that_a_release_took_is_said_to_be_new() {
    let tree = Tree::new();
    let mut inventory = tree.run(&["inventory", "--degraded-ok"]).json();
    inventory["integrity"]["cli_version"] = json!("2.1.1");
    tree.write_json("old.json", &inventory).personal("menu", OURS);
    inventory["integrity"]["cli_version"] = json!("2.1.2");
    inventory["builtin_commands"]["menu"] = json!({ "name": "menu", "description": "Show the menu" });
    tree.write_json("new.json", &inventory);

    tree.collisions(&["--json", "--inventory", "old.json"]).is_clean();
    let run = tree.collisions(&["--json", "--inventory", "new.json", "--since", "old.json"]).exits(1);
    holds(&run.only("builtin-name")["detail"], "`menu` became a built-in name between 2.1.1 and 2.1.2");
}

#[test]
fn a_repository_is_checked_against_the_built_ins_too() {
    let tree = Tree::new();
    tree.project("debug", OURS).skill("kit", "status", "Steep green tea.");
    let run = tree.run(&["collisions", "--json", "--repo", "."]).exits(1);
    assert_eq!(run.findings("builtin-name")[0]["paths"], json!([".claude/skills/debug/SKILL.md"]));
    assert_eq!(run.findings("short-name")[0]["name"], "status");
}
