//! The merge driver, under real git.

use serde_json::{Value, json};

use crate::fixture::*;
use crate::support::{BINARY, Run, STORE, Tree, VIEW};

fn commit(tree: &Tree, store: &Value) {
    tree.write_json(STORE, store).run(&["generate"]).exits(0);
    tree.commit();
}

/// On `main` with `ours`, beside a branch `other` with `theirs`.
fn diverged(base: Option<&Value>, ours: &Value, theirs: &Value) -> Tree {
    let tree = Tree::new();
    tree.commit().run(&["merge", "--install"]).exits(0).prints(".gitattributes");
    let driver =
        tree.git(&["config", "merge.skillvet.driver"]).replacen("skillvet", &format!("'{BINARY}'"), 1);
    tree.git(&["config", "merge.skillvet.driver", driver.trim()]);
    tree.commit();
    base.inspect(|base| commit(&tree, base));
    tree.git(&["checkout", "--quiet", "-b", "other"]);
    commit(&tree, theirs);
    tree.git(&["checkout", "--quiet", "main"]);
    commit(&tree, ours);
    tree
}

fn conflicted_merge(tree: &Tree) -> Run {
    let mut git = std::process::Command::new(which::which("git").unwrap());
    Run::of(git.args(["merge", "other"]).current_dir(&tree.repo).env_clear().envs(tree.environment()))
        .exits(1)
}

/// `text` with every conflict settled for one side.
fn choose(text: &str, side: &str) -> Value {
    let mut within = None;
    let kept = text.lines().filter(|line| {
        match line.get(..7) {
            Some("<<<<<<<") => within = Some("ours"),
            Some("=======") => within = Some("theirs"),
            Some(">>>>>>>") => within = None,
            _ => return within.is_none_or(|within| within == side),
        }
        false
    });
    serde_json::from_str(&kept.collect::<String>()).unwrap()
}

fn reasoned(native: &str, reason: &str) -> Value {
    with(row(native, "shears"), &[("reason", json!(reason))])
}

#[test]
fn rulings_on_different_pairs_join_and_the_view_follows() {
    let [kept, gone, edited] = ["a", "b", "c"].map(|name| row(name, "shears"));
    let (agent, mine) = (with(row("m", "shears"), &[("component.kind", json!("agent"))]), row("m", "shears"));
    let [first, second] = [dismissal("x", "hoe"), dismissal("x", "hoe-2")];
    let base = store(&[kept.clone(), gone.clone(), edited.clone()], &[]);
    let ours = store(&[kept.clone(), gone, edited, mine.clone()], std::slice::from_ref(&second));
    let theirs =
        store(&[kept.clone(), reasoned("c", "Edited."), agent.clone()], std::slice::from_ref(&first));
    let expected = store(&[kept, reasoned("c", "Edited."), agent, mine], &[first, second]);

    for command in [["merge", "other"], ["rebase", "other"]] {
        let tree = diverged(Some(&base), &ours, &theirs);
        tree.git(&command);
        assert_eq!(tree.read(STORE), format!("{expected:#}\n"));
        tree.run(&["generate", "--check"]).exits(0);
        assert_eq!(tree.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn acceptances_the_backlog_and_other_keys_join_too() {
    let waiting = |names: &[&str]| {
        names.iter().map(|name| json!({ "rule": "new-overlap", "name": name })).collect::<Value>()
    };
    let accepted = |name: &str| json!({ "rule": "shadowed", "name": name, "decision": "intended", "reason": "Ours.", "date": "2026-03-02", "fingerprint": "0".repeat(32) });
    let version = |backlog, accepted: Value, extra: Value| json!({ "schema": 1, "rows": [], "backlog": waiting(backlog), "accepted": accepted, "extra": extra });
    let tree = diverged(
        Some(&version(&["a", "b", "c"], json!([]), json!({ "x": 1 }))),
        &version(&["b", "c"], json!([accepted("q")]), json!({ "x": 2 })),
        &version(&["a", "c"], json!([accepted("p")]), json!({ "x": 1, "y": 1 })),
    );
    tree.git(&["merge", "other"]);
    assert_eq!(
        tree.json(STORE),
        version(&["c"], json!([accepted("p"), accepted("q")]), json!({ "x": 2, "y": 1 }))
    );
    tree.run(&["generate", "--check"]).exits(0);
}

#[test]
fn two_branches_that_each_started_a_store_join() {
    let tree = diverged(None, &store(&[row("b", "shears")], &[]), &store(&[row("a", "shears")], &[]));
    tree.git(&["merge", "other"]);
    tree.run(&["generate", "--check"]).exits(0).prints("2 row(s)");
}

#[test]
fn only_a_pair_that_both_changed_conflicts_and_either_side_can_be_kept() {
    let (a, z) = (row("a", "shears"), row("z", "shears"));
    let base = store(&[row("m", "shears")], &[]);
    for (rows, dismissals) in
        [(vec![reasoned("m", "Theirs.")], vec![]), (vec![], vec![dismissal("m", "shears")]), (vec![], vec![])]
    {
        let ours = store(&[a.clone(), reasoned("m", "Ours.")], &[]);
        let rows = [rows, vec![z.clone()]].concat();
        let tree = diverged(Some(&base), &ours, &store(&rows, &dismissals));
        conflicted_merge(&tree).says("both branches changed m -> garden:shears");
        assert_eq!(tree.git(&["diff", "--name-only", "--diff-filter=U"]).trim(), STORE);
        self_check(&tree, &[]).exits(1).says("merge-conflict markers");

        let text = tree.read(STORE);
        assert_eq!(choose(&text, "ours"), store(&[a.clone(), reasoned("m", "Ours."), z.clone()], &[]));
        assert_eq!(choose(&text, "theirs"), store(&[vec![a.clone()], rows].concat(), &dismissals));
    }
}

#[test]
fn the_users_own_text_around_the_view_merges_by_lines() {
    let tree = diverged(
        Some(&store(&[], &[])),
        &store(&[row("a", "shears")], &[]),
        &store(&[row("b", "shears")], &[]),
    );
    tree.write(VIEW, format!("Ours on top.\n{}", tree.read(VIEW))).commit();
    tree.git(&["checkout", "--quiet", "other"]);
    tree.write(VIEW, tree.read(VIEW) + "Theirs below.\n").commit();
    tree.git(&["merge", "main"]);
    let view = tree.read(VIEW);
    assert!(view.starts_with("Ours on top.\n") && view.ends_with("Theirs below.\n"));
    tree.run(&["generate", "--check"]).exits(0);
}

#[test]
fn a_damaged_side_is_named_and_ours_is_left_alone() {
    let tree = Tree::new();
    tree.write("base", "").write_json("ours", &store(&[], &[])).write("theirs", "{\"schema\": 2}");
    let before = tree.files();
    tree.run(&["merge", "base", "ours", "theirs", STORE])
        .exits(1)
        .says("records.json (theirs): schema 2 is newer");
    assert_eq!(tree.files(), before);
    tree.run(&["merge"]).exits(2);
}

#[test]
fn installing_adds_to_the_attributes_once() {
    let tree = Tree::new();
    tree.write(".gitattributes", "*.png binary").commit();
    let install = ["merge", "--install", "--store", "our rulings.json"];
    tree.run(&install).exits(0);
    assert!(!tree.run(&install).exits(0).stdout.contains("wrote"));
    assert!(tree.read(".gitattributes").starts_with("*.png binary\n"));
    let attributes = tree.git(&["check-attr", "merge", "our rulings.json", VIEW]);
    assert_eq!(attributes.matches("merge: skillvet").count(), 2);
}
