use serde_json::json;

use crate::support::Tree;
use crate::{component, found, scan};

fn holding(paths: &[&str]) -> Tree {
    let tree = Tree::new();
    paths.iter().for_each(|path| component(&tree, path));
    tree
}

#[test]
fn a_folder_of_plugins() {
    let tree = holding(&[
        "plugins/p/skills/a/SKILL.md",
        "plugins/p/skills/a/references/agents/no.md",
        "plugins/p/agents/b.md",
        "plugins/p/agents/README.md",
        "plugins/p/commands/git/c.md",
        "plugins/category/q/skills/d/SKILL.md",
        "tests/fixtures/skills/no/SKILL.md",
    ]);
    tree.write_json("plugins/p/.claude-plugin/plugin.json", &json!({ "name": "not-the-folder" }));
    assert_eq!(found(&tree), ["p:a skill", "p:b agent", "p:git:c command", "q:d skill"]);
}

#[test]
fn one_plugin_at_the_root_with_manifest_paths() {
    let tree = holding(&["skills/a/SKILL.md", "lib/b/SKILL.md", "one/off/SKILL.md", "crew/c.md"]);
    let manifest =
        json!({ "name": "solo", "skills": ["./lib", "./one/off", "./skills"], "agents": "./crew/c.md" });
    tree.write_json(".claude-plugin/plugin.json", &manifest);
    assert_eq!(found(&tree), ["solo:a skill", "solo:b skill", "solo:c agent", "solo:off skill"]);
}

#[test]
fn marketplace_sources_and_entries_that_share_the_root() {
    let tree = holding(&[
        "packs/x/skills/a/SKILL.md",
        "skills/b/SKILL.md",
        "skills/c/SKILL.md",
        "skills/unlisted/SKILL.md",
    ]);
    let entries = json!([
        { "name": "pack", "source": "./packs/x" },
        { "name": "first", "source": "./", "skills": ["./skills/b"] },
        { "name": "second", "source": "./", "skills": ["./skills/c"] },
        { "name": "remote", "source": { "source": "github", "repo": "some/where" } },
    ]);
    tree.write_json(".claude-plugin/marketplace.json", &json!({ "plugins": entries }));
    assert_eq!(found(&tree), ["first:b skill", "pack:a skill", "repo:unlisted skill", "second:c skill"]);
}

#[test]
fn categories_and_the_project_folder() {
    let tree = holding(&["skills/web/deep/a/SKILL.md", ".claude/skills/b/SKILL.md", ".claude/commands/c.md"]);
    assert_eq!(found(&tree), ["project:b skill", "project:c command", "repo:a skill"]);
}

#[test]
fn a_repository_that_is_one_skill() {
    let tree = Tree::new();
    tree.write("SKILL.md", "---\nname: lone\ndescription: Trim dead branches\n---\n");
    assert_eq!(found(&tree), ["repo:lone skill"]);
}

#[test]
fn namesakes_are_told_apart_by_path() {
    let tree = holding(&["skills/a/x/SKILL.md", "skills/b/x/SKILL.md"]);
    assert_eq!(scan(&tree)["candidates"][1]["component"]["path"], "skills/b/x/SKILL.md");
    tree.run(&["init"]).exits(0);
    let dismiss = |name| tree.run(&["dismiss", "--native", "commit", "--component", name, "--reason", "No."]);
    dismiss("repo:x").exits(1).says("skills/a/x/SKILL.md and skills/b/x/SKILL.md");
    dismiss("skills/b/x").exits(0);
}

#[cfg(unix)]
#[test]
fn links_and_copies_merge_only_within_a_plugin() {
    let tree = holding(&["plugins/p/skills/a/SKILL.md"]);
    tree.link("plugins/p/skills/again", "a").link("plugins/q/skills/a", "../../p/skills/a");
    tree.write("plugins/p/skills/old/a/SKILL.md", tree.read("plugins/p/skills/a/SKILL.md"));
    assert_eq!(found(&tree), ["p:a skill", "q:a skill"]);
}
