//! `reverify`.

use serde_json::json;

use crate::garden::{PRUNER, PRUNER_SAYS, dismiss, edit, rows, ruled};
use crate::support::{PIN, Tree};
use crate::{OLD, state};

/// A row and two dismissals, all due.
fn outdated() -> Tree {
    let tree = ruled();
    dismiss(&tree, "tally", OLD).exits(0);
    dismiss(&tree, "tally", "kitchen:menu").exits(0);
    tree.write(PRUNER, tree.read(PRUNER).replace(PRUNER_SAYS, "Trim stale git branches and tags."));
    edit(&tree, PIN, |pin| {
        pin["builtin_commands"]["tally"]["description"] = json!("Count the words of a page")
    });
    tree
}

fn chosen(tree: &Tree, flags: &[&str]) -> Vec<String> {
    let run = tree.run(&[&["reverify", "--dry-run"], flags].concat()).exits(0);
    let pairs =
        run.stdout.lines().filter_map(|line| line.strip_prefix("would re-verify ")?.split(": ").next());
    pairs.map(str::to_owned).collect()
}

#[test]
fn the_flags_choose_among_what_is_due_and_a_dry_run_writes_nothing() {
    let tree = outdated();
    let before = state(&tree);
    let [row, own, other] =
        [format!("prune -> {OLD}"), format!("tally -> {OLD}"), "tally -> kitchen:menu".into()];
    assert_eq!(chosen(&tree, &["--all"]), [&*row, &own, &other]);
    assert_eq!(chosen(&tree, &["--native", "snip", "--native", "/tally"]), [&*row, &own, &other]);
    assert_eq!(chosen(&tree, &["--native", "count"]), [&*own, &other]);
    assert_eq!(chosen(&tree, &["--component", OLD]), [&*row, &own]);
    assert_eq!(state(&tree), before);
}

#[test]
fn it_turns_check_green_and_keeps_the_verdict() {
    let tree = outdated();
    tree.run(&["check"]).exits(1);
    tree.run(&["reverify", "--all"]).exits(0).prints(&format!("re-verified prune -> {OLD}"));
    tree.run(&["check"]).exits(0);
    assert_eq!(rows(&tree)[0]["verdict"], "complementary");
    tree.run(&["reverify", "--all"]).exits(0).prints("nothing to re-verify");
    assert_eq!(chosen(&tree, &["--native", "prune", "--component", OLD]).len(), 1);
}

#[test]
fn it_needs_a_choice_and_says_what_it_cannot_do() {
    let tree = outdated();
    tree.run(&["reverify"]).exits(2);
    tree.run(&["reverify", "--native", "vet"]).exits(1).says("no ruling on `vet`");
    std::fs::rename(tree.path("plugins/kitchen/skills/menu"), tree.path("plugins/kitchen/skills/meals"))
        .unwrap();
    tree.run(&["reverify", "--all"]).exits(0).says("skillvet rename kitchen:menu kitchen:meals");
}
