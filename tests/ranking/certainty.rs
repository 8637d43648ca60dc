//! Which competing descriptions are warnings.

use crate::rivals::{competing, summary};
use crate::support::{Tree, skill_text};

/// Two that clearly compete, and are no near copies.
const CLEAR: [&str; 2] = [
    "Prunes apple trees in winter, and burns the cuttings.",
    "Prunes apple trees in winter, and sharpens the saw.",
];
const NEAR_COPY: &str = "Prunes apple trees in winter, and burns the dry cuttings.";

fn found(tree: &Tree) -> Vec<String> {
    competing(tree, &[]).iter().map(summary).collect()
}

#[test]
fn in_a_catalogue_those_that_ship_apart_are_a_warning_only_as_near_copies() {
    let tree = Tree::new();
    tree.skill("a", "one", CLEAR[0]).skill("b", "two", CLEAR[1]);
    assert_eq!(found(&tree), ["warning: a:one b:two"]);
    for number in 0..100 {
        tree.skill("rest", &format!("s{number}"), &format!("Thing{number} job{number}."));
    }
    assert_eq!(found(&tree), ["note: a:one b:two"]);
    assert_eq!(found(tree.skill("b", "two", NEAR_COPY)), ["warning: a:one b:two"]);
    tree.skill("b", "two", "Books rooms.").skill("a", "two", CLEAR[1]);
    assert_eq!(found(&tree), ["warning: a:one a:two"]);
}

#[test]
fn two_commands_are_a_warning_only_with_one_description() {
    for (other, severity) in [(NEAR_COPY, "note"), (CLEAR[0], "warning")] {
        let tree = Tree::new();
        for (name, description) in [("one", CLEAR[0]), ("two", other)] {
            tree.write(format!("plugins/kit/commands/{name}.md"), skill_text(name, description));
        }
        assert_eq!(found(&tree), [format!("{severity}: one two")]);
    }
}

#[test]
fn one_heading_is_not_one_description() {
    let tree = Tree::new();
    tree.write("plugins/kit/commands/one.md", "# Apple trees")
        .write("plugins/kit/commands/two.md", "# Apple trees");
    assert_eq!(found(&tree), ["note: one two"]);
}

#[test]
fn a_description_that_names_the_other_was_written_with_both_in_view() {
    let tree = Tree::new();
    tree.skill("kit", "first-cut", CLEAR[0]).skill(
        "kit",
        "two",
        &format!("{NEAR_COPY} Use after first-cut."),
    );
    assert_eq!(found(&tree), ["note: first-cut two"]);
}

#[test]
fn a_skill_named_as_its_plugins_folder_is_its_front_door() {
    let tree = Tree::new();
    tree.write("plugins/grove/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    assert_eq!(
        found(tree.skill("grove", "one", CLEAR[0]).skill("grove", "two", NEAR_COPY)),
        ["warning: one two"]
    );
    tree.skill("grove", "one", "Books rooms.").skill("grove", "grove", CLEAR[0]);
    assert_eq!(found(&tree), ["note: grove two"]);
}

#[test]
fn a_habit_of_copying_agents_into_plugins_is_one_warning() {
    let tree = Tree::new();
    let copy = |name: &str, job: &str, plugins: &[&str]| {
        for plugin in plugins {
            tree.write(format!("plugins/{plugin}/agents/{name}.md"), skill_text(name, job));
        }
    };
    copy("baker", "Bakes bread.", &["a", "b"]);
    copy("clerk", "Books rooms.", &["a", "b", "c"]);
    copy("diver", "Finds pearls.", &["a", "b"]);
    let warnings =
        || Vec::from_iter(competing(&tree, &[]).into_iter().filter(|one| one["severity"] == "warning"));
    assert_eq!(warnings().len(), 3);
    copy("smith", "Forges nails.", &["b", "c"]);
    assert_eq!((found(&tree).len(), warnings().len()), (4, 0));
    copy("tailor", "Sews coats.", &["a", "c"]);
    let habit = tree.run(&["check", "--json"]).exits(1).findings("copied-descriptions");
    assert!(habit[0]["detail"].as_str().unwrap().starts_with("11 components"), "{habit:?}");

    tree.run(&["init", "--backlog", "--no-capture"]).exits(0);
    tree.write("plugins/c/agents/clerk.md", skill_text("clerk", "Files letters.")).run(&["check"]).exits(0);
}

#[test]
fn a_group_that_mostly_repeats_a_warning_is_a_note() {
    let tree = Tree::new();
    tree.skill("kit", "one", CLEAR[0]).skill("kit", "two", NEAR_COPY);
    for (name, last) in [("three", "thin cuttings"), ("four", "wet cuttings")] {
        let text = skill_text(name, &CLEAR[0].replace("cuttings", last));
        tree.write(format!("plugins/other/commands/{name}.md"), text);
    }
    let found = competing(&tree, &[]);
    let clear = found.iter().filter(|one| one["detail"].as_str().unwrap().contains("3 components compete"));
    let mut severities = Vec::from_iter(clear.map(|one| one["severity"].as_str().unwrap()));
    severities.sort_unstable();
    assert_eq!(severities, ["note", "warning"], "{found:#?}");
}
