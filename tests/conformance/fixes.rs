//! The printed fixes that are `claude plugin` commands, pasted into real Claude Code.

#[path = "../fixes/harness.rs"]
#[allow(unused_imports, unused_macros)]
mod harness;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::collisions::{add_marketplace, make_remote};
use crate::outside;
use crate::support::{Tree, skill_text};
use harness::{Case, MACHINE, Rule, replace};

const CLONE: &str = "../home/.claude/plugins/marketplaces/shop";
const CACHE: &str = "../home/.claude/plugins/cache/shop/cups";
const UNINSTALL: &str = "claude plugin uninstall";
const INSTALL: &str = "claude plugin install";

fn offline_shell(tree: &Tree, command: &str) -> Command {
    let mut shell = outside::offline(tree, Path::new("/bin/sh"), &["-c", command]);
    let claude = outside::path("CLAUDE");
    shell.env("PATH", format!("{}:/usr/bin:/bin", claude.parent().unwrap().display()));
    shell
}

fn found(rule: &'static str, tree: Tree, audit: &str) -> Case {
    Rule(rule).found(tree, audit).through(offline_shell)
}

fn plugin(tree: &Tree, verb: &str, id: &str, scope: &str) {
    outside::claude(tree, &["plugin", verb, id, "--scope", scope]).exits(0);
}

fn settings(scope: &str) -> &'static str {
    match scope {
        "user" => "../home/.claude/settings.json",
        "project" => ".claude/settings.json",
        _ => ".claude/settings.local.json",
    }
}

/// A marketplace in which `tea:brew` calls `cups:pour`.
fn offer(tree: &Tree, marketplace: &str) {
    let folder = tree.top.join(marketplace);
    for (plugin, skill, text) in [
        ("tea", "brew", skill_text("brew", "Steep loose leaves.") + "\nThen invoke `cups:pour`.\n"),
        ("cups", "pour", skill_text("pour", "Fill mugs.")),
    ] {
        let manifest = json!({ "name": plugin, "version": "1.0.0" });
        tree.write_json(folder.join(plugin).join(".claude-plugin/plugin.json"), &manifest)
            .write(folder.join(format!("{plugin}/skills/{skill}/SKILL.md")), text);
    }
    add_marketplace(tree, &folder, &["tea", "cups"]);
}

/// `tea` is installed for the user and `cups` in `scope`, from a cloned marketplace.
fn installed(scope: &str) -> Tree {
    let tree = Tree::new();
    offer(tree.commit(), "shop");
    plugin(&tree, "install", "tea@shop", "user");
    plugin(&tree, "install", "cups@shop", scope);
    make_remote(&tree, &tree.top.join("shop"));
    tree
}

/// Fails unless Claude Code loads both skills, and `cups` is still installed in `scope` alone.
#[track_caller]
fn assert_loads(tree: &Tree, scope: &str) {
    let commands = outside::roster(tree, &[]).commands;
    for name in ["tea:brew", "cups:pour"] {
        assert!(commands.iter().any(|command| command["name"] == name), "{name} does not load");
    }
    let index = tree.json("../home/.claude/plugins/installed_plugins.json");
    let installs = index["plugins"]["cups@shop"].as_array().unwrap();
    assert_eq!(Vec::from_iter(installs.iter().map(|install| &install["scope"])), [scope]);
}

fn a_missing_plugin_is_installed_again(scope: &str) {
    let tree = installed(scope);
    fs::remove_dir_all(tree.path(CACHE)).unwrap();
    assert_loads(&found("plugin-missing", tree, MACHINE).run(UNINSTALL).run(INSTALL).works(), scope);
}

fn a_missing_plugin_that_is_off_is_uninstalled(scope: &str) {
    let tree = installed(scope);
    plugin(&tree, "disable", "cups@shop", scope);
    fs::remove_dir_all(tree.path(CACHE)).unwrap();
    found("plugin-missing", tree, MACHINE).run(UNINSTALL).works();
}

