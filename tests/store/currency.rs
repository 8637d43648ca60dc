//! Recorded versions and commits against today's.

use serde_json::{Value, json};

use crate::fixture::*;
use crate::support::{PIN, Tree};

const COMMIT: &str = "ed404106fcd80ba98ecb7c851e531dcb626d13b7";

fn inventory(version: &str, description: &str) -> Value {
    json!({
        "schema": 1,
        "builtin_commands": {},
        "bundled_skills": { "simplify": { "description": description, "aliases": ["tidy"], "model_invocable": true } },
        "plugin_backed": {},
        "integrity": { "status": "ok", "cli_version": version },
    })
}

fn check_at(tree: &Tree, version: &str) -> crate::support::Run {
    tree.run(&["self-check", "--cli-version", version])
}

#[test]
fn an_empty_store_passes_once_the_version_is_known() {
    let tree = generated(&[]);
    assert_eq!(check_at(&tree, "v9.4.1").exits(0).stdout, "SELF-CHECK ok: 0 row(s) checked\n");
    for unknown in ["", "latest"] {
        check_at(&tree, unknown)
            .exits(3)
            .prints("[version-unknown]")
            .prints("degraded: 1 advisory(ies), 0 row(s)");
    }
}

#[cfg(unix)]
#[test]
fn the_installed_claude_gives_the_version() {
    let tree = generated(&[ruled(&[])]);
    tree.program("claude", "echo '9.5.0 (Claude Code)'");
    tree.run(&["self-check"]).exits(3).prints("Claude Code is at 9.5.0, with 1 ruling observed in 9.4.1");
}

#[test]
fn rows_with_no_version_are_an_advisory() {
    let tree = generated(&[ruled(&[("observation.detail", json!("read from a build"))])]);
    expect(&tree, 3, &["warning version-unrecorded"]);
}

#[test]
fn a_release_leaves_a_row_current_while_the_pin_shows_its_surface_unchanged() {
    let tree = generated(&[]);
    tree.write_json(PIN, &inventory("9.4.1", "Tidy one change"));
    tree.run(&rule("garden:shears", "Ours sweeps a remote.")).exits(0);
    check_at(&tree, "9.4.1").exits(0);
    check_at(&tree, "9.5.0").exits(3).prints("the inventory is of 9.4.1").prints("inventory --pin");

    tree.write_json(PIN, &inventory("9.5.0", "Tidy one change"));
    check_at(&tree, "9.5.0").exits(0);
    tree.write_json(PIN, &inventory("9.5.0", "Tidy a whole remote"));
    let run = check_at(&tree, "9.5.0").exits(3).prints("[version-drift]").prints("fix: Re-verify");
    assert!(!run.stdout.contains("--pin"), "{run}");
}

#[test]
fn a_row_under_an_alias_is_a_warning() {
    let tree = generated(&[row("tidy", "shears")]);
    tree.write_json(PIN, &inventory(VERSION, "Tidy one change"));
    expect(&tree, 0, &["warning alias-ruling"]);
}

#[test]
fn upstream_commits_match_by_prefix_either_way() {
    let detail = json!(format!("read at {}", &COMMIT[..12]));
    let tree = generated(&[ruled(&[
        ("observation.class", json!("upstream-source")),
        ("observation.detail", detail),
    ])]);
    expect(&tree, 3, &["warning upstream-unchecked"]);
    for head in [COMMIT, " ED404106 "] {
        self_check(&tree, &["--upstream-sha", "abcdef12", "--upstream-sha", head]).exits(0);
    }
    let run = self_check(&tree, &["--upstream-sha", "main", "--upstream-sha", "abcdef12", "--json"]).exits(3);
    assert_eq!(found(&run), ["warning upstream-unchecked", "warning upstream-drift"]);
}
