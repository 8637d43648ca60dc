use serde_json::{Value, json};

use crate::fixture::Fixture;
use crate::support::Tree;

const GATE: &str = "# Mill\n\nThe millstone gate exits 2 and blocks the merge when a test fails.\n";
const NO_GATE: &str = "# Bakery\n\nWe bake. Remember to run the tests by hand\nbefore merging.\n";

fn transplants(first: &str, second: &str) -> Value {
    let tree = Tree::new();
    tree.write("tracks/mill/CLAUDE.md", first).write("tracks/bakery/README.md", second);
    tree.scan(&["--tracks-only"])["transplants"].clone()
}

#[test]
fn a_transplant_quotes_the_mechanism_and_the_problem() {
    let found = transplants(GATE, NO_GATE);
    assert_eq!(found["status"], "run (1 pairs)");
    assert_eq!(found["pairs"][0]["from"]["quote"], GATE.lines().last().unwrap());
    let problem = "Remember to run the tests by hand before merging.";
    assert_eq!(
        found["pairs"][0]["to"],
        json!({ "track": "bakery", "path": "tracks/bakery/README.md", "line": 3, "quote": problem })
    );
}

#[test]
fn each_mechanism_meets_only_its_own_problem() {
    let cases = [
        ("gate", "CI blocks any release with a red test.", "There is no gate, so anything can go out."),
        (
            "verdict-set",
            "Each audit ends in one verdict:\n\n- PASS\n- HOLD\n- FAIL",
            "Review results are free-form.",
        ),
        (
            "verification-axes",
            "We verify along three axes: taste, crumb, crust.",
            "Reviews often miss the crust.",
        ),
        ("reviewer-roles", "A challenger attacks every recipe.", "Authors review their own recipes."),
    ];
    let all: Vec<&str> = cases.iter().map(|case| case.1).collect();
    for (mechanism, _, problem) in cases {
        let found = transplants(&all.join("\n\n"), problem);
        let kinds: Vec<&Value> =
            found["pairs"].as_array().unwrap().iter().map(|one| &one["mechanism"]).collect();
        assert_eq!(kinds, [mechanism], "{problem}");
    }
}

#[test]
fn silence_a_rule_or_a_mechanism_of_its_own_is_no_want() {
    for second in [
        "We bake bread and test the oven.",
        "Never skip the tests before a merge.",
        &format!("{NO_GATE}\n{GATE}"),
    ] {
        assert_eq!(transplants(GATE, second)["status"], "run (0 pairs)", "{second}");
    }
}

#[test]
fn folders_with_an_underscore_are_not_tracks() {
    let tree = Tree::new();
    tree.write("tracks/mill/CLAUDE.md", GATE).write("tracks/_meta/README.md", NO_GATE);
    tree.run(&["synergy"]).exits(0).prints("not set up: comparing two or more projects");
    let report = tree.run(&["synergy", "--json"]).json();
    assert_eq!(report["transplants"]["status"], "skipped (fewer than 2 tracks)");
}

#[test]
fn named_tracks_say_what_was_read_and_what_was_not() {
    let tree = Tree::new();
    tree.write("a/CLAUDE.md", GATE).write("a/docs/rules.md", "").write("b/README.md", NO_GATE);
    tree.run(&["synergy", "--track", "a", "--track", "b"])
        .exits(0)
        .prints("run (1 pairs)")
        .prints("a: read a/CLAUDE.md whole (3 lines). Not opened, so unverified: docs/.");
    tree.run(&["synergy", "--track", "a", "--track", "./a"]).exits(0).prints("not set up: comparing");
}

#[test]
fn a_track_leads_to_the_project_of_its_name_or_is_unverified() {
    let tree = Tree::new();
    for name in ["old_mill", "bakery", "twice", "lost"] {
        tree.write(format!("tracks/{name}/session.md"), "");
    }
    for (project, text) in [("old-mill", GATE), ("bakery-dev", NO_GATE), ("twice", GATE), ("twice-dev", GATE)]
    {
        tree.write(tree.top.join(project).join("CLAUDE.md"), text);
    }
    tree.run(&["synergy", "--tracks-only"])
        .exits(0)
        .prints("old_mill → bakery: gate")
        .prints("twice: read nothing. Not opened, so unverified: the whole project (AMBIGUOUS")
        .prints("lost: read nothing. Not opened, so unverified: the whole project (UNRESOLVED");
}
