use serde_json::json;

use crate::garden::*;
use crate::support::{PAIRS, PIN, STORE, Tree, assert_fits_schema};

#[test]
fn a_candidate_comes_with_its_grounds_and_no_verdict() {
    let tree = garden();
    let before = tree.files();
    let report = detect(&tree, &[]);
    assert_eq!(pairs(&report), ["prune garden:prune-branches"]);
    let found = &report["candidates"][0];
    assert!(found["score"].as_f64().unwrap() >= 0.3);
    assert!(found["matched_tokens"].as_array().unwrap().contains(&json!("trim")));
    assert_eq!(found["native"]["invocable_by"], "model+user");
    assert_eq!(found["recommended_integration"], "route-or-wrap");
    assert_eq!(found["verdict"], json!(null));
    assert_eq!(report["scorer"], "lexical");
    assert_fits_schema("detect", &report);
    assert_eq!(tree.files(), before);
}

#[test]
fn it_needs_no_set_up() {
    let tree = Tree::new();
    tree.skill(
        "work",
        "tidy",
        "Clean up recently changed code, removing duplication without changing behavior.",
    );
    assert!(pairs(&detect(&tree, &[])).contains(&"simplify work:tidy".to_owned()));
}

#[test]
fn a_shared_alias_is_a_candidate_at_any_threshold_even_when_hidden() {
    let tree = garden();
    tree.skill("kitchen", "count", "Weigh flour.");
    let report = detect(&tree, &["--threshold", "2"]);
    assert_eq!(pairs(&report), ["tally kitchen:count"]);
    assert_eq!(report["candidates"][0]["native"]["markers"], json!(["hidden", "model-invocation-disabled"]));
    assert_eq!(report["candidates"][0]["recommended_integration"], "suggest");
}

#[test]
fn ruled_pairs_leave_before_the_top_k_cut() {
    let tree = with_store();
    tree.skill("hedge", "prune-branches", PRUNER_SAYS).skill("orchard", "prune-branches", PRUNER_SAYS);
    let best = || detect(&tree, &["--top-k", "1"]);
    for (plugin, verdict) in [("garden", true), ("hedge", false)] {
        let component = format!("{plugin}:prune-branches");
        let done = if verdict {
            rule(&tree, "prune", &component, "defer", &[])
        } else {
            dismiss(&tree, "prune", &component)
        };
        done.exits(0);
    }
    let report = best();
    assert_eq!(pairs(&report), ["prune orchard:prune-branches"]);
    assert_eq!(report["discovery"]["existing"][0]["store_verdict"], "defer");
    assert_eq!(report["discovery"]["suppressed"][0]["component"]["plugin"], "hedge");
    assert_fits_schema("detect", &report);
}

#[test]
fn seeds_are_always_emitted_and_orphans_named() {
    let tree = garden();
    tree.write_json(
        PAIRS,
        &seeds(&[("snip", "kitchen", "menu"), ("prune", "gone", "away"), ("ghost", "kitchen", "menu")]),
    );
    let report = detect(&tree, &["--top-k", "0"]);
    assert_eq!(pairs(&report), ["prune kitchen:menu", "prune gone:away", "ghost kitchen:menu"]);
    assert_eq!(report["candidates"][1]["component_present"], false);
    assert_eq!(report["candidates"][2]["native"]["observed"], false);
    assert_fits_schema("detect", &report);
}

#[test]
fn shipped_seeds_appear_only_where_their_component_exists() {
    let tree = Tree::new();
    tree.skill("superpowers", "brainstorming", "Talk an idea through.");
    assert_eq!(pairs(&detect(&tree, &["--top-k", "0"])), ["plan superpowers:brainstorming"]);
    tree.write_json("none.json", &seeds(&[]));
    assert!(pairs(&detect(&tree, &["--top-k", "0", "--pairs", "none.json"])).is_empty());
}

