//! Everything opens, and reading it changes no byte.

use crate::pty::Screen;
use crate::release::{Scenario, items};

#[test]
fn every_store_and_view_passes_and_is_left_as_it_was() {
    for scenario in Scenario::all() {
        let tree = scenario.unpack();
        let before = tree.snapshot();
        for repository in scenario.repositories() {
            tree.run_line(&format!("generate --check {repository}")).exits(0);
        }
        if !scenario.stored("rows").is_empty() {
            tree.run_line("self-check --cli-version 9.4.1 --degraded-ok").exits(0);
            tree.run_line("report").exits(0);
            // A rule that is new since the release may fail `check`, but not through the store.
            let audits = items(&tree.run_line("check --json").json(), "audits");
            for name in ["self-check", "overlap"] {
                assert_eq!(
                    audits.iter().find(|audit| audit["audit"] == name).unwrap()["failing"],
                    0,
                    "{name}"
                );
            }
        }
        assert_eq!(tree.changed_since(&before), [""; 0], "{}", scenario.name);
    }
}

#[test]
fn the_screen_and_the_sweeps_status_change_nothing() {
    for scenario in [Scenario::each("rulings"), Scenario::each("sweep")].iter().flatten() {
        if !scenario.runs_here() {
            continue;
        }
        let tree = scenario.unpack();
        let before = tree.snapshot();
        if scenario.name == "sweep" {
            tree.run_line("sweep status").exits(0);
        }
        // Each row's reason starts with this word.
        Screen::open(&tree, &["review"]).tab("Rulings").press("S").sees("Compared").is_idle().quit();
        assert_eq!(tree.changed_since(&before), [""; 0], "{}", scenario.name);
    }
}
