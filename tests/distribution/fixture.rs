//! Small repositories, and the parts of the report that the tests look at.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Run, Tree, skill_text};

/// A repository with one skill in each of these folders, named after it.
pub fn repository(folders: &[&str]) -> Tree {
    let tree = Tree::new();
    for folder in folders {
        let name = Path::new(folder).file_name().map_or("root", |name| name.to_str().unwrap());
        skill(&tree, folder, name, &format!("Handles {name}."));
    }
    tree
}

pub fn skill(tree: &Tree, folder: &str, name: &str, description: &str) {
    tree.write(Path::new(folder).join("SKILL.md"), skill_text(name, description));
}

pub fn internal_skill(tree: &Tree, folder: &str, name: &str) {
    let text = format!("---\nname: {name}\ndescription: Handles {name}.\nmetadata:\n  internal: true\n---\n");
    tree.write(format!("{folder}/SKILL.md"), text);
}

pub fn marketplace(tree: &Tree, plugins: Value) {
    tree.write_json(
        ".claude-plugin/marketplace.json",
        &json!({ "name": "shop", "owner": { "name": "Shop" }, "plugins": plugins }),
    );
}

pub fn audit(tree: &Tree) -> Run {
    tree.run(&["distribution", "--json"])
}

pub fn offered(run: &Run) -> Value {
    run.json()["cli"]["offered"].clone()
}

/// The rules of the findings that are more than a note.
pub fn defects(run: &Run) -> Vec<String> {
    let report = run.json();
    let found = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] != "note");
    found.map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
}

/// Fails unless the repository has exactly one defect, of this rule, which says all of `words`.
#[track_caller]
pub fn only_defect(tree: &Tree, rule: &str, words: &[&str]) -> Value {
    let run = audit(tree).exits(1);
    assert_eq!(defects(&run), [rule], "{run}");
    let finding = run.findings(rule).remove(0);
    let said = format!("{} {}", finding["detail"].as_str().unwrap(), finding["fix"].as_str().unwrap());
    for word in words {
        assert!(said.contains(word), "{said:?} lacks {word:?}");
    }
    finding
}