#[test]
fn a_dismissal_resurfaces_when_either_text_changes() {
    let tree = with_store();
    dismiss(&tree, "prune", "kitchen:menu").exits(0).prints("recorded dismissal ");
    let sides = || detect(&tree, &["--top-k", "0"])["candidates"][0]["resurfaced"]["sides"].clone();
    assert_eq!(sides(), json!(null));
    tree.skill("kitchen", "menu", "Plan lunches for a week.");
    assert_eq!(sides(), json!(["component"]));
    edit(&tree, PIN, |pin| pin["bundled_skills"]["prune"]["description"] = json!("Cut twigs"));
    assert_eq!(sides(), json!(["native", "component"]));
    assert_fits_schema("detect", &detect(&tree, &[]));
    dismiss(&tree, "prune", "kitchen:menu").exits(0).prints("refreshed dismissal ");
    assert_eq!(sides(), json!(null));
}

#[test]
fn a_change_of_quoting_is_no_change_of_text() {
    let tree = with_store();
    dismiss(&tree, "prune", "garden:prune-branches").exits(0);
    tree.write(PRUNER, "---\ndescription: >-\n  Trim dead git branches\n  after a merge.\n---\n");
    assert!(pairs(&detect(&tree, &[])).is_empty());
}

#[test]
fn fingerprints_written_by_the_python_tool_hold() {
    let tree = garden();
    edit(&tree, PIN, |pin| pin["bundled_skills"]["prune"]["description"] = json!("Trim dead branches"));
    tree.write(PRUNER, "---\ndescription: \"Say \\\"snip\\\" to prune\"\n---\n");
    let fingerprint = json!({ "native": "0e26fafd23f62ee092304a1e4e4dcfb0", "component": "19ef95049e8aaecffe25dd2c3f1d63d1" });
    let dismissal = json!({
        "native": { "name": "prune", "class": "bundled-skill" },
        "component": { "plugin": "garden", "skill": "prune-branches", "kind": "skill" },
        "reason": "No.", "as_of": "9.4.1", "date": "2026-03-02", "fingerprint": fingerprint,
    });
    tree.write_json(STORE, &json!({ "schema": 1, "rows": [], "dismissals": [dismissal] }));
    assert_eq!(detect(&tree, &[])["discovery"]["suppressed"].as_array().unwrap().len(), 1);

    dismiss(&tree, "prune", "garden:prune-branches").exits(0);
    assert_eq!(tree.json(STORE)["dismissals"][0]["fingerprint"], fingerprint);
}

#[test]
fn a_dismissal_of_something_gone_is_listed_as_orphaned() {
    let tree = with_store();
    dismiss(&tree, "prune", "kitchen:menu").exits(0);
    std::fs::remove_dir_all(tree.path("plugins/kitchen")).unwrap();
    let report = detect(&tree, &[]);
    assert_eq!(report["discovery"]["dismissals_orphaned"][0]["missing"], json!(["component"]));
    assert_fits_schema("detect", &report);
}

#[test]
fn the_exit_code_follows_the_inventorys_integrity() {
    let tree = garden();
    let lanes = json!({ "bundled_skills": { "status": "broken", "problems": ["no registrar"] } });
    edit(&tree, PIN, |pin| {
        pin["integrity"] = json!({ "status": "degraded", "cli_version": "9.4.1", "lanes": lanes })
    });
    let report = tree.run(&["detect"]).exits(3).says("degraded: ").json();
    assert_eq!(report["integrity"]["lanes"]["bundled_skills"]["counts_are"], "not reportable");
    assert_eq!(report["candidates"][0]["re_derivable"], false);
    tree.run(&["detect", "--degraded-ok"]).exits(0);
    tree.run(&["report"]).exits(0).prints("at least 1 pair");

    edit(&tree, PIN, |pin| pin["integrity"]["status"] = json!("broken"));
    tree.run(&["detect", "--degraded-ok"]).exits(1).says("error: ");
}

#[test]
fn shared_words_stand_in_both_descriptions() {
    let tree = garden();
    edit(&tree, PIN, |pin| pin["bundled_skills"]["prune"]["description"] = json!("Delete dead git branches"));
    tree.skill("garden", "prune-branches", "Remove a dead Git branch.");
    let found = &detect(&tree, &[])["candidates"][0];
    assert!(found["matched_tokens"].to_string().contains("remove"), "a synonym counts towards the score");
    let lines = found["evidence"].as_array().unwrap().iter().filter_map(|line| line.as_str());
    let words: Vec<&str> = lines.filter_map(|line| Some(line.split_once("shared words: ")?.1)).collect();
    assert_eq!(words, ["dead, git, branch"]);
}
