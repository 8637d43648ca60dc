//! What `collisions` says is loaded, and who wins, against what real Claude Code does.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::marks::{MARK, audit, loaded, mark_in, typed};
use crate::outside::{self, FLEETS};
use crate::support::Tree;

/// Few, so that they collide. Three are built-in names and one is an alias.
const NAMES: [&str; 8] = ["menu", "wine", "tea", "Tea", "debug", "init", "claude-api", "checkup"];
const PLUGINS: [&str; 5] = ["alpha", "beta", "gamma", "delta", "omega"];
const SEEDS: u64 = 8;

/// A home, a project and a marketplace in which every file's text has a number of its own.
struct Generated {
    tree: Tree,
    rng: Rng,
    files: usize,
}

impl Generated {
    fn new(seed: u64) -> Generated {
        let mut world = Generated { tree: Tree::new(), rng: Rng::with_seed(seed), files: 0 };
        world.tree.commit();
        let [personal, project] = [&world.tree.home, &world.tree.repo].map(|base| base.join(".claude"));
        for folder in [&personal, &project] {
            world.fill(folder);
            world.component(&folder.join("commands/alpha/menu.md"), None);
            world.component(&folder.join("skills/group/nested/SKILL.md"), None);
            world.component(&folder.join("../.agents/skills/elsewhere/SKILL.md"), None);
        }
        world.component(&personal.join("skills/linked/SKILL.md"), None);
        #[cfg(unix)]
        world.tree.link(project.join("skills/link"), personal.join("skills/linked"));
        world.install_plugins();
        world
    }

    fn name(&mut self) -> &'static str {
        NAMES[self.rng.usize(..NAMES.len())]
    }

    fn component(&mut self, path: &Path, name: Option<&str>) {
        self.files += 1;
        let name = name.map(|name| format!("name: {name}\n")).unwrap_or_default();
        let mark = format!("{MARK}{}", self.files);
        self.tree.write(path, format!("---\n{name}description: {mark}\n---\n\nbody-{mark}\n"));
    }

    fn fill(&mut self, folder: &Path) {
        for _ in 0..4 {
            let (own, other) = (self.name(), self.name());
            let written = [None, Some(own), Some(other)][self.rng.usize(..3)];
            self.component(&folder.join(format!("skills/{own}/SKILL.md")), written);
        }
        for _ in 0..2 {
            let (command, agent) = (self.name(), self.name());
            self.component(&folder.join(format!("commands/{command}.md")), None);
            self.component(&folder.join(format!("agents/{agent}-file.md")), Some(agent));
        }
    }

    /// In a shuffled order: for the user, for this project, for another, and two that are then turned off.
    fn install_plugins(&mut self) {
        let (shop, other) = (self.tree.top.join("shop"), self.tree.top.join("other"));
        for name in PLUGINS {
            self.tree.write_json(
                shop.join(name).join(".claude-plugin/plugin.json"),
                &json!({ "name": name, "version": "1.0.0" }),
            );
            self.fill(&shop.join(name));
        }
        add_marketplace(&self.tree, &shop, &PLUGINS);
        fs::create_dir(&other).unwrap();
        let mut ids = PLUGINS.map(|name| format!("{name}@shop"));
        self.rng.shuffle(&mut ids);
        for (id, scope) in ids.iter().zip(["user", "project", "user", "user"]) {
            outside::claude(&self.tree, &["plugin", "install", id, "--scope", scope]).exits(0);
        }
        let mut elsewhere = outside::offline(
            &self.tree,
            &outside::path("CLAUDE"),
            &["plugin", "install", &ids[4], "--scope", "project"],
        );
        assert!(elsewhere.current_dir(other).output().unwrap().status.success());
        outside::claude(&self.tree, &["plugin", "disable", &ids[2]]).exits(0);
        let local = json!({ "enabledPlugins": { &ids[2]: self.rng.bool(), &ids[3]: self.rng.bool() } });
        self.tree.write_json(".claude/settings.local.json", &local);
    }
}

