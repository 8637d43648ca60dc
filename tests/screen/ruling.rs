use crate::fixture::{self, REVIEW, assert_self_check_passes, list, open_review};
use crate::pty::{BACKSPACE, CTRL_P, CTRL_S, CTRL_U, ENTER, ESC, LEFT, RIGHT, TAB};
use crate::support::STORE;

#[test]
fn a_ruling_by_keyboard_lands_with_its_boundary_and_passes_the_self_check() {
    let tree = fixture::initialised();
    let mut screen = open_review(&tree);
    screen.sees("alike, but different jobs").press("3Ours applies the house rules.");
    screen.press(TAB).press("a quick look").press(TAB).press("a house review").press(TAB).press("n");
    screen.press(TAB).press(RIGHT).press(CTRL_S).sees("nothing is done yet").sees(REVIEW).sees(STORE);
    assert!(list(&tree, "rows").is_empty());
    screen.agree().sees("Queue 2");
    assert!(screen.quit().contains("Rule tools:code-review against code-review: complementary"));

    let row = &list(&tree, "rows")[0];
    assert_eq!(
        (&row["reason"], &row["integration"]),
        (&"Ours applies the house rules.".into(), &"wrap".into())
    );
    assert_eq!(
        row["routing"],
        serde_json::json!({ "theirs": "a quick look", "ours": "a house review", "writes": false })
    );
    assert!(tree.read(REVIEW).contains("## Boundary"));
    assert_self_check_passes(&tree);
}

#[test]
fn a_blank_reason_and_a_bare_date_are_refused_in_place() {
    let tree = fixture::initialised();
    let mut screen = open_review(&tree);
    screen.press("5  ").press(CTRL_S).sees("Reason cannot be blank");
    screen.press("Too new.").press(TAB).press(CTRL_U).press("2027-01-01").press(TAB).press(CTRL_S);
    screen.sees("› Look again when").lacks("Reason cannot").sees("✗").sees("Too new.");
    assert!(list(&tree, "rows").is_empty());
}

#[test]
fn enter_decides_nothing_and_escape_goes_back_with_the_text_kept() {
    let tree = fixture::initialised();
    let before = tree.files();
    let mut screen = open_review(&tree);
    screen.press("2Ours is stricter.").press(CTRL_S).sees("nothing is done yet");
    screen.press(ENTER).press(ESC).lacks("nothing is done yet").sees("› Reason").sees("Ours is stricter.");
    screen
        .press(ESC)
        .sees("draft")
        .press("3")
        .sees("complementary: alike")
        .sees("Ours is stricter.")
        .press(ESC);
    screen.quit();
    assert_eq!(tree.files(), before);
}

#[test]
fn only_legal_integrations_are_offered() {
    let tree = fixture::initialised();
    let mut screen = fixture::open(&tree);
    screen.filter("compact").press("3").sees("(•) line").sees("( ) tip").lacks("( ) step");
    screen.press(ESC).press("5").sees("defer: too little").lacks("In your skill");
}

#[test]
fn a_long_paste_wraps_and_wide_or_combined_letters_edit_whole() {
    let tree = fixture::initialised();
    let long = format!("{}finis", "quite a long reason ".repeat(40));
    let mut screen = open_review(&tree);
    screen.press("5").paste(&long).sees("finis").press(" 漢e\u{301}字").press(LEFT).press(BACKSPACE).submit();
    assert_eq!(list(&tree, "rows")[0]["reason"], format!("{long} 漢字"));
}

#[test]
fn earlier_reasons_and_triggers_can_be_recalled() {
    let tree = fixture::ruled();
    let mut screen = fixture::open(&tree);
    screen.press("5").press(CTRL_P).sees("Recall: Reason").press("house").press(ENTER);
    screen.press(TAB).press(CTRL_P).sees("Recall: Look again when").press(ENTER).submit();
    let rows = list(&tree, "rows");
    assert_eq!(
        (&rows[1]["reason"], &rows[1]["recheck"]["trigger"]),
        (&rows[0]["reason"], &rows[0]["recheck"]["trigger"])
    );
}

#[test]
fn a_recommendation_is_shown_and_never_acted_on() {
    let tree = fixture::initialised();
    tree.skill("tools", "code-review", "Goes further than /review does.");
    let mut screen = open_review(&tree);
    screen
        .sees("Recommendation")
        .sees("already speaks of")
        .press(ENTER)
        .sees("esc back")
        .press(ENTER)
        .press("y");
    assert!(screen.quit().contains("Nothing was changed."));
}
