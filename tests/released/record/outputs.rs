//! Runs every command that prints JSON, and lists the keys.

use std::collections::BTreeSet;

use super::Released;
use crate::listing::{self, Section};
use crate::outputs::{Sample, keys};
use crate::release::Release;

const COMMENT: &str =
    "Every key of every JSON output, with its type. A heading is a scenario, its state and a command.
A key is listed under the first sample of that output that has it.";

const HOME: &str = "--home {{top}}/home --project {{top}}/repo";

/// The samples of each output. `HOME` stands for the flags that read what is installed.
const OUTPUTS: &[&[&str]] = &[
    &["rulings ruled check --json", "collisions unruled check --json", "collisions ruled check --json"],
    &[
        "rulings ruled report --json",
        "rulings ruled report --json --inventory ../later-inventory.json",
        "rulings unruled report --json",
    ],
    &[
        "rulings ruled detect",
        "rulings ruled detect --inventory ../later-inventory.json",
        "rulings unruled detect",
    ],
    &[
        "rulings ruled self-check --json --cli-version 9.5.0",
        "rulings ruled self-check --json --deny-new --inventory ../later-inventory.json",
    ],
    &[
        "rulings ruled inventory --inventory vetting/pinned-inventory.json",
        "rulings ruled inventory --inventory ../inventory.json --docs ../commands.md",
    ],
    &["rulings ruled inventory --inventory ../later-inventory.json \
         --diff vetting/pinned-inventory.json --json"],
    &["rulings ruled inventory --as-catalogue --no-capture"],
    &["rulings ruled upstream samovars --json --find boil", "rulings ruled upstream samovars --json"],
    &[
        "rulings ruled budget --json --all --chars 300 --cap 60",
        "installed ruled budget --json --installed HOME",
    ],
    &["sweep ruled sweep status --json"],
    &[
        "collisions unruled collisions --json --repo .",
        "collisions ruled collisions --json --repo .",
        "rulings ruled collisions --json --repo .",
        "installed unruled collisions --json --assets HOME",
        "installed ruled collisions --json --name menu HOME",
    ],
    &[
        "rulings ruled distribution --json",
        "layouts unruled distribution --json",
        "layouts ruled distribution --json",
        "layouts unruled distribution --json --repo ../shipping",
        "manifests unruled distribution --json",
        "verify ruled distribution --json --verify",
        "verify ruled distribution --json --verify --skills absent --claude absent",
    ],
    &[
        "rulings ruled distribution --json --explain shears",
        "layouts ruled distribution --json --explain abyss",
    ],
    &[
        "synergy unruled synergy --json --repo .",
        "synergy ruled synergy --json --repo . --new --registry ../registry.md",
        "synergy unruled synergy --json --new HOME",
        "synergy ruled synergy --json --repo . --registry tracks",
        "synergy ruled synergy --json --plugins-root ../broken-plugins",
    ],
    &["collisions unruled check --format sarif"],
    &["rulings unruled report --format sarif"],
    &["rulings unruled detect --format sarif"],
    &["rulings ruled self-check --format sarif --cli-version 9.5.0"],
    &["rulings ruled budget --format sarif --chars 300 --cap 60"],
    &["collisions unruled collisions --format sarif --repo ."],
    &["manifests unruled distribution --format sarif"],
    &["synergy unruled synergy --format sarif --repo ."],
];

pub fn record(release: &Release) -> String {
    let mut sections = Vec::new();
    for samples in OUTPUTS {
        let mut listed = BTreeSet::new();
        for heading in samples.iter().map(|sample| sample.replace("HOME", HOME)) {
            let sample = Sample::new(release, &heading).unwrap();
            let mut found = keys(&Released::within(&sample.tree).run(&sample.command).json());
            // Below its top level, the catalogue's keys are the names of surfaces, which come and go.
            found.retain(|key| !heading.contains("--as-catalogue") || key.matches('.').count() == 1);
            let lines: Vec<String> =
                found.iter().filter(|key| !is_implied(key, &found, &listed)).cloned().collect();
            listed.extend(found);
            sections.extend((!lines.is_empty()).then_some(Section { heading, lines }));
        }
    }
    listing::render(COMMENT, &sections)
}

/// Whether an earlier sample has `key`, or this one has it with its type or with a key below it.
fn is_implied(key: &str, found: &BTreeSet<String>, earlier: &BTreeSet<String>) -> bool {
    let path = key.split(": ").next().unwrap();
    let says_more = |other: &String| {
        other != key && other.strip_prefix(path).is_some_and(|rest| rest.starts_with([':', '.', '[']))
    };
    earlier.contains(key) || found.iter().any(says_more)
}