pub fn add_marketplace(tree: &Tree, folder: &Path, plugins: &[&str]) {
    let entries: Vec<Value> =
        plugins.iter().map(|name| json!({ "name": name, "source": format!("./{name}") })).collect();
    let listing = json!({ "name": folder.file_name().unwrap().to_str(), "owner": { "name": "Test" }, "plugins": entries });
    tree.write_json(folder.join(".claude-plugin/marketplace.json"), &listing);
    outside::claude(tree, &["plugin", "marketplace", "add", folder.to_str().unwrap()]).exits(0);
}

#[track_caller]
fn assert_same_files_load(tree: &Tree, case: &str) {
    let report = audit(tree, &[]);
    let ours: BTreeSet<String> =
        loaded(&report).filter_map(|one| mark_in(&tree.read(one["path"].as_str()?))).collect();
    let roster = outside::roster(tree, &[]);
    // Its list of model-invocable skills is from before names are settled, and has the losers too.
    let listed = roster.commands.iter().chain(&roster.agents);
    let theirs: BTreeSet<String> = listed.filter_map(|one| mark_in(one["description"].as_str()?)).collect();
    assert!(!theirs.is_empty(), "{case}");
    assert_eq!(ours, theirs, "{case}: {:#}", report["components"]);
}

#[test]
fn the_same_files_load_and_the_same_ones_win_in_generated_homes() {
    let mut contested = 0;
    for seed in 0..SEEDS {
        let mut world = Generated::new(seed);
        assert_same_files_load(&world.tree, &format!("seed {seed}"));
        let qualified = ["alpha:menu".to_owned(), format!("beta:{}", world.name())];
        for name in NAMES.into_iter().chain(qualified.iter().map(String::as_str)) {
            let answer = &audit(&world.tree, &["--name", name])["answer"];
            let ours = answer["runs"]["path"].as_str().and_then(|path| mark_in(&world.tree.read(path)));
            assert_eq!(ours, typed(&world.tree, name), "seed {seed}, /{name}: {answer:#}");
            contested += usize::from(ours.is_some() && answer["others"] != json!([]));
        }
    }
    assert!(contested > 20, "only {contested} names were contested");
}

/// Rewrites a directory marketplace's record as that of a cloned one, whose plugins load from the cache.
pub fn make_remote(tree: &Tree, folder: &Path) -> PathBuf {
    let clone = tree.home.join(".claude/plugins/marketplaces/shop");
    fs::create_dir_all(clone.parent().unwrap()).unwrap();
    fs::rename(folder, &clone).unwrap();
    let known = tree.home.join(".claude/plugins/known_marketplaces.json");
    let mut records = tree.json(&known);
    records["shop"]["source"] = json!({ "source": "github", "repo": "example/shop" });
    records["shop"]["installLocation"] = json!(clone);
    let mut settings = tree.json(tree.home.join(".claude/settings.json"));
    settings.as_object_mut().unwrap().remove("extraKnownMarketplaces");
    tree.write_json(known, &records).write_json(tree.home.join(".claude/settings.json"), &settings);
    clone
}

#[test]
fn a_fresh_install_matches_and_a_broken_one_loads_nothing() {
    let mut world = Generated { tree: Tree::new(), rng: Rng::with_seed(0), files: 0 };
    let shop = world.tree.top.join("shop");
    for name in PLUGINS {
        // Naming the hooks file that loads anyway failed a plugin on some earlier builds.
        let manifest = json!({ "name": name, "version": "1.0.0", "hooks": "./hooks/hooks.json" });
        world.tree.write_json(shop.join(name).join(".claude-plugin/plugin.json"), &manifest);
        world.tree.write_json(shop.join(name).join("hooks/hooks.json"), &json!({ "hooks": {} }));
        world.component(&shop.join(name).join("skills/menu/SKILL.md"), None);
    }
    add_marketplace(&world.tree, &shop, &PLUGINS);
    for name in &PLUGINS[..4] {
        outside::claude(&world.tree, &["plugin", "install", &format!("{name}@shop")]).exits(0);
    }
    let clone = make_remote(&world.tree, &shop);
    assert_same_files_load(&world.tree, "as installed");
    assert_eq!(audit(&world.tree, &[])["drift"], json!({ "MATCH": 4, "DRIFTED": 0, "DRIFT-UNKNOWN": 0 }));

    world.component(&clone.join("alpha/skills/added/SKILL.md"), None);
    let tree = &world.tree;
    fs::remove_dir_all(tree.home.join(".claude/plugins/cache/shop/beta")).unwrap();
    let mut listing = tree.json(clone.join(".claude-plugin/marketplace.json"));
    listing["plugins"].as_array_mut().unwrap().retain(|entry| entry["name"] != "gamma");
    let mut settings = tree.json(tree.home.join(".claude/settings.json"));
    settings["enabledPlugins"] =
        json!({ "alpha@shop": true, "beta@shop": true, "gamma@shop": true, "omega@shop": true });
    tree.write_json(clone.join(".claude-plugin/marketplace.json"), &listing)
        .write_json(tree.home.join(".claude/settings.json"), &settings);

    let report = audit(tree, &[]);
    let rules: Vec<&str> =
        report["findings"].as_array().unwrap().iter().filter_map(|one| one["rule"].as_str()).collect();
    assert_eq!(
        rules,
        [
            "plugin-drift",
            "plugin-missing",
            "plugin-not-enabled",
            "plugin-not-installed",
            "plugin-not-loading"
        ]
    );
    assert_same_files_load(tree, "broken");
}

