use serde_json::{Value, json};

use crate::harness::*;
use crate::shipping::{marketplace, repository};
use crate::support::Tree;

const AUDIT: &str = "distribution";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const MANIFEST: &str = "p/.claude-plugin/plugin.json";
const HOOKS: &str = "p/hooks/hooks.json";
const BREW: &str = "p/skills/brew/SKILL.md";

/// The plugin `p`, with one more field in this file.
fn shop(file: &str, key: &str, value: Value) -> Tree {
    let tree = plain();
    crate::garden::edit(&tree, file, |it| it[key] = value);
    tree
}

fn plain() -> Tree {
    let tree = repository(&["p/skills/brew"]);
    marketplace(&tree, json!([{ "name": "p", "source": "./p", "version": "1.1.0" }]));
    changed(tree, |tree| tree.write_json(MANIFEST, &json!({ "name": "p" })))
}

fn with_brew(old: &str, new: &str) -> Tree {
    let tree = plain();
    replace(&tree, BREW, old, new);
    tree
}

fn with_untyped_hook(event: &str) -> Tree {
    changed(plain(), |tree| {
        tree.write_json(HOOKS, &json!({ "hooks": { event: [{ "hooks": [{ "command": "true" }] }] } }))
    })
}

fn remove(object: &mut Value, key: &str) {
    object.as_object_mut().unwrap().remove(key).unwrap();
}

cases!(
    #[rule = "marketplace-refused"]
    fn a_reserved_name_is_changed(rule: Rule) {
        rule.found(shop(MARKETPLACE, "name", json!("agent-skills")), AUDIT)
            .replace("another `name`", MARKETPLACE, "agent-skills", "acme-agent-skills")
            .works();
    }

    #[rule = "marketplace-refused"]
    fn an_owner_becomes_an_object(rule: Rule) {
        rule.found(shop(MARKETPLACE, "owner", json!("Shop")), AUDIT)
            .edit_json("make `owner` an object with a `name`", MARKETPLACE, |it| {
                it["owner"] = json!({ "name": "Shop" })
            })
            .works();
    }

    #[rule = "marketplace-refused"]
    fn a_misplaced_marketplace_is_moved(rule: Rule) {
        let tree = changed(plain(), |tree| tree.write("README.md", "/plugin install p@shop"));
        std::fs::rename(tree.path(MARKETPLACE), tree.path("marketplace.json")).unwrap();
        rule.found(tree, AUDIT).run("mkdir").works();
    }

    #[rule = "plugin-refused"]
    fn an_option_gets_its_title(rule: Rule) {
        rule.found(
            shop(MANIFEST, "userConfig", json!({ "key": { "type": "string", "description": "" } })),
            AUDIT,
        )
        .edit_json("Add `userConfig.key.title`", MANIFEST, |it| {
            it["userConfig"]["key"]["title"] = json!("Key")
        })
        .works();
    }

    #[rule = "plugin-refused"]
    fn another_marketplace_is_allowed(rule: Rule) {
        rule.found(shop(MANIFEST, "dependencies", json!(["z@other"])), AUDIT)
            .edit_json("Add `other` to `allowCross", MARKETPLACE, |it| {
                it["allowCrossMarketplaceDependenciesOn"] = json!(["other"])
            })
            .works();
    }

    #[rule = "plugin-refused"]
    fn a_guard_gets_its_type(rule: Rule) {
        rule.found(with_untyped_hook("PreToolUse"), AUDIT)
            .replace(
                "Add `hooks.PreToolUse.0.hooks.0.type`",
                HOOKS,
                "\"command\"",
                "\"type\": \"command\", \"command\"",
            )
            .works();
    }

    #[rule = "part-not-loaded"]
    fn a_hook_gets_its_type(rule: Rule) {
        rule.found(with_untyped_hook("Stop"), AUDIT)
            .replace(
                "Add `hooks.Stop.0.hooks.0.type`",
                HOOKS,
                "\"command\"",
                "\"type\": \"command\", \"command\"",
            )
            .works();
    }

    #[rule = "part-not-loaded"]
    fn a_folder_leaves_the_manifests(rule: Rule) {
        rule.found(changed(plain(), |tree| tree.write("p/.claude-plugin/commands/go.md", "Go.")), AUDIT)
            .rename("Move `commands` up", "p/.claude-plugin/commands", "p/commands")
            .works();
    }

    #[rule = "manifest-invalid"]
    fn an_author_becomes_an_object(rule: Rule) {
        rule.found(shop(MANIFEST, "author", json!("Shop")), AUDIT)
            .edit_json("make `author` an object", MANIFEST, |it| it["author"] = json!({ "name": "Shop" }))
            .works();
    }

    #[rule = "off-by-default"]
    fn a_plugin_starts_enabled(rule: Rule) {
        rule.found(shop(MANIFEST, "defaultEnabled", json!(false)), AUDIT)
            .edit_json("remove `defaultEnabled`", MANIFEST, |it| remove(it, "defaultEnabled"))
            .works();
    }

    #[rule = "version-stuck"]
    fn the_manifest_gets_the_version(rule: Rule) {
        rule.found(shop(MANIFEST, "version", json!("1.0.0")), AUDIT)
            .replace("Set `version` to 1.1.0", MANIFEST, "1.0.0", "1.1.0")
            .edit_json("remove it from the marketplace entry", MARKETPLACE, |it| {
                remove(&mut it["plugins"][0], "version")
            })
            .works();
    }

    #[rule = "dead-link"]
    fn a_path_is_corrected(rule: Rule) {
        let tree = changed(with_brew("Do the work.", "[Read](reference/a.md)"), |tree| {
            tree.write("p/skills/brew/references/a.md", "")
        });
        rule.found(tree, AUDIT).replace("Correct the path", BREW, "reference/", "references/").works();
    }

    #[rule = "outside-skill"]
    fn a_file_is_linked_into_the_skill(rule: Rule) {
        rule.found(
            changed(with_brew("Do the work.", "[Read](../../../a.md)"), |tree| tree.write("a.md", "")),
            AUDIT,
        )
        .edit("put a link to it there", |tree| _ = tree.link("p/skills/brew/a.md", "../../../a.md"))
        .replace("write its path from that folder", BREW, "../../../", "")
        .works();
    }

    #[rule = "same-install-folder"]
    fn a_name_gets_ascii_letters(rule: Rule) {
        rule.found(with_brew("name: brew", "name: 泡茶"), AUDIT)
            .replace("a `name` of ASCII letters", BREW, "泡茶", "brew")
            .renaming("泡茶", "brew")
            .works();
    }

    #[rule = "empty-description"]
    fn a_description_is_written(rule: Rule) {
        rule.found(with_brew("Handles brew.", "Brew"), AUDIT)
            .replace("what the skill does", BREW, "Brew", "Steeps leaves.")
            .works();
    }

    #[rule = "spec-limit"]
    fn a_description_is_shortened(rule: Rule) {
        let long = "Steeps. ".repeat(130);
        rule.found(with_brew("Handles brew.", &long), AUDIT)
            .replace("Shorten `description`", BREW, &long, &long[..1024])
            .works();
    }

    #[rule = "stale-lock"]
    fn a_lock_entry_is_deleted(rule: Rule) {
        let lock = json!({ "version": 1, "skills": { "old": { "source": ".", "sourceType": "local" } } });
        rule.found(changed(plain(), |tree| tree.write_json("skills-lock.json", &lock)), AUDIT)
            .edit_json("Delete `old` from", "skills-lock.json", |it| remove(&mut it["skills"], "old"))
            .works();
    }
);
