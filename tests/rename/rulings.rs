//! What people have ruled follows the name, and says no more and no less than before.

use serde_json::json;

use crate::garden::{PRUNER, PRUNER_SAYS, dismiss, edit, rows, rule, ruled, seeds, with_store};
use crate::support::{STORE, Tree, VIEW};
use crate::{MOVED, NEW, OLD, rename};

const PAIRS: &str = "docs/native-surfaces/pairs.json";

/// A green repository with one of each kind of ruling, whose descriptions name the skill.
fn settled() -> Tree {
    let tree = with_store();
    tree.skill("garden", "prune-branches", &format!("{PRUNER_SAYS} Type /prune-branches."));
    tree.skill("garden", "twin", &format!("{PRUNER_SAYS} Type /prune-branches."));
    tree.skill("kitchen", "menu", "Plan dinners for a week, after garden:prune-branches.");
    tree.write_json(PAIRS, &seeds(&[("elsewhere", "garden", "prune-branches")]));
    rule(&tree, "prune", OLD, "complementary", &[]).exits(0);
    rule(&tree, "tally", "kitchen:menu", "defer", &[]).exits(0);
    dismiss(&tree, "tally", OLD).exits(0);
    dismiss(&tree, "vet", "kitchen:menu").exits(0);
    tree.run(&[
        "accept",
        "--rule",
        "description-overlap",
        "--all",
        "--repo",
        ".",
        "--decision",
        "complementary",
        "--reason",
        "Twins.",
    ])
    .exits(0);
    tree.run(&["init", "--backlog"]).exits(0);
    edit(&tree, STORE, |store| {
        store["dismissals"][0]["ticket"] = json!("T-1");
        store["rows"][0]["recheck"]["verified"] = json!("2020-01-02");
    });
    tree.run(&["generate"]).exits(0);
    tree.run(&["check"]).exits(0);
    tree
}

fn assert_carried(tree: &Tree) {
    tree.run(&["check"]).exits(0);
    let store = tree.json(STORE);
    assert_eq!(store["dismissals"][0]["ticket"], "T-1");
    assert_eq!(store["rows"][0]["recheck"]["verified"], "2020-01-02");
    assert_eq!(store["rows"][0]["ruled_on"]["component"]["path"], MOVED);
    assert_eq!(store["accepted"][0]["name"], "garden:sweep-remotes / garden:twin");
    assert_eq!(
        tree.json(PAIRS)["pairs"][0]["component"],
        json!({ "plugin": "garden", "skill": "sweep-remotes" })
    );
    assert!(store["backlog"].to_string().contains("elsewhere -> garden:sweep-remotes"));
}

#[test]
fn a_green_check_stays_green() {
    let tree = settled();
    let run =
        rename(&tree).exits(0).prints("1 verdict, 1 dismissal, 1 accepted finding").prints("1 seeded pair");
    assert!(!run.stdout.contains("will also fail"), "{run}");
    assert_carried(&tree);
    assert!(tree.read(VIEW).contains(NEW) && !tree.read(VIEW).contains(&format!("`{OLD}`")));
    // The baked text is still known as ours, so it can follow a new verdict.
    rule(&tree, "prune", NEW, "prefer-ours", &[]).exits(0);
}

#[test]
fn after_a_move_by_hand_check_offers_the_command_and_it_carries_only_the_rulings() {
    let tree = settled();
    std::fs::rename(tree.path(PRUNER).parent().unwrap(), tree.path(MOVED).parent().unwrap()).unwrap();
    tree.write(MOVED, tree.read(MOVED).replace("name: prune-branches", "name: sweep-remotes"));
    tree.run(&["check"]).exits(1).prints(&format!("skillvet rename {OLD} {NEW}"));
    let skill = tree.read(MOVED);
    rename(&tree).exits(0).prints("moved already");
    assert_eq!(tree.read(MOVED), skill);
    assert_carried(&tree);
}

#[test]
fn rulings_follow_a_skill_that_was_moved_to_another_plugin() {
    let tree = ruled();
    std::fs::rename(tree.path(PRUNER).parent().unwrap(), tree.path("plugins/kitchen/skills/prune-branches"))
        .unwrap();
    tree.run(&["rename", OLD, "kitchen:prune-branches", "--yes"]).exits(0);
    assert_eq!(rows(&tree)[0]["component"]["plugin"], "kitchen");
    tree.run(&["check"]).exits(0);
}

#[test]
fn a_ruling_that_was_due_stays_due() {
    let tree = ruled();
    tree.write(PRUNER, tree.read(PRUNER).replace(PRUNER_SAYS, "Delete old tags with /prune-branches."));
    rename(&tree).exits(0);
    let due = tree.run(&["check", "--json"]).exits(1).findings("recheck-due");
    assert_eq!(due[0]["name"], format!("prune -> {NEW}"));
}

#[test]
fn accepting_one_built_ins_name_does_not_accept_anothers() {
    let tree = with_store();
    tree.write(".claude/skills/tally/SKILL.md", crate::support::skill_text("tally", "Water the roses."));
    tree.run(&["accept", "--rule", "builtin-name", "--name", "tally", "--repo", ".", "--reason", "Meant."])
        .exits(0);
    tree.run(&["rename", "project:tally", "vet", "--yes"])
        .exits(0)
        .prints("will also fail")
        .prints("[builtin-name] vet");
    assert_eq!(tree.json(STORE)["accepted"][0]["name"], "tally");
}

#[test]
fn a_persons_words_in_baked_text_are_listed_and_left() {
    let tree = with_store();
    rule(
        &tree,
        "prune",
        OLD,
        "complementary",
        &["--theirs", "one branch", "--ours", "all of garden:prune-branches"],
    )
    .exits(0);
    rename(&tree).exits(0).prints("comes from a ruling");
    assert!(tree.read(MOVED).contains("all of garden:prune-branches"));
    tree.run(&["check"]).exits(0);
}

#[test]
fn the_preview_leads_with_the_move_and_ends_with_the_generated_files() {
    let tree = crate::garden::ruled();
    let shown = tree.run(&["rename", crate::OLD, crate::NEW, "--dry-run"]).exits(0).stdout;
    let parts = ["sweep-remotes", "Carried to", "+++ b/plugins/", "Generated files", "+++ b/docs/"];
    let places = parts.map(|part| shown.find(part).expect(part));
    assert!(places.is_sorted() && shown.rfind("+++ b/plugins/") < Some(places[3]), "{shown}");
    let shown = crate::rename(&tree).exits(0).prints("records.json").stdout;
    assert!(!shown.contains("+++ b/docs/"), "{shown}");
}