#[test]
fn two_plugins_of_one_name_and_one_in_the_skills_folder() {
    let mut world = Generated { tree: Tree::new(), rng: Rng::with_seed(1), files: 0 };
    let personal = world.tree.home.join(".claude/skills");
    let folders = ["shop/alpha", "fork/alpha"].map(|path| world.tree.top.join(path));
    for folder in folders.iter().chain(&["alpha", "beta"].map(|name| personal.join(name))) {
        let name = folder.file_name().unwrap().to_str();
        world.tree.write_json(folder.join(".claude-plugin/plugin.json"), &json!({ "name": name }));
        world.component(&folder.join("skills/menu/SKILL.md"), None);
        world.component(&folder.join(format!("skills/own{}/SKILL.md", world.files)), None);
    }
    for (folder, id) in folders.iter().zip(["alpha@shop", "alpha@fork"]) {
        add_marketplace(&world.tree, folder.parent().unwrap(), &["alpha"]);
        outside::claude(&world.tree, &["plugin", "install", id]).exits(0);
    }
    assert_same_files_load(&world.tree, "namesakes");
}

#[test]
fn the_public_fleets_load_under_the_names_that_we_give_them() {
    for fleet in FLEETS {
        let (source, tree) = (outside::fleet(fleet), Tree::new());
        let listing = source.json(".claude-plugin/marketplace.json");
        outside::claude(&tree, &["plugin", "marketplace", "add", source.repo.to_str().unwrap()]).exits(0);
        // A directory marketplace's plugins load once enabled. Their hooks are a stranger's, so they stay off.
        let local = listing["plugins"].as_array().unwrap().iter().filter(|entry| entry["source"].is_string());
        let ids = local.map(|entry| {
            format!("{}@{}", entry["name"].as_str().unwrap(), listing["name"].as_str().unwrap())
        });
        let mut settings = tree.json(tree.home.join(".claude/settings.json"));
        settings["enabledPlugins"] = ids.map(|id| (id, true)).collect();
        settings["disableAllHooks"] = json!(true);
        tree.write_json(tree.home.join(".claude/settings.json"), &settings);

        let report = audit(&tree, &[]);
        let init = outside::roster(&tree, &["--strict-mcp-config"]).init;
        for (is_agent, key) in [(false, "slash_commands"), (true, "agents")] {
            let is_typed =
                |one: &&Value| !tree.read(one["path"].as_str().unwrap()).contains("\nuser-invocable: false");
            let ours = loaded(&report)
                .filter(|one| (one["kind"] == "agent") == is_agent)
                .filter(|one| is_agent || is_typed(one));
            let ours: BTreeSet<&str> = ours.filter_map(|one| one["name"].as_str()).collect();
            let theirs = init[key].as_array().unwrap().iter().filter_map(Value::as_str);
            assert_eq!(ours, theirs.filter(|name| name.contains(':')).collect(), "{fleet}: {key}");
        }
    }
}
