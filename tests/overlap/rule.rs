use serde_json::json;

use crate::garden::*;
use crate::support::{STORE, Tree, VIEW};

#[test]
fn a_ruling_lands_with_its_boundary_so_the_self_check_passes() {
    let tree = with_store();
    let split = ["--theirs", "one branch", "--ours", "a whole remote", "--writes"];
    rule(&tree, "prune", "garden:prune-branches", "complementary", &split).exits(0).says(PRUNER);
    assert!(tree.read(PRUNER).contains("- `prune` (bundled skill"));
    assert!(tree.read(VIEW).contains("Theirs trims one branch"));
    assert_eq!(
        rows(&tree)[0]["routing"],
        json!({ "theirs": "one branch", "ours": "a whole remote", "writes": true })
    );
    tree.run(&["self-check", "--cli-version", "9.4.1"]).exits(0).prints("SELF-CHECK ok: 1 row(s) checked");
}

#[test]
fn an_alias_and_its_surface_share_one_row() {
    let tree = ruled();
    rule(&tree, "/snip", "garden:prune-branches", "prefer-ours", &[]).exits(0).prints("updated ruling prune");
    assert_eq!(rows(&tree).iter().map(|row| &row["verdict"]).collect::<Vec<_>>(), ["prefer-ours"]);
}

#[test]
fn another_verdict_says_which_words_it_keeps_and_empty_ones_drop_them() {
    let tree = with_store();
    let again =
        |verdict, more: &[&str]| rule(&tree, "prune", "garden:prune-branches", verdict, more).exits(0);
    again("complementary", &["--theirs", "one branch", "--ours", "a whole remote"]);
    assert!(!again("complementary", &[]).stderr.contains(" keeps "));

    let both = "keeps --theirs 'one branch' --ours 'a whole remote' from its verdict `complementary`";
    again("prefer-native", &["--dry-run"]).says(both);
    again("prefer-native", &[]).says(both).says("or with '' for none");
    assert!(tree.read(PRUNER).contains("use this skill for a whole remote"));

    again("complementary", &["--ours", ""])
        .says("keeps --theirs 'one branch' from its verdict `prefer-native`");
    assert_eq!(rows(&tree)[0]["routing"], json!({ "theirs": "one branch" }));
    assert!(!tree.read(PRUNER).contains("a whole remote"));
    assert!(!again("prefer-ours", &["--theirs", ""]).stderr.contains(" keeps "));
    assert!(!tree.read(PRUNER).contains("for one branch"));
}

#[test]
fn deferring_takes_the_baked_text_out_again() {
    let tree = with_store();
    let before = tree.read(PRUNER);
    rule(&tree, "prune", "garden:prune-branches", "prefer-native", &[]).exits(0);
    assert_ne!(tree.read(PRUNER), before);
    rule(&tree, "prune", "garden:prune-branches", "defer", &[]).exits(0);
    assert_eq!(tree.read(PRUNER), before);
}

#[test]
fn words_that_a_person_edited_are_replaced_only_when_asked() {
    let tree = with_store();
    rule(
        &tree,
        "prune",
        "garden:prune-branches",
        "complementary",
        &["--theirs", "one branch", "--ours", "a remote"],
    )
    .exits(0);
    tree.write(PRUNER, tree.read(PRUNER).replace("one branch", "a single twig"));
    let before = tree.files();
    rule(&tree, "prune", "garden:prune-branches", "defer", &[]).exits(1).says("--overwrite");
    assert_eq!(tree.files(), before);
    rule(&tree, "prune", "garden:prune-branches", "defer", &["--overwrite"]).exits(0);
    assert!(!tree.read(PRUNER).contains("twig"));
}

#[test]
fn agents_and_commands_get_rows_only() {
    let tree = with_store();
    let text = "---\ndescription: Trim dead branches.\n---\n";
    tree.write("plugins/garden/agents/shears.md", text).write("plugins/garden/commands/shears.md", text);
    rule(&tree, "prune", "garden:shears", "prefer-ours", &[]).exits(1).says("--kind");
    for kind in ["agent", "command"] {
        rule(&tree, "prune", "garden:shears", "prefer-ours", &["--kind", kind]).exits(0);
        assert_eq!(tree.read(format!("plugins/garden/{kind}s/shears.md")), text);
    }
    assert_eq!(pairs(&detect(&tree, &[])), ["prune garden:prune-branches"]);
    tree.run(&["self-check", "--cli-version", "9.4.1"]).exits(0).prints("2 row(s)");
}

#[test]
fn a_name_seen_only_in_a_session_can_only_be_deferred() {
    let tree = with_store();
    rule(&tree, "morning", "kitchen:menu", "defer", &[]).exits(1).says("--class session-skill");
    rule(&tree, "morning", "kitchen:menu", "prefer-ours", &["--class", "session-skill"])
        .exits(1)
        .says("`defer`");
    rule(&tree, "morning", "kitchen:menu", "defer", &["--class", "session-skill", "--seed"]).exits(0);
    assert_eq!(rows(&tree)[0]["observation"]["class"], "live-roster");
    assert_eq!(detect(&tree, &["--top-k", "0"])["candidates"][0]["store_verdict"], "defer");
}

