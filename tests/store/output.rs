//! The self-check in each format.

use serde_json::json;

use crate::fixture::*;
use crate::support::{Tree, VIEW, assert_fits_schema};

/// One error, one warning and one advisory.
fn troubled() -> Tree {
    let old = with(row("a\u{1b}[2J", "deleted"), &[("observation.detail", json!("v9.0.0"))]);
    let tree = generated(&[ruled(&[]), old]);
    shears(&tree, "Prunes.", "");
    tree
}

#[test]
fn text_keeps_the_python_tools_streams_and_hides_no_advisory() {
    let run = self_check(&troubled(), &[]).exits(1);
    let starts = |text: &str| {
        text.lines().filter_map(|line| Some(line.split_once(' ')?.0.to_owned())).collect::<Vec<_>>()
    };
    assert_eq!(starts(&run.stderr), ["read", "error:", "", "warning:", ""], "{run}");
    assert_eq!(starts(&run.stdout), ["advisory:", "", "SELF-CHECK"], "{run}");
    assert!(!run.stderr.contains('\u{1b}'));
    run.says(&format!("error: {SKILL}:5: row 0 (prune -> garden:shears): "))
        .prints("SELF-CHECK broken: 1 problem(s), 2 row(s) checked\n");
}

#[test]
fn json_fits_its_schema_however_far_the_check_got() {
    let unparsable = generated(&[]);
    unparsable.write(crate::support::STORE, "{");
    for (tree, status) in
        [(troubled(), "broken"), (generated(&[]), "ok"), (Tree::new(), "degraded"), (unparsable, "broken")]
    {
        let report = self_check(&tree, &["--json"]).json();
        assert_fits_schema("self-check", &report);
        assert_eq!(report["status"], status);
    }
}

#[test]
fn the_other_formats_carry_every_finding() {
    let tree = troubled();
    let sarif = self_check(&tree, &["--format", "sarif"]).exits(1).json();
    assert_eq!(sarif["runs"][0]["results"].as_array().unwrap().len(), 3);
    self_check(&tree, &["--format", "github"]).exits(1).prints(&format!("::error file={SKILL},line=5,"));
    self_check(&tree, &["--format", "markdown"]).exits(1).prints("- **warning** `version-drift`");
    self_check(&tree, &["--out", "../result.txt"]).exits(1);
    assert!(tree.read("../result.txt").contains("[boundary-missing]"));
}

#[test]
fn checking_changes_nothing() {
    let tree = troubled();
    std::fs::remove_file(tree.path(VIEW)).unwrap();
    let before = tree.files();
    self_check(&tree, &[]).exits(1).says("[view-missing]");
    tree.run(&["generate", "--check"]).exits(1).says("is missing");
    assert_eq!(tree.files(), before);
}
