//! Every printed fix works: followed to the letter, it ends its finding, starts no other and loses nothing.
//!
//! A new rule needs a case in its group's file, or a line in `EXCEPTIONS`.
#![cfg(unix)]

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code)]
#[path = "../native/build.rs"]
mod build;
#[allow(dead_code)]
#[path = "../overlap/garden.rs"]
mod garden;
#[allow(dead_code)]
#[path = "../collisions/machine.rs"]
mod machine;
#[allow(dead_code)]
#[path = "../synergy/fixture.rs"]
mod plugins;
#[allow(dead_code)]
#[path = "../distribution/fixture.rs"]
mod shipping;

mod budget;
mod collisions;
mod distribution;
mod harness;
mod hosts;
mod installing;
mod on_disk;
mod overlap;
mod reading;
mod rulings;
mod self_check;
mod store;
mod synergy;

use std::collections::BTreeSet;

const CASES: [&[&str]; 11] = [
    hosts::RULES,
    installing::RULES,
    on_disk::RULES,
    reading::RULES,
    overlap::RULES,
    store::RULES,
    self_check::RULES,
    budget::RULES,
    collisions::RULES,
    distribution::RULES,
    synergy::RULES,
];

/// Why some rules have no case here.
const EXCEPTIONS: [(&str, &[&str]); 5] = [
    ("it rests on transcripts: see tests/installed/evidence.rs", &["contradicted-by-use", "failed-call"]),
    ("a person rules in the screen", &["new-overlap", "resurfaced-dismissal", "synergy-pair"]),
    (
        "there is a judgement to make, and nothing to change",
        &["hook-overlap", "prediction-differs", "program-says", "small-window"],
    ),
    ("the advice is on how to use the two, and changes no file", &["pair-collision", "pair-working-folder"]),
    (
        "the command needs Claude Code: see tests/conformance/fixes.rs",
        &["plugin-missing", "plugin-not-enabled", "plugin-drift"],
    ),
];

#[test]
fn every_rule_has_a_case_or_a_reason_to_have_none() {
    let listing = support::Tree::new().run(&["explain"]).exits(0).stdout;
    let rules = listing.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let (rules, covered) = (BTreeSet::from_iter(rules), BTreeSet::from_iter(CASES.concat()));
    let excepted = EXCEPTIONS.iter().flat_map(|(_, rules)| *rules).copied().collect();

    let none = BTreeSet::new();
    assert_eq!(&(&rules - &covered) - &excepted, none, "these need a case");
    assert_eq!(&covered & &excepted, none, "these have a case, and need no exception");
    assert_eq!(&(&covered | &excepted) - &rules, none, "these are no rules");
}
