use serde_json::json;

use crate::fixture::{Fixture, NONE, pairs};
use crate::support::Tree;

const REGISTRY: &str = ".claude/registry/LOCAL_SKILL_REGISTRY.md";
const OLD: &str = "★★★ tea:brew cups:pour";
const NEW: &str = "★★★ cake:bake-cake cups:pour";

fn three_plugins() -> Tree {
    let tree = Tree::new();
    tree.caller_and_callee().put("cake:bake-cake", "Heat the oven.", "Invoke `cups:pour`.");
    tree.install(&[("tea", true), ("cups", true), ("cake", true)]);
    tree
}

#[test]
fn a_registry_in_any_layout_narrows_the_pairs_to_its_entries() {
    for registry in [
        "# Registry\n\n## cake\n\n- `bake-cake` — Heat the oven\n  - path: ~/cake\n  - trust: high\n",
        "## Project: cake\r\n\r\n### bake-cake\r\n- **Description:** Heat the oven\r\n- requires_cwd: false\r\n",
        "\u{feff}| # | Skill | Description |\n|---|---|---|\n| 1 | `cake:bake-cake` | Heat the oven |\n",
        "```yaml\n- id: cake:bake-cake\n  description: Heat the oven\n```\n",
    ] {
        let tree = three_plugins();
        let report = tree.write(REGISTRY, registry).scan(&[]);
        assert_eq!(report["registry"]["entries"], json!(["cake:bake-cake"]), "{registry}");
        assert_eq!((pairs(&report), &report["held_back"]), (vec![NEW.to_owned()], &json!(1)));
        assert_eq!(pairs(&tree.scan(&["--all"])), [NEW, OLD]);
    }
}

#[test]
fn a_recorded_pair_is_not_proposed() {
    let tree = three_plugins();
    tree.write(REGISTRY, "- brew: Steep\n- bake-cake: Heat\n")
        .write("tracks/_meta/synergy_scan_2026-01-05.md", "| 1 | `pour` ↔ `tea:brew` | ★★★ | tea |\n");
    assert_eq!(pairs(&tree.scan(&[])), [NEW]);
}

#[test]
fn an_entry_is_new_until_a_scan_is_saved() {
    let tree = three_plugins();
    tree.write(REGISTRY, "- brew: Steep\n");
    assert_eq!(pairs(&tree.scan(&["--save"])), [OLD]);
    tree.run(&["synergy"]).exits(0).prints("No new pair").prints("1 entry, 0 new");
    tree.write(REGISTRY, "- brew: Steep\n- bake-cake: Heat\n");
    assert_eq!(pairs(&tree.scan(&[])), [NEW]);
}

#[test]
fn an_entry_that_is_not_installed_is_at_most_two_stars() {
    let tree = Tree::new();
    tree.put("one:helm-builder", "Build Helm charts for Kubernetes.", "")
        .write(REGISTRY, "## ops\n\n- helm-linter: Validate Helm charts for Kubernetes.\n");
    assert_eq!(pairs(&tree.scan_repository()), ["★★ one:helm-builder ops:helm-linter"]);
}

#[test]
fn an_absent_registry_is_not_created_and_an_unreadable_one_is_not_absent() {
    let tree = three_plugins();
    assert_eq!(tree.scan(&["--save"])["registry"]["status"], "not-configured");
    assert!(!tree.path(".claude").exists());
    tree.write(format!("{REGISTRY}/inside"), "");
    assert_eq!(tree.scan(&[])["registry"]["status"], "harness-error");
}

#[test]
fn new_means_installed_since_the_last_saved_scan() {
    let tree = three_plugins();
    tree.install(&[("tea", true), ("cups", true)]);
    tree.run(&["synergy", "--new", "--save"]).exits(0).prints("no scan has been saved").says("saved ");
    assert_eq!(pairs(&tree.scan(&["--new"])), NONE);
    tree.install(&[("tea", true), ("cups", true), ("cake", true)]);
    let report = tree.scan(&["--new"]);
    assert_eq!((pairs(&report), &report["new"]["plugins"]), (vec![NEW.to_owned()], &json!(["cake"])));
}

#[test]
fn a_path_that_git_tracks_or_would_is_refused() {
    let tree = three_plugins();
    tree.write("kept.md", "mine\n").commit().write(".gitignore", "kept.md\n");
    let before = tree.files();
    for args in [["--save", "tracks/_meta"], ["--save", "kept.md"], ["--out", "report.txt"]] {
        tree.run(&[&["synergy"], &args[..]].concat()).exits(1).says("refused");
    }
    assert_eq!(tree.files(), before);
}

#[cfg(unix)]
#[test]
fn an_ignored_link_to_a_tracked_file_is_refused() {
    let tree = three_plugins();
    tree.write("kept.md", "mine\n").write(".gitignore", "scan.md\n").commit().link("scan.md", "kept.md");
    tree.run(&["synergy", "--save", "scan.md"]).exits(1).says("refused");
    assert_eq!(tree.read("kept.md"), "mine\n");
}

#[test]
fn an_ignored_folder_gets_a_dated_file_that_is_only_added_to() {
    let tree = three_plugins();
    tree.write(".gitignore", "tracks/_meta/\n").commit();
    tree.run(&["synergy", "--save", "tracks/_meta"]).exits(0);
    let file =
        tree.files().into_keys().find(|path| path.to_string_lossy().contains("synergy_scan_20")).unwrap();
    assert!(tree.read(&file).contains("`tea:brew` ↔ `cups:pour` | ★★★"));
    tree.write(&file, "My notes.\n").run(&["synergy", "--save", file.to_str().unwrap()]).exits(0);
    assert!(tree.read(&file).starts_with("My notes.\n\n# Synergy scan"));
    assert_eq!(tree.git(&["status", "--porcelain"]), "");
}
