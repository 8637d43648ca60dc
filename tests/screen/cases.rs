//! A component with all the built-ins that it meets, decided at once.

use serde_json::json;

use crate::fixture::{self, REVIEW, assert_self_check_passes, list};
use crate::pty::{CTRL_S, CTRL_U, ENTER, ESC, RIGHT, SHIFT_TAB, Screen, TAB};
use crate::support::{PAIRS, Tree};

/// `tools:code-review` meets three built-ins, and two other skills one each.
fn crowded() -> Tree {
    let tree = fixture::initialised();
    let seed = |(name, class)| {
        let component = json!({ "plugin": "tools", "skill": "code-review" });
        json!({ "native": { "name": name, "class": class }, "component": component })
    };
    let seeds = [("security-review", "plugin-backed-builtin"), ("clear", "builtin-command")].map(seed);
    tree.write_json(PAIRS, &json!({ "schema": 1, "pairs": seeds }));
    tree
}

fn decided(tree: &Tree, key: &str) -> Vec<String> {
    let names = list(tree, key).into_iter().map(|one| one["native"]["name"].as_str().unwrap().to_owned());
    let mut names: Vec<String> = names.collect();
    names.sort();
    names
}

#[test]
fn a_component_is_one_case_beside_every_built_in_that_it_meets() {
    let tree = crowded();
    let mut screen = fixture::open(&tree);
    screen.sees("3 to go").selects("→ code-review, ").sees("Your skill code-review");
    screen
        .sees("code-review · bundled skill")
        .sees("clear · built-in command")
        .sees("Job: start a fresh session");
    screen.sees("How it begins").sees("Do the work.");
    screen.press("m").sees("5 to go").sees("Bundled skills").press("m").sees("3 to go");
}

#[test]
fn one_form_rules_on_some_built_ins_and_dismisses_the_rest() {
    let tree = crowded();
    let mut screen = fixture::open(tree.commit());
    screen.press("2Ours knows the house rules.").press(SHIFT_TAB).sees("› clear").press(RIGHT);
    screen.sees("Why dismissed").submit().sees("Queue 2");
    assert_eq!(decided(&tree, "rows"), ["code-review", "security-review"]);
    assert_eq!(decided(&tree, "dismissals"), ["clear"]);
    assert!(list(&tree, "rows").iter().all(|row| row["reason"] == "Ours knows the house rules."));
    assert_eq!(tree.read(REVIEW).matches("## Boundary").count(), 1);
    assert_self_check_passes(&tree);

    screen.press("C").sees("Git commit").press(CTRL_S).sees("Committed as");
    assert_eq!(
        tree.git(&["log", "-1", "--format=%B"]).trim(),
        "Rule on code-review; dismiss 1 pair\n\n\
         - Rule tools:code-review against code-review and security-review: prefer-ours\n\
         - Dismiss tools:code-review against clear"
    );
}

#[test]
fn a_built_in_left_for_later_stays_in_the_queue() {
    let tree = crowded();
    let mut screen = fixture::open(&tree);
    screen.press("5Too new.").press(SHIFT_TAB).press(&RIGHT.repeat(2)).submit();
    screen.sees("Queue 3").filter("/clear").sees("Already decided: code-review");
    assert_eq!(decided(&tree, "rows"), ["code-review", "security-review"]);
    assert!(list(&tree, "dismissals").is_empty());
}

#[test]
fn a_verdict_on_marked_cases_rules_them_all() {
    let tree = crowded();
    let mut screen = fixture::open(&tree);
    screen.press("2About reviews.").press(ESC).press("*").sees("3 marked").press("3");
    screen.sees("complementary for 5 pairs").sees("The same words are for 3 skills").lacks("About reviews");
    screen.press("Different jobs.").submit();
    screen.sees("Nothing waits for a ruling");
    assert_eq!(list(&tree, "rows").len(), 5);
}

#[test]
fn the_form_shows_what_would_ship_as_it_is_typed() {
    let tree = fixture::initialised();
    let mut screen = fixture::open_review(&tree);
    screen.press("3Different jobs.").sees("This ships to your users").sees("+ ## Boundary");
    screen
        .press(TAB)
        .press("a quick look")
        .press(TAB)
        .press("a house review")
        .sees("skill for a house review");
    let shown = screen.prose();
    screen.submit();
    let skill = tree.read(REVIEW);
    let line = skill.lines().find(|line| line.starts_with("- ") && line.contains("a quick look")).unwrap();
    assert!(shown.contains(line), "{line}\n{shown}");
}

#[test]
fn one_verdict_can_be_kept_out_of_its_skill() {
    let tree = fixture::initialised();
    let skill = tree.read(REVIEW);
    let mut screen = fixture::open_review(&tree);
    screen.press("3Different jobs.").press(&TAB.repeat(4)).sees("› In your skill").press("n");
    screen.sees("Nothing is added to your skill").submit();
    assert_eq!((tree.read(REVIEW), list(&tree, "rows").len()), (skill, 1));
    assert_self_check_passes(&tree);
}

#[test]
fn undo_returns_to_the_case_with_its_text() {
    let tree = crowded();
    let mut screen = fixture::open(&tree);
    screen.press("2Ours is stricter.").submit().sees("Queue 2").press("G");
    screen.press("u").sees("Queue 3").selects("code-review").press("3").sees("Ours is stricter.").press(ESC);
}

#[test]
fn the_cursor_stays_on_a_case_through_its_rename_and_back() {
    let tree = crowded();
    let mut screen = fixture::open(&tree);
    screen.press("N").press(CTRL_U).press("inspect").press(ENTER).agree().selects("inspect");
    screen.press("u").sees("Undone").selects("code-review  ");
}

#[test]
fn an_underlined_word_is_in_both_descriptions() {
    let tree = fixture::initialised();
    let mut screen = fixture::open_review(&tree);
    let (_, border) = screen.sees("Built into Claude Code").is_idle().find("Built into Claude Code").unwrap();
    let (ours, theirs) = (underlined(&screen, 0..border), underlined(&screen, border..140));
    assert!(ours.contains(&"diff".to_owned()), "{ours:?}");
    assert_eq!(ours, theirs);
}

/// The first four letters of each underlined word in these columns, which leaves out their endings.
fn underlined(screen: &Screen, columns: std::ops::Range<u16>) -> Vec<String> {
    let cells = (3..screen.cells().size().0).flat_map(|row| columns.clone().map(move |column| (row, column)));
    let letter = |(row, column)| {
        let cell = screen.cells().cell(row, column).filter(|cell| cell.underline());
        cell.map_or(" ".to_owned(), |cell| cell.contents().to_lowercase())
    };
    let text: String = cells.map(letter).collect();
    let mut words: Vec<String> = text.split_whitespace().map(|word| word.chars().take(4).collect()).collect();
    words.sort();
    words.dedup();
    words
}

#[test]
fn the_ruling_on_a_twin_is_recommended() {
    let tree = fixture::ruled();
    tree.skill("yard", "compact", "Tamp loose soil round seedlings.");
    let mut screen = fixture::open(&tree);
    screen.filter("yard").reads("Recommendation: dismiss, `garden:compact` has the same description");
}
