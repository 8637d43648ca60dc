//! The index against the settings, the asset matrix, and drift.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::machine::{CLONE, Findings, INDEX, Machine, SETTINGS, holds};
use crate::support::Tree;

const MENU: &str = "Plan the week's dinners.";

/// `p@shop` with one skill.
fn with_plugin() -> (Tree, PathBuf) {
    let tree = Tree::new();
    let plugin = tree.install("p@shop");
    tree.skill_at(plugin.join("skills/menu"), MENU);
    (tree, plugin)
}

/// Gives the marketplace's clone its own copy of `p`.
fn offer(tree: &Tree, version: &str, description: &str) {
    let clone = tree.at_home(CLONE);
    let listing = json!({ "name": "shop", "plugins": [{ "name": "p", "source": "./p" }] });
    tree.write_json(clone.join(".claude-plugin/marketplace.json"), &listing);
    tree.write_json(clone.join("p/.claude-plugin/plugin.json"), &json!({ "name": "p", "version": version }));
    tree.skill_at(clone.join("p/skills/menu"), description);
}

#[test]
fn every_shape_of_the_index_gives_the_same_plugin() {
    let (tree, plugin) = with_plugin();
    let entry = json!({ "installPath": plugin, "version": "1.0.0" });
    for index in [
        json!({ "version": 1, "plugins": { "p@shop": entry } }),
        json!({ "version": 2, "plugins": { "p@shop": [entry, entry] } }),
        json!({ "p@shop": [entry] }),
        json!({ "plugins": [{ "name": "p", "installPath": plugin }] }),
    ] {
        let run = tree.write(tree.at_home(INDEX), format!("\u{feff}{index:#}").replace('\n', "\r\n")).audit();
        run.is_clean();
        assert_eq!(
            (&run.plugin("p@shop")["state"], &run.json()["skills"]),
            (&json!("enabled"), &json!(1)),
            "{index}"
        );
    }
}

#[test]
fn with_no_index_only_the_newest_cached_version_is_read() {
    let (tree, plugin) = with_plugin();
    fs::remove_file(tree.at_home(INDEX)).unwrap();
    for version in ["1.9.0", "1.10.0"] {
        tree.skill_at(plugin.with_file_name(version).join("skills/menu"), MENU);
    }
    let run = tree.run(&[
        "collisions",
        "--json",
        "--plugins-root",
        tree.at_home(".claude/plugins").to_str().unwrap(),
    ]);
    run.is_clean();
    assert_eq!((&run.plugin("p@shop")["version"], &run.json()["skills"]), (&json!("1.10.0"), &json!(1)));
}

