//! Names and descriptions that do not tell skills apart.

use serde_json::json;

use crate::fixture::{audit, marketplace, only_defect, repository, skill};
use crate::support::Tree;

#[test]
fn one_name_in_two_plugins_names_its_winner() {
    let tree = Tree::new();
    tree.skill("signal", "configure", "Sets up Signal.").skill("telegram", "configure", "Sets up Telegram.");
    let entry = |name: &str| json!({ "name": name, "source": format!("./plugins/{name}") });
    marketplace(&tree, json!([entry("telegram"), entry("signal")]));
    let finding =
        only_defect(&tree, "duplicate-name", &["silently drops `plugins/signal/skills/configure/SKILL.md`"]);
    assert_eq!(finding["winner"], "plugins/telegram/skills/configure/SKILL.md");
}

#[test]
fn a_drifted_copy_of_a_folder_is_one_finding() {
    let tree = Tree::new();
    for name in ["a", "b", "c", "d", "e"] {
        skill(&tree, &format!("skills/{name}"), name, &format!("New {name}."));
        skill(&tree, &format!(".agents/skills/{name}"), name, &format!("Old {name}."));
    }
    only_defect(&tree, "duplicate-name", &["5 skills in .agents/skills/"]);
}

#[test]
fn names_that_differ_in_case_and_punctuation_install_to_one_folder() {
    let tree = repository(&["skills/my-tool"]);
    skill(&tree, "skills/other", "My Tool!", "Something else.");
    assert_eq!(only_defect(&tree, "same-install-folder", &["`My Tool!`"])["name"], "my-tool");
}

#[test]
fn a_name_unlike_its_folder_is_a_note() {
    let tree = Tree::new();
    skill(&tree, "skills/folder", "other", "Has two names.");
    assert_eq!(audit(&tree).exits(0).findings("name-unlike-folder")[0]["line"], 2);
}

#[test]
fn identical_descriptions_are_found_however_they_are_written() {
    let tree = repository(&["skills/unrelated"]);
    skill(&tree, "skills/a", "a", "Review a pull request.");
    tree.write("skills/b/SKILL.md", "---\nname: b\ndescription: >\n  Review a\n  pull request.\n---\n");
    only_defect(&tree, "alike-descriptions", &["`a` and `b` have identical"]);
}

#[test]
fn near_identical_descriptions_count_unless_the_difference_is_the_subject() {
    let tree = Tree::new();
    let export = |what: &str| {
        format!("Export every open ticket from {what} to a spreadsheet with its owner and due date.")
    };
    skill(&tree, "skills/jira-export", "jira-export", &export("Jira"));
    skill(&tree, "skills/asana-export", "asana-export", &export("Asana"));
    audit(&tree).exits(0);
    skill(&tree, "skills/jira-export", "jira-export", &export("trackers"));
    skill(&tree, "skills/asana-export", "asana-export", &export("boards"));
    only_defect(&tree, "alike-descriptions", &["near-identical"]);
}
