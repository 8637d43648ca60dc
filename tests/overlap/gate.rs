use serde_json::json;

use crate::garden::*;
use crate::support::{PIN, STORE};

#[test]
fn an_unruled_candidate_fails_and_the_way_to_it_is_printed() {
    let tree = with_store();
    tree.run(&["self-check", "--deny-new"])
        .exits(1)
        .says("skillvet review --native prune --component garden:prune-branches");
    dismiss(&tree, "prune", "garden:prune-branches").exits(0);
    tree.run(&["self-check", "--deny-new"]).exits(0);
    tree.skill("garden", "prune-branches", "Something else.");
    tree.run(&["self-check", "--deny-new"]).exits(1).says("resurfaced-dismissal");
}

#[test]
fn a_backlog_starts_green_and_is_no_verdict() {
    let tree = garden();
    for plugin in ["a", "b", "c", "d"] {
        tree.skill(plugin, "prune-branches", PRUNER_SAYS);
    }
    tree.run(&["init", "--backlog"]).exits(0);
    tree.run(&["check"]).exits(0);
    assert_eq!(tree.json(STORE)["rows"], json!([]));
    assert_eq!(pairs(&detect(&tree, &[])).len(), 3);

    // With a top-k cut, this would bring a fourth pair into view.
    dismiss(&tree, "prune", "a:prune-branches").exits(0);
    tree.run(&["self-check", "--deny-new"]).exits(0);

    edit(&tree, PIN, |pin| pin["bundled_skills"]["menu"] = json!({ "description": "List dishes" }));
    let run = tree.run(&["self-check", "--deny-new", "--json"]).exits(1);
    assert_eq!(
        run.findings("new-overlap").iter().map(|one| &one["name"]).collect::<Vec<_>>(),
        ["menu -> kitchen:menu"]
    );
}

#[test]
fn a_ruled_pair_leaves_the_backlog() {
    let tree = garden();
    tree.run(&["init", "--backlog"]).exits(0);
    assert!(tree.read(STORE).contains("prune -> garden:prune-branches"));
    dismiss(&tree, "prune", "garden:prune-branches").exits(0);
    assert!(!tree.read(STORE).contains("prune -> garden:prune-branches"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_gate_ignores_this_machine() {
    let tree = with_store();
    std::fs::remove_file(tree.path(PIN)).unwrap();
    tree.skill(
        "work",
        "tidy",
        "Clean up recently changed code, removing duplication without changing behavior.",
    );
    let plain = tree.run(&["check", "--json"]).exits(1).stdout;
    tree.write(tree.home.join(".config/skillvet/config.toml"), "threshold = 0.99\nscorer = 'semantic'\n");
    tree.program("claude", "touch \"$0.ran\"");
    assert_eq!(tree.run(&["check", "--json"]).exits(1).stdout, plain);
    tree.run(&["self-check", "--deny-new"]).exits(1);
    assert!(!tree.bin.join("claude.ran").exists());
}
