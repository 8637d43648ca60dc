//! Skills that a channel never gets as far as, and skills that it should not have found.

use serde_json::json;

use crate::fixture::{audit, defects, internal_skill, marketplace, offered, only_defect, repository, skill};

#[test]
fn a_root_skill_hides_the_rest_and_they_are_listed() {
    let tree = repository(&["", "skills/brew", "skills/steep"]);
    let finding = only_defect(&tree, "hidden-by-root", &["hides 2 skills", "`brew` and `steep`"]);
    assert_eq!(finding["paths"], json!(["SKILL.md", "skills/brew/SKILL.md", "skills/steep/SKILL.md"]));
}

#[test]
fn a_repository_that_is_one_skill_ships() {
    audit(&repository(&["", "tests/fixtures/sample"])).exits(0);
}

#[test]
fn a_deep_skill_is_lost_only_in_a_mixed_layout() {
    let tree = repository(&["skills/ads/sdk/web/start"]);
    assert_eq!(offered(&audit(&tree).exits(0)), json!(["start"]));
    skill(&tree, "skills/flat", "flat", "Lies flat.");
    only_defect(&tree, "too-deep", &["depth 4 exceeds the limit of 3", "skills 1.7.4", "`start`"]);
}

#[test]
fn a_parent_skill_hides_its_children() {
    let tree = repository(&["skills/tea", "skills/tea/green", "skills/tea/black"]);
    let finding = only_defect(&tree, "hidden-by-parent", &["2 skills", "`black` and `green`"]);
    assert_eq!(finding["paths"][0], "skills/tea/SKILL.md");
}

#[test]
fn a_skill_file_in_a_plugins_container_hides_its_skills_from_claude_code_alone() {
    let tree = repository(&["p/skills", "p/skills/brew"]);
    marketplace(&tree, json!([{ "name": "p", "source": "./p" }]));
    let run = audit(&tree).exits(1);
    assert_eq!(run.json()["plugins"]["p"], json!(["skills"]));
    assert!(
        run.findings("hidden-by-parent")[0]["detail"].as_str().unwrap().contains("No plugin loads 1 skill")
    );
}

#[test]
fn category_folders_in_a_plugin_are_too_deep_for_claude_code() {
    let tree = repository(&["skills/tea/green"]);
    marketplace(&tree, json!([{ "name": "p", "source": "./" }]));
    only_defect(&tree, "too-deep", &["No plugin loads 1 skill: `green`"]);
}

#[test]
fn one_stray_skill_turns_off_the_fallback() {
    let tree = repository(&["plugins/a/skills/brew", "plugins/b/skills/steep"]);
    audit(&tree).exits(0);
    skill(&tree, ".claude/skills/release", "release", "Cuts a release.");
    let finding = only_defect(&tree, "fallback-off", &["`release`", "`brew` and `steep`"]);
    assert_eq!(finding["paths"][0], ".claude/skills/release/SKILL.md");
    internal_skill(&tree, ".claude/skills/release", "release");
    assert_eq!(offered(&audit(&tree).exits(0)), json!(["brew", "steep"]));
}

#[test]
fn a_stray_that_git_does_not_track_costs_users_nothing() {
    let tree = repository(&["plugins/a/skills/brew"]);
    tree.commit();
    skill(&tree, ".claude/skills/mine", "mine", "Tidy my notes.");
    assert_eq!(audit(&tree).exits(0).findings("fallback-off")[0]["severity"], "note");
}

#[test]
fn a_plugin_missing_from_the_marketplace_is_not_searched() {
    let tree = repository(&["plugins/a/skills/brew", "plugins/b/skills/steep"]);
    marketplace(&tree, json!([{ "name": "a", "source": "./plugins/a" }]));
    only_defect(&tree, "unsearched-folder", &["`steep`", "marketplace.json"]);
}

#[test]
fn a_contributor_skill_leaks_through_its_unmarked_copy() {
    let tree = repository(&[".agents/skills/triage"]);
    internal_skill(&tree, ".claude/skills/triage", "triage");
    only_defect(
        &tree,
        "leaked-skill",
        &["through .agents/skills", "Mark every copy `metadata.internal: true`"],
    );
    internal_skill(&tree, ".agents/skills/triage", "triage");
    assert!(audit(&tree).exits(0).findings("leaked-skill").is_empty());
}

#[test]
fn project_skills_leak_only_from_a_repository_that_publishes() {
    let tree = repository(&[".claude/skills/release"]);
    assert_eq!(audit(&tree).exits(0).findings("leaked-skill")[0]["severity"], "note");
    skill(&tree, "skills/brew", "brew", "Makes tea.");
    only_defect(&tree, "leaked-skill", &["`release`"]);
}

#[test]
fn the_fallback_leaks_fixtures() {
    only_defect(
        &repository(&["plugins/a/skills/brew", "tests/fixtures/dummy"]),
        "leaked-skill",
        &["`dummy`"],
    );
}

#[test]
fn an_untracked_skill_is_offered_locally_and_flagged() {
    let tree = repository(&["skills/brew"]);
    tree.write(".gitignore", "secret\n").commit();
    skill(&tree, "skills/secret", "secret", "Is ignored.");
    skill(&tree, ".claude/skills/mine", "mine", "Tidy my notes.");
    assert_eq!(offered(&audit(&tree)), json!(["brew", "mine", "secret"]));
    only_defect(&tree, "untracked-skill", &["1 skill", "`secret`"]);
    tree.git(&["add", "--force", "skills"]);
    assert!(defects(&audit(&tree).exits(0)).is_empty());
}

#[cfg(unix)]
#[test]
fn a_linked_folder_loads_in_a_plugin_and_is_never_offered() {
    let tree = repository(&["skills/brew", "store/deep/steep"]);
    tree.link("skills/steep", "../store/deep/steep");
    marketplace(&tree, json!([{ "name": "p", "source": "./" }]));
    assert_eq!(audit(&tree).json()["plugins"]["p"], json!(["brew", "steep"]));
    assert_eq!(only_defect(&tree, "linked-folder", &["`steep`"])["paths"][0], "skills/steep");
}

#[cfg(unix)]
#[test]
fn dangling_links_in_one_folder_are_one_finding() {
    let tree = repository(&["skills/brew"]);
    tree.link("skills/gone", "../old/gone")
        .link("skills/lost/SKILL.md", "../../old.md")
        .link("docs/logo", "nowhere");
    assert_eq!(only_defect(&tree, "dangling-link", &["2 dangling links"])["name"], "skills");
}

#[test]
fn a_skill_file_in_the_wrong_case_is_flagged() {
    let tree = repository(&["skills/brew"]);
    tree.write("skills/steep/skill.md", "---\nname: steep\ndescription: Steeps.\n---\n");
    tree.write("skills/brew/reference/skill.md", "A page.");
    let found = audit(&tree).exits(1).findings("misnamed-file");
    assert_eq!(found[0]["paths"], json!(["skills/steep/skill.md"]));
    // Also where the file system ignores case.
    assert!(!audit(&tree).stdout.contains("steep/SKILL.md"));
}
