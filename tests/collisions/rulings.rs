//! Rulings keep a finding quiet until its files change, and each goes to the right store.

use crate::descriptions::{JEST, PYTEST};
use crate::machine::{Findings, Machine, holds};
use crate::support::{STORE, Tree};

#[test]
fn a_ruling_on_what_is_installed_is_private_and_ends_when_a_file_changes() {
    let tree = Tree::new();
    tree.personal("menu", "Plan dinners.").project("menu", "Draw a dropdown.");
    let before = tree.files();
    tree.run(&["accept", "--rule", "shadowed", "--name", "menu", "--reason", "Mine is better."]).exits(0);
    assert_eq!(tree.files(), before);

    let run = tree.audit();
    run.is_clean();
    assert_eq!(run.json()["accepted"][0]["ruling"]["reason"], "Mine is better.");
    tree.project("menu", "Draw a sidebar.");
    holds(&tree.audit().exits(1).only("shadowed")["detail"], "has changed since");
}

#[test]
fn a_verdict_on_a_repositorys_pair_goes_in_its_store_and_lets_check_pass() {
    let tree = Tree::new();
    tree.run(&["init"]);
    tree.skill("js", "jest-runner", JEST).skill("py", "pytest-runner", PYTEST);
    let open = || tree.run(&["check", "--json"]).findings("description-overlap").len();
    assert_eq!(open(), 1);
    let finding = ["--rule", "description-overlap", "--name", "js:jest-runner / py:pytest-runner"];
    tree.run(
        &[&["accept", "--verdict", "complementary", "--reason", "One a language."], &finding[..]].concat(),
    )
    .exits(0);

    assert!(tree.read(STORE).contains("One a language."));
    assert_eq!(open(), 0);
    tree.run(&["collisions", "--json", "--repo", "."]).is_clean();
    tree.skill("rs", "cargo-runner", &JEST.replace("Jest", "cargo"));
    assert_eq!(open(), 1);
}

#[test]
fn a_ruling_on_a_projects_own_skill_holds_for_everyone_who_works_there() {
    let tree = Tree::new();
    tree.run(&["init"]);
    tree.project("debug", "Plan dinners.");
    tree.run(&["accept", "--repo", ".", "--rule", "builtin-name", "--name", "debug", "--reason", "Ours."])
        .exits(0);
    tree.audit().is_clean();

    std::fs::remove_dir_all(tree.path(".claude")).unwrap();
    tree.personal("debug", "Plan dinners.").audit().exits(1).only("builtin-name");
}
