//! Both predictions against the real installer and the real plugin loader.

mod frontmatter;
mod installer;
mod loader;

use std::collections::BTreeSet;
use std::fs::{self, File};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::outside::{self, FLEETS};
use crate::support::{Run, Tree};

fn predicted(tree: &Tree) -> Value {
    tree.run(&["distribution", "--json"]).json()
}

fn names(list: &Value) -> BTreeSet<String> {
    list.as_array().into_iter().flatten().map(|name| name.as_str().unwrap().to_owned()).collect()
}

fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

/// The real installer's names. They go to a file, as it exits before a pipe has drained.
fn really_offered(tree: &Tree, flags: &[&str]) -> BTreeSet<String> {
    let list = tree.top.join("list.txt");
    let mut command = outside::offline(tree, &outside::path("SKILLS"), &["add", ".", "--list"]);
    Run::of(command.args(flags).stdout(File::create(&list).unwrap()));
    let said = anstream::adapter::strip_str(&fs::read_to_string(list).unwrap()).to_string();
    assert!(said.contains("Available Skills") || said.contains("No skills found"), "{said}");
    let lines = said.lines().skip_while(|line| !line.contains("Available Skills"));
    let names = lines.filter_map(|line| line.strip_prefix("│    "));
    names.filter(|name| !name.is_empty() && !name.starts_with(' ')).map(str::to_owned).collect()
}

fn verify(tree: &Tree) -> Value {
    let [skills, claude] = ["SKILLS", "CLAUDE"].map(|name| outside::path(name).display().to_string());
    outside::skillvet(tree, &["distribution", "--verify", "--json", "--skills", &skills, "--claude", &claude])
        .json()
}

#[track_caller]
fn assert_verified(report: &Value) {
    assert_eq!(report["basis"], "verified", "{}", report["verification"]);
    for program in report["verification"]["programs"].as_array().unwrap() {
        assert_eq!(program["differences"], json!([]), "{program}");
    }
}

#[test]
fn the_four_fleets_get_their_recorded_names_and_verify() {
    for fleet in FLEETS {
        let report = verify(&outside::fleet(fleet));
        let recorded = outside::data_json(&format!("fleets/{fleet}.offered.json"));
        for mode in ["offered", "offered_full_depth"] {
            assert_eq!(names(&report["cli"][mode]), names(&recorded[mode]), "{fleet}: {mode}");
        }
        assert_verified(&report);
    }
}

#[test]
fn verifying_starts_no_hook_and_no_server() {
    let tree = Tree::new();
    let rung = tree.top.join("rung");
    let hooks = json!({ "SessionStart": [{ "hooks": [{ "type": "command", "command": format!("touch {}", rung.display()) }] }] });
    let servers = json!({ "bell": { "command": "touch", "args": [rung] } });
    let entry = json!({ "name": "p", "source": "./plugins/p", "hooks": hooks });
    tree.skill("p", "brew", "Makes tea.")
        .write_json(
            ".claude-plugin/marketplace.json",
            &json!({ "name": "shop", "owner": { "name": "Shop" }, "plugins": [entry] }),
        )
        .write_json("plugins/p/.claude-plugin/plugin.json", &json!({ "name": "p", "mcpServers": servers }))
        .write_json("plugins/p/hooks/hooks.json", &json!({ "hooks": hooks }))
        .write_json(".claude/settings.json", &json!({ "hooks": hooks }))
        .write_json(".mcp.json", &json!({ "mcpServers": servers }));
    assert_verified(&verify(&tree));
    assert!(!rung.exists());
    // An ordinary session does ring, so the silence above means something.
    outside::roster(&tree, &[]);
    assert!(rung.exists());
}
