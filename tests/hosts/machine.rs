//! `collisions --host` and `why --host`.

use serde_json::json;

use crate::fixture::*;
use crate::support::{Run, Tree, assert_fits_schema};

/// `brew` in the project and, with other text, in the home.
fn twins() -> Tree {
    let tree = Tree::new();
    tree.write(".agents/skills/brew/SKILL.md", text("brew", ""));
    tree.write(tree.home.join(".agents/skills/brew/SKILL.md"), text("brew", "license: MIT\n"));
    tree
}

fn why(tree: &Tree, name: &str, host: &str) -> Run {
    tree.run(&["why", name, "--host", host]).exits(0)
}

#[test]
fn each_host_settles_one_name_in_its_own_way() {
    let tree = twins();
    why(&tree, "/brew", "codex").prints("`$brew` runs nothing, as several skills have that name");
    why(&tree, "/brew", "copilot")
        .prints("runs the project skill `brew`")
        .prints("the personal skill `brew` loses");
    why(&tree, "/brew", "gemini").prints("runs the project skill").prints("trusted");
    why(&tree, "/brew", "opencode").prints("varies from run to run");
    why(&tree, "$pour", "codex").prints("`pour` is free");
    let run = tree.run(&["collisions", "--host", "all", "--json"]).exits(1);
    assert_fits_schema("collisions-host", &run.json());
    only_defect(&run, "host-same-name", &["Copilot and Gemini keep only the first"]);
}

#[test]
fn a_host_reads_only_its_own_folders() {
    let tree = Tree::new();
    for folder in [".claude", ".codex", ".copilot", ".gemini", ".config/opencode"] {
        let name = folder.rsplit(['.', '/']).next().unwrap();
        tree.write(tree.home.join(folder).join("skills/any/SKILL.md"), text(name, ""));
    }
    let report = tree.run(&["collisions", "--host", "all", "--json"]).exits(0).json();
    let loaded = HOSTS.map(|host| report["hosts"][host]["loaded"].clone());
    assert_eq!(
        loaded,
        [json!(["codex"]), json!(["copilot"]), json!(["gemini"]), json!(["claude", "opencode"])]
    );
    Tree::new()
        .run(&["collisions", "--host", "codex"])
        .exits(0)
        .prints("none of its folders of skills exists");
}

#[test]
fn a_name_that_runs_nothing_says_why() {
    let tree = Tree::new();
    tree.write(".agents/skills/brew/SKILL.md", text("brew", HINT))
        .write(".agents/skills/folder/SKILL.md", text("init", ""));
    why(&tree, "/brew", "copilot").prints("on disk and not loaded").prints("argument-hint: \"[file]\"");
    why(&tree, "/init", "opencode").prints("runs the built-in command `init`").prints("is left to the model");
    tree.write(".agents/skills/group/deep/SKILL.md", text("deep", ""));
    why(&tree, "/deep", "gemini").prints("lies where Gemini does not look").prints("Move its folder to");
    why(&tree, "/folder", "codex").prints("answers only to `init`");
}

#[test]
fn a_skill_that_is_switched_off_leaves_the_contest() {
    let tree = twins();
    let off = tree.home.join(".agents/skills/brew/SKILL.md");
    tree.write(
        tree.home.join(".codex/config.toml"),
        format!("[[skills.config]]\npath = '{}'\nenabled = false\n", off.display()),
    )
    .write(tree.home.join(".copilot/settings.json"), "// Mine.\n{ \"disabledSkills\": [\"brew\"], }")
    .write_json(".gemini/settings.json", &json!({ "skills": { "disabled": ["brew"] } }))
    .write_json("opencode.json", &json!({ "permission": { "skill": { "*": "allow", "br*": "deny" } } }));
    why(&tree, "/brew", "codex").prints("runs the project skill").prints("is switched off");
    HOSTS[1..].iter().for_each(|host| _ = why(&tree, "/brew", host).prints("on disk and not loaded"));
}

#[test]
fn settings_that_cannot_be_read_are_named_and_the_rest_is_answered() {
    let tree = twins();
    let run = tree.write(tree.home.join(".codex/config.toml"), "[[skills").run(&[
        "collisions",
        "--host",
        "codex",
        "--json",
    ]);
    assert!(run.findings("unreadable-file")[0]["name"].as_str().unwrap().ends_with("config.toml"));
    assert_eq!(run.json()["hosts"]["codex"]["loaded"], json!(["brew"]));
}

#[test]
fn a_ruling_on_it_is_private() {
    let tree = twins();
    let before = tree.files();
    tree.run(&[
        "accept",
        "--installed",
        "--rule",
        "host-same-name",
        "--name",
        "brew",
        "--reason",
        "Mine is a draft.",
        "--no-capture",
    ])
    .exits(0);
    tree.run(&["collisions", "--host", "codex"]).exits(0);
    assert_eq!(tree.files(), before);
}

#[test]
fn what_only_claude_code_has_is_refused() {
    let tree = twins();
    tree.run(&["why", "make some tea", "--host", "codex"]).exits(2).says("/NAME");
    tree.run(&["collisions", "--host", "codex", "--repo", "."]).exits(2).says("distribution --host codex");
    tree.run(&["collisions", "--host", "codex", "--extra", "."]).exits(2).says("--extra");
}
