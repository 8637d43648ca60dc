//! A machine with a few rivals for "review my changes", and a history in which one of them runs.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;

use crate::machine::{Machine, described};
use crate::support::{Run, Tree};
use crate::transcript::Transcript;

pub const PRIVATE_STORE: &str = ".local/share/skillvet/rulings.json";
pub const TIDY: &str = "Clean up recently changed code by removing duplication and needless complexity, without changing its behavior.";
/// Only a transcript has this word, so it shows where one has leaked to.
pub const SECRET: &str = "zebrafish";

pub fn machine() -> Tree {
    let tree = Tree::new();
    let plugin = tree.install("bench@shop");
    tree.skill_at(plugin.join("skills/tidy"), TIDY)
        .skill_at(
            plugin.join("skills/audit-diff"),
            "Review the diff of a branch for logic errors and missing tests.",
        )
        .write(
            plugin.join("agents/reviewer.md"),
            described("reviewer", "Reviews code changes and reports defects."),
        )
        .personal("my-review", "Review my changes for bugs before I commit.")
        .personal("recipes", "Scale a baking recipe to another size of tin.")
        .project("deploy", "Deploy the shop to staging.");
    tree
}

/// In four conversations `my-review` runs three times and `code-review` once. `bench:audit-diff` has no
/// description in three of them.
pub fn used_machine() -> Tree {
    let tree = machine();
    let own = tree.at_home(".claude/skills/my-review");
    let described = ["my-review", "recipes", "deploy", "bench:tidy", "code-review", "simplify"];
    let start = || Transcript::new(&tree.repo).listing(&described, &["bench:audit-diff"]);
    start()
        .on("2026-03-01")
        .request(&format!("review my changes to the {SECRET} parser"))
        .call("my-review", Some(&own))
        .save(&tree);
    start().on("2026-03-02").request("please review these changes").call("my-review", Some(&own)).save(&tree);
    start().on("2026-03-03").typed("my-review", "", Some(&own)).request("bake a cake").save(&tree);
    let roomy = Transcript::new(&tree.repo).listing(&[&described[..], &["bench:audit-diff"]].concat(), &[]);
    roomy.on("2026-03-04").request("review the diff").call("code-review", None).save(&tree);
    tree
}

pub fn why(tree: &Tree, request: &str) -> Value {
    tree.run(&["why", request, "--json"]).exits(0).json()
}

#[track_caller]
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array()
        .unwrap()
        .iter()
        .find(|one| one["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {list:#}"))
}

pub fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|one| one["name"].as_str().unwrap()).collect()
}

pub fn rule(tree: &Tree, native: &str, component: &str, verdict: &str) -> Run {
    let words = ["--reason", "It is so.", "--trigger", "a release changes it"];
    let pair = ["rule", "--installed", "--native", native, "--component", component, "--verdict", verdict];
    tree.run(&[&pair[..], &words].concat()).exits(0)
}

/// The candidates of `detect --installed` for one component.
pub fn candidates(tree: &Tree, skill: &str) -> Vec<Value> {
    let all = tree.run(&["detect", "--installed"]).exits(0).json()["candidates"].clone();
    all.as_array().unwrap().iter().filter(|one| one["component"]["skill"] == skill).cloned().collect()
}

/// Every file of the home, with its bytes, but for skillvet's own data.
pub fn home_files(tree: &Tree) -> BTreeSet<(PathBuf, Vec<u8>)> {
    let all = walkdir::WalkDir::new(&tree.home).into_iter().map(|entry| entry.unwrap().into_path());
    let theirs =
        all.filter(|path| path.is_file() && !path.starts_with(tree.at_home(".local/share/skillvet")));
    theirs.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}
