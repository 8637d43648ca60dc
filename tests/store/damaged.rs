//! A store that cannot be trusted is named as such, and never overwritten or read as empty.

use crate::fixture::*;
use crate::support::{PAIRS, STORE};

#[test]
fn each_kind_of_damage_is_named_and_nothing_is_written() {
    let nested = format!("{{\"schema\": 1, \"rows\": [], \"x\": {}{}}}", "[".repeat(5000), "]".repeat(5000));
    let cases: [(&[u8], &str); 13] = [
        (b"{\"schema\": 1, \"rows\": [", "not valid JSON"),
        (b"", "the file is empty"),
        (b"[]", "an object at the top level"),
        (b"{\"schema\": 2, \"rulings\": {}}", "schema 2 is newer"),
        (b"{\"rows\": []}", "`schema` is missing"),
        (b"{\"schema\": 1, \"rows\": {}}", "`rows` has to be an array"),
        (b"{\"schema\": 1, \"rows\": [], \"dismissals\": null}", "`dismissals` has to be an array"),
        (b"{\"schema\": 1, \"rows\": [], \"rows\": []}", "duplicate key `rows`"),
        (
            b"{\"schema\": 1,\n\"rows\": [\n{\"x\": {\"a\": 1, \"a\": 2}}]}",
            "duplicate key `a` in the object that ends at line 3",
        ),
        (b"{\n<<<<<<< HEAD\n\"schema\": 1\n=======\n>>>>>>> other\n}", "merge-conflict markers at line 2"),
        (b"{\"schema\": 1, \"rows\": [], \"note\": \"caf\xe9\"}", "save it as UTF-8"),
        (b"{\0}\0", "as UTF-16 with no byte-order mark does"),
        (nested.as_bytes(), "recursion limit"),
    ];
    let tree = generated(&[]);
    for (bytes, cause) in cases {
        tree.write(STORE, bytes);
        let before = tree.files();
        for command in [&["self-check"][..], &["generate"], &["detect"], &dismiss("garden:shears", "No.")] {
            tree.run(command).exits(1).says("records.json").says(cause);
        }
        assert_eq!(tree.files(), before);
    }
}

#[test]
fn unparsable_json_has_no_summary_but_is_a_finding() {
    let tree = generated(&[]);
    tree.write(STORE, "{\n\n  oops");
    assert_eq!(self_check(&tree, &[]).exits(1).stdout, "");
    assert_eq!(expect(&tree, 1, &["error invalid-store"]).json()["findings"][0]["line"], 3);
}

#[test]
fn no_store_is_degraded_and_creates_nothing() {
    let tree = crate::support::Tree::new();
    assert!(self_check(&tree, &[]).exits(3).stdout.starts_with("degraded: no store at "));
    self_check(&tree, &["--degraded-ok"]).exits(0);
    tree.run(&["generate"]).exits(1).says("skillvet init");
    assert_eq!(std::fs::read_dir(&tree.repo).unwrap().count(), 0);
}

#[test]
fn a_pairs_file_is_checked_entry_by_entry() {
    let tree = generated(&[]);
    let seeds = r#"{"schema": 1, "pairs": [
      {"native": {"name": "prune", "class": "bundled-skill"}, "component": {"plugin": "garden", "skill": "shears"}},
      {"native": {"name": "prune", "class": "bundled"}, "component": {"plugin": "garden"}}]}"#;
    tree.write(PAIRS, seeds);
    tree.run(&["detect"])
        .exits(1)
        .says("line 3, pair 1 (prune -> garden:?)")
        .says("`component.skill` is missing");
}