fn an_enabled_plugin_is_installed(scope: &str) {
    let tree = installed(scope);
    let enabled = tree.read(settings(scope));
    plugin(&tree, "uninstall", "cups@shop", scope);
    tree.write(settings(scope), enabled);
    assert_loads(&found("plugin-not-installed", tree, MACHINE).run(INSTALL).works(), scope);
}

fn an_installed_plugin_is_enabled(scope: &str) {
    let tree = installed(scope);
    let mut rest = tree.json(settings(scope));
    rest["enabledPlugins"].as_object_mut().unwrap().remove("cups@shop");
    tree.write_json(settings(scope), &rest);
    let tree = found("plugin-not-enabled", tree, MACHINE).run("claude plugin enable").works();
    assert_loads(&tree, scope);
    assert_eq!(tree.json(settings(scope))["enabledPlugins"]["cups@shop"], true);
}

fn a_drifted_plugin_is_installed_again(scope: &str) {
    let tree = installed(scope);
    replace(&tree, format!("{CLONE}/cups/skills/pour/SKILL.md"), "mugs", "beakers");
    assert_loads(&found("plugin-drift", tree, MACHINE).run(UNINSTALL).run(INSTALL).works(), scope);
}

fn an_outdated_plugin_is_updated(scope: &str) {
    let tree = installed(scope);
    replace(&tree, format!("{CLONE}/cups/.claude-plugin/plugin.json"), "1.0.0", "1.1.0");
    assert_loads(&found("plugin-drift", tree, MACHINE).run("claude plugin update").works(), scope);
}

fn one_of_two_namesakes_is_disabled(scope: &str) {
    let tree = installed(scope);
    offer(&tree, "fork");
    plugin(&tree, "install", "cups@fork", scope);
    assert_loads(&found("plugin-duplicate", tree, MACHINE).run("claude plugin disable").works(), scope);
}

fn a_dependency_is_enabled(scope: &str) {
    let tree = installed("user");
    let manifest = "../home/.claude/plugins/cache/shop/tea/1.0.0/.claude-plugin/plugin.json";
    for file in [manifest, &format!("{CLONE}/tea/.claude-plugin/plugin.json")] {
        replace(&tree, file, "\"version\"", "\"dependencies\": [\"cups\"], \"version\"");
    }
    let mut own = if scope == "user" { tree.json(settings(scope)) } else { json!({}) };
    own["enabledPlugins"]["cups@shop"] = json!(false);
    tree.write_json(settings(scope), &own);
    assert_loads(&found("plugin-not-loading", tree, MACHINE).run("claude plugin enable").works(), "user");
}

fn a_plugin_that_is_called_is_enabled(scope: &str) {
    let tree = installed(scope);
    plugin(&tree, "disable", "cups@shop", scope);
    assert_loads(&found("disabled-call", tree, "synergy").run("claude plugin enable").works(), scope);
}

fn a_plugin_of_the_users_is_enabled_where_it_was_disabled(scope: &str) {
    let tree = installed("user");
    plugin(&tree, "disable", "cups@shop", scope);
    assert_loads(&found("disabled-call", tree, "synergy").run("claude plugin enable").works(), "user");
}

/// Makes a test of each case for each scope that a plugin can be installed in.
macro_rules! in_each_scope {
    ($($case:ident,)*) => {$(
        mod $case {
            #[test]
            fn user() {
                super::$case("user");
            }

            #[test]
            fn project() {
                super::$case("project");
            }

            #[test]
            fn local() {
                super::$case("local");
            }
        }
    )*};
}

in_each_scope! {
    a_missing_plugin_is_installed_again,
    a_missing_plugin_that_is_off_is_uninstalled,
    an_enabled_plugin_is_installed,
    an_installed_plugin_is_enabled,
    a_drifted_plugin_is_installed_again,
    an_outdated_plugin_is_updated,
    one_of_two_namesakes_is_disabled,
    a_dependency_is_enabled,
    a_plugin_that_is_called_is_enabled,
    a_plugin_of_the_users_is_enabled_where_it_was_disabled,
}
