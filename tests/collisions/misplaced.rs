//! Skills that Claude Code never reaches.

use crate::machine::{Findings, Machine, holds};
use crate::support::{Tree, skill_text};

const MENU: &str = "Plan the week's dinners.";

#[cfg(unix)]
#[test]
fn the_offered_command_brings_each_misplaced_skill_into_reach() {
    let layouts = [".agents/skills/x/SKILL.md", ".claude/skills/group/x/SKILL.md", ".claude/skills/x.md"];
    let by_case = cfg!(target_os = "linux").then_some(".claude/skills/x/skill.md");
    for layout in layouts.into_iter().chain(by_case) {
        let tree = Tree::new();
        let finding = tree
            .write(tree.at_home(layout), skill_text("x", MENU))
            .audit()
            .exits(1)
            .findings("not-loaded")
            .remove(0);
        holds(&finding["detail"], "`x` is on disk, but Claude Code does not load it from there");

        let command = finding["fix"].as_str().unwrap().split('`').nth(1).unwrap();
        assert!(std::process::Command::new("sh").args(["-c", command]).status().unwrap().success());
        let run = tree.audit();
        run.is_clean();
        assert_eq!(run.json()["components"][0]["name"], "x", "{layout}");
    }
}

#[test]
fn a_folder_of_many_is_one_finding_and_notes_are_no_skills() {
    let tree = Tree::new();
    tree.project("menu", MENU).write(".claude/skills/README.md", "# Our skills\n");
    tree.skill_at(".claude/skills/menu/examples/soup", "An example.");
    for name in ["a", "b", "c"] {
        tree.skill_at(format!(".claude/skills/pack/skills/{name}"), name);
    }
    assert_eq!(tree.audit().only("not-loaded")["paths"].as_array().unwrap().len(), 3);
}

#[cfg(unix)]
#[test]
fn a_dangling_link_is_reported_and_a_loop_ends() {
    let tree = Tree::new();
    tree.project("menu", MENU).link(".claude/skills/gone", "nowhere").link(".claude/commands/again", ".");
    holds(&tree.audit().only("not-loaded")["detail"], "the link leads nowhere");
}

#[test]
fn a_plugins_nested_skill_is_a_note_for_its_author() {
    let tree = Tree::new();
    let plugin = tree.install("p@shop");
    tree.skill_at(plugin.join("skills/menu"), MENU).skill_at(plugin.join("skills/drinks/tea"), "Steep tea.");
    assert_eq!(tree.audit().exits(0).only("not-loaded")["name"], "tea");
}
