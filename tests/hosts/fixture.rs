//! A repository of one skill, and what `distribution --host` finds in it.

use serde_json::{Value, json};

use crate::support::{Run, Tree, assert_fits_schema};

pub const HOSTS: [&str; 4] = ["codex", "copilot", "gemini", "opencode"];
pub const BREW: &str = "skills/brew/SKILL.md";
pub const HINT: &str = "argument-hint: [file]\n";
pub const USER_ONLY: &str = "disable-model-invocation: true\n";

/// `more` starts on line 4.
pub fn text(name: &str, more: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: Handles all of {}.\n{more}---\n\nDo the work.\n",
        name.replace(':', " ")
    )
}

/// A repository whose one skill is `brew`.
pub fn brew(more: &str) -> Tree {
    let tree = Tree::new();
    tree.write(BREW, text("brew", more));
    tree
}

pub fn marketplace(tree: &Tree, plugins: &[&str]) {
    let entry =
        |name| json!({ "name": name, "source": format!("./plugins/{name}"), "description": "A plugin." });
    let listing = json!({ "name": "shop", "owner": { "name": "Shop" }, "plugins": Vec::from_iter(plugins.iter().map(entry)) });
    tree.write_json(".claude-plugin/marketplace.json", &listing);
}

#[track_caller]
pub fn audit(tree: &Tree, hosts: &str) -> Run {
    let run = tree.run(&["distribution", "--host", hosts, "--json"]);
    assert_fits_schema("distribution", &run.json());
    run
}

/// The errors and warnings.
pub fn defects(run: &Run) -> Vec<Value> {
    run.json()["findings"].as_array().unwrap().iter().filter(|it| it["severity"] != "note").cloned().collect()
}

/// Fails unless there is one defect, of this rule, whose detail and fix have all of `words`.
#[track_caller]
pub fn only_defect(run: &Run, rule: &str, words: &[&str]) -> Value {
    let [finding] = &defects(run)[..] else { panic!("not one defect{run}") };
    assert_eq!(finding["rule"], rule, "{run}");
    says(finding, words);
    finding.clone()
}

#[track_caller]
pub fn says(finding: &Value, words: &[&str]) {
    let said = format!("{} {}", finding["detail"].as_str().unwrap(), finding["fix"].as_str().unwrap());
    words.iter().for_each(|word| assert!(said.contains(word), "{said:?} lacks {word:?}"));
}
