use serde_json::{Value, json};

use crate::build::Build;
use crate::imported::extracted;
use crate::support::{PIN, STORE, Tree, assert_fits_schema};

fn pin(tree: &Tree, build: &Build) -> Value {
    build.install(tree);
    // Two stand-ins written in one instant could pass for one executable.
    std::fs::remove_dir_all(&tree.home).unwrap();
    tree.run(&["inventory", "--pin"]).exits(0);
    tree.json(PIN)
}

fn with_weed(version: &'static str) -> Build {
    Build::new(version).skill("weed", "Pull up plants").skill("simplify", "Tidy up").tool("Spade")
}

#[test]
fn pinning_again_changes_nothing() {
    let tree = Tree::new();
    assert_fits_schema("inventory", &pin(&tree, &with_weed("2.1.400")));
    let before = tree.files();
    tree.run(&["inventory", "--pin"]).exits(0).says("already knows");
    assert_eq!(tree.files(), before);
}

#[test]
fn a_release_that_changes_no_surface_changes_two_lines() {
    let tree = Tree::new();
    pin(&tree, &with_weed("2.1.400"));
    tree.commit();
    pin(&tree, &with_weed("2.1.401"));
    assert_eq!(tree.git(&["diff", "--numstat"]), format!("2\t2\t{PIN}\n"));
}

#[test]
fn a_machine_that_knows_less_drops_nothing() {
    let tree = Tree::new();
    let full = pin(&tree, &with_weed("2.1.400"));

    tree.run(&["inventory", "--pin", "--no-capture"]).exits(0);
    assert_eq!(tree.json(PIN), full);
    assert_eq!(
        pin(&tree, &Build::new("2.1.390").skill("simplify", "Older words").skill("sickle", "Since dropped")),
        full
    );
    assert_eq!(pin(&tree, &Build::new("2.1.400")), full);
    tree.program("claude", "exit 1");
    tree.run(&["inventory", "--pin"]).exits(3).says("capture failed");
    assert_eq!(tree.json(PIN), full);
}

#[test]
fn what_a_later_build_lacks_is_retired_and_the_catalogue_does_not_bring_it_back() {
    let tree = Tree::new();
    pin(&tree, &with_weed("2.1.400"));
    let later = pin(&tree, &Build::new("2.1.401"));
    for (lane, name) in
        [("bundled_skills", "weed"), ("bundled_skills", "simplify"), ("builtin_tools", "Spade")]
    {
        assert_eq!(later[lane][name], Value::Null);
        assert_eq!(
            [&later["retired"][name]["last_seen"], &later["retired"][name]["gone_in"]],
            ["2.1.400", "2.1.401"]
        );
    }
    assert!(later["builtin_commands"]["resume"].is_object(), "no capture ever saw it, so none can miss it");

    tree.run(&["inventory", "--pin", "--no-capture"]).exits(0);
    assert_eq!(tree.json(PIN), later);
    assert_eq!(pin(&tree, &with_weed("2.1.400")), later);
    let back = pin(&tree, &with_weed("2.1.402"));
    assert!(back["bundled_skills"]["weed"].is_object() && back["retired"]["weed"].is_null());
}

#[test]
fn a_moved_or_renamed_surface_is_pinned_once() {
    let tree = Tree::new();
    pin(&tree, &Build::new("2.1.400").command("recap", "Sum up", &[]).command("compact", "Make room", &[]));
    let later = pin(
        &tree,
        &Build::new("2.1.401").skill("recap", "Sum up").command("squeeze", "Make room", &["compact"]),
    );
    assert!(later["bundled_skills"]["recap"].is_object() && later["builtin_commands"]["recap"].is_null());
    assert!(
        later["builtin_commands"]["squeeze"].is_object() && later["builtin_commands"]["compact"].is_null()
    );
    tree.run(&["inventory", "--pin", "--no-capture"]).exits(0);
    assert_eq!(tree.json(PIN), later);
}

