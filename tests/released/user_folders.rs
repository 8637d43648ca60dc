//! What a release left in the user's config and data folders still does its job.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::archive::Undo;
use crate::placeholders;
use crate::pty::Screen;
use crate::release::{Scenario, items};
use crate::support::{STORE, Tree, VIEW};

/// A form that was left half written.
pub struct Draft {
    /// The flags that open the screen on its pair.
    pub pair: &'static str,
    /// The component's file, which shows once the screen is on the pair.
    pub path: &'static str,
    /// The keys that open the form.
    pub keys: &'static str,
    /// What was typed in its first fields.
    pub fields: &'static [&'static str],
}

pub const DRAFTS: [Draft; 3] = [
    Draft {
        pair: "--native Trowel --component shed:spade",
        path: "spade/SKILL.md",
        keys: "de",
        fields: &["Perhaps only words"],
    },
    Draft {
        pair: "--native Trowel --component shed:spade",
        path: "spade/SKILL.md",
        keys: "3",
        fields: &["Half a thought", "Trowel learns to dig deeper"],
    },
    Draft {
        pair: "--native census --component garden:headcount",
        path: "headcount/SKILL.md",
        keys: "e",
        fields: &["Second thoughts"],
    },
];

/// The flags of each scan that was saved.
pub const SCANS: [&str; 2] = [
    "--repo . --registry ../registry.md",
    "--home {{top}}/home --project {{top}}/repo --registry ../registry.md",
];

fn config_file(tree: &Tree) -> PathBuf {
    tree.top.join(placeholders::arguments("{{config}}/config.toml", tree).remove(0))
}

#[test]
fn a_config_with_every_key_action_and_style_is_accepted_and_a_rebound_key_works() {
    for scenario in Scenario::each("rulings") {
        assert!(Screen::open(&scenario.unpack(), &["review"]).press("Q").ends().success());
    }
}

/// The test above proves that each name is known only while an unknown one stops the screen.
#[test]
fn an_unknown_action_or_style_is_refused() {
    for table in ["keys", "theme"] {
        let tree = Tree::new();
        tree.write(config_file(&tree), format!("[{table}]\nno-such-name = 'bold'\n"));
        let mut screen = Screen::start(Screen::command(&tree, &["review"]), 140, 40);
        assert!(!screen.sees("no-such-name").ends().success());
    }
}

#[test]
fn config_keys_may_still_be_written_with_hyphens() {
    for scenario in Scenario::each("rulings") {
        let tree = scenario.unpack();
        for file in [config_file(&tree), tree.path(".skillvet.toml")] {
            tree.write(&file, tree.read(&file).replace("top_k", "top-k").replace("docs_url", "docs-url"));
        }
        tree.run_line("detect --degraded-ok").exits(0);
    }
}

#[test]
fn a_draft_comes_back_in_its_form() {
    for scenario in Scenario::each("rulings") {
        let tree = scenario.unpack();
        for draft in DRAFTS {
            let arguments: Vec<&str> = ["review"].into_iter().chain(draft.pair.split(' ')).collect();
            let mut screen = Screen::open(&tree, &arguments);
            screen.sees(draft.path).press(draft.keys);
            draft.fields.iter().for_each(|typed| _ = screen.sees(typed));
        }
    }
}

#[test]
fn a_saved_scan_is_the_baseline_of_what_is_new() {
    for scenario in Scenario::each("synergy") {
        let tree = scenario.unpack();
        tree.skill("saucers", "catch", "Catch drips.");
        for (scan, new) in SCANS.into_iter().zip([json!(["saucers"]), json!([])]) {
            let report = tree.run_line(&format!("synergy {scan} --new --json")).exits(0).json();
            assert_eq!((&report["new"]["has_baseline"], &report["new"]["plugins"]), (&json!(true), &new));
            assert_eq!(report["registry"]["new"], 0);
        }
    }
}

#[test]
fn aborting_the_open_unit_takes_its_edits_back_exactly() {
    for scenario in Scenario::each("sweep") {
        let tree = scenario.unpack();
        let states = || -> Value {
            let status = tree.run_line("sweep status --json").exits(0).json();
            items(&status, "units").iter().map(|unit| unit["state"].clone()).collect()
        };
        let kept = scenario.written.files.iter().find(|file| file.path == "{{sweeps}}/birch.json").unwrap();
        let undo: Vec<Undo<Vec<u8>>> = serde_json::from_slice(&kept.bytes(&tree)).unwrap();
        assert_eq!(states(), json!(["closed", "open", "pending"]));

        tree.run_line("sweep abort").exits(0);
        assert_eq!(states(), json!(["closed", "aborted", "pending"]));
        for (path, before, _) in undo {
            // The store also records the abort, and a later build may lay the view out anew.
            if path == tree.path(STORE) {
                let before: Value = serde_json::from_slice(&before.unwrap()).unwrap();
                assert_eq!(tree.json(STORE)["rows"], before["rows"]);
            } else if path != tree.path(VIEW) {
                assert!(fs::read(&path).ok() == before, "{}", path.display());
            }
        }
        tree.run_line("self-check --cli-version 9.4.1").exits(0);
    }
}
