//! The difference between the channels, and rulings on it and on defects.

use serde_json::json;

use crate::fixture::{audit, internal_skill, marketplace, repository, skill};
use crate::support::Tree;

pub fn curated() -> Tree {
    let tree = repository(&["skills/brew", "skills/lab/froth"]);
    marketplace(&tree, json!([{ "name": "p", "source": "./", "skills": ["./skills/brew"] }]));
    tree
}

fn accept(tree: &Tree, rule: &str, name: &str) {
    tree.run(&["accept", "--rule", rule, "--name", name, "--reason", "Not ready yet."]).exits(0);
}

#[test]
fn the_difference_is_listed_apart_and_is_no_defect() {
    let tree = curated();
    internal_skill(&tree, "skills/brew", "brew");
    assert_eq!(audit(&tree).json()["curation"], json!({ "cli_only": ["froth"], "plugins_only": ["brew"] }));
    let run = tree.run(&["distribution"]).exits(0).prints("Curation").prints("that no plugin lists: `froth`");
    assert!(!run.stdout.contains("Defects"), "{run}");
}

#[test]
fn accepted_curation_stays_quiet_until_it_grows() {
    let tree = curated();
    tree.run(&["init", "--no-capture"]).exits(0);
    accept(&tree, "curation", "skills/lab");
    assert!(audit(&tree).findings("curation").is_empty());
    tree.run(&["distribution"]).prints("Not ready yet.");
    skill(&tree, "skills/lab/foam", "foam", "Foams.");
    assert_eq!(audit(&tree).findings("curation").len(), 1);
}

#[test]
fn the_backlog_lets_check_pass_and_only_a_ruling_clears_a_defect() {
    let tree = repository(&["skills/brew", ".claude/skills/release"]);
    tree.run(&["init", "--no-capture", "--backlog"]).exits(0);
    tree.run(&["check"]).exits(0);
    audit(&tree).exits(1);
    accept(&tree, "leaked-skill", ".claude/skills");
    assert_eq!(audit(&tree).exits(0).json()["accepted"][0]["rule"], "leaked-skill");
}