#[test]
fn a_failed_capture_does_not_degrade_everybody_who_uses_the_pin() {
    let tree = Tree::new();
    tree.program("claude", "exit 1");
    tree.run(&["inventory", "--pin"]).exits(3);
    let pinned = tree.read(PIN);
    assert!(!pinned.contains(tree.top.to_str().unwrap()));
    assert_eq!(tree.json(PIN)["integrity"]["status"], "ok");
}

#[test]
fn an_extraction_outlives_a_capture_that_cannot_see_it() {
    let tree = Tree::new();
    tree.write_json(
        "in.json",
        &extracted("2.1.300", json!({ "prune": { "description": "Trim dead branches" } })),
    );
    tree.run(&["inventory", "--inventory", "in.json", "--pin"]).exits(0);
    let joined = pin(&tree, &Build::new("2.1.400"));
    let prune = &joined["bundled_skills"]["prune"];
    assert_eq!(
        [&prune["source"], &prune["last_seen"], &joined["integrity"]["cli_version"]],
        ["imported", "2.1.300", "2.1.400"]
    );
}

#[test]
fn a_pin_keeps_its_line_ends_and_unknown_keys() {
    let tree = Tree::new();
    let mut edited = pin(&tree, &with_weed("2.1.400"));
    edited["owner"] = json!("docs team");
    tree.write(PIN, format!("{edited:#}\n").replace('\n', "\r\n"));
    assert_eq!(pin(&tree, &with_weed("2.1.401"))["owner"], "docs team");
    assert!(!tree.read(PIN).replace("\r\n", "").contains('\n'));
}

#[test]
fn a_pin_that_cannot_be_read_is_never_replaced() {
    for (text, cause) in [("<<<<<<< ours\n{}\n", "merge-conflict"), ("{\"schema\": 2}", "upgrade skillvet")] {
        let tree = Tree::new();
        tree.write(PIN, text).run(&["inventory", "--pin"]).exits(1).says(cause);
        assert_eq!(tree.read(PIN), text);
    }
}

#[test]
fn a_pinned_repository_is_ok_and_never_asks_the_installed_build() {
    let tree = Tree::new();
    tree.skill("garden", "weed", "Pull up plants");
    pin(&tree, &with_weed("2.1.400"));
    tree.program("claude", "exit 1");
    let report = tree.run(&["detect"]).exits(0).prints("Pull up plants").json();
    assert_eq!(
        [&report["integrity"]["cli_version"], &report["integrity"]["counts_are"]],
        ["2.1.400", "floors"]
    );
}

#[test]
fn a_built_in_from_after_the_pinned_release_asks_nothing_until_its_release_is_pinned() {
    let tree = Tree::new();
    tree.skill("garden", "ship-local", "Water the roses.");
    pin(&tree, &Build::new("2.1.284"));
    tree.run(&["init"]).exits(0);
    let is_proposed =
        || tree.run(&["detect", "--scorer", "lexical"]).stdout.contains("`ship-local` is listed");
    assert!(!is_proposed());
    tree.run(&["check"]).exits(0);

    let old = tree.top.join("old.json");
    tree.write_json(&old, &tree.json(PIN));
    pin(&tree, &Build::new("2.1.358"));
    let diff = tree.run(&["inventory", "--diff", old.to_str().unwrap(), "--json"]).json();
    assert!(diff["added"].to_string().contains("ship-local"), "{diff}");
    assert!(is_proposed());
    tree.run(&["check"]).exits(1).prints("ship-local -> garden:ship-local");
}

#[test]
fn nothing_names_a_version_later_than_the_pinned_one() {
    let tree = Tree::new();
    tree.skill("garden", "resume", "Water the roses.");
    pin(&tree, &Build::new("2.1.284"));
    tree.run(&["init"]).exits(0);
    let pair = ["rule", "--native", "resume", "--component", "garden:resume", "--verdict", "prefer-ours"];
    tree.run(&[&pair[..], &["--reason", "Roses.", "--trigger", "a release waters roses"]].concat()).exits(0);
    let collisions = tree.run(&["collisions", "--repo", "."]).prints("/resume").stdout;
    for said in [tree.json(STORE)["rows"].to_string(), collisions] {
        assert!(!said.contains("seen in"), "{said}");
    }
}
