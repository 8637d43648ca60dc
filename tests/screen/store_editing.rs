use std::fs;

use crate::fixture::{self, REVIEW, assert_self_check_passes, list, open_review};
use crate::pty::{CTRL_S, CTRL_U, ENTER, TAB};
use crate::server::{INDEX, page, serve};
use crate::support::{PAIRS, STORE, VIEW};

#[test]
fn rows_and_dismissals_share_one_tab_and_any_field_can_be_edited() {
    let tree = fixture::ruled();
    let mut screen = fixture::open(&tree);
    screen
        .tab("Rulings")
        .sees("1 verdict, 1 dismissal")
        .press("G")
        .selects("dismissed")
        .press("e")
        .press(CTRL_U)
        .press("Only soil.")
        .submit();
    screen
        .press("ke Really.")
        .sees("rules. Really.")
        .sees("ctrl-s review")
        .click("Evidence ")
        .press(&TAB.repeat(4))
        .press(CTRL_U)
        .press("soon")
        .press(CTRL_S);
    screen.sees("YYYY-MM-DD").press(CTRL_U).press("2026-01-02").submit();

    assert_eq!(list(&tree, "dismissals")[0]["reason"], "Only soil.");
    let row = &list(&tree, "rows")[0];
    assert_eq!(
        (&row["reason"], &row["recheck"]["verified"]),
        (&"Ours knows the house rules. Really.".into(), &"2026-01-02".into())
    );
    assert_self_check_passes(&tree);
}

#[test]
fn baked_text_follows_a_change_of_verdict() {
    let tree = fixture::ruled();
    assert!(tree.read(REVIEW).contains("## Boundary"));
    open_review(&tree).press("5").sees("defer: too little").submit().selects("defer");
    assert!(!tree.read(REVIEW).contains("## Boundary"));
    assert_self_check_passes(&tree);
}

#[test]
fn baked_text_that_a_person_edited_is_asked_about() {
    let tree = fixture::ruled();
    tree.write(REVIEW, tree.read(REVIEW).replace("the house rules.", "the house rules. Mind the gap."));
    open_review(&tree).press("D").sees("Someone has edited").press("2").agree();
    assert!(!tree.read(REVIEW).contains("Mind the gap."));
}

#[test]
fn reopening_puts_the_pair_back_under_the_cursor_in_the_queue() {
    let tree = fixture::ruled();
    open_review(&tree).press("r").agree().sees("Queue 2").sees("d dismiss").selects("code-review");
    assert!(list(&tree, "rows").is_empty());
    assert!(!tree.path(PAIRS).exists(), "its name brings it back, so it needs no seed");
}

#[test]
fn marked_rulings_are_deleted_together() {
    let tree = fixture::ruled();
    fixture::open(&tree)
        .tab("Rulings")
        .sees("1 verdict")
        .press("*D")
        .agree()
        .sees("Nothing has been decided yet");
    assert!(list(&tree, "rows").is_empty() && list(&tree, "dismissals").is_empty());
    assert_self_check_passes(&tree);
}

#[test]
fn a_retired_skill_can_be_deleted_and_its_ruling_stays() {
    let tree = fixture::ruled();
    let mut screen = open_review(&tree);
    screen
        .press("x")
        .sees("can be retired")
        .press(ENTER)
        .press("4")
        .submit()
        .press("x")
        .agree()
        .selects("retired");
    fs::remove_dir_all(tree.path(REVIEW).parent().unwrap()).unwrap();
    assert_eq!(list(&tree, "extended_rows")[0]["verdict"], "superseded");
    assert_self_check_passes(&tree);
}

#[test]
fn superseding_a_skill_offers_to_drop_the_job_that_it_claimed() {
    let tree = fixture::initialised();
    let pair = ["rule", "--native", "code-review", "--component", "tools:code-review"];
    let verdict = ["--verdict", "complementary", "--reason", "They differ.", "--trigger", "it learns more"];
    tree.run(&[&pair[..], &verdict, &["--theirs", "a quick look", "--ours", "a full audit"]].concat())
        .exits(0);
    assert!(tree.read(REVIEW).contains("a full audit"));

    open_review(&tree).press("4").press(TAB).press(TAB).press(CTRL_U).submit();
    assert_eq!(list(&tree, "rows")[0]["routing"], serde_json::json!({ "theirs": "a quick look" }));
    assert!(!tree.read(REVIEW).contains("a full audit"));
}

#[test]
fn every_unchanged_row_is_reverified_at_once_and_a_changed_one_is_left() {
    let tree = fixture::ruled();
    fixture::rule(&tree, "simplify", "tools:simplify", "defer");
    fixture::rule(&tree, "clear", "garden:prune", "defer");
    let mut store = tree.json(STORE);
    store["rows"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|row| row["recheck"]["verified"] = "2020-01-01".into());
    tree.write_json(STORE, &store).skill("garden", "prune", "Saw through thick boughs.");

    fixture::open(&tree).tab("Rulings").sees("3 verdicts").press("V").sees("Re-verify tools:").agree();
    let still_old = list(&tree, "rows").into_iter().filter(|row| row["recheck"]["verified"] == "2020-01-01");
    assert_eq!(still_old.map(|row| row["native"]["name"].clone()).collect::<Vec<_>>(), ["clear"]);
}

#[test]
fn a_self_check_problem_jumps_to_its_row() {
    let tree = fixture::ruled();
    tree.skill("tools", "code-review", fixture::REVIEW_TEXT);
    let mut screen = fixture::open(&tree);
    screen.press("!").sees("boundary-missing").press(ENTER).sees("Ours knows the house rules.");
    screen.selects("complementary");
}

#[test]
fn a_view_that_has_drifted_is_written_again() {
    let tree = fixture::ruled();
    tree.write(VIEW, tree.read(VIEW).replace("house rules", "mouse rules"));
    fixture::open(&tree).press("!").sees("the text written from them").press("F").agree().quit();
    assert_self_check_passes(&tree);
}

#[test]
fn a_line_of_the_docs_becomes_a_rows_evidence() {
    let tree = fixture::ruled();
    let base = serve(vec![
        ("llms.txt", page(INDEX)),
        ("en/samovars.md", page("# Samovars\n\nThey never edit files.\n")),
    ]);
    tree.configure(&format!("docs_url = '{base}'\n"));
    let mut screen = open_review(&tree);
    screen
        .press("c")
        .press(CTRL_U)
        .press("samovars")
        .press(TAB)
        .press(CTRL_U)
        .press("never edit")
        .press(CTRL_S);
    screen.sees("They never edit files.").press(ENTER).agree();
    let evidence = list(&tree, "rows")[0]["evidence"].to_string();
    assert!(
        evidence.contains("samovars.md line 3") && evidence.contains("They never edit files."),
        "{evidence}"
    );
}
