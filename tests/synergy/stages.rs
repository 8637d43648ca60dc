use serde_json::json;

use crate::fixture::{Fixture, NONE, evidence, pairs};
use crate::support::Tree;

#[test]
fn successive_stages_pair_only_within_a_domain() {
    let tree = Tree::new();
    tree.put("one:helm-builder", "Build Helm charts for Kubernetes services.", "")
        .put("two:helm-linter", "Validate Helm charts against Kubernetes schemas.", "")
        .put("three:recipe-tester", "Test cake recipes in a domestic oven.", "");
    let report = tree.scan_repository();
    assert_eq!(pairs(&report), ["★★★ one:helm-builder two:helm-linter"]);
    assert_eq!(
        evidence(&report),
        [
            "stage plugins/one/skills/helm-builder/SKILL.md:3",
            "stage plugins/two/skills/helm-linter/SKILL.md:3"
        ]
    );
}

#[test]
fn a_skipped_stage_or_a_sibling_subject_is_no_pair() {
    for (name, description) in [
        ("two:helm-chart-publisher", "Publish Helm charts for Kubernetes."),
        ("two:sea-chart-builder", "Build sea charts for the helm."),
    ] {
        let tree = Tree::new();
        tree.put("one:helm-chart-planner", "Plan Helm charts for Kubernetes.", "").put(name, description, "");
        assert_eq!(pairs(&tree.scan_repository()), NONE, "{name}");
    }
}

#[test]
fn what_a_user_has_made_is_not_made_by_the_component() {
    for description in [
        "Use after creating a pull request.",
        "Looks for typos. <example>user: Create a pull request.</example>",
        "Review comments when you create a pull request.",
    ] {
        let tree = Tree::new();
        tree.put("one:look", description, "").put("two:mind", "Watch a pull request.", "");
        assert_eq!(pairs(&tree.scan_repository()), NONE, "{description}");
    }
}

#[test]
fn nothing_is_inferred_against_an_author_who_rules_the_other_out() {
    let tree = Tree::new();
    tree.put("one:think", "Write a plan.", "## When not to use\n\nWith `two:act`.");
    assert_eq!(pairs(&tree.put("two:act", "Execute a plan.", "").scan_repository()), NONE);
}

#[test]
fn manifest_keywords_give_the_domain_where_descriptions_do_not() {
    let tree = Tree::new();
    tree.put("one:scaffold", "Scaffold a module.", "").put("two:validate", "Validate the result.", "");
    assert_eq!(pairs(&tree.scan_repository()), NONE);
    for name in ["one", "two"] {
        let manifest = json!({ "name": name, "keywords": ["terraform", "infrastructure"] });
        tree.write_json(format!("plugins/{name}/.claude-plugin/plugin.json"), &manifest);
    }
    assert_eq!(pairs(&tree.scan_repository()), ["★★★ one:scaffold two:validate"]);
}

#[test]
fn sounding_alike_is_not_synergy() {
    let tree = Tree::new();
    tree.put("one:pr-review", "Review pull requests for bugs and style problems.", "").put(
        "two:review-pr",
        "Review a pull request for bugs and style issues.",
        "",
    );
    assert_eq!(pairs(&tree.scan_repository()), NONE);
}

#[test]
fn an_artefact_passes_between_general_components_but_not_from_another_subject() {
    let tree = Tree::new();
    tree.put("one:think", "Write an implementation plan for a feature.", "")
        .put("two:act", "Execute a written plan, one task at a time.", "")
        .put("three:diet", "Create a meal plan.", "")
        .put("four:trip", "Create a plan for a holiday in Portugal.", "");
    let report = tree.scan_repository();
    assert_eq!(pairs(&report), ["★★★ one:think two:act"]);
    assert_eq!(report["pairs"][0]["summary"], "think makes a plan, which act takes");
}

#[test]
fn a_thousand_alike_components_do_not_make_every_pair() {
    let tree = Tree::new();
    for n in 0..1000 {
        let verb = ["Plan", "Build", "Verify", "Deploy"][n % 4];
        let body = format!("{} `shared/ledger.md`.", ["Write", "Read"][n % 2]);
        tree.put(
            &format!("p{}:helm-chart-{n}", n % 50),
            &format!("{verb} Helm charts for Kubernetes clusters."),
            &body,
        );
    }
    let found = tree.run(&["synergy", "--repo", ".", "--json"]).exits(0).json();
    assert!((1..=1500).contains(&pairs(&found).len()));
    assert!(!found.to_string().contains("ledger"));
}

#[test]
fn one_that_forbids_other_skills_does_not_hand_over_unaided() {
    let tree = Tree::new();
    tree.put("one:think", "Write a plan.", "Never invoke any other skill afterwards.").put(
        "two:act",
        "Execute a plan.",
        "",
    );
    let report = tree.scan_repository();
    assert_eq!(pairs(&report), ["★★ one:think two:act"]);
    assert_eq!(evidence(&report)[2], "exclusive plugins/one/skills/think/SKILL.md:5");
}

#[test]
fn a_plan_of_another_trade_or_a_step_of_a_private_pipeline_is_no_pair() {
    let count = |maker: &str, opening: &str, body: &str| {
        let tree = Tree::new();
        tree.put(maker, &format!("{opening} Write a plan."), "").put("two:act", "Execute a plan.", body);
        pairs(&tree.scan_repository()).len()
    };
    assert_eq!(count("one:think", "Be thorough.", "Look in `.github/a`, `.github/b` and `../c`."), 1);
    assert_eq!(count("one:wedding-planner", "Wedding help.", ""), 0);
    assert_eq!(count("one:think", "Be thorough.", "Open `.pantry/a`, `.pantry/b` and `.pantry/c`."), 0);
}
