//! A ruling on a group of rivals holds for any part of that group.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::contrast::PRUNES;
use crate::machine::{Findings, holds};
use crate::support::{Run, STORE, Tree, assert_fits_schema};

const HEDGES: &str = "Clips box hedges level, rakes up the clippings and oils the shears.";

fn path(name: &str) -> String {
    format!("plugins/yard/skills/{name}/SKILL.md")
}

fn audit(tree: &Tree) -> Run {
    tree.run(&["collisions", "--repo", ".", "--json"])
}

fn accepted(names: &[&str]) -> Tree {
    let tree = Tree::new();
    tree.run(&["init"]);
    names.iter().for_each(|name| _ = tree.skill("yard", name, PRUNES));
    tree.run(&["accept", "--repo", ".", "--rule", "description-overlap", "--all", "--reason", "Meant."])
        .exits(0);
    tree
}

/// Two pairs and a skill with no rival, which 0.1.0 is supposed to have taken for one group of this name.
fn accepted_by_0_1_0(name: &str, members: &[&str]) -> Tree {
    let tree = Tree::new();
    tree.run(&["init"]);
    tree.skill("yard", "ash", PRUNES).skill("yard", "birch", PRUNES).skill("yard", "gorse", "Burns scrub.");
    tree.skill("yard", "elm", HEDGES).skill("yard", "fir", HEDGES).skill("yard", "holly", "Weaves wreaths.");
    let hex =
        |text: String| Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let mut digests = Vec::from_iter(members.iter().map(|name| hex(tree.read(path(name)))));
    digests.sort();
    let mut store = tree.json(STORE);
    store["accepted"] = json!([{
        "rule": "description-overlap", "name": name, "decision": "intended", "reason": "Meant.",
        "date": "2026-01-05", "fingerprint": hex(digests.join(" "))[..32],
    }]);
    tree.write_json(STORE, &store).run(&["generate"]).exits(0);
    tree
}

#[test]
fn it_holds_for_those_that_stay_when_one_is_reworded_and_not_for_a_newcomer() {
    let tree = accepted(&["ash", "birch", "elm", "fir"]);
    assert_fits_schema("store", &tree.json(STORE));
    let run = audit(tree.skill("yard", "ash", "Weaves wreaths."));
    run.is_clean();
    assert_eq!(run.json()["accepted"][0]["name"], "yard:birch / yard:elm / yard:fir");
    holds(&run.json()["accepted"][0]["detail"], "The ruling on `yard:ash / yard:birch / +2` holds for them.");
    assert!(tree.run(&["check", "--json"]).findings("description-overlap").is_empty());

    audit(tree.skill("yard", "ash", &format!("{PRUNES} daily."))).only("description-overlap");
    audit(tree.skill("yard", "ash", "Weaves wreaths.").skill("yard", "oak", PRUNES))
        .only("description-overlap");
}

#[test]
fn a_ruling_whose_group_is_no_longer_reported_fails_nothing() {
    let tree = accepted(&["ash", "birch"]);
    tree.skill("yard", "ash", "Weaves wreaths.").skill("yard", "birch", "Burns scrub.");
    tree.run(&["check"]).exits(0);
}

#[test]
fn one_by_0_1_0_holds_for_each_part_of_its_group_and_for_nothing_else() {
    let whole = accepted_by_0_1_0("yard:ash / yard:birch / +3", &["ash", "birch", "elm", "fir", "holly"]);
    audit(&whole).is_clean();
    assert_eq!(audit(&whole).json()["accepted"].as_array().unwrap().len(), 2);

    for (name, members) in [
        ("yard:ash / yard:birch / yard:elm", &["ash", "birch", "elm"][..]),
        ("yard:ash / yard:birch / +2", &["ash", "birch", "elm", "gorse"]),
    ] {
        let open = audit(&accepted_by_0_1_0(name, members)).only("description-overlap");
        assert_eq!(open["name"], "yard:elm / yard:fir");
    }
}

#[test]
fn it_outlasts_baking_and_the_renaming_of_a_member() {
    let verdict = ["--verdict", "complementary", "--reason", "Apart.", "--trigger", "it learns to prune"];
    let bake = [&["rule", "--native", "simplify", "--component", "yard:holly"], &verdict[..]].concat();
    for change in [&bake[..], &["rename", "yard:elm", "yew", "--yes"]] {
        let tree = accepted_by_0_1_0("yard:ash / yard:birch / +3", &["ash", "birch", "elm", "fir", "holly"]);
        tree.run(change).exits(0);
        assert_eq!(tree.json(STORE)["accepted"][0]["members"].as_array().unwrap().len(), 5);
        audit(&tree).is_clean();
    }
}
