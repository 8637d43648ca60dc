//! The commands on what is installed: what they compare, where rulings go, and what stays as it was.

use std::fs;

use serde_json::json;

use crate::fixture::{PRIVATE_STORE, TIDY, candidates, home_files, machine, rule};
use crate::machine::{Machine, SETTINGS};
use crate::support::{Run, assert_fits_schema, skill_text};

#[test]
fn components_of_every_level_are_compared_with_the_built_ins() {
    let tree = machine();
    tree.project("neaten", TIDY);
    let found = tree.run(&["detect", "--installed"]).exits(0).json();
    assert_fits_schema("detect", &found);
    assert_eq!(found["target_scan"], json!({ "skills": 6, "agents": 1, "commands": 0, "plugins": 1 }));
    let pair = |skill| {
        candidates(&tree, skill)
            .first()
            .map(|it| (it["native"]["name"].clone(), it["component"]["plugin"].clone()))
    };
    assert_eq!(pair("tidy"), Some((json!("simplify"), json!("bench"))));
    assert_eq!(pair("neaten"), Some((json!("simplify"), json!("project-repo"))));
    assert_eq!(pair("my-review"), Some((json!("code-review"), json!("personal"))));
    assert_eq!(pair("recipes"), None);
}

#[test]
fn a_script_that_names_nothing_still_gets_the_repository() {
    let tree = machine();
    assert_eq!(tree.run(&["detect"]).json()["target_scan"]["skills"], 1);
    assert!(!tree.run(&[]).exits(0).prints("Native overlap: repo").stdout.contains("my-review"));
    tree.run(&["--installed"]).exits(0).prints("Native overlap: installed").prints("personal:my-review");
}

#[test]
fn every_command_that_reads_takes_the_flag() {
    let tree = machine();
    for command in ["report", "detect", "check", "self-check", "collisions", "budget", "synergy"] {
        let run = tree.run(&[command, "--installed", "--json"]).exits(0);
        assert_fits_schema(command, &run.json());
        assert!(command == "self-check" || run.stdout.contains("bench"), "{command}{run}");
    }
    let mut older = tree.run(&["inventory"]).json();
    older["bundled_skills"].as_object_mut().unwrap().remove("simplify").unwrap();
    tree.write_json("older.json", &older)
        .run(&["inventory", "--installed", "--diff", "older.json"])
        .prints("bench:tidy");
    tree.run(&["distribution", "--installed"]).exits(2).says("skillvet collisions --installed");
    tree.run(&["report", "--installed", "--repo", "."]).exits(2).says("give one or the other");
}

#[test]
fn a_ruling_goes_to_the_private_store_and_nowhere_else() {
    let tree = machine();
    tree.write(".skillvet.toml", "bake = \"on-rule\"\n");
    let before = (tree.files(), home_files(&tree));
    rule(&tree, "simplify", "bench:tidy", "prefer-native");
    rule(&tree, "code-review", "my-review", "complementary");
    tree.run(&["dismiss", "--installed", "--native", "run", "--component", "deploy", "--reason", "No."])
        .exits(0);
    assert!(before == (tree.files(), home_files(&tree)));
    let store = tree.json(tree.at_home(PRIVATE_STORE));
    assert_eq!(store["rows"].as_array().unwrap().len(), 2);
    assert_eq!(store["dismissals"][0]["component"]["plugin"], "project-repo");
    assert!(
        candidates(&tree, "tidy")
            .iter()
            .all(|one| one["native"]["name"] != "simplify" || one["store_verdict"] == "prefer-native")
    );
}

#[test]
fn what_an_author_baked_is_left_in_the_installed_copy() {
    let tree = machine();
    tree.skill("bench", "tidy", TIDY).run(&["init"]).exits(0);
    let pair = ["rule", "--native", "simplify", "--component", "bench:tidy", "--verdict", "complementary"];
    tree.run(&[&pair[..], &["--reason", "Both.", "--trigger", "a release changes it"]].concat()).exits(0);
    let baked = tree.read("plugins/bench/skills/tidy/SKILL.md");
    assert!(baked.contains("simplify"));
    tree.write(tree.at_home(".claude/plugins/cache/shop/bench/1.0.0/skills/tidy/SKILL.md"), baked);
    let before = (tree.files(), home_files(&tree));
    rule(&tree, "simplify", "bench:tidy", "superseded");
    tree.run(&["self-check", "--installed"]).exits(0).prints("1 row(s) checked");
    assert!(before == (tree.files(), home_files(&tree)));
}

#[test]
fn a_ruling_is_due_once_an_update_rewords_the_skill_and_rests_while_that_is_off() {
    let tree = machine();
    rule(&tree, "simplify", "bench:tidy", "complementary");
    let due = || tree.run(&["check", "--installed", "--json"]).findings("recheck-due");
    assert!(due().is_empty());
    let file = tree.at_home(".claude/plugins/cache/shop/bench/1.0.0/skills/tidy/SKILL.md");
    tree.write(&file, skill_text("tidy", "Sort the imports of every module."));
    assert!(due()[0]["fix"].as_str().unwrap().contains("skillvet review --installed"));
    tree.edit(tree.at_home(SETTINGS), |settings| settings["enabledPlugins"]["bench@shop"] = json!(false));
    assert!(due().is_empty());
    tree.edit(tree.at_home(SETTINGS), |settings| settings["enabledPlugins"]["bench@shop"] = json!(true));
    tree.run(&["reverify", "--installed", "--all"]).exits(0).prints("re-verified simplify -> bench:tidy");
    assert!(due().is_empty());
}

#[test]
fn a_ruling_on_a_project_skill_holds_in_its_subfolders_and_not_in_another_project() {
    let tree = machine();
    tree.project("neaten", TIDY).write("src/main.rs", "").commit();
    rule(&tree, "simplify", "neaten", "complementary");
    let other = tree.top.join("other");
    tree.skill_at(other.join(".claude/skills/neaten"), TIDY);
    let waits_in = |folder| {
        let run = Run::of(tree.command(&["check", "--installed", "--json"]).current_dir(folder));
        assert!(run.findings("recheck-due").is_empty());
        run.findings("new-overlap").iter().any(|one| one["name"].as_str().unwrap().ends_with(":neaten"))
    };
    assert!(!waits_in(tree.path("src")));
    assert!(waits_in(other));
}

#[test]
fn a_report_on_what_is_installed_never_goes_where_git_would_track_it() {
    let tree = machine();
    tree.commit();
    for command in [&["report"][..], &["detect"], &["check"], &["self-check"], &["why", "review"]] {
        tree.run(&[command, &["--installed", "--out", "out.txt"]].concat()).exits(1).says("private");
        assert!(!fs::exists(tree.path("out.txt")).unwrap());
    }
}
