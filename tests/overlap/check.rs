use serde_json::json;

use crate::garden::*;
use crate::support::{PIN, STORE, Tree, VIEW, assert_fits_schema};

/// An unruled overlap, two skills that compete, and one that the installer drops.
pub fn troubled() -> Tree {
    let tree = with_store();
    tree.skill("kitchen", "bake-bread", "Bake a sourdough loaf from a starter, with proofing times.");
    tree.skill("kitchen", "bread-baker", "Bake a sourdough loaf from your starter, with the proofing times.");
    tree.write("plugins/kitchen/skills/soup/SKILL.md", "---\nname: soup\ndescription: Use when: cold\n---\n");
    tree
}

pub fn failing(tree: &Tree) -> Vec<String> {
    let report = tree.run(&["check", "--json"]).json();
    assert_fits_schema("check", &report);
    let audits = report["audits"].as_array().unwrap().iter().filter(|audit| audit["failing"] != 0);
    audits.map(|audit| audit["audit"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn one_run_covers_every_audit_and_so_does_the_backlog() {
    let tree = troubled();
    let before = tree.files();
    assert_eq!(failing(&tree), ["overlap", "collisions", "distribution"]);
    assert_eq!(tree.files(), before);
    tree.run(&["init", "--backlog"]).exits(0);
    tree.run(&["check"]).exits(0).prints("in the backlog").prints("CHECK ok");

    tree.write(VIEW, tree.read(VIEW).replace("## Dismissed", "## Edited"));
    assert_eq!(failing(&tree), ["self-check"]);
}

#[test]
fn an_accepted_finding_is_quiet_until_its_files_change() {
    let tree = troubled();
    let accept = |more: &[&str]| {
        tree.run(
            &[&["accept", "--rule", "description-overlap", "--reason", "One is for rye."], more].concat(),
        )
    };
    accept(&["--repo", ".", "--name", "nobody"]).exits(1).says("bake-bread");
    accept(&["--all", "--verdict", "kept"]).exits(2).says("complementary");
    accept(&["--all", "--verdict", "complementary"]).exits(0);
    assert!(tree.read(STORE).contains("One is for rye."));
    assert_eq!(failing(&tree), ["overlap", "distribution"]);
    tree.skill("kitchen", "bake-bread", "Bake a sourdough loaf from a starter, with proofing times given.");
    assert_eq!(failing(&tree), ["overlap", "collisions", "distribution"]);
}

#[test]
fn an_overlap_needs_a_ruling_and_cannot_be_accepted() {
    troubled()
        .run(&["accept", "--rule", "new-overlap", "--all", "--reason", "Later."])
        .exits(2)
        .says("skillvet review");
}

#[test]
fn with_no_store_candidates_are_counted_and_fail_nothing() {
    garden().run(&["check"]).exits(0).prints("1 candidate, not gated");
}

#[test]
fn annotations_and_sarif_point_at_the_line() {
    let tree = with_store();
    tree.run(&["check", "--format", "github"])
        .exits(1)
        .prints(&format!("::error file={PRUNER},line=3,title=new-overlap%3A "));
    let sarif = tree.run(&["check", "--format", "sarif"]).exits(1).json();
    let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
    assert_eq!(
        (place["artifactLocation"]["uri"].as_str(), place["region"]["startLine"].as_u64()),
        (Some(PRUNER), Some(3))
    );
}

#[test]
fn overlaps_are_grouped_by_component_with_the_strongest_first() {
    let tree = with_store();
    edit(&tree, PIN, |pin| {
        pin["bundled_skills"]["axe"] = json!({ "description": "Fell old trees and trim dead git branches" });
    });
    tree.skill("attic", "sweeper", "Trim dead git branches, stale tags and forgotten stashes.");
    let run = tree.run(&["check"]).exits(1);
    let lines = run.stdout.lines().filter(|line| line.contains(" -> ") || line.contains("skillvet review"));
    let starts: Vec<&str> = lines.map(|line| line.split(" (").next().unwrap().trim()).collect();
    assert_eq!(
        starts,
        [
            "error[new-overlap]: prune -> garden:prune-branches",
            "error[new-overlap]: axe -> garden:prune-branches",
            "fix: Run `skillvet review --component garden:prune-branches`.",
            "error[new-overlap]: prune -> attic:sweeper",
            "error[new-overlap]: axe -> attic:sweeper",
            "fix: Run `skillvet review --component attic:sweeper`.",
        ]
    );
    run.prints(&format!("({PRUNER}:3) may do the job of 2 built-ins")).prints("(bundled skill, 0.");
    let markdown = tree.run(&["check", "--format", "markdown"]).prints("`axe -> attic:sweeper`").stdout;
    assert_eq!(markdown.matches("`skillvet review --component").count(), 2);
    assert_eq!(tree.run(&["check", "--json"]).findings("new-overlap").len(), 4);
}
