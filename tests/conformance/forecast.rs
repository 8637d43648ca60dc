//! What `--extra` predicts, against what is so once the pack has really been installed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::bake::listing;
use crate::collisions::add_marketplace;
use crate::marks::{MARK, audit, mark_in, typed};
use crate::outside;
use crate::support::{Run, Tree};

/// Every spelling that the machine or the pack has outside a namespace.
const SPELLINGS: [&str; 8] = ["menu", "wine", "tea", "debug", "stir", "zest", "apple", "sieve"];

/// A machine whose listing is nearly full, and a pack that contests its names.
fn machine_and_pack() -> (Tree, PathBuf) {
    let tree = Tree::new();
    let (personal, project) = (tree.home.join(".claude"), tree.repo.join(".claude"));
    let [shop, pack] = ["shop", "pack"].map(|name| tree.top.join(name));
    let mut files = 0;
    let mut write = |base: &Path, file: &str, name: &str| {
        files += 1;
        let padding = "x".repeat(200 + files * 37 % 200);
        let text =
            format!("---\nname: {name}\ndescription: {MARK}{files} {padding}\n---\n\nbody-{MARK}{files}\n");
        tree.write(base.join(file), text);
    };
    write(&personal, "commands/stir.md", "stir");
    write(&pack, "kit/commands/whisk.md", "whisk");
    write(&pack, "kit/skills/widgets/SKILL.md", "sieve");
    for (base, names) in [
        (personal, &["menu", "used", "zucchini"][..]),
        (project, &["wine"]),
        (shop.join("alpha"), &["tea", "ladle"]),
        (shop.join("local"), &["grate"]),
        (pack.join("kit"), &["menu", "wine", "tea", "debug", "stir", "apple"]),
        (pack.join("bag"), &["zest"]),
    ] {
        names.iter().for_each(|name| write(&base, &format!("skills/{name}/SKILL.md"), name));
    }
    for folder in [shop.join("alpha"), shop.join("local"), pack.join("kit"), pack.join("bag")] {
        let manifest = json!({ "name": folder.file_name().unwrap().to_str() });
        tree.write_json(folder.join(".claude-plugin/plugin.json"), &manifest);
    }
    // A copy that holds a manifest is a plugin too.
    tree.write_json(pack.join("bag/skills/zest/.claude-plugin/plugin.json"), &json!({ "name": "inner" }));
    write(&pack, "bag/skills/zest/commands/peel.md", "peel");

    add_marketplace(&tree, &shop, &["alpha", "local"]);
    add_marketplace(&tree, &pack, &["kit", "bag"]);
    outside::claude(&tree, &["plugin", "install", "alpha@shop"]).exits(0);
    outside::claude(&tree, &["plugin", "install", "local@shop", "--scope", "project"]).exits(0);
    let change = |file: &str, key: &str, value: Value| {
        let mut all = tree.json(tree.home.join(file));
        all[key] = value;
        tree.write_json(tree.home.join(file), &all);
    };
    change(".claude.json", "skillUsage", json!({ "used": { "usageCount": 9, "lastUsedAt": 1 } }));
    let budget = listing(&tree, &[]).encode_utf16().count() + 60;
    change(".claude/settings.json", "env", json!({ "SLASH_COMMAND_TOOL_CHAR_BUDGET": budget.to_string() }));
    (tree, pack)
}

/// Claude Code's listing: its size, and whether each entry has a description.
fn listed(tree: &Tree) -> (usize, BTreeMap<String, bool>) {
    let listing = listing(tree, &[]);
    let entries = listing.lines().filter_map(|line| line.strip_prefix("- "));
    let name = |entry: &str| entry.split(' ').next().unwrap().trim_end_matches(':').to_owned();
    (listing.encode_utf16().count(), entries.map(|entry| (name(entry), entry.contains(": "))).collect())
}

fn assert_forecast_holds(way: &str, install: impl Fn(&Tree, &Path)) {
    let (tree, pack) = machine_and_pack();
    // Typing a name counts as a use, which gives its description priority.
    let ran = SPELLINGS.map(|name| typed(&tree, name));
    let forecast = audit(&tree, &["--extra", pack.to_str().unwrap()])["extra"][0][way].clone();
    let (size_before, before) = listed(&tree);
    install(&tree, &pack);
    let (size_after, after) = listed(&tree);

    assert_eq!([&forecast["listing"]["before"], &forecast["listing"]["after"]], [size_before, size_after]);
    let home = tree.home.to_str().unwrap();
    assert_eq!(
        tree.run(&["budget", "--json", "--home", home, "--project", "."]).json()["listed"],
        size_after
    );
    let items = |key: &str| forecast[key].as_array().unwrap().iter();
    let pushed_out = BTreeSet::from_iter(items("pushed_out").map(|one| one["name"].as_str().unwrap()));
    let own = BTreeSet::from_iter(items("name_only").map(|name| name.as_str().unwrap()));
    let bare = after.iter().filter(|(_, has_description)| !**has_description).map(|(name, _)| name.as_str());
    assert!(before.values().all(|&has_description| has_description));
    assert!(
        !pushed_out.is_empty() && !own.is_empty() && pushed_out.iter().all(|&name| before.contains_key(name))
    );
    assert_eq!(&pushed_out | &own, bare.collect(), "{forecast:#}");

    let mark = |holder: &Value| mark_in(&tree.read(holder["path"].as_str()?));
    for (name, ran) in SPELLINGS.into_iter().zip(ran) {
        let runs = typed(&tree, name);
        assert_eq!(mark(&audit(&tree, &["--name", name])["answer"]["runs"]), runs, "/{name}");
        match items("names_taken").find(|one| one["name"] == name) {
            Some(taken) => {
                assert_eq!(mark(&taken["afterwards"]), runs, "{taken:#}");
                assert_eq!(taken["effect"] == "contested", ran == runs, "{taken:#}");
            }
            None => assert_eq!(ran, None, "/{name} was in use, and is not reported"),
        }
    }
}

#[test]
fn the_forecast_holds_after_a_real_plugin_install() {
    assert_forecast_holds("as_plugin", |tree, _| {
        for id in ["kit@pack", "bag@pack"] {
            outside::claude(tree, &["plugin", "install", id]).exits(0);
        }
    });
}

#[test]
fn the_forecast_holds_after_the_real_installer_has_copied() {
    assert_forecast_holds("as_copies", |tree, pack| {
        let args = ["add", pack.to_str().unwrap(), "--global", "--yes", "--agent", "claude-code"];
        Run::of(&mut outside::offline(tree, &outside::path("SKILLS"), &args)).exits(0);
    });
}
