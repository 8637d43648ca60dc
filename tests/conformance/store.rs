//! A store that was written by hand, for the Python tool.

use serde_json::Value;

use crate::support::{STORE, Tree, VIEW, assert_fits_schema};

fn with_sample() -> Tree {
    let tree = Tree::new();
    tree.write(STORE, std::fs::read(crate::outside::data("public-store-sample.json")).unwrap());
    tree
}

#[test]
fn the_public_store_loads_and_renders() {
    let tree = with_sample();
    assert_fits_schema("store", &tree.json(STORE));
    tree.run(&["generate"]).exits(0).prints("(9 row(s), 3 dismissal(s))");
    tree.run(&["generate", "--check"]).exits(0);
    assert_eq!(tree.read(VIEW).matches("\n### ").count(), 9);

    // Its skills are not here, and nothing else is wrong with it.
    let report = tree.run(&["self-check", "--json"]).exits(1).json();
    let is_error = |finding: &&Value| finding["severity"] == "error";
    for error in report["findings"].as_array().unwrap().iter().filter(is_error) {
        assert_eq!(error["rule"], "component-missing", "{error}");
    }
}

#[test]
fn a_new_ruling_leaves_the_public_stores_rows_byte_for_byte() {
    let tree = with_sample();
    tree.skill("garden", "shears", "Prunes stale branches.");
    let before = tree.read(STORE);
    let pair = ["rule", "--native", "simplify", "--component", "garden:shears"];
    let ruling =
        ["--verdict", "complementary", "--reason", "Ours prunes.", "--trigger", "it learns to prune"];
    tree.run(&[&pair[..], &ruling].concat()).exits(0);

    let after = tree.read(STORE);
    let shared_start = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
    assert!(after.as_bytes().ends_with(&before.as_bytes()[shared_start..]));
    assert_fits_schema("store", &tree.json(STORE));
    tree.run(&["generate", "--check"]).exits(0).prints("(10 row(s), 3 dismissal(s))");
}
