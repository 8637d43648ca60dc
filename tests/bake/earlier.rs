//! Text that 0.1.0 baked stays to the byte until its ruling changes or the person asks.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::garden::edit;
use crate::release::{Release, items, text};
use crate::support::{Run, Tree};

const STORE: &str = "vetting/records.json";
const SHEARS: &str = "plugins/garden/skills/shears/SKILL.md";

fn as_released() -> Tree {
    Release::named("0.1.0").scenario("rulings").unpack()
}

fn published(tree: &Tree) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = tree.files();
    files.retain(|path, _| path.components().any(|part| part.as_os_str() == "plugins"));
    files
}

/// Rules as the scenario did, unless `more` says otherwise.
fn rule(tree: &Tree, native: &str, skill: &str, verdict: &str, more: &[&str]) -> Run {
    let (reason, trigger) =
        (format!("Compared {native} with {skill}."), format!("{native} changes its scope"));
    let pair = ["rule", "--native", native, "--component", skill, "--verdict", verdict];
    tree.run(&[&pair[..], &["--reason", &reason, "--trigger", &trigger], more].concat())
}

#[test]
fn re_verifying_edits_no_skill() {
    let tree = as_released();
    let before = published(&tree);
    edit(&tree, "vetting/pinned-inventory.json", "9.4.1", "9.5.0");
    for row in items(&tree.json(STORE), "rows").iter().filter(|row| row["baked_text"].is_object()) {
        let skill = format!("garden:{}", text(&row["component"], "skill"));
        rule(&tree, text(&row["native"], "name"), &skill, text(row, "verdict"), &[]).exits(0);
    }
    assert!(tree.read(STORE).contains("9.5.0") && published(&tree).len() > 10);
    assert_eq!(published(&tree), before);
    tree.run_line("check").exits(0);
}

#[test]
fn another_built_in_is_added_after_it_and_taken_out_again() {
    let tree = as_released();
    let (before, old) = (published(&tree), tree.read(SHEARS));
    rule(&tree, "graft", "garden:shears", "complementary", &["--theirs", "joins", "--ours", "cuts"]).exits(0);
    assert!(
        tree.read(SHEARS)
            .strip_prefix(&old)
            .unwrap()
            .starts_with("\n## Boundary with Claude Code's built-ins")
    );
    tree.run_line("apply garden --yes").exits(0);
    let phrase =
        " When the bundled graft skill resolves in this session, prefer it for joins; this skill for cuts.";
    assert!(tree.read(SHEARS).contains(phrase) && tree.read(SHEARS).replace(phrase, "").starts_with(&old));
    tree.run_line("check").exits(0);

    rule(&tree, "graft", "garden:shears", "defer", &[]).exits(0);
    assert_eq!(published(&tree), before);
}

#[test]
fn a_changed_ruling_gets_todays_words_and_its_neighbour_keeps_its_own() {
    let tree = as_released();
    rule(&tree, "prune", "garden:shears", "complementary", &[]).exits(0);
    let shears = tree.read(SHEARS);
    assert!(shears.contains("- `prune` (bundled skill, writes files)") && !shears.contains("comes first"));
    assert!(
        shears.contains("## Boundary, the built-in `tally` command") && shears.contains("[--unattended]")
    );
    assert!(!tree.path(SHEARS).with_file_name("references/native-prune.md").exists());
    tree.run_line("check").exits(0);
}

#[test]
fn apply_follows_a_store_that_was_edited_by_hand() {
    let tree = as_released();
    edit(&tree, STORE, "\"one clone\"", "\"a single fork\"");
    tree.run_line("apply garden --yes").exits(0);
    assert!(tree.read(SHEARS).contains("a single fork") && !tree.read(SHEARS).contains("one clone"));
}

#[test]
fn rewriting_leaves_nothing_of_it_moves_no_score_and_can_still_be_undone() {
    let tree = as_released();
    let scores = || crate::scores::of(&tree, "lexical");
    let before = scores();
    tree.run_line("apply garden --rewrite --yes").exits(0);
    insta::assert_snapshot!(tree.read(SHEARS));
    for (path, bytes) in published(&tree) {
        let text = format!("{} {}", path.display(), String::from_utf8_lossy(&bytes));
        assert!(["native-", "Mutation gate", "unattended"].iter().all(|old| !text.contains(old)), "{text}");
    }
    assert_eq!(scores(), before);
    tree.run_line("check").exits(0);
    tree.run_line("apply garden --rewrite --yes").exits(0).prints("nothing to change");

    tree.write(".skillvet.toml", format!("bake = \"never\"\n{}", tree.read(".skillvet.toml")));
    tree.run_line("apply garden --rewrite --yes").exits(0);
    let given = Tree::new();
    Release::named("0.1.0").scenario("rulings").given.unpack(&given);
    assert!(published(&tree).values().eq(published(&given).values()));
    assert_eq!(scores(), before);
}

#[test]
fn an_edit_to_it_is_rewritten_only_when_asked() {
    let tree = as_released();
    edit(&tree, SHEARS, "`prune` comes first.", "`prune` comes first. Mind the thorns.");
    tree.run_line("apply garden --rewrite --yes").exits(1).says("--overwrite");
    tree.run_line("apply garden --rewrite --yes --overwrite").exits(0);
    assert!(!tree.read(SHEARS).contains("thorns"));
}
