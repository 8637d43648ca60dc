//! The merge driver, under real git.

use serde_json::{Value, json};

use crate::fixture::*;
use crate::support::{Run, STORE, Tree, VIEW};

fn commit(tree: &Tree, store: &Value) {
    tree.write_json(STORE, store).run(&["generate"]).exits(0);
    tree.commit();
}

/// On `main` with `ours`, beside a branch `other` with `theirs`.
fn diverged(base: Option<&Value>, ours: &Value, theirs: &Value) -> Tree {
    let tree = Tree::new();
    tree.commit().run(&["merge", "--install"]).exits(0).prints(".gitattributes");
    tree.put_skillvet_on_path();
    tree.commit();
    base.inspect(|base| commit(&tree, base));
    tree.git(&["checkout", "--quiet", "-b", "other"]);
    commit(&tree, theirs);
    tree.git(&["checkout", "--quiet", "main"]);
    commit(&tree, ours);
    tree
}

fn conflicted_merge(tree: &Tree) -> Run {
    Run::of(&mut tree.start(which::which("git").unwrap(), &["merge", "other"])).exits(1)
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
fn a_damaged_side_is_named_and_both_sides_stay_in_the_file() {
    let ours = store(&[reasoned("a", "Ours.")], &[]);
    let invalid = store(&[with(reasoned("b", "Theirs."), &[("verdict", json!("maybe"))])], &[]);
    for (theirs, cause) in [
        (br#"{"schema": 2, "note": "Theirs."}"#.to_vec(), "(theirs): schema 2 is newer"),
        (format!("{invalid:#}\n").into_bytes(), "`verdict` holds \"maybe\""),
        (b"{\"note\": \"Theirs.\xff\"}".to_vec(), "save it as UTF-8"),
    ] {
        let tree = Tree::new();
        tree.write_json("base", &store(&[], &[])).write_json("ours", &ours).write("theirs", theirs);
        tree.run(&["merge", "base", "ours", "theirs", STORE]).exits(1).says(cause).says("as plain text");
        let merged = String::from_utf8_lossy(&std::fs::read(tree.path("ours")).unwrap()).into_owned();
        assert!(["Ours.", "Theirs.", "<<<<<<<"].iter().all(|part| merged.contains(part)), "{merged}");
    }
    Tree::new().run(&["merge"]).exits(2);
}

#[test]
fn a_criss_cross_merge_keeps_every_ruling_and_marks_what_its_ancestors_disputed() {
    let rows = |reason: &str, more: &[&str]| {
        let mut rows: Vec<Value> = more.iter().map(|name| row(name, "shears")).collect();
        rows.push(reasoned("m", reason));
        rows.sort_by_key(|row| row["native"]["name"].to_string());
        store(&rows, &[])
    };
    for settled_as in ["Ours.", "Theirs."] {
        let tree = diverged(Some(&rows("First.", &[])), &rows("Ours.", &[]), &rows("Theirs.", &[]));
        tree.git(&["branch", "earlier"]);
        conflicted_merge(&tree);
        commit(&tree, &rows("Ours.", &["a"]));
        tree.git(&["checkout", "--quiet", "other"]);
        Run::of(&mut tree.start(which::which("git").unwrap(), &["merge", "earlier"])).exits(1);
        commit(&tree, &rows(settled_as, &["z"]));
        tree.git(&["checkout", "--quiet", "main"]);

        if settled_as == "Ours." {
            tree.git(&["merge", "other"]);
            assert_eq!(tree.json(STORE), rows("Ours.", &["a", "z"]));
            tree.run(&["generate", "--check"]).exits(0);
        } else {
            conflicted_merge(&tree).says("both branches changed m -> garden:shears");
            assert_eq!(choose(&tree.read(STORE), "ours"), rows("Ours.", &["a", "z"]));
            assert_eq!(choose(&tree.read(STORE), "theirs"), rows("Theirs.", &["a", "z"]));
        }
    }
}

#[cfg(unix)]
#[test]
fn with_no_skillvet_on_gits_path_the_other_branch_is_merged_by_lines() {
    let [a, b, m, z] = ["a", "b", "m", "z"].map(|name| row(name, "shears"));
    let without_skillvet = |theirs: &[Value]| {
        let base = store(std::slice::from_ref(&m), &[]);
        let tree = diverged(Some(&base), &store(&[a.clone(), m.clone()], &[]), &store(theirs, &[]));
        std::fs::remove_file(tree.bin.join("skillvet")).unwrap();
        tree
    };
    let apart = without_skillvet(&[m.clone(), z.clone()]);
    apart.git(&["merge", "other"]);
    assert_eq!(apart.json(STORE), store(&[a.clone(), m.clone(), z], &[]));
    apart.run(&["generate", "--check"]).exits(0);

    let together = without_skillvet(&[b.clone(), m.clone()]);
    conflicted_merge(&together);
    assert_eq!(choose(&together.read(STORE), "theirs")["rows"][0], b);
    together.run(&["check"]).exits(1).says("merge-conflict markers");
}

#[cfg(unix)]
#[test]
fn a_store_that_git_cannot_merge_by_lines_never_looks_clean() {
    let tree = diverged(Some(&store(&[], &[])), &store(&[row("a", "x")], &[]), &store(&[row("b", "x")], &[]));
    let utf16 =
        format!("\u{feff}{}", tree.read(STORE)).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    tree.write(STORE, utf16).commit();
    std::fs::remove_file(tree.bin.join("skillvet")).unwrap();
    conflicted_merge(&tree);
    tree.run(&["generate"]).exits(1).says("records.json: neither valid UTF-8");
}

#[test]
fn the_driver_of_the_first_release_is_told_to_install_again() {
    let tree = diverged(None, &store(&[row("b", "shears")], &[]), &store(&[row("a", "shears")], &[]));
    tree.git(&["config", "merge.skillvet.driver", "skillvet merge %O %A %B %P"]);
    let merge = Run::of(&mut tree.start(which::which("git").unwrap(), &["merge", "other"]));
    merge.exits(0).says("skillvet merge --install");
    tree.run(&["check"]).says("skillvet merge --install");
}

#[test]
fn the_newer_of_two_skillvets_has_settled_the_merged_store() {
    let by = |version| json!({ "schema": 1, "settled_by": version, "rows": [] });
    let tree = diverged(Some(&by("0.2.0")), &by("0.9.0"), &by("0.10.0"));
    tree.git(&["merge", "other"]);
    assert_eq!(tree.json(STORE), by("0.10.0"));
}

#[cfg(unix)]
#[test]
fn an_install_that_cannot_write_the_attributes_sets_nothing() {
    let tree = Tree::new();
    tree.write("../attributes", "").link(".gitattributes", "../attributes").commit();
    tree.run(&["merge", "--install"]).exits(1).says("nothing was written");
    assert!(!tree.read(".git/config").contains("skillvet"));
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
