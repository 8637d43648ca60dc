use serde_json::Value;

use crate::support::{Tree, assert_fits_schema};

const SHIPPED: &str = include_str!("../../assets/native-catalogue.json");

#[test]
fn with_no_set_up_the_catalogue_is_ok_and_its_counts_are_floors() {
    let tree = Tree::new();
    let printed = tree.run(&["inventory"]).exits(0).says("the shipped catalogue").json();
    assert_fits_schema("inventory", &printed);
    assert_eq!(printed["integrity"]["status"], "ok");
    tree.run(&["inventory", "--format", "text"])
        .exits(0)
        .prints("at least ")
        .prints("Plugin-backed built-ins\nsecurity-review");
    tree.run(&["inventory", "--format", "markdown"]).exits(0).prints("| `code-review` | catalogue ");
    assert!(tree.files().is_empty());
}

#[test]
fn every_entry_has_a_summary_and_its_dates() {
    let catalogue: Value = serde_json::from_str(SHIPPED).unwrap();
    for lane in ["builtin_commands", "bundled_skills", "bundled_workflows", "builtin_agents", "builtin_tools"]
    {
        for (name, entry) in catalogue[lane].as_object().unwrap() {
            for key in ["description", "first_seen", "last_seen"] {
                assert!(entry[key].as_str().is_some_and(|text| !text.is_empty()), "{name} needs a {key}");
            }
        }
    }
}

#[test]
fn its_own_output_reads_back_unchanged() {
    let tree = Tree::new();
    tree.run(&["inventory", "--out", "saved.json"]).exits(0);
    assert_eq!(
        tree.run(&["inventory", "--inventory", "saved.json"]).exits(0).stdout,
        tree.read("saved.json")
    );
}

#[test]
fn a_copy_of_the_catalogue_is_not_taken_for_claude_codes_words() {
    let tree = Tree::new();
    let printed = tree
        .write("copy.json", SHIPPED)
        .run(&["inventory", "--inventory", "copy.json", "--degraded-ok"])
        .exits(0)
        .json();
    assert_eq!(printed["bundled_skills"]["simplify"]["source"], "catalogue");
}

#[cfg(unix)]
#[test]
fn the_next_catalogue_takes_a_builds_names_and_none_of_its_words() {
    let tree = Tree::new();
    crate::build::Build::new("2.1.400").skill("weed", "Pull up plants").install(&tree);
    let run = tree.run(&["inventory", "--as-catalogue"]).exits(0);
    assert!(!run.stdout.contains("Pull up plants") && !run.stdout.contains("Wipe the slate"));
    let next = run.json();
    let weed = &next["bundled_skills"]["weed"];
    assert_eq!(
        [&weed["description"], &weed["first_seen"], &next["builtin_commands"]["clear"]["last_seen"]],
        ["", "2.1.400", "2.1.400"]
    );
}
