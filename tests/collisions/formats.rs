//! The outputs, and the exit codes for bad input.

use serde_json::json;

use crate::descriptions::{QUICK, SUITE};
use crate::machine::Machine;
use crate::support::{Tree, assert_fits_schema, skill_text};

fn troubled() -> Tree {
    let tree = Tree::new();
    tree.skill_at("h/.claude/skills/menu", "Plan the week's dinners.")
        .skill_at("p/.claude/skills/menu", "Draw a dropdown.");
    tree.skill_at("p/.claude/skills/quick-runner", QUICK).skill_at("p/.claude/skills/suite-runner", SUITE);
    tree
}

#[test]
fn markdown_and_json_keep_the_shape_of_the_python_script() {
    let tree = troubled();
    let call = ["collisions", "--home", "h", "--project", "p"];
    tree.run(&call)
        .exits(1)
        .prints("# Skill collisions\n\n4 skill(s) and 0 command(s) read from: personal:personal, project:project. 2 finding(s).")
        .prints("| Rule | Name | Wins | Detail |\n|---|---|---|---|\n| description-overlap | quick-runner / suite-runner | n/a | ")
        .prints("| shadowed | menu | personal (h/.claude/skills/menu/SKILL.md) | ")
        .prints("\n## Paths\n");
    tree.run(&call[..3]).exits(0).prints("| none | | | |");

    let report = tree.run(&[&call[..], &["--json"]].concat()).json();
    assert_eq!(
        [&report["skills"], &report["commands"], &report["overlap_threshold"]],
        [&json!(4), &json!(0), &json!(0.5)]
    );
    assert_eq!(report["locations"], json!(["personal:personal", "project:project"]));
    assert_eq!(
        report["findings"][1]["paths"],
        json!(["h/.claude/skills/menu/SKILL.md", "p/.claude/skills/menu/SKILL.md"])
    );
}

#[test]
fn json_fits_its_schema() {
    let tree = troubled();
    tree.skill_at(tree.install("p@shop").join("skills/menu"), "Plan lunches.").skill("kit", "menu", QUICK);
    for more in [&["--extra", "p/.claude/skills"][..], &["--name", "menu"]] {
        assert_fits_schema("collisions", &tree.collisions(&[&["--json"], more].concat()).json());
    }
    assert_fits_schema("collisions", &tree.run(&["collisions", "--json", "--repo", "p"]).json());
}

#[test]
fn every_format_carries_the_findings() {
    let tree = troubled();
    for (format, mark) in [
        ("text", "warning[description-overlap]: quick-runner / suite-runner"),
        ("sarif", r#""ruleId": "description-overlap""#),
        ("github", "::warning file=.claude/skills/quick-runner/SKILL.md,line=3,"),
    ] {
        tree.run(&["collisions", "--repo", "p", "--format", format]).exits(1).prints(mark);
    }
}

#[test]
fn hostile_names_stay_text() {
    let tree = Tree::new();
    for folder in ["a", "b"] {
        tree.write(format!(".claude/skills/{folder}/SKILL.md"), skill_text(r#""x|<b>\e[2J""#, folder));
    }
    let markdown = tree.collisions(&[]).prints(r"| x\|\<b\>").stdout;
    let row = markdown.lines().find(|line| line.starts_with("| duplicate-in-folder")).unwrap();
    assert_eq!(row.replace(r"\|", "").matches('|').count(), 5);
    assert!(!(markdown + &tree.collisions(&["--format", "text"]).stdout).contains('\u{1b}'));
}

#[test]
fn finding_nothing_is_said_loudly() {
    let tree = Tree::new();
    tree.collisions(&[]).exits(0).prints("**No skill, agent or command was found");
    tree.audit().says("No skill, agent or command was found");
}

#[test]
fn any_bad_input_exits_2() {
    let tree = troubled();
    for (flag, value) in [
        ("--managed", "gone"),
        ("--extra", "x=gone"),
        ("--builtin-names", "gone"),
        ("--out", "gone/report.md"),
        ("--inventory", "gone"),
    ] {
        tree.collisions(&[flag, value]).exits(2).says("gone");
    }
    tree.collisions(&["--overlap", "NaN"]).exits(2);
}

#[test]
fn what_is_installed_is_never_written_where_git_would_track_it() {
    let tree = troubled();
    tree.write(".gitignore", "private.md\n").commit();
    tree.collisions(&["--out", "report.md"]).exits(2).says("private");
    assert!(!tree.path("report.md").exists());
    tree.collisions(&["--out", "private.md"]).exits(0);
    assert!(tree.read("private.md").starts_with("# Skill collisions"));
}
