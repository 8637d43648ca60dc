//! A real ruling on `prune` and the pruner, and the ways in which cases damage it.

use serde_json::Value;

use crate::garden::{self, PRUNER, PRUNER_SAYS};
use crate::harness::Case;
use crate::support::{PIN, STORE, Tree};

pub const SELF_CHECK: &str = "self-check --cli-version 9.4.1";
pub const COMPONENT: &str = "garden:prune-branches";
pub const GENERATE: &str = "skillvet generate";
pub const JOBS: [&str; 4] = ["--theirs", "one branch", "--ours", "a whole remote"];

/// A ruling that is baked as far as its integration goes: a phrase for `route`, a step for `wrap`, a sentence for `suggest`.
pub fn baked(integration: &str) -> Tree {
    let tree = garden::with_store();
    if integration == "suggest" {
        garden::edit(&tree, PIN, |pin| pin["bundled_skills"]["prune"]["model_invocable"] = false.into());
    }
    rule_as(&tree, integration);
    tree
}

pub fn rule_as(tree: &Tree, integration: &str) {
    let flags = [&JOBS[..], &["--integration", integration, "--writes", "no"]].concat();
    garden::rule(tree, "prune", COMPONENT, "complementary", &flags).exits(0);
    tree.run(&["apply", "garden", "--yes"]).exits(0);
}

/// Changes the store by hand, and brings the view up to date if the store allows that.
pub fn with_store(tree: Tree, change: impl FnOnce(&mut Value)) -> Tree {
    garden::edit(&tree, STORE, change);
    tree.run(&["generate"]);
    tree
}

pub fn with_field(tree: Tree, field: &str, value: impl Into<Value>) -> Tree {
    with_store(tree, |store| *field_of(store, field) = value.into())
}

fn field_of<'a>(store: &'a mut Value, field: &str) -> &'a mut Value {
    field.split('.').fold(&mut store["rows"][0], |inner, key| &mut inner[key])
}

pub fn remove_phrase(tree: &Tree) {
    let text = tree.read(PRUNER);
    let line = text.lines().find(|line| line.starts_with("description:")).unwrap();
    tree.write(PRUNER, text.replace(line, &format!("description: {PRUNER_SAYS}")));
}

/// Takes out the section whose heading starts with `heading`.
pub fn remove_section(tree: &Tree, heading: &str) {
    let text = tree.read(PRUNER);
    let kept = Vec::from_iter(text.split("\n## ").filter(|section| !section.starts_with(heading)));
    tree.write(PRUNER, kept.join("\n## "));
}

pub fn remove_sentence(tree: &Tree) {
    let text = tree.read(PRUNER);
    let kept = Vec::from_iter(text.split("\n\n").filter(|it| !it.contains("is available in your session")));
    tree.write(PRUNER, kept.join("\n\n"));
}

impl Case {
    /// Sets a dotted field of the first row.
    #[track_caller]
    pub fn set(self, words: &str, field: &str, value: impl Into<Value>) -> Case {
        self.edit_json(words, STORE, |store| *field_of(store, field) = value.into())
    }

    /// Deletes the last entry of one of the store's lists.
    #[track_caller]
    pub fn delete_entry(self, words: &str, list: &str) -> Case {
        self.edit_json(words, STORE, |store| drop(store[list].as_array_mut().unwrap().pop()))
    }
}
