//! Version bumps and changelog entries.

use serde_json::json;

use crate::garden::*;
use crate::support::{Run, STORE, Tree};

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
    bump(tree.commit());
    let today = row(&tree)["recheck"]["verified"].as_str().unwrap().to_owned();
    let entry = format!(
        "## [1.2.10] - {today}\n\n### Changed\n\n* `hedge`: updates what it says about the bundled `prune` skill.\n\n"
    );
    assert_eq!(tree.read(CHANGELOG), format!("{head}{entry}{tail}"));
}

#[test]
fn edits_since_the_last_commit_share_one_bump() {
    let tree = garden();
    tree.commit();
    rule(&tree, "prune", "complementary", &[]);
    bump(&tree);
    assert!(
        tree.read(CHANGELOG).contains("now says how it relates to"),
        "a Boundary-only edit is released too"
    );

    tree.run(&[&["apply", "garden", "--yes", "--bump"], SPLIT].concat()).exits(0);
    bump(&tree);
    assert_eq!(tree.json(MANIFEST)["version"], "1.2.10");
    assert_eq!(tree.read(CHANGELOG).matches("\n- ").count(), 1);
}

#[test]
fn a_plugin_with_no_version_is_given_none() {
    let tree = garden();
    tree.write_json(MANIFEST, &json!({ "name": "garden" }));
    rule(&tree, "prune", "complementary", SPLIT);
    bump(&tree);
    assert_eq!(tree.json(MANIFEST), json!({ "name": "garden" }));
    assert!(tree.read(CHANGELOG).contains("now says how it relates to"));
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

fn version(tree: &Tree) -> String {
    tree.json(MANIFEST)["version"].as_str().unwrap().to_owned()
}

/// A released plugin, and then a ruling that is committed with no bump.
fn owing() -> Tree {
    let tree = garden();
    tree.commit();
    rule(&tree, "prune", "complementary", &[]);
    tree.commit();
    tree
}

fn is_reminded(tree: &Tree) -> bool {
    apply(tree).stderr.contains("--bump")
}

#[test]
fn a_committed_ruling_is_bumped_once_whatever_else_happened_to_the_manifest() {
    let tree = owing();
    edit(&tree, MANIFEST, "\"name\"", "\"license\": \"MIT\", \"name\"");
    assert!(is_reminded(tree.commit()));
    bump(&tree);
    assert_eq!(version(&tree), "1.2.10");
    assert!(tree.read(CHANGELOG).contains("now says how it relates to"));
    for said in ["already has a new version, 1.2.10", "since its version became 1.2.10"] {
        let before = tree.files();
        tree.run(&["apply", "garden", "--yes", "--bump"]).exits(0).says(said);
        assert!(!is_reminded(&tree));
        assert_eq!(tree.files(), before);
        tree.commit();
    }
    rule(&tree, "mulch", "complementary", &[]);
    bump(tree.commit());
    assert_eq!(version(&tree), "1.2.11");
    assert_eq!(tree.read(CHANGELOG).matches("`prune`").count(), 1);
}

#[test]
fn a_bump_by_hand_settles_it_committed_or_not() {
    let tree = owing();
    edit(&tree, MANIFEST, "1.2.9", "2.0.0");
    assert!(!is_reminded(&tree) && !is_reminded(tree.commit()));
}

#[test]
fn a_ruling_that_a_merged_bump_did_not_hold_is_still_owed() {
    let tree = owing();
    tree.git(&["switch", "--quiet", "--create", "release", "HEAD~"]);
    edit(&tree, MANIFEST, "1.2.9", "2.0.0");
    tree.commit().git(&["switch", "--quiet", "main"]);
    tree.git(&["merge", "--quiet", "--no-edit", "release"]);
    bump(&tree);
    assert_eq!(version(&tree), "2.0.1");
}

#[test]
fn a_version_in_the_marketplace_is_followed_past_other_plugins_bumps() {
    let tree = garden();
    let list = |other: &str| {
        let garden = json!({ "name": "garden", "source": "./plugins/garden", "version": "1.0.0" });
        let other = json!({ "name": "x", "source": "./x", "version": other });
        tree.write_json(MARKETPLACE, &json!({ "plugins": [other, garden] })).commit();
    };
    tree.write_json(MANIFEST, &json!({ "name": "garden" }));
    list("1");
    rule(&tree, "prune", "complementary", &[]);
    list("2");
    bump(&tree);
    assert_eq!(tree.json(MARKETPLACE)["plugins"][1]["version"], "1.0.1");
}

#[test]
fn outside_git_the_changelog_says_what_was_released() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[]);
    bump(&tree);
    bump(&tree);
    assert_eq!(version(&tree), "1.2.10");
}

