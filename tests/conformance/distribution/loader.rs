//! Seeded random marketplaces, and what the real Claude Code loads from each.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::{names, pick, predicted};
use crate::outside;
use crate::support::Tree;

const MARKETPLACES: u64 = 12;
const PLUGINS: usize = 30;
#[rustfmt::skip]
const FILES: [&str; 20] = [
    "SKILL.md", "skills/SKILL.md", "skills/a/SKILL.md", "skills/a/SKILL.md", "skills/b.c/SKILL.md",
    "skills/group/d/SKILL.md", "skills/e/skill.md", "lib/a/SKILL.md", "lib/f/SKILL.md", "lib/f/g/SKILL.md",
    "commands/a.md", "commands/ns/h.md", "commands/i/SKILL.md", "commands/i/j.md", "more/k.md", "more/ns/l.md",
    "agents/m.md", "agents/sub/n.md", "team/o.md", "commands/notes.txt",
];
const SKILL_PATHS: [&str; 10] = [
    "./lib",
    "./lib/f",
    "./lib/a/",
    "./skills",
    "./skills/a",
    "./skills/group",
    "./",
    "./gone",
    "./lib/f/SKILL.md",
    "./../x",
];

fn declarations(rng: &mut Rng, name: &str) -> Value {
    let mut declared = json!({ "name": name });
    let kinds: [(&str, &[&str]); 3] = [
        ("skills", &SKILL_PATHS),
        ("commands", &["./more", "./more/k.md", "./commands", "./gone"]),
        ("agents", &["./team/o.md", "./agents/m.md", "./gone.md"]),
    ];
    for (key, paths) in kinds {
        match rng.u8(..40) {
            0 => declared[key] = json!("no-dot"),
            1..4 => declared[key] = json!(pick(rng, paths)),
            4..16 => declared[key] = (0..rng.usize(..3)).map(|_| pick(rng, paths)).collect(),
            _ => {}
        }
    }
    declared
}

/// Writes a plugin into `folder`, which is empty or ends in a slash, and returns its entry.
fn plugin(tree: &Tree, rng: &mut Rng, folder: &str, name: &str) -> Value {
    for number in 0..rng.usize(2..14) {
        let own_name = if rng.bool() { format!("name: own{number}\n") } else { String::new() };
        tree.write(
            format!("{folder}{}", pick(rng, &FILES)),
            format!("---\n{own_name}description: Number {number}\n---\n"),
        );
    }
    #[cfg(unix)]
    for (link, target) in [("skills/linked", "../lib/f"), ("commands/linked.md", "../more/k.md")] {
        if rng.u8(..6) == 0 {
            tree.link(format!("{folder}{link}"), target);
        }
    }
    if rng.bool() {
        tree.write_json(
            format!("{folder}.claude-plugin/plugin.json"),
            &declarations(rng, &format!("own-{name}")),
        );
    }
    let mut entry = declarations(rng, name);
    (entry["source"], entry["strict"]) = (json!(format!("./{folder}")), json!(rng.u8(..6) > 0));
    entry
}

fn marketplace(seed: u64) -> Tree {
    let (tree, mut rng) = (Tree::new(), Rng::with_seed(seed));
    let mut entries = vec![plugin(&tree, &mut rng, "", "root")];
    entries
        .extend((1..PLUGINS).map(|n| plugin(&tree, &mut rng, &format!("plugins/p{n}/"), &format!("p{n}"))));
    let enabled: Map<String, Value> = entries
        .iter()
        .map(|entry| (format!("{}@shop", entry["name"].as_str().unwrap()), json!(true)))
        .collect();
    tree.write_json(tree.home.join(".claude/settings.json"), &json!({ "enabledPlugins": enabled }));
    tree.write_json(
        ".claude-plugin/marketplace.json",
        &json!({ "name": "shop", "owner": { "name": "Shop" }, "plugins": entries }),
    );
    tree
}

#[test]
fn random_plugins_load_what_the_real_loader_loads() {
    let mut wrong = Vec::new();
    for seed in 0..MARKETPLACES {
        let tree = marketplace(seed);
        outside::claude(&tree, &["plugin", "marketplace", "add", "./"]).exits(0);
        let init = outside::roster(&tree, &[]).init;
        assert!(names(&init["slash_commands"]).iter().filter(|name| name.contains(':')).count() > PLUGINS);
        let listing = tree.json(".claude-plugin/marketplace.json");
        for (index, plugin) in predicted(&tree)["marketplace"].as_array().unwrap().iter().enumerate() {
            let prefix = format!("{}:", plugin["namespace"].as_str().unwrap());
            let real = |key: &str| -> BTreeSet<String> {
                names(&init[key])
                    .iter()
                    .filter_map(|name| Some(name.strip_prefix(&prefix)?.to_owned()))
                    .collect()
            };
            let ours = (&names(&plugin["skills"]) | &names(&plugin["commands"]), names(&plugin["agents"]));
            let real = (real("slash_commands"), real("agents"));
            if ours != real {
                wrong.push(format!(
                    "seed {seed}, {}: predicted {ours:?}, loaded {real:?}",
                    listing["plugins"][index]
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
