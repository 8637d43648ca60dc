use crate::fixture::{self, assert_self_check_passes, list};
use crate::pty::{ENTER, ESC, Screen};
use crate::support::PAIRS;

#[test]
fn the_filter_is_fuzzy_and_escape_clears_it() {
    let tree = fixture::bare();
    let mut screen = fixture::open(&tree);
    screen.filter("smplfy").selects("simplify").sees("2 hidden").lacks("compact");
    screen.press(ESC).sees("compact").selects("simplify");
    screen.filter("zzz").sees("Nothing matches");
}

#[test]
fn a_literal_fit_hides_the_fuzzy_ones() {
    let tree = fixture::bare();
    // `compact` and `code-review` both hold these letters in order.
    fixture::open(&tree).filter("cod").selects("code-review").sees("2 hidden");
}

#[test]
fn a_groups_heading_stays_in_view_while_its_pairs_scroll() {
    let tree = fixture::bare();
    (0..20).for_each(|plugin| _ = tree.skill(&format!("copy{plugin}"), "simplify", "Reduce fractions."));
    let mut screen = Screen::start(Screen::command(&tree, &["review"]), 80, 24);
    screen.sees("23 to go").press("mG").sees("23/23").lacks("Built-in CLI").sees("│ Bundled skills 22");
}

#[test]
fn the_queue_goes_by_strength_kind_built_in_or_plugin() {
    let tree = fixture::bare();
    let mut screen = fixture::open(&tree);
    screen.selects("code-review").lacks("Bundled skills");
    screen.press("S").sees("by kind of built-in").sees("Bundled skills").selects("compact");
    screen.press("S").sees("by built-in").sees("│ simplify ").selects("bundled");
    screen.press("S").sees("by plugin").sees("│ garden ").selects("compact");
    screen.press("S").lacks("by plugin").selects("code-review");
}

#[test]
fn the_whole_file_opens_in_a_pane() {
    let tree = fixture::bare();
    fixture::open(&tree).press("o").sees("2  name: code-review").press(ESC).sees("3 to go");
}

#[test]
fn weaker_matches_are_one_key_away() {
    let tree = fixture::bare();
    tree.skill("tools", "inspect", "Inspect a diff or pull request for logic errors before merging.");
    let detected =
        tree.run(&["detect", "--scorer", "lexical", "--threshold", "0.01", "--degraded-ok"]).exits(0).json();
    let candidates = detected["candidates"].as_array().unwrap().iter();
    let scores = candidates
        .filter(|one| one["component"]["skill"] == "inspect")
        .filter_map(|one| one["score"].as_f64());
    let just_over = format!("{}", scores.fold(0.0, f64::max) + 0.01);

    let mut screen = Screen::open(&tree, &["review", "--threshold", &just_over]);
    screen.sees(" to go").sees("q quit").lacks(" inspect  ");
    screen.press("t").sees(" inspect  ").press("t").lacks(" inspect  ");
}

#[test]
fn whatever_fails_the_gate_is_listed_whatever_the_top_k() {
    let tree = fixture::initialised();
    tree.write(".skillvet.toml", "top_k = 1\n");
    for name in ["alpha", "beta", "gamma"] {
        tree.skill(
            "tools",
            name,
            "Review the code in a diff or pull request for logic errors before merging.",
        );
    }
    tree.run(&["self-check", "--deny-new"]).exits(1).says("tools:gamma");
    fixture::open(&tree).filter("/code-review").sees("alpha  ").sees("beta  ").sees("gamma  ");
}

#[test]
fn a_missed_pair_is_added_by_picking_both_sides_and_can_be_seeded() {
    let tree = fixture::initialised();
    let mut screen = fixture::open(&tree);
    screen.press("a").sees("which built-in?").press("^clear").press(ENTER).sees("clear and which of yours?");
    screen
        .press("prune")
        .press(ENTER)
        .sees("Save it with your rulings")
        .press("2")
        .agree()
        .selects("prune")
        .quit();
    assert!(tree.read(PAIRS).contains("prune"));
    fixture::open(&tree).sees("4 to go").sees("listed");
}

#[test]
fn a_session_provided_name_can_only_be_deferred() {
    let tree = fixture::initialised();
    let mut screen = fixture::open(&tree);
    screen.press("a").press(ENTER).press("hedge-trimmer").press(ENTER).press("prune").press(ENTER).press("1");
    screen.selects("hedge-trimmer").press("1").sees("can only be ruled defer").press("5Seen once.").submit();
    let row = &list(&tree, "rows")[0];
    assert_eq!(
        (&row["native"]["class"], &row["observation"]["class"]),
        (&"session-skill".into(), &"live-roster".into())
    );
    assert!(!tree.path(PAIRS).exists());
    assert_self_check_passes(&tree);
}

#[test]
fn the_model_is_one_key_away_and_is_never_fetched_unasked() {
    let tree = fixture::bare();
    let offer =
        if cfg!(feature = "semantic") { "y fetch the model" } else { "without the `semantic` feature" };
    fixture::open(&tree).press("z").sees("lexical").press("M").sees(offer).press(ESC).sees("3 to go").quit();
    assert!(walkdir::WalkDir::new(&tree.home).into_iter().flatten().all(|entry| entry.file_type().is_dir()));
}
