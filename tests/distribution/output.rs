//! The report in each format, and `--explain`.

use serde_json::json;

use crate::curation::curated;
use crate::fixture::{audit, repository, skill};
use crate::support::{Tree, assert_fits_schema};

fn flawed() -> Tree {
    let tree = curated();
    skill(&tree, "skills/a/b/c/deep", "deep", "Lies deep.");
    tree
}

#[test]
fn defects_come_first_and_the_verdict_last() {
    let tree = flawed();
    let before = tree.files();
    for format in ["text", "markdown"] {
        let said = tree.run(&["distribution", "--format", format]).exits(1).prints("3 SKILL.md files").stdout;
        assert!(said.find("Defects").unwrap() < said.find("Curation").unwrap());
        assert!(said.ends_with("Verdict (predicted): 1 defect\n"), "{said}");
    }
    assert_eq!(tree.files(), before);
    assert!(curated().run(&["distribution"]).exits(0).stdout.ends_with("(predicted): ships as intended\n"));
}

#[test]
fn machines_get_the_same_findings() {
    let tree = flawed();
    assert_fits_schema("distribution", &audit(&tree).json());
    assert_eq!(
        tree.run(&["distribution", "--format", "sarif"]).json()["runs"][0]["results"][0]["ruleId"],
        "too-deep"
    );
    tree.run(&["distribution", "--format", "github"])
        .exits(1)
        .prints("::error file=skills/a/b/c/deep/SKILL.md,line=2");
}

#[test]
fn an_empty_repository_does_not_ship_as_intended() {
    Tree::new().run(&["distribution"]).prints("no-components").prints("nothing to audit");
}

#[test]
fn explain_tells_each_channels_steps() {
    let run = flawed().run(&["distribution", "--explain", "deep"]).exits(0);
    run.prints("The whole tree, five levels deep: not searched, as other skills were found.")
        .prints("Not offered: too deep: depth 4 exceeds 3 below skills/. `--full-depth` offers it.")
        .prints("Not loaded: not listed by the plugin p.")
        .prints("error[too-deep]");
    flawed().run(&["distribution", "--explain", "p:brew"]).prints("Offered as `brew`").prints("as `/p:brew`");
}

#[test]
fn explain_covers_every_file_of_a_name() {
    let tree = repository(&["skills/a/brew", "skills/b/brew"]);
    let told = tree.run(&["distribution", "--explain", "brew", "--json"]).exits(0).json();
    assert_fits_schema("distribution-explain", &told);
    assert_eq!(told["skills"][1]["cli_gap"], json!("its name goes to skills/a/brew/SKILL.md"));
}

#[test]
fn explaining_an_unknown_name_is_a_wrong_call() {
    flawed().run(&["distribution", "--explain", "brews"]).exits(2).says("the closest: `brew`");
    flawed().run(&["distribution", "--explain", ""]).exits(2);
}
