//! Asks `why` about a request that every invented component fits.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::machine::{Machine, described};
use crate::support::Tree;

/// The request, and each component's description.
pub const JOB: &str = "Polish the brass lanterns";

pub fn why(tree: &Tree, request: &str) -> Value {
    let home = tree.home.to_str().unwrap();
    tree.run(&["why", request, "--home", home, "--project", ".", "--no-capture", "--json"]).exits(0).json()
}

/// The tally of the first contender of this name.
#[track_caller]
pub fn tally<'a>(answer: &'a Value, name: &str) -> &'a Value {
    let found = answer["contenders"].as_array().unwrap().iter().find(|one| one["name"] == name);
    &found.unwrap_or_else(|| panic!("no {name} in {answer:#}"))["use"]
}

/// Fails unless `value` has each field of `expected`.
#[track_caller]
pub fn has(value: &Value, expected: Value) {
    let fields = expected.as_object().unwrap().keys().map(|key| (key.clone(), value[key].clone()));
    assert_eq!(Value::from_iter(fields), expected, "in {value:#}");
}

/// What ran for the past request with this text.
#[track_caller]
pub fn ran(answer: &Value, text: &str) -> Value {
    let found = answer["past_requests"].as_array().unwrap().iter().find(|one| one["text"] == text);
    json!(found.unwrap_or_else(|| panic!("no {text:?} in {answer:#}"))["ran"])
}

/// Writes a personal skill, and returns its folder.
pub fn personal(tree: &Tree, name: &str) -> PathBuf {
    tree.personal(name, JOB).at_home(".claude/skills").join(name)
}

/// Installs a plugin that has this skill, and returns the skill's folder.
pub fn in_plugin(tree: &Tree, id: &str, name: &str) -> PathBuf {
    let folder = tree.install(id).join("skills").join(name);
    tree.skill_at(&folder, JOB);
    folder
}

pub fn personal_agent(tree: &Tree, name: &str) {
    tree.write(tree.at_home(&format!(".claude/agents/{name}.md")), described(name, JOB));
}
