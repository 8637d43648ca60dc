//! Descriptions that compete.

use serde_json::json;

use crate::machine::{Findings, Machine, described, holds};
use crate::support::Tree;

pub const QUICK: &str = "Run the project's tests now and summarise failing tests.";
pub const SUITE: &str = "Run the project's tests locally and summarise failing tests.";

#[test]
fn six_test_runners_are_one_cluster() {
    let tree = Tree::new();
    tree.personal("quick-runner", QUICK).personal("suite-runner", SUITE);
    tree.personal("test-run", "Run the test suite and report failures. Use when the user asks to run tests.");
    tree.personal(
        "test-quick",
        "Run the fast tests and report failures. Use when the user wants to run tests quickly.",
    );
    tree.project(
        "test-full",
        "Run the complete test suite, including integration tests, and report the results.",
    );
    tree.project("run-tests", "Execute tests and report which tests fail.");
    tree.project("issues", "Process GitHub issues end to end with a TDD workflow, then open a pull request.");
    let finding = tree.audit().exits(1).only("description-overlap");
    assert_eq!(finding["name"], "quick-runner / suite-runner / +4");
    holds(&finding["detail"], "These 6 skills compete for one request");
    holds(&finding["detail"], "shared words: ");
    assert!(
        finding["words"].as_array().unwrap().iter().any(|word| word.as_str().unwrap().starts_with("test"))
    );
}

#[test]
fn advice_on_a_repository_that_is_no_plugin_names_no_namespace() {
    let tree = Tree::new();
    for (name, description) in [("quick-runner", QUICK), ("suite-runner", SUITE), ("init", "Plant seeds.")] {
        tree.write(format!("{name}/SKILL.md"), described(name, description));
    }
    let report = tree.run(&["collisions", "--json", "--repo", "."]).exits(1);
    holds(&report.findings("builtin-name")[0]["fix"], "`skillvet rename init NEW-NAME`");
    assert_eq!(report.findings("description-overlap").len(), 1);
    for finding in report.json()["findings"].as_array().unwrap() {
        let advice = format!("{} {} {}", finding["name"], finding["detail"], finding["fix"]);
        assert!(!advice.contains("repo:") && !advice.contains("plugin"), "{advice}");
    }
}

#[test]
fn the_threshold_is_inclusive_and_the_score_is_a_number() {
    let tree = Tree::new();
    tree.personal("quick-runner", QUICK).personal("suite-runner", SUITE);
    let score = tree.audit().only("description-overlap")["score"].as_f64().unwrap();
    tree.collisions(&["--json", "--overlap", &score.to_string()]).only("description-overlap");
    tree.collisions(&["--json", "--overlap", &(score + 0.001).to_string()]).is_clean();
}

#[test]
fn one_description_under_two_names_always_competes() {
    let tree = Tree::new();
    tree.personal("amber-owl-lantern", "Lint.").personal("quiet-river-stone", "Lint.");
    assert_eq!(tree.audit().only("description-overlap")["score"], 1.0);
}

#[test]
fn shared_boilerplate_is_no_likeness() {
    let tree = Tree::new();
    let boilerplate = "Part of the Acme platform toolkit, maintained by the developer productivity group for internal staff.";
    for (name, job) in [
        ("menu", "Plan weekly dinners"),
        ("wine", "Pair bottles with cheese"),
        ("tea", "Steep green leaves"),
        ("bike", "Adjust derailleur gears"),
        ("tax", "File quarterly returns"),
        ("knit", "Count scarf stitches"),
        ("bees", "Inspect hive frames"),
        ("sail", "Trim the jib"),
    ] {
        tree.personal(name, &format!("{job}. {boilerplate}"));
    }
    tree.audit().is_clean();
}

#[test]
fn only_what_the_model_chooses_between_competes() {
    let tree = Tree::new();
    tree.personal("quick-runner", QUICK).write(".claude/agents/suite.md", described("suite-runner", SUITE));
    let by_hand = format!("---\ndescription: {SUITE}\ndisable-model-invocation: true\n---\n");
    tree.write(".claude/skills/by-hand/SKILL.md", by_hand).audit().is_clean();

    tree.write(".claude/agents/quick.md", described("quick-agent", QUICK));
    assert_eq!(tree.audit().only("description-overlap")["name"], "quick-agent / suite-runner (agent)");
}

#[test]
fn a_repository_is_compared_with_itself_and_not_with_what_is_installed() {
    let tree = Tree::new();
    tree.skill("app", "quick-runner", QUICK).personal("suite-runner", SUITE);
    tree.write("plugins/app/commands/quick.md", described("quick", QUICK));
    tree.run(&["collisions", "--json", "--repo", "."]).is_clean();

    std::fs::remove_file(tree.path("plugins/app/commands/quick.md")).unwrap();
    tree.skill("lib", "suite-runner", SUITE);
    let finding = tree.run(&["collisions", "--json", "--repo", "."]).exits(1).only("description-overlap");
    assert_eq!(finding["name"], "app:quick-runner / lib:suite-runner");
    assert_eq!(
        (&finding["paths"][0], &finding["line"]),
        (&json!("plugins/app/skills/quick-runner/SKILL.md"), &json!(3))
    );
}