#[test]
fn a_verdict_replaces_a_dismissal_but_not_the_reverse() {
    let tree = with_store();
    dismiss(&tree, "prune", "garden:prune-branches").exits(0);
    rule(&tree, "prune", "garden:prune-branches", "defer", &[]).exits(0);
    assert_eq!(tree.json(STORE)["dismissals"], json!([]));
    dismiss(&tree, "prune", "garden:prune-branches").exits(1).says("has the verdict");
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let tree = with_store();
    let before = tree.files();
    rule(&tree, "prune", "garden:prune-branches", "superseded", &["--dry-run"])
        .exits(0)
        .prints("+## Boundary");
    assert_eq!(tree.files(), before);
}

#[test]
fn init_keeps_what_is_there() {
    let tree = ruled();
    let before = tree.files();
    tree.run(&["init"]).exits(0).prints("kept the store");
    assert_eq!(tree.files(), before);
}

#[test]
fn one_verdict_or_dismissal_covers_several_built_ins_with_an_entry_each() {
    let tree = with_store();
    rule(&tree, "prune", "garden:prune-branches", "prefer-ours", &["--native", "tally", "--native", "snip"])
        .exits(0);
    let said: Vec<_> = rows(&tree).iter().map(|row| json!([row["native"]["name"], row["verdict"]])).collect();
    assert_eq!(said, [json!(["prune", "prefer-ours"]), json!(["tally", "prefer-ours"])]);

    let both = ["--native", "prune", "--native", "tally", "--component", "kitchen:menu"];
    tree.run(&[&["dismiss", "--reason", "Food."], &both[..]].concat()).exits(0);
    assert_eq!(tree.json(STORE)["dismissals"].as_array().unwrap().len(), 2);
}

#[test]
fn one_bad_built_in_among_several_records_none() {
    let tree = ruled();
    let before = tree.files();
    rule(&tree, "tally", "kitchen:menu", "defer", &["--native", "nonesuch"]).exits(1).says("nonesuch");
    let both = ["--native", "tally", "--native", "prune", "--component", "garden:prune-branches"];
    tree.run(&[&["dismiss", "--reason", "No."], &both[..]].concat()).exits(1);
    assert_eq!(tree.files(), before);
}

#[test]
fn init_records_where_the_files_go_and_what_may_be_written() {
    let tree = Tree::new();
    tree.skill("tools", "simplify", "Reduce fractions.");
    tree.write(".skillvet.toml", "# Ours.\r\nthreshold = 0.4 # strict\r\n");
    tree.run(&["init", "--bake", "never", "--dir", "meta/vet"]).exits(0);
    assert_eq!(
        tree.read(".skillvet.toml"),
        "# Ours.\r\nthreshold = 0.4 # strict\r\nbake = \"never\"\r\n\
         store = \"meta/vet/records.json\"\r\nview = \"meta/vet/rulings.md\"\r\n"
    );
    let skill = tree.read("plugins/tools/skills/simplify/SKILL.md");
    rule(&tree, "simplify", "tools:simplify", "complementary", &[]).exits(0);
    assert_eq!(tree.json("meta/vet/records.json")["rows"][0]["verdict"], "complementary");
    assert_eq!(tree.read("plugins/tools/skills/simplify/SKILL.md"), skill);
    assert!(!tree.path("docs").exists());
}

#[test]
fn init_neither_leaves_the_repository_nor_strands_a_store() {
    let tree = ruled();
    let before = tree.files();
    tree.run(&["init", "--dir", "../out"]).exits(2).says("inside the repository");
    tree.run(&["init", "--dir", "elsewhere"]).exits(2).says("already");
    assert_eq!(tree.files(), before);
}

#[test]
fn a_name_that_two_built_ins_share_says_which_was_taken_and_how_to_name_the_other() {
    const OURS: &str = "garden:prune-branches";
    let tree = with_store();
    let namesake = json!({ "description": "Trim dead git branches at once", "user_invocable": true });
    edit(&tree, crate::support::PIN, |pin| pin["builtin_commands"]["prune"] = namesake);
    let note = "taken to mean the built-in command; for the bundled skill of that name, give --native prune --class bundled-skill";
    dismiss(&tree, "prune", OURS).exits(0).says(note);
    rule(&tree, "prune", OURS, "complementary", &[]).exits(0).says(note);

    let open = tree.run(&["check", "--json"]).exits(1).findings("new-overlap");
    let fix = format!("Run `skillvet review --native prune --class bundled-skill --component {OURS}`.");
    assert_eq!(Vec::from_iter(open.iter().map(|finding| &finding["fix"])), [&json!(fix)]);
    let named = rule(&tree, "prune", OURS, "complementary", &["--class", "bundled-skill"]).exits(0);
    assert!(!named.stderr.contains("taken to mean"));
    assert!(tree.run(&["check", "--json"]).findings("new-overlap").is_empty());
}

#[test]
fn a_ruling_on_an_older_entry_of_the_catalogue_does_not_read_as_if_the_built_in_had_gone() {
    let tree = crate::support::Tree::new();
    tree.skill("garden", "split", "Splits a conversation.").run(&["init"]).exits(0);
    rule(&tree, "fork", "garden:split", "complementary", &[]).exits(0);
    let page = tree.read(crate::support::VIEW);
    assert!(page.contains("whose entry for it dates from") && !page.contains("last seen"), "{page}");
}
