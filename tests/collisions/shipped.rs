//! In a repository, a contested name is a warning only where those who install it lose something.

use serde_json::Value;

use crate::support::{Tree, skill_text};

const COMMAND: &str = "---\ndescription: Lays the table.\n---\n";

fn severity(tree: &Tree, rule: &str) -> Value {
    let found = tree.run(&["check", "--json"]).findings(rule);
    assert_eq!(found.len(), 1, "{found:#?}");
    found[0]["severity"].clone()
}

#[test]
fn only_replacing_a_built_in_that_people_see_is_a_warning() {
    for (folder, name, expected) in [
        ("code-review", "code-review", "warning"),
        ("review", "review", "note"),
        ("heapdump", "heapdump", "note"),
        ("mine", "status", "note"),
    ] {
        let tree = Tree::new();
        tree.write(format!("skills/{folder}/SKILL.md"), skill_text(name, "Plans dinners."));
        assert_eq!(severity(&tree, "builtin-name"), expected, "{folder}");
    }
}

#[test]
fn commands_that_call_each_other_by_a_prefix_are_installed_under_it() {
    let tree = Tree::new();
    tree.write("commands/help.md", COMMAND)
        .write("commands/stir.md", format!("{COMMAND}Then /other:bake.\n"));
    tree.write("skills/stir/SKILL.md", skill_text("stir", "Stirs soup."));
    assert_eq!(
        ["builtin-name", "command-vs-skill"].map(|rule| severity(&tree, rule)),
        ["warning", "warning"]
    );
    tree.write("commands/help.md", format!("{COMMAND}Try `/pot:help` or /pot:stir.\n"));
    assert_eq!(["builtin-name", "command-vs-skill"].map(|rule| severity(&tree, rule)), ["note", "note"]);
}

#[test]
fn skills_for_another_agent_replace_nothing_in_claude_code() {
    let tree = Tree::new();
    tree.write("skills/doctor/SKILL.md", skill_text("doctor", "Plans dinners."));
    assert_eq!(severity(tree.write("README.md", "For Codex: `npm install -g pot`."), "builtin-name"), "note");
    tree.write("README.md", "For Codex and Claude Code: `npm install -g pot`.");
    assert_eq!(severity(&tree, "builtin-name"), "warning");
}

#[test]
fn a_command_that_still_leads_to_its_skill_is_a_note() {
    let tree = Tree::new();
    tree.skill("pot", "stir", "Stirs soup.");
    let command = |body: &str| tree.write("plugins/pot/commands/stir.md", format!("{COMMAND}{body}"));
    assert_eq!(severity(command("Use the stir skill.\n"), "command-vs-skill"), "warning");
    assert_eq!(
        severity(command("Follow ${CLAUDE_PLUGIN_ROOT}/skills/stir/SKILL.md.\n"), "command-vs-skill"),
        "note"
    );

    let loose = Tree::new();
    loose.write("skills/stir/SKILL.md", skill_text("stir", "Stirs soup."));
    loose.write("commands/stir.md", format!("{COMMAND}Use the stir skill.\n"));
    assert_eq!(severity(&loose, "command-vs-skill"), "note");
}

#[test]
fn a_skill_that_does_the_built_ins_own_job_is_meant_to_replace_it() {
    let text = skill_text("simplify", "Simplify the changed code, and clean up needless complexity.");
    assert_eq!(severity(Tree::new().write("skills/simplify/SKILL.md", &text), "builtin-name"), "note");
    assert_eq!(
        severity(Tree::new().write(".claude/skills/simplify/SKILL.md", &text), "builtin-name"),
        "warning"
    );
}

#[test]
fn a_skill_with_a_prefix_or_copied_in_a_category_is_not_installed_under_its_name() {
    let tree = Tree::new();
    tree.write("skills/doctor/SKILL.md", skill_text("doctor", "Plans dinners."));
    let stir = |body: &str| tree.write("skills/stir/SKILL.md", skill_text("stir", "Stirs soup.") + body);
    assert_eq!(severity(stir("Ask `pot:doctor`."), "builtin-name"), "warning");
    assert_eq!(severity(stir("Ask `pot:doctor`, then `pot:stir`."), "builtin-name"), "note");

    let nested = Tree::new();
    nested.write("skills/kitchen/doctor/SKILL.md", skill_text("doctor", "Plans dinners."));
    assert_eq!(severity(&nested, "builtin-name"), "warning");
    nested.write("README.md", "Run `cp -r skills ~/.claude`.");
    assert_eq!(severity(&nested, "builtin-name"), "note");
}

#[test]
fn a_hidden_skill_that_is_deprecated_or_described_alike_is_a_note() {
    for description in ["[DEPRECATED] Stirs soup.", "Lays the table."] {
        let tree = Tree::new();
        tree.skill("pot", "stir", description)
            .write("plugins/pot/commands/stir.md", format!("{COMMAND}Go.\n"));
        assert_eq!(severity(&tree, "command-vs-skill"), "note", "{description}");
    }
}