#[test]
fn with_no_manifest_it_says_so() {
    let tree = garden();
    std::fs::remove_file(tree.path(MANIFEST)).unwrap();
    rule(tree.commit(), "prune", "complementary", &[]);
    tree.run(&["apply", "garden", "--yes", "--bump"]).exits(0).says("has no plugin manifest");
    assert!(!tree.path(CHANGELOG).exists());
}

#[test]
fn a_repository_that_keeps_one_changelog_gets_no_second() {
    let note = "`hedge`: now says how it relates to the bundled `prune` skill.";
    let (old, ours) = ("## 7.0.0\n\n- Old.\n", format!("- garden 1.2.10: {note}"));
    for (before, after) in [
        (format!("# Log\n\n{old}"), format!("# Log\n\n## Unreleased\n\n{ours}\n\n{old}")),
        (format!("## [Unreleased]\n\n- A.\n\n{old}"), format!("## [Unreleased]\n\n- A.\n{ours}\n\n{old}")),
        (
            "## Unreleased\n\n### Changed\n\n- A.\n\n### Fixed\n\n- B.\n".to_owned(),
            format!("## Unreleased\n\n### Changed\n\n- A.\n{ours}\n\n### Fixed\n\n- B.\n"),
        ),
        (
            "## Unreleased\r\n\r\n### Fixed\r\n\r\n- B.\r\n".to_owned(),
            format!("## Unreleased\r\n\r\n### Fixed\r\n\r\n- B.\r\n\r\n### Changed\r\n\r\n{ours}\r\n"),
        ),
    ] {
        let tree = owing();
        bump(tree.write("CHANGELOG.md", before));
        bump(&tree);
        assert_eq!(tree.read("CHANGELOG.md"), after);
        assert!(!tree.path(CHANGELOG).exists());
    }

    let tree = owing();
    bump(tree.write("CHANGELOG.md", "# Log\n\n## 1.2.9\n\n- Old.\n"));
    assert!(
        tree.read("CHANGELOG.md").starts_with("# Log\n\n## 1.2.10 - "),
        "it goes by the plugin's versions"
    );
}

const PRUNE: &str = "the bundled `prune` skill";
const TALLY: &str = "the built-in `tally` command";

/// The bullets of the changelog's newest entry.
fn newest(tree: &Tree) -> Vec<String> {
    let log = tree.read(CHANGELOG);
    let entry = log.split("\n## ").nth(1).unwrap();
    entry.lines().filter_map(|line| line.strip_prefix("- ")).map(str::to_owned).collect()
}

#[test]
fn each_skill_gets_one_line_whatever_was_written_into_it() {
    let tree = garden();
    tree.skill("garden", "lawn", "Mows a lawn.").commit();
    for skill in ["garden:lawn", "garden:hedge"] {
        try_rule(&tree, "prune", skill, "complementary", &[SPLIT, &["--native", "tally"]].concat()).exits(0);
    }
    bump(&tree);
    let line = |skill| format!("`{skill}`: now says how it relates to {PRUNE} and {TALLY}.");
    assert_eq!(newest(&tree), ["hedge", "lawn"].map(line));

    tree.commit();
    for skill in ["garden:lawn", "garden:hedge"] {
        try_rule(&tree, "tally", skill, "defer", &[]).exits(0);
    }
    rule(&tree, "prune", "complementary", &["--theirs", "one twig"]);
    bump(&tree);
    let hedge = format!("`hedge`: updates what it says about {PRUNE}; no longer mentions {TALLY}.");
    assert_eq!(newest(&tree), [hedge, format!("`lawn`: no longer mentions {TALLY}.")]);
}

