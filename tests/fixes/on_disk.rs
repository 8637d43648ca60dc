use serde_json::json;

use crate::harness::*;
use crate::machine::{Machine, described};
use crate::support::{Tree, skill_text};

const MENU: &str = "Plan the week's dinners.";
const OWN: &str = "../home/.claude";

fn with_own(file: &str, text: &str) -> Tree {
    tree(|tree| tree.write(format!("{OWN}/{file}"), text))
}

#[track_caller]
fn assert_runs(tree: &Tree, name: &str) {
    let answer = &tree.collisions(&["--json", "--name", name]).json()["answer"];
    assert!(answer["runs"]["path"].is_string(), "{answer:#}");
}

cases!(
    #[rule = "not-loaded"]
    fn each_misplaced_file_is_moved_or_linked(rule: Rule) {
        let workflow = "export const meta = { name: 'menu', description: 'Plans.' };".to_owned();
        for (file, text, command) in [
            ("skills/SKILL.md", skill_text("menu", MENU), "mkdir"),
            ("skills/a b/menu/SKILL.md", skill_text("menu", MENU), "ln"),
            ("skills/menu/SKILLS.md", skill_text("menu", MENU), "mv"),
            ("skills/menu/menu.md", skill_text("menu", MENU), "mv"),
            ("../.agents/skills/menu/SKILL.md", skill_text("menu", MENU), "mkdir"),
            ("command/menu.md", described("menu", MENU), "mkdir"),
            ("commands/menu.markdown", described("menu", MENU), "mv"),
            ("workflows/old/a.js", workflow, "mv"),
        ] {
            assert_runs(&rule.found(with_own(file, &text), MACHINE).run(command).works(), "menu");
        }
    }

    #[rule = "not-loaded"]
    fn one_command_mends_several(rule: Rule) {
        let tree = changed(with_own("skills/a.md", &skill_text("a", MENU)), |tree| {
            tree.write(format!("{OWN}/skills/b.md"), skill_text("b", "Steep leaves."))
        });
        assert_runs(&rule.found(tree, MACHINE).run("mkdir").works(), "b");
    }

    #[rule = "not-loaded"]
    fn an_agent_gets_its_fields(rule: Rule) {
        rule.found(with_own("agents/a.md", "Taste it."), MACHINE)
            .write("Add both `name` and `description`", &format!("{OWN}/agents/a.md"), &described("a", MENU))
            .works();
    }

    #[rule = "stale-backup"]
    fn a_backup_is_moved_out_and_kept(rule: Rule) {
        let old = skill_text("menu", "Plan dinners.");
        let tree =
            changed(with_own("skills/.menu-backup-0909/SKILL.md", &old), |tree| tree.personal("menu", MENU));
        let tree = rule.found(tree, MACHINE).run("mkdir").removing(&[".menu-backup-0909"]).works();
        assert_eq!(tree.read(format!("{OWN}/set-aside/.menu-backup-0909/SKILL.md")), old);
    }

    #[rule = "link-as-text"]
    fn a_link_is_made_again(rule: Rule) {
        for audit in [MACHINE, CHECK] {
            let tree = tree(|tree| tree.skill_at("skills/menu", MENU).write(".claude/skills", "../skills"));
            assert_runs(&rule.found(tree, audit).run("ln").works(), "menu");
        }
    }

    #[rule = "ignored-settings"]
    fn a_value_is_corrected(rule: Rule) {
        rule.found(with_own("settings.json", r#"{ "verbose": "yes" }"#), MACHINE)
            .edit_json("make `verbose` true or false", &format!("{OWN}/settings.json"), |it| {
                it["verbose"] = json!(true)
            })
            .works();
    }

    #[rule = "plugin-not-loading"]
    fn a_plugin_in_the_skills_folder_gets_a_name_of_its_own(rule: Rule) {
        let manifest = "skills/p/.claude-plugin/plugin.json";
        let tree = with_own(manifest, r#"{ "name": "p" }"#);
        tree.install("p@shop");
        rule.found(tree, MACHINE)
            .replace("Change its `name`", format!("{OWN}/{manifest}"), "\"p\"", "\"mine\"")
            .works();
    }
);
