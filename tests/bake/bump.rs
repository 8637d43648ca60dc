//! Version bumps and changelog entries.

use serde_json::json;

use crate::garden::*;
use crate::support::Tree;

const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

fn bump(tree: &Tree) {
    tree.run(&["apply", "garden", "--yes", "--bump"]).exits(0);
}

#[test]
fn only_the_versions_of_the_plugin_change_in_its_manifests() {
    let tree = garden();
    let listed = r#"{"version":"1.2.9","plugins":[{"name":"x","source":"./x","version":"1.2.9"}, {"name":"garden","source":"./plugins/garden", "version" : "VERSION"}]}"#;
    tree.write(MARKETPLACE, listed.replace("VERSION", "1.2.9"));
    rule(&tree, "prune", "complementary", SPLIT);
    bump(&tree);
    assert_eq!(tree.read(MANIFEST), "{\n    \"name\": \"garden\",\n    \"version\": \"1.2.10\"\n}\n");
    assert_eq!(tree.read(MARKETPLACE), listed.replace("VERSION", "1.2.10"));
    assert!(tree.read(CHANGELOG).starts_with("# Changelog\n\n## 1.2.10 - "));
}

#[test]
fn the_entry_takes_the_changelogs_style_and_goes_below_unreleased() {
    let tree = garden();
    let (head, tail) =
        ("# Log\n\n## [Unreleased]\n\n", "## [1.2.9] - 2026-01-01\n\n### Fixed\n\n* A thing.\n");
    tree.write(CHANGELOG, format!("{head}{tail}"));
    rule(&tree, "prune", "complementary", SPLIT);
    bump(&tree);
    let today = row(&tree)["recheck"]["verified"].as_str().unwrap().to_owned();
    let entry = format!(
        "## [1.2.10] - {today}\n\n### Changed\n\n* `hedge`: add a description phrase for the bundled `prune` skill.\n\n"
    );
    assert_eq!(tree.read(CHANGELOG), format!("{head}{entry}{tail}"));
}

#[test]
fn edits_since_the_last_commit_share_one_bump() {
    let tree = garden();
    tree.commit();
    rule(&tree, "prune", "complementary", &[]);
    bump(&tree);
    assert!(tree.read(CHANGELOG).contains("add a Boundary section"), "a Boundary-only edit is released too");

    tree.run(&[&["apply", "garden", "--yes", "--bump"], SPLIT].concat()).exits(0);
    bump(&tree);
    assert_eq!(tree.json(MANIFEST)["version"], "1.2.10");
    assert_eq!(tree.read(CHANGELOG).matches("\n- ").count(), 2);
}

#[test]
fn a_plugin_with_no_version_is_given_none() {
    let tree = garden();
    tree.write_json(MANIFEST, &json!({ "name": "garden" }));
    rule(&tree, "prune", "complementary", SPLIT);
    bump(&tree);
    assert_eq!(tree.json(MANIFEST), json!({ "name": "garden" }));
    assert!(tree.read(CHANGELOG).contains("add a description phrase"));
}

#[test]
fn a_version_with_no_number_stops_the_whole_change() {
    let tree = garden();
    edit(&tree, MANIFEST, "1.2.9", "latest");
    rule(&tree, "prune", "complementary", SPLIT);
    let before = tree.files();
    tree.run(&["apply", "garden", "--yes", "--bump"]).exits(1).says("`latest` has no number");
    assert_eq!(tree.files(), before);
}