#[test]
fn a_second_run_replaces_our_lines_for_that_version_and_keeps_a_persons() {
    let by_0_1_0 = format!("`hedge`: add a Boundary section for {PRUNE}.");
    let edited = format!("`hedge`: now says how it relates to {PRUNE}. Thanks, Ann.");
    for (path, heading, label) in
        [(CHANGELOG, "1.2.10", ""), ("CHANGELOG.md", "Unreleased", "garden 1.2.10: ")]
    {
        let tree = owing();
        edit(&tree, MANIFEST, "1.2.9", "1.2.10");
        let log = |first: &str| {
            format!(
                "## {heading}\r\n\r\n* {label}{first}\r\n* {label}{edited}\r\n\r\n## 0.9.0\r\n\r\n* {by_0_1_0}\r\n"
            )
        };
        tree.write(path, log(&by_0_1_0));
        rule(&tree, "tally", "complementary", &[]);
        bump(&tree);
        assert_eq!(
            tree.read(path),
            log(&format!("`hedge`: now says how it relates to {PRUNE} and {TALLY}."))
        );
    }
}

#[test]
fn outside_git_a_line_by_0_1_0_counts_as_released() {
    let tree = garden();
    rule(&tree, "prune", "complementary", &[]);
    bump(tree.write(CHANGELOG, format!("## 1.2.9\n\n- `hedge`: add a Boundary section for {PRUNE}.\n")));
    assert_eq!(version(&tree), "1.2.9");
}

#[test]
fn a_rename_is_logged_as_one() {
    for more in [SPLIT, &["--no-bake"]] {
        let tree = garden();
        edit(&tree, SKILL, "a whole hedge.", "a whole hedge, as /garden:hedge.");
        rule(&tree, "prune", "complementary", more);
        bump(&tree);
        tree.commit().run(&["rename", "garden:hedge", "topiary", "--yes"]).exits(0).says(REMINDER);
        bump(tree.commit());
        assert_eq!(newest(&tree), ["`topiary`: renamed from `hedge`."]);
    }
}

#[test]
fn another_skill_with_the_same_verdict_is_no_rename() {
    let tree = owing();
    bump(&tree);
    tree.commit().skill("garden", "lawn", "Mows a lawn.");
    try_rule(&tree, "prune", "garden:lawn", "complementary", &[]).exits(0);
    let mut store = tree.json(STORE);
    store["rows"].as_array_mut().unwrap().retain(|row| row["component"]["skill"] != "hedge");
    tree.write_json(STORE, &store);
    std::fs::remove_dir_all(tree.path(SKILL).parent().unwrap()).unwrap();
    bump(&tree);
    let lawn = format!("`lawn`: now says how it relates to {PRUNE}.");
    assert_eq!(newest(&tree), ["`hedge`: is no longer in the plugin.", &lawn]);
}

const REMINDER: &str = "users receive this once the version changes: skillvet apply garden --bump\n";

#[test]
fn a_change_on_the_command_line_names_the_bump_only_where_users_need_one() {
    let tree = garden();
    let is_silent = |run: Run| assert!(!run.stderr.contains("version changes"), "{}", run.stderr);
    rule(tree.commit(), "prune", "complementary", &[]).says(REMINDER);
    is_silent(rule(&tree, "tally", "complementary", &["--no-bake"]));
    bump(&tree);
    is_silent(rule(&tree, "mulch", "complementary", &[]));

    tree.skill("garden", "lawn", "Mows a lawn.").commit();
    tree.run(&["rename", "garden:lawn", "turf", "--yes"]).exits(0).says("raise that of garden by hand");

    tree.write_json(MANIFEST, &json!({ "name": "garden" })).commit();
    is_silent(rule(&tree, "prune", "prefer-ours", &[]));
    is_silent(tree.run(&["rename", "garden:hedge", "topiary", "--yes"]).exits(0));
}