#[test]
fn an_unreadable_index_is_an_error_and_never_an_empty_result() {
    let (tree, _) = with_plugin();
    for index in ["", "{", "7", r#"{"plugins": {"p@shop": 7}}"#, r#"{"version": 3, "plugins": {}}"#] {
        let run = tree.write(tree.at_home(INDEX), index).audit().exits(2).says("installed_plugins.json");
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn the_answer_for_one_name_still_tells_of_what_could_not_be_read() {
    let (tree, _) = with_plugin();
    let run = tree.write(SETTINGS, "{ nope").collisions(&["--json", "--name", "soup"]).exits(1);
    run.only("unreadable-file");
    assert_eq!(run.json()["counts_are"], "floors");
}

#[test]
fn an_unreadable_settings_file_is_a_finding_and_the_counts_become_floors() {
    let (tree, _) = with_plugin();
    let run = tree.write(SETTINGS, "{ nope").audit().exits(1);
    run.only("unreadable-file");
    assert_eq!((&run.json()["counts_are"], &run.json()["skills"]), (&json!("floors"), &json!(1)));
}

#[test]
fn the_strongest_settings_file_decides_each_plugin() {
    let (tree, _) = with_plugin();
    let levels = [
        (SETTINGS, "project"),
        (".claude/settings.local.json", "local"),
        ("policy/managed-settings.json", "managed"),
    ];
    fs::create_dir(tree.path("policy")).unwrap();
    for ((file, scope), on) in levels.into_iter().zip([false, true, false]) {
        let run = tree.write_json(file, &json!({ "enabledPlugins": { "p@shop": on } })).collisions(&[
            "--json",
            "--managed",
            "policy",
        ]);
        let state = if on { "enabled" } else { "disabled" };
        assert_eq!(run.plugin("p@shop")["state_detail"], format!("is {state} in the {scope} settings"));
        assert_eq!(run.json()["skills"], i32::from(on));
    }
}

#[test]
fn an_install_counts_only_in_its_own_project() {
    let (tree, plugin) = with_plugin();
    let install_for = |project: PathBuf| {
        let install = json!([{ "scope": "project", "projectPath": project, "installPath": plugin }]);
        tree.edit(tree.at_home(INDEX), |index| index["plugins"]["p@shop"] = install)
            .personal("tea", "Steep it.")
            .audit()
    };
    assert_eq!(install_for(tree.repo.clone()).plugin("p@shop")["state"], "enabled");
    holds(
        &install_for(tree.top.join("other")).exits(1).only("plugin-not-installed")["detail"],
        "installed only for",
    );

    fs::remove_file(tree.at_home(SETTINGS)).unwrap();
    let run = tree.audit();
    run.is_clean();
    assert_eq!((&run.plugin("p@shop")["state"], &run.json()["skills"]), (&json!("other-project"), &json!(1)));
}

#[test]
fn the_index_and_the_settings_are_checked_against_each_other() {
    let (tree, _) = with_plugin();
    let switches = json!({ "enabledPlugins": { "ghost@shop": true, "gone@shop": false } });
    let run = tree.write_json(tree.at_home(SETTINGS), &switches).audit().exits(1);
    assert_eq!(run.findings("plugin-not-enabled")[0]["name"], "p@shop");
    assert_eq!(run.findings("plugin-not-installed")[0]["name"], "ghost@shop");
    assert_eq!(run.json()["plugins"].as_array().unwrap().len(), 2);
}

#[test]
fn a_missing_install_path_is_an_error() {
    let (tree, plugin) = with_plugin();
    fs::remove_dir_all(plugin).unwrap();
    let run = tree.personal("tea", "Steep it.").audit().exits(1);
    assert_eq!(run.only("plugin-missing")["severity"], "error");
    assert_eq!(run.plugin("p@shop")["assets"]["skills"], json!(null));
}

#[test]
fn an_enabled_plugin_that_cannot_load_says_why() {
    let (tree, plugin) = with_plugin();
    let why =
        || tree.personal("tea", "Steep it.").audit().exits(1).only("plugin-not-loading")["detail"].clone();
    tree.edit(plugin.join(".claude-plugin/plugin.json"), |own| own["agents"] = json!("./agents"));
    holds(&why(), "`agents` in its plugin.json");
    tree.write_json(tree.at_home(CLONE).join(".claude-plugin/marketplace.json"), &json!({ "plugins": [] }));
    holds(&why(), "no longer lists it");
    tree.write(tree.at_home(".claude/plugins/known_marketplaces.json"), "{}");
    holds(&why(), "no longer knows its marketplace");
}

#[test]
fn the_matrix_keeps_absent_empty_and_unreadable_apart() {
    let tree = Tree::new();
    let plugin = tree.install("p@shop");
    let skill = "---\ndescription: Plan dinners.\nallowed-tools: Read, Grep\nmodel: haiku\n---\n";
    tree.write(plugin.join("skills/menu/SKILL.md"), skill).write(plugin.join("hooks/hooks.json"), "{");
    tree.write_json(plugin.join(".mcp.json"), &json!({ "pantry": { "command": "pantry" } }));
    tree.edit(plugin.join(".claude-plugin/plugin.json"), |own| own["keywords"] = json!(["food"]));
    fs::create_dir(plugin.join("agents")).unwrap();

    let row = tree.audit().plugin("p@shop");
    let menu = json!({ "name": "p:menu", "description": "Plan dinners.", "allowed_tools": ["Read", "Grep"], "model": "haiku" });
    let assets = json!({ "skills": [menu], "agents": [], "commands": "ABSENT", "mcp": [{ "name": "pantry" }], "hooks": "UNREADABLE" });
    assert_eq!((&row["assets"], &row["keywords"]), (&assets, &json!(["food"])));
    tree.collisions(&["--assets"])
        .prints("| p@shop | 1.0.0 | enabled | 1 | 0 | ABSENT | 1 | UNREADABLE | DRIFT-UNKNOWN |")
        .prints("Plan dinners. (allowed-tools: Read, Grep) (model: haiku)");
}

#[test]
fn a_stale_commit_is_no_drift_when_the_files_match() {
    let (tree, plugin) = with_plugin();
    offer(&tree, "1.0.0", MENU);
    tree.edit(tree.at_home(INDEX), |index| {
        index["plugins"]["p@shop"][0]["gitCommitSha"] = json!("0".repeat(40))
    });
    let run = tree.write(plugin.join(".in_use/4242"), "").audit();
    run.is_clean();
    assert_eq!(run.json()["drift"], json!({ "MATCH": 1, "DRIFTED": 0, "DRIFT-UNKNOWN": 0 }));
}

#[test]
fn other_files_at_the_same_version_are_a_warning_and_a_new_version_is_a_note() {
    let (tree, _) = with_plugin();
    offer(&tree, "1.0.0", "Plan the week's lunches.");
    let finding = tree.audit().exits(1).only("plugin-drift");
    holds(&finding["detail"], "differ from the marketplace copy at the same version: skills/menu/SKILL.md");
    offer(&tree, "1.1.0", MENU);
    holds(&tree.audit().exits(0).only("plugin-drift")["detail"], "moved on to 1.1.0");
}

#[test]
fn with_nothing_to_compare_drift_is_unknown_and_counted_apart() {
    let (tree, _) = with_plugin();
    offer(&tree, "1.0.0", MENU);
    tree.install("q@elsewhere");
    tree.collisions(&[]).exits(0).prints("Drift: MATCH 1 / DRIFTED 0 / DRIFT-UNKNOWN(n=1)");
}

#[test]
fn a_plugin_of_a_directory_marketplace_is_read_where_it_is() {
    let (tree, _) = with_plugin();
    offer(&tree, "1.0.0", "Plan the week's lunches.");
    let known =
        json!({ "shop": { "source": { "source": "directory" }, "installLocation": tree.at_home(CLONE) } });
    let run = tree.write_json(tree.at_home(".claude/plugins/known_marketplaces.json"), &known).audit();
    run.is_clean();
    assert_eq!(run.plugin("p@shop")["assets"]["skills"][0]["description"], "Plan the week's lunches.");
}

#[test]
fn components_tied_to_different_folders_are_a_note() {
    let tree = Tree::new();
    tree.write(
        ".claude/skills/serve/SKILL.md",
        "---\ndescription: Ship it.\n---\n\n```sh\ncd ~/work/api && make\n```\n",
    );
    tree.write(".claude/skills/howto/SKILL.md", "---\ndescription: Teach.\n---\n\ncd /path/to/project\n")
        .audit()
        .is_clean();
    tree.write(".claude/skills/draw/SKILL.md", "---\ndescription: Draw it.\ncwd: /srv/site\n---\n");
    holds(
        &tree.audit().exits(0).only("working-folders")["detail"],
        "`draw` in /srv/site; `serve` in ~/work/api",
    );
}
