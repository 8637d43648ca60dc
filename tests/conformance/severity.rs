//! Every error that skillvet has reported on the public repositories is still found, at the severity of its consequence.

use crate::outside::fleet;

/// A rule, a finding's name and its severity.
type Expected = (&'static str, &'static str, &'static str);

const FOUND: [(&str, &[Expected]); 7] = [
    (
        "alirezarezvani-claude-skills",
        &[
            // Each is in a plugin of its own, and the README never offers the installer.
            ("duplicate-name", "init", "note"),
            ("duplicate-name", "review", "note"),
            ("duplicate-name", "run", "note"),
            ("duplicate-name", "status", "note"),
            // Plugins that the marketplace leaves out.
            ("unsearched-folder", "engineering", "error"),
            ("unsearched-folder", "engineering-team", "error"),
            ("unsearched-folder", "finance", "error"),
            ("unsearched-folder", "marketing-skill", "error"),
        ],
    ),
    ("chrono-meta-forge-harness", &[]),
    ("everyinc-compound-engineering-plugin", &[("leaked-skill", ".agents/skills", "error")]),
    ("obra-superpowers", &[]),
    (
        "sickn33-antigravity-awesome-skills",
        &[
            ("duplicate-name", "brand-guidelines", "error"),
            ("duplicate-name", "internal-comms", "error"),
            // Each parent sends the model to its children.
            ("hidden-by-parent", "skills/app-builder", "note"),
            ("hidden-by-parent", "skills/game-development", "note"),
        ],
    ),
    ("trailofbits-skills", &[]),
    ("wshobson-agents", &[("plugin-refused", "pptx-deck-creation", "error")]),
];

#[test]
fn each_known_error_is_reported_and_is_an_error_where_it_costs_something() {
    for (repository, expected) in FOUND {
        let run = fleet(repository).run(&["check", "--json"]);
        for (rule, name, severity) in expected {
            let found = run.findings(rule).into_iter().find(|finding| finding["name"] == *name);
            let found = found.unwrap_or_else(|| panic!("{repository} has no {rule} `{name}`"));
            assert_eq!(found["severity"], *severity, "{repository}: {found:#}");
        }
    }
}

#[test]
fn only_a_listing_that_no_model_has_room_for_is_a_warning() {
    let warns = |(repository, _): &(&str, _)| {
        let found = fleet(repository).run(&["budget", "--json"]).findings("listing-over-budget");
        found.iter().any(|finding| finding["severity"] != "note")
    };
    let warned: Vec<&str> = FOUND.into_iter().filter(warns).map(|(repository, _)| repository).collect();
    assert_eq!(warned, ["sickn33-antigravity-awesome-skills"]);
}
