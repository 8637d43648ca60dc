//! Frontmatter that the two channels read differently.

use serde_json::json;

use crate::fixture::{audit, marketplace, offered, only_defect, repository};
use crate::support::Tree;

fn with_frontmatter(yaml: &str) -> Tree {
    let tree = Tree::new();
    tree.write("skills/x/SKILL.md", format!("---\nname: x\n{yaml}\n---\nBody.\n"));
    tree
}

#[test]
fn an_unquoted_colon_drops_the_skill_from_the_installer_alone() {
    let tree = with_frontmatter("description: Review along two axes: standards and spec");
    let words =
        ["`npx skills add` skips `x`", "line 3, column 35", "Claude Code recovers", "Quote the value"];
    assert_eq!(only_defect(&tree, "rejected-frontmatter", &words)["line"], 3);
    let tree = with_frontmatter("description: d\nargument-hint: [a] [b]");
    assert_eq!(only_defect(&tree, "rejected-frontmatter", &["Claude Code recovers"])["line"], 4);
}

#[test]
fn a_fault_that_both_channels_trip_on_is_one_finding() {
    let tree = with_frontmatter("description: \"Quoted\" then more");
    only_defect(&tree, "rejected-frontmatter", &["every field lost"]);
}

#[test]
fn dashes_inside_a_value_cost_claude_code_the_later_fields() {
    let tree = with_frontmatter("description: Deploy --- with care\ndisable-model-invocation: true");
    assert_eq!(offered(&audit(&tree)), json!(["x"]));
    only_defect(&tree, "lost-fields", &["`description` and `disable-model-invocation`"]);
}

#[test]
fn a_command_that_loses_its_fields_is_flagged() {
    let tree = repository(&["p/skills/brew"]);
    marketplace(&tree, json!([{ "name": "p", "source": "./p" }]));
    tree.write("p/commands/pour.md", "---\ndescription: Pour: now\n  and later\n---\nPour.\n");
    tree.write("p/commands/plain.md", "A command needs no frontmatter.\n");
    assert_eq!(only_defect(&tree, "lost-fields", &["p:pour"])["paths"], json!(["p/commands/pour.md"]));
}

#[test]
fn many_skills_with_no_name_are_one_finding() {
    let tree = Tree::new();
    for folder in 0..6 {
        tree.write(
            format!("skills/s{folder}/SKILL.md"),
            format!("---\ndescription: Number {folder}.\n---\n"),
        );
    }
    only_defect(&tree, "rejected-frontmatter", &["6 skills", "Add `name`"]);
}

#[test]
fn the_installer_takes_what_its_yaml_parser_takes() {
    let accepted = [
        "\"\\ud83d\\ude00\"",
        "!unknown 12",
        "yes",
        "1_000",
        "\" \"",
        "a\u{1}b",
        "d\nx: [\n  a\n]",
        "d\n1: a\n\"1\": b",
    ];
    let rejected = [
        "404",
        ".inf",
        "!!int \"1\"",
        "*.ts",
        "d\nx:\n  \ta: 1",
        "d\nx: [a\n, b]",
        "d\n...\nx: 1",
        "d\nx: 1\nx: 2",
    ];
    for (values, names) in [(accepted, json!(["x"])), (rejected, json!([]))] {
        for value in values {
            assert_eq!(
                offered(&audit(&with_frontmatter(&format!("description: {value}")))),
                names,
                "{value:?}"
            );
        }
    }
}

#[test]
fn utf16_is_one_finding_and_not_two() {
    let tree = Tree::new();
    let text = "\u{feff}---\nname: x\ndescription: d\n---\n".encode_utf16();
    tree.write("skills/x/SKILL.md", text.flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    only_defect(&tree, "rejected-frontmatter", &["UTF-16", "Save the file as UTF-8"]);
}
