//! Components against each other.

use serde_json::Value;

use crate::support::Tree;

pub fn competing(tree: &Tree, extra: &[&str]) -> Vec<Value> {
    let args = ["collisions", "--repo", ".", "--no-capture", "--json"];
    tree.run(&[&args, extra].concat()).findings("description-overlap")
}

#[test]
fn two_wordings_of_one_job_compete() {
    let tree = Tree::new();
    tree.skill("one", "suite", "Runs the unit tests and summarises the failures.");
    tree.skill("two", "red-green", "Run unit tests, then give a summary of each failure and its cause.");
    tree.skill("two", "soup", "Gives a summary of a recipe and its cost.");
    let found = competing(&tree, &[]);
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["paths"].as_array().unwrap().len(), 2);
}

#[test]
fn a_sentence_that_a_whole_plugin_repeats_is_no_likeness() {
    let tree = Tree::new();
    let stock = "Part of the Acme platform toolkit, following company engineering standards and house style.";
    for (name, job) in
        [("a", "Resizes photos."), ("b", "Translates menus."), ("c", "Rotates keys."), ("d", "Books rooms.")]
    {
        tree.skill("acme", name, &format!("{job} {stock}"));
    }
    assert_eq!(competing(&tree, &[]), [] as [Value; 0]);
}

#[test]
fn many_copies_of_a_description_are_one_cluster_that_scores_one() {
    let tree = Tree::new();
    for number in 0..60 {
        tree.skill("kit", &format!("copy-{number}"), "Resizes holiday photos for the web.");
    }
    let found = competing(&tree, &["--overlap", "1"]);
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["paths"].as_array().unwrap().len(), 60);
}
