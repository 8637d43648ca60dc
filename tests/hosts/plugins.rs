//! A Claude Code marketplace on Codex and Copilot.

use serde_json::{Value, json};

use crate::fixture::*;
use crate::support::Tree;

const MANIFEST: &str = "plugins/p/.claude-plugin/plugin.json";

fn shop() -> Tree {
    let tree = Tree::new();
    tree.write("plugins/p/skills/brew/SKILL.md", text("brew", ""));
    marketplace(&tree, &["p"]);
    tree
}

fn loaded(tree: &Tree) -> [Value; 4] {
    let report = audit(tree, "all").json();
    HOSTS.map(|host| report["hosts"][host]["plugins"]["loaded"].clone())
}

#[test]
fn skills_and_commands_get_the_names_that_each_host_gives() {
    let tree = shop();
    tree.write("plugins/p/commands/serve.md", "---\ndescription: Serves.\n---\nServe it.\n");
    tree.write("plugins/p/commands/order.md", "---\ndescription: Orders.\n---\nOrder $ARGUMENTS.\n");
    let of_codex = json!(["p:brew", "p:source-command-serve"]);
    assert_eq!(loaded(&tree), [of_codex, json!(["brew", "order", "serve"]), json!(null), json!(null)]);
}

#[test]
fn copilot_refuses_a_command_as_it_would_a_skill() {
    let tree = shop();
    tree.write("plugins/p/commands/serve.md", format!("---\ndescription: Serves.\n{HINT}---\n"));
    only_defect(&audit(&tree, "all"), "host-refused", &["Copilot refuses the command `serve`"]);
    tree.run(&["distribution"]).exits(0).prints("Copilot would refuse 1 command");
}

#[test]
fn a_name_in_two_plugins_is_qualified_and_twice_in_one_it_is_lost() {
    let tree = shop();
    tree.write("plugins/q/skills/brew/SKILL.md", text("brew", "license: MIT\n"));
    marketplace(&tree, &["p", "q"]);
    assert_eq!(loaded(&tree)[..2], [json!(["p:brew", "q:brew"]), json!(["p:brew", "q:brew"])]);

    let tree = shop();
    tree.write("plugins/p/skills/second/SKILL.md", text("brew", "license: MIT\n"));
    only_defect(
        &audit(&tree, "all"),
        "duplicate-name",
        &["runs neither", "Copilot keeps only the first skill"],
    );
}

#[test]
fn a_list_of_skills_replaces_the_usual_folder() {
    let tree = shop();
    tree.write("plugins/p/lib/pour/SKILL.md", text("pour", ""))
        .write(".skillvet.toml", "channels = ['plugins']\n");
    tree.write_json(MANIFEST, &json!({ "name": "p", "skills": ["./lib"] }));
    let run = audit(&tree, "all");
    only_defect(
        &run,
        "host-plugin-gap",
        &["Codex and Copilot overlook", "`p` (1 skill)", "`./skills` among them"],
    );
    assert_eq!(
        run.json()["hosts"]["codex"]["plugins"]["plugin_gaps"][0]["skills"],
        json!(["plugins/p/skills/brew/SKILL.md"])
    );
}

#[test]
fn each_host_refuses_its_own_manifests() {
    let tree = shop();
    tree.write_json(MANIFEST, &json!({ "name": "other" }));
    only_defect(&audit(&tree, "all"), "host-plugin-gap", &["Codex cannot install `p`", "another name"]);

    let tree = shop();
    tree.write("plugins/my_kit/skills/pour/SKILL.md", text("pour", ""));
    marketplace(&tree, &["p", "my_kit"]);
    let finding =
        only_defect(&audit(&tree, "all"), "host-plugin-gap", &["Copilot cannot add the marketplace"]);
    let line = finding["line"].as_u64().unwrap() as usize;
    assert!(tree.read(".claude-plugin/marketplace.json").lines().nth(line - 1).unwrap().contains("my_kit"));
    assert_eq!(loaded(&tree)[..2], [json!(["my_kit:pour", "p:brew"]), json!([])]);
}

#[test]
fn the_one_line_counts_plugins_too() {
    let tree = shop();
    tree.write_json(MANIFEST, &json!({ "name": "other" }));
    tree.run(&["distribution"]).prints("Codex would refuse all or part of 1 plugin");
    marketplace(&tree, &["p", "my_kit"]);
    tree.run(&["distribution"]).prints("Codex or Copilot would refuse the marketplace");
}

#[test]
fn a_host_that_takes_no_plugins_has_no_part_in_a_defect_of_plugins_alone() {
    let tree = shop();
    tree.write("plugins/p/skills/plan/SKILL.md", text("plan", ""))
        .write(".skillvet.toml", "channels = ['plugins']\n");
    only_defect(&audit(&tree, "all"), "host-builtin-name", &["Copilot keeps `/plan`"]);
}
