use crate::fixture::{self, assert_self_check_passes, list};

#[test]
fn a_dismissal_takes_three_keys_and_the_cursor_moves_on() {
    let tree = fixture::initialised();
    let mut screen = fixture::open(&tree);
    screen.selects("code-review").press("d2y").sees("Queue 2").selects("simplify");
    assert_eq!(list(&tree, "dismissals")[0]["reason"], "They share a name, not a job.");
    assert_self_check_passes(&tree);
}

#[test]
fn a_reason_of_ones_own_is_offered_again_on_a_digit() {
    let tree = fixture::initialised();
    let mut screen = fixture::open(&tree);
    screen.press("deGardens are not code.").submit();
    screen.press("d").sees("5  Gardens are not code.").press("5").agree().sees("Queue 1");
    assert!(list(&tree, "dismissals").iter().map(|one| &one["reason"]).eq([&"Gardens are not code."; 2]));
}

#[test]
fn marked_cases_are_listed_and_then_dismissed_together() {
    let tree = fixture::initialised();
    let mut screen = fixture::open(&tree);
    screen.press("j  ").sees("2 marked").press("d").sees("Dismiss 2 pairs");
    screen.sees("garden:compact → compact").sees("tools:simplify → simplify").lacks("code-review");
    screen.press("1").agree().sees("Queue 1").lacks("marked");
    assert_eq!(list(&tree, "dismissals").len(), 2);
}

#[test]
fn a_skip_records_nothing() {
    let tree = fixture::initialised();
    let before = tree.files();
    let mut screen = fixture::open(&tree);
    screen.press("s").selects("simplify").sees("skipped");
    assert!(screen.quit().contains("1 pair skipped"));
    assert_eq!(tree.files(), before);
}
