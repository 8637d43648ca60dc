use std::fs;

use serde_json::json;

use crate::fixture::{LOCAL, Switches, machine};
use crate::machine::{Machine, SETTINGS};
use crate::support::Tree;

#[track_caller]
fn refuses(tree: &Tree, line: &str, file: &str, cause: &str) {
    let before = tree.everything();
    for consent in ["--dry-run", "--yes"] {
        tree.typed(&format!("{line} {consent}")).exits(1).says(file).says(cause);
    }
    assert_eq!(tree.everything(), before);
}

#[test]
fn an_invalid_file_is_refused_with_its_cause() {
    let tree = machine();
    for (bytes, cause) in [
        (&b"{\"model\": \"opus\",}"[..], "not valid JSON"),
        (b"", "empty"),
        (b"[]", "expected a map"),
        (b"{\"model\": \"caf\xe9\"}", "UTF-8"),
        (b"\xfe\xff\0{\0}", "big-endian"),
        (b"{\"verbose\": \"yes\"}", "Claude Code ignores this whole file, as `verbose`"),
        (b"{\"skillOverrides\": []}", "Claude Code ignores this whole file, as `skillOverrides`"),
    ] {
        tree.write(tree.at_home(SETTINGS), bytes);
        refuses(&tree, "disable tidy", SETTINGS, cause);
        refuses(&tree, "enable tidy", SETTINGS, cause);
    }
    tree.switch("disable deploy").prints("Not counted: ").prints(SETTINGS);
}

#[test]
fn what_managed_settings_decide_is_refused() {
    let tree = machine();
    tree.plugin("wb@shop");
    let policy = json!({ "skillOverrides": { "tidy": "off" }, "enabledPlugins": { "wb@shop": true } });
    tree.write_json(tree.top.join("policy/managed-settings.json"), &policy);
    for line in ["enable tidy", "disable wb", "disable wb --scope user"] {
        refuses(
            &tree,
            &format!("{line} --home ../home --managed ../policy"),
            "managed-settings.json",
            "ask whoever",
        );
    }
    tree.switch("disable tidy --home ../home --managed ../policy").prints("off already");
    tree.typed("disable tidy --scope managed").exits(2);
}

#[test]
fn a_read_only_file_is_refused() {
    let tree = machine();
    let mut permissions = fs::metadata(tree.write(LOCAL, "{}").path(LOCAL)).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(tree.path(LOCAL), permissions).unwrap();
    refuses(&tree, "disable deploy", LOCAL, "read-only");
}

#[cfg(unix)]
#[test]
fn a_projects_link_out_of_its_tree_is_refused() {
    let tree = machine();
    tree.write(tree.at_home("other.json"), "{}").link(LOCAL, tree.at_home("other.json"));
    refuses(&tree, "disable deploy", LOCAL, "leads out of the repository");
    fs::remove_file(tree.at_home("other.json")).unwrap();
    refuses(&tree, "disable deploy", LOCAL, "could not be written");

    let tree = Tree::new();
    tree.skill_at(tree.at_home("elsewhere/skills/deploy"), "Ships.")
        .link(".claude", tree.at_home("elsewhere"));
    refuses(&tree, "disable deploy", LOCAL, "leads out of the repository");
}

#[cfg(unix)]
#[test]
fn a_link_to_the_managed_file_is_refused() {
    let tree = machine();
    let policy = tree.top.join("policy/managed-settings.json");
    tree.write(&policy, "{}").link(tree.at_home(SETTINGS), &policy);
    refuses(&tree, "disable tidy --home ../home --managed ../policy", "managed-settings.json", "ask whoever");
}
