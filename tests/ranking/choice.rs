//! Which scorer runs when there is no model.

use crate::queue::detect;
use crate::support::Tree;

fn tree() -> Tree {
    let tree = Tree::new();
    tree.skill("kit", "record", "Writes a git commit message.");
    tree
}

#[test]
fn auto_ranks_by_words_and_recommends_no_download() {
    let run = detect(&tree(), &[]).exits(0).prints(r#""scorer": "lexical""#);
    assert!(!run.stderr.contains("model"), "{run}");
}

#[test]
fn asking_for_semantic_is_an_error() {
    let next_step = if cfg!(feature = "semantic") { "skillvet model fetch" } else { "default features" };
    assert_eq!(detect(&tree(), &["--scorer", "semantic"]).exits(1).says(next_step).stdout, "");
    tree().run(&["model", "status"]).exits(1).says(next_step);
}

#[test]
fn a_named_folder_without_a_model_is_an_error_even_for_auto() {
    let cause = if cfg!(feature = "semantic") { "config.json" } else { "`semantic` feature" };
    detect(&tree(), &["--model", "nowhere"]).exits(1).says(cause);
}
