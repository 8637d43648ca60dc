//! What each plugin loads. Each expected list was taken from Claude Code 2.1.358.

use serde_json::{Value, json};

use crate::fixture::{audit, marketplace, repository, skill};
use crate::support::Tree;

/// The JSON for the one plugin of a marketplace with this entry.
fn loaded(tree: &Tree, mut entry: Value) -> Value {
    entry["name"] = json!("p");
    marketplace(tree, json!([entry]));
    audit(tree).json()["marketplace"][0].clone()
}

#[test]
fn an_entrys_list_replaces_the_default_only_at_the_root() {
    let tree = repository(&["skills/a", "lib/b", "p/skills/c", "p/lib/d"]);
    assert_eq!(loaded(&tree, json!({ "source": "./", "skills": ["./lib/b"] }))["skills"], json!(["b"]));
    assert_eq!(loaded(&tree, json!({ "source": "./", "skills": ["./gone"] }))["skills"], json!(["a"]));
    assert_eq!(loaded(&tree, json!({ "source": "./p", "skills": ["./lib"] }))["skills"], json!(["c", "d"]));
    assert_eq!(loaded(&tree, json!({ "source": "./", "skills": ["./"] }))["skills"], json!(["a"]));
}

#[test]
fn a_manifests_commands_replace_the_default_and_an_entrys_add_to_it() {
    let tree = Tree::new();
    tree.write("p/commands/ns/a.md", "A")
        .write("p/more/b.md", "B")
        .write("p/agents/sub/x.md", "---\nname: y\n---\n");
    let by_entry = loaded(&tree, json!({ "source": "./p", "commands": ["./more"] }));
    assert_eq!((&by_entry["commands"], &by_entry["agents"]), (&json!(["b", "ns:a"]), &json!(["sub:y"])));
    tree.write_json("p/.claude-plugin/plugin.json", &json!({ "name": "own", "commands": "./more" }));
    let by_manifest = loaded(&tree, json!({ "source": "./p" }));
    assert_eq!((&by_manifest["commands"], &by_manifest["namespace"]), (&json!(["b"]), &json!("own")));
}

#[test]
fn a_skill_goes_by_its_folder_unless_its_own_path_is_listed() {
    let tree = Tree::new();
    skill(&tree, "p/skills/a.b", "first", "One.");
    skill(&tree, "p/lib/folder", "second", "Two.");
    assert_eq!(
        loaded(&tree, json!({ "source": "./p", "skills": "./lib/folder" }))["skills"],
        json!(["a-b", "second"])
    );
}

#[test]
fn a_plugins_own_skill_file_loads_only_without_a_skills_folder() {
    let tree = repository(&["p"]);
    assert_eq!(loaded(&tree, json!({ "source": "./p" }))["skills"], json!(["p"]));
    skill(&tree, "p/skills/a", "a", "One.");
    assert_eq!(loaded(&tree, json!({ "source": "./p" }))["skills"], json!(["a"]));
}

#[test]
fn a_command_takes_a_skills_name() {
    let tree = repository(&["p/skills/x"]);
    tree.write("p/commands/x.md", "X");
    assert_eq!(loaded(&tree, json!({ "source": "./p" }))["skills"], json!([]));
    assert_eq!(
        audit(&tree).json()["skills"][0]["plugin_gap"],
        "its name goes to the command p/commands/x.md"
    );
}

#[test]
fn a_remote_plugin_has_no_count() {
    let tree = repository(&["skills/a"]);
    assert_eq!(
        loaded(&tree, json!({ "source": { "source": "github", "repo": "o/r" } })),
        json!({ "name": "p", "remote": true, "installs": true, "refused": null, "enabled_by_default": true })
    );
    assert_eq!(audit(&tree).json()["plugins"], json!({}));
    tree.run(&["distribution"]).exits(0).prints("1 remote plugin not read");
}

#[test]
fn a_repository_that_is_one_plugin_needs_no_marketplace() {
    let tree = repository(&["skills/a"]);
    tree.write_json(".claude-plugin/plugin.json", &json!({ "name": "solo" }));
    assert_eq!(audit(&tree).exits(0).json()["plugins"], json!({ "solo": ["a"] }));
}
