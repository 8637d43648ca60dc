use crate::fixture::{Fixture, NONE, findings, pairs};
use crate::support::Tree;

const PAIR: &str = "cups:pour + tea:brew";

fn decide(tree: &Tree, rule: &str, decision: &str) {
    let about = ["--rule", rule, "--name", PAIR, "--verdict", decision];
    tree.run(&[&["accept", "--repo", ".", "--reason", "Tried it."], &about[..]].concat()).exits(0);
}

#[test]
fn a_kept_pair_yields_a_note_and_leaves_the_repository_alone() {
    let tree = Tree::new();
    let before = tree.caller_and_callee().files();
    decide(&tree, "synergy-pair", "kept");
    assert_eq!(pairs(&tree.scan_repository()), NONE);
    tree.run(&["synergy", "--repo", "."])
        .exits(0)
        .prints("1. Start with `/tea:brew`.\n2. When it reaches that step, let it use `/cups:pour`.");
    assert_eq!(tree.files(), before);
}

#[test]
fn a_rejected_pair_stays_rejected_when_its_text_changes_or_it_turns_round() {
    let tree = Tree::new();
    decide(tree.caller_and_callee(), "synergy-pair", "rejected");
    tree.put("tea:brew", "Steep.", "").put("cups:pour", "Fill.", "Invoke `tea:brew`.");
    let report = tree.scan_repository();
    assert_eq!(pairs(&report), NONE);
    assert_eq!(report["decided"][0]["ruling"]["reason"], "Tried it.");
    assert!(report["decided"][0]["note"].is_null());
}

#[test]
fn an_acknowledged_risk_is_quiet_until_another_place_is_shared() {
    let tree = Tree::new();
    let both_say = |body| tree.put("tea:brew", "Steep.", body).put("cups:pour", "Fill.", body);
    decide(both_say("Write `order.md` now."), "pair-shared-write", "intended");
    assert_eq!(findings(&tree.scan_repository()), NONE);
    both_say("Write `order.md` now. Write `bill.md` too.");
    assert_eq!(findings(&tree.scan_repository()), [format!("warning pair-shared-write {PAIR}")]);
}

#[test]
fn two_repositories_keep_their_own_decisions_on_a_pair_of_one_name() {
    let (tree, other) = (Tree::new(), Tree::new());
    let second = other.caller_and_callee().repo.to_str().unwrap();
    decide(tree.caller_and_callee(), "synergy-pair", "kept");
    let about = ["--rule", "synergy-pair", "--name", PAIR, "--verdict", "rejected", "--reason", "Not here."];
    tree.run(&[&["accept", "--repo", second], &about[..]].concat()).exits(0);
    for (repo, decision) in [(".", "kept"), (second, "rejected")] {
        let report = tree.run(&["synergy", "--json", "--repo", repo]).json();
        assert_eq!(report["decided"][0]["ruling"]["decision"], decision);
    }
}

#[test]
fn what_was_accepted_for_two_in_0_1_0_holds_for_the_one_finding_on_three() {
    let tree = Tree::new();
    for label in ["cups:bill", "tea:order", "urn:boil"] {
        tree.put(label, label, "Write `notes/order.md` now.");
    }
    let accepted = serde_json::json!({
        "rule": "pair-shared-write", "name": "cups:bill + tea:order", "decision": "intended",
        "reason": "Meant.", "date": "2026-12-25", "fingerprint": "daed516ed456cbe74eba6a8fb411c06c",
    });
    let store = serde_json::json!({ "schema": 1, "rows": [], "dismissals": [], "accepted": [accepted] });
    let report = tree.write_json(crate::support::STORE, &store).scan_repository();
    assert_eq!(findings(&report), NONE);
    assert_eq!(report["accepted"][0]["name"], "cups:bill + tea:order + urn:boil");
}
