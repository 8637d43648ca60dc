//! `inventory --docs`.

use serde_json::{Value, json};

use crate::server::{Answer, INDEX, page, run, serve};
use crate::support::{PIN, Tree, assert_fits_schema};

const COMMANDS: &str = include_str!("commands.md");

fn with_page(text: &str) -> Value {
    Tree::new().write("commands.md", text).run(&["inventory", "--docs", "commands.md"]).exits(0).json()
}

#[test]
fn documented_names_that_nobody_has_seen_are_added_as_from_the_docs() {
    let inventory = with_page(COMMANDS);
    assert_fits_schema("inventory", &inventory);
    assert_eq!(inventory["docs_crosscheck"]["added"], json!(["steep", "weed", "census", "sieve"]));
    let steep = &inventory["builtin_commands"]["steep"];
    assert_eq!([&steep["source"], &steep["argument_hint"]], ["docs", "<leaf> [green|black [--pot]]"]);
    assert_eq!((&steep["aliases"], &steep["last_seen"]), (&json!(["cuppa", "infuse", "mash"]), &Value::Null));
    assert_eq!(inventory["bundled_skills"]["weed"]["aliases"], json!(["hoe", "rake"]));
    assert_eq!(inventory["bundled_workflows"]["census"]["description"], "Count the households");
}

#[test]
fn a_disagreement_is_reported_and_changes_nothing() {
    let inventory = with_page(COMMANDS);
    let check = &inventory["docs_crosscheck"];
    let lists =
        ["removed_in_docs", "retired", "reclassified", "other_aliases"].map(|list| check[list].clone());
    assert_eq!(lists, ["compact", "stickers", "simplify", "wipe -> clear"].map(|name| json!([name])));
    let undocumented = check["undocumented"].as_array().unwrap();
    assert!(undocumented.contains(&json!("resume")) && !undocumented.contains(&json!("usage")));
    assert_eq!(
        [
            &inventory["builtin_commands"]["compact"]["source"],
            &inventory["builtin_commands"]["clear"]["source"]
        ],
        ["catalogue"; 2]
    );
}

#[test]
fn other_copies_of_the_page_read_the_same() {
    let expected = with_page(COMMANDS);
    let older = COMMANDS.replace("## All commands\n", "").replace("| Command | When |", "| Stage | When |");
    for copy in
        [older, COMMANDS.replace('\n', "\r\n"), COMMANDS.replace('\n', "\r"), format!("\u{feff}{COMMANDS}")]
    {
        assert_eq!(with_page(&copy), expected);
    }
}

#[test]
fn a_file_with_no_table_is_an_error() {
    Tree::new()
        .write("page.html", "<table></table>")
        .run(&["inventory", "--docs", "page.html"])
        .exits(1)
        .says("page.html: no table");
}

#[test]
fn the_page_is_fetched_when_no_file_is_given() {
    let base = serve(vec![("llms.txt", page(INDEX)), ("en/commands.md", page(COMMANDS))]);
    assert_eq!(
        run(&base, &["inventory", "--docs"]).exits(0).says("added from the docs: steep").json(),
        with_page(COMMANDS)
    );
}

#[test]
fn without_the_page_the_inventory_still_comes_degraded() {
    for (answer, cause) in
        [(Answer::Drop, "could not reach"), (page("# Commands\n\nMoved.\n"), "no table of commands")]
    {
        let base = serve(vec![("llms.txt", page(INDEX)), ("en/commands.md", answer)]);
        let inventory = run(&base, &["inventory", "--docs"])
            .exits(3)
            .says("the docs were not checked")
            .says(cause)
            .json();
        assert!(inventory["builtin_commands"]["clear"].is_object() && inventory["docs_crosscheck"].is_null());
    }
}

#[test]
fn a_pinned_name_from_the_docs_goes_only_when_the_docs_drop_it() {
    let tree = Tree::new();
    let pin_with = |text: &str| {
        tree.write("commands.md", text).run(&["inventory", "--pin", "--docs", "commands.md"]).exits(0);
        tree.json(PIN)
    };
    let first = pin_with(COMMANDS);
    tree.run(&["inventory", "--pin"]).exits(0);
    assert_eq!(tree.json(PIN), first);
    let dropped = pin_with(&COMMANDS.replace("Removed lumps", "Removed. Lumps"));
    assert!(dropped["builtin_commands"]["sieve"].is_null() && dropped["retired"]["sieve"].is_object());
    assert_eq!(pin_with(COMMANDS), first);
}
