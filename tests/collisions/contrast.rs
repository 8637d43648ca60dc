//! What a finding says of descriptions that compete, and how many of them a report shows.

use serde_json::{Value, json};

use crate::machine::{Findings, Machine, holds};
use crate::support::{Tree, assert_fits_schema};

/// Long enough for any two descriptions that start with it to compete clearly.
pub const PRUNES: &str =
    "Prunes the fruit trees of an orchard, thins crowded branches, seals the cuts and clears away dead wood";

pub fn pruners(tree: &Tree) -> &Tree {
    tree.skill("north", "prune-trees", &format!("{PRUNES} before the frost.")).skill(
        "south",
        "trim-trees",
        &format!("{PRUNES} without a ladder."),
    )
}

fn own_phrases(finding: &Value) -> Vec<Value> {
    finding["members"].as_array().unwrap().iter().map(|member| member["own_phrases"].clone()).collect()
}

#[test]
fn every_format_quotes_what_only_one_side_says() {
    let tree = Tree::new();
    let run = pruners(&tree).run(&["collisions", "--repo", ".", "--json"]);
    assert_fits_schema("collisions", &run.json());
    let finding = run.only("description-overlap");
    assert_eq!(own_phrases(&finding), [json!(["frost"]), json!(["without a ladder"])]);
    assert_eq!((&finding["identical"], &finding["members"][0]["boundary"]), (&json!(false), &json!("")));
    holds(&finding["fix"], "in `north:prune-trees`, \"For …, use south:trim-trees.\"");
    for command in ["collisions", "check"] {
        for format in ["text", "markdown"] {
            tree.run(&[command, "--repo", ".", "--format", format])
                .prints("- Only `south:trim-trees` says: “without a ladder”");
        }
    }
}

#[test]
fn what_a_side_avoids_is_not_quoted_as_its_own_job() {
    let tree = Tree::new();
    pruners(&tree).skill(
        "north",
        "prune-trees",
        &format!("{PRUNES} at dawn, but avoid hedges, vines or roses."),
    );
    let finding = tree.run(&["collisions", "--repo", ".", "--json"]).only("description-overlap");
    assert_eq!(own_phrases(&finding)[0].as_array().unwrap().last().unwrap(), "avoid hedges, vines or roses");
}

#[test]
fn a_side_with_nothing_of_its_own_is_said_to_have_nothing() {
    let tree = Tree::new();
    let text = |tree: &Tree| tree.run(&["collisions", "--repo", ".", "--format", "text"]);
    pruners(&tree).skill("north", "prune-trees", PRUNES);
    text(&tree).prints("`north:prune-trees` says nothing of its own.");
    text(tree.skill("south", "trim-trees", PRUNES)).prints("Their descriptions are identical");
    let finding = tree.run(&["collisions", "--repo", ".", "--json"]).only("description-overlap");
    assert_eq!((&finding["identical"], own_phrases(&finding)), (&json!(true), vec![json!([]); 2]));
}

#[test]
fn japanese_and_chinese_are_quoted_in_whole_clauses_and_settled_in_their_own_words() {
    for (shared, one, other, boundary) in [
        (
            "果樹園の果樹を剪定し、混み合った枝を間引き、切り口を保護して枯れ枝を片付けます。",
            "霜の前に行う",
            "梯子は不要",
            "低い木にはtrim-treesを使う。",
        ),
        (
            "修剪果园里的果树，疏除过密的枝条，封好剪口并清理枯枝。",
            "霜冻之前进行",
            "无需梯子",
            "矮树请使用trim-trees。",
        ),
    ] {
        let tree = Tree::new();
        tree.personal("prune-trees", &format!("{shared}{one}。"));
        tree.personal("trim-trees", &format!("{shared}{other}。"));
        assert_eq!(own_phrases(&tree.audit().only("description-overlap")), [json!([one]), json!([other])]);
        tree.personal("prune-trees", &format!("{shared}{one}。{boundary}")).audit().is_clean();
    }
}

#[test]
fn one_side_settles_a_pair_by_sending_requests_to_the_other_but_not_by_a_passing_word() {
    let tree = Tree::new();
    let with = |one: &str, other: &str| {
        tree.personal("prune-trees", &format!("{PRUNES}. {one}"));
        tree.personal("trim-trees", &format!("{PRUNES}. {other}")).audit()
    };
    with("For hedges, use trim-trees.", "").is_clean();
    with("Use after trim-trees.", "").only("description-overlap");
    with("Use after trim-trees.", "Use before prune-trees.").is_clean();
}

#[test]
fn many_notes_take_a_few_lines_and_leave_the_warning_in_view() {
    let tree = Tree::new();
    for pair in 0..40 {
        let words = ["zor", "quil", "vem", "plon", "drax"].map(|word| format!("{word}{pair}x")).join(" ");
        tree.skill("north", &format!("one{pair}"), &words).skill("south", &format!("two{pair}"), &words);
    }
    tree.write(".claude/commands/debug.md", "Plan dinners.").write(
        ".skillvet.toml",
        "[severity]\ndescription-overlap = 'note'\nalike-descriptions = 'off'\ncopied-descriptions = 'off'\n",
    );
    let report = |args: &[&str]| tree.run(&[args, &["--repo", "."]].concat());
    let text =
        report(&["collisions", "--format", "text"]).prints("40 groups may compete").prints("and 30 more");
    assert!(text.stdout.starts_with("warning[builtin-name]") && text.stdout.lines().count() < 35, "{text}");
    report(&["collisions", "--format", "text", "--name", "north:one39"]).prints("are identical");
    let markdown = report(&["collisions", "--format", "markdown"]).stdout;
    assert_eq!(markdown.matches("| description-overlap |").count(), 40);

    let check = report(&["check"]).prints("40 notes on descriptions").prints("1 finding to rule on or fix");
    assert!(!check.stdout.contains("north:one"), "{check}");
    assert!(!report(&["check", "--format", "github"]).stdout.contains("north:one"));
    assert_eq!(report(&["check", "--json"]).findings("description-overlap").len(), 40);
}
