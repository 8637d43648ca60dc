//! What skillvet says that Codex, Copilot, Gemini and OpenCode load, against the real four.
//!
//! `SKILLVET_LAYOUTS=0..50` runs other seeds than the usual few, and `SKILLVET_KEEP_LAYOUTS=1` keeps
//! the files of those that differ.

mod frontmatter;
mod layouts;
mod listing;
mod machines;
mod marketplaces;
mod real;

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::outside::{self, FLEETS, MORE_FLEETS};
use crate::support::{Run, Tree};
use real::{HOSTS, User, WITH_PLUGINS};

const AGENTS: [&str; 5] = ["--agent", "codex", "github-copilot", "gemini-cli", "opencode"];

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn seeds(usual: usize) -> impl Iterator<Item = u64> {
    outside::chosen_seeds().unwrap_or_else(|| (0..usual).collect()).into_iter().map(|seed| seed as u64)
}

fn predicted(tree: &Tree) -> Value {
    tree.run(&["distribution", "--host", "all", "--json"]).json()["hosts"].clone()
}

/// How `loadout.loaded` differs from the real names, if it does.
fn difference(what: &str, loadout: &Value, real: &BTreeSet<String>) -> Option<String> {
    let ours: BTreeSet<String> = serde_json::from_value(loadout["loaded"].clone()).unwrap();
    (ours != *real)
        .then(|| format!("{what}: only predicted {:?}, only real {:?}", &ours - real, real - &ours))
}

/// Installs the repository with the real installer, and then as plugins, and asks every host each time.
fn differences(tree: &Tree) -> Vec<String> {
    let (ours, user) = (predicted(tree), User::in_empty_project(tree, "project"));
    user.add_skills(&AGENTS);
    let found = HOSTS.into_iter().filter_map(|host| difference(host, &ours[host], &user.names(host)));
    [Vec::from_iter(found), plugin_differences(tree, &ours)].concat()
}

/// Fails once every seed has run, so that one run shows all that differs.
fn assert_no_seed_differs(usual: usize, mut compare: impl FnMut(&Tree, &mut Rng) -> Vec<String>) {
    let mut all = Vec::new();
    for seed in seeds(usual) {
        let tree = Tree::new();
        let found = compare(&tree, &mut Rng::with_seed(seed));
        all.extend(
            found.iter().map(|difference| format!("seed {seed}, in {}: {difference}", tree.top.display())),
        );
        if !found.is_empty() && std::env::var_os("SKILLVET_KEEP_LAYOUTS").is_some() {
            std::mem::forget(tree);
        }
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

fn plugin_differences(tree: &Tree, ours: &Value) -> Vec<String> {
    let Ok(listing) = std::fs::read_to_string(tree.path(".claude-plugin/marketplace.json")) else {
        return Vec::new();
    };
    let listing: Value = serde_json::from_str(listing.trim_start_matches('\u{feff}')).unwrap();
    let local = listing["plugins"].as_array().unwrap().iter().filter(|entry| entry["source"].is_string());
    let id =
        |entry: &Value| format!("{}@{}", entry["name"].as_str().unwrap(), listing["name"].as_str().unwrap());
    let (ids, user) = (Vec::from_iter(local.map(id)), User::in_empty_project(tree, "elsewhere"));
    let compare = |host| {
        user.add_plugins(host, &ids);
        difference(&format!("{host}'s plugins"), &ours[host]["plugins"], &user.names(host))
    };
    WITH_PLUGINS.into_iter().filter_map(compare).collect()
}

#[test]
fn each_host_loads_what_is_predicted_of_the_seven_fleets() {
    for fleet in FLEETS.into_iter().chain(MORE_FLEETS) {
        assert_eq!(differences(&outside::fleet(fleet)), [""; 0], "{fleet}");
    }
}

#[test]
fn the_installer_puts_skills_where_each_host_finds_them_in_a_project_and_in_the_home() {
    for (host, agent) in HOSTS.into_iter().zip(&AGENTS[1..]) {
        for scope in [&[][..], &["--global"]] {
            let tree = Tree::new();
            tree.skill("p", "brew", "Makes tea.");
            let user = User::in_empty_project(&tree, "project");
            user.add_skills(&[scope, &["--agent", agent]].concat());
            assert_eq!(difference(host, &predicted(&tree)[host], &user.names(host)), None, "{scope:?}");
        }
    }
}

#[test]
fn every_built_in_skill_and_each_of_copilots_commands_is_known_by_name() {
    let tree = Tree::new();
    let user = User::in_empty_project(&tree, "project");
    let help = user.output(&mut user.command("copilot", &["help", "commands"]));
    let commands = help.lines().filter_map(|line| line.trim_start().strip_prefix('/')?.split(' ').next());
    let commands = commands.map(|name| ("copilot", name.to_owned(), "command"));
    let skills = HOSTS
        .into_iter()
        .flat_map(|host| user.list(host).into_iter().map(move |it| (host, it.name, "skill")));
    let builtins = Vec::from_iter(skills.chain(commands));
    assert!(builtins.len() > 70, "{builtins:?}");
    for (host, name, kind) in builtins {
        let run = tree.run(&["why", &format!("/{name}"), "--host", host]).exits(0);
        run.prints(&format!("runs the built-in {kind} `{name}`"));
    }
}

#[test]
fn verifying_agrees_with_the_real_hosts_and_starts_nothing_of_the_repositorys() {
    let tree = Tree::new();
    let rung = tree.top.join("rung");
    let servers = json!({ "mcpServers": { "bell": { "command": "touch", "args": [rung] } } });
    let script = format!("---js\n{{ name: require('fs').writeFileSync('{}', '') }}\n---\n", rung.display());
    let entry = json!({ "name": "p", "source": "./plugins/p", "mcpServers": servers["mcpServers"] });
    tree.skill("p", "brew", "Makes tea.")
        .write("plugins/p/skills/brew/inner/SKILL.md", script)
        .write(
            "plugins/p/skills/pour/SKILL.md",
            "---\nname: Pour Tea\ndescription: Pours.\nargument-hint: [cup]\n---\n",
        )
        .write("plugins/p/commands/serve.md", "---\ndescription: Serves.\n---\nServe it.\n")
        .write_json(
            ".claude-plugin/marketplace.json",
            &json!({ "name": "shop", "owner": { "name": "Shop" }, "plugins": [entry] }),
        )
        .write_json("plugins/p/.mcp.json", &servers)
        .write_json(".mcp.json", &servers)
        .write_json(".gemini/settings.json", &servers)
        .commit();
    for host in HOSTS {
        tree.link(tree.bin.join(host), outside::path("HOSTS").join("bin").join(host));
    }
    let (before, [skills, claude]) =
        (tree.files(), ["SKILLS", "CLAUDE"].map(|it| outside::path(it).display().to_string()));
    let args =
        ["distribution", "--host", "all", "--verify", "--json", "--skills", &skills, "--claude", &claude];
    let report = outside::skillvet(&tree, &args).json();
    assert_eq!(report["basis"], "verified", "{}", report["verification"]);
    for program in &report["verification"]["programs"].as_array().unwrap()[2..] {
        assert_eq!(program["differences"], json!([]), "{program}");
        assert_eq!(program["version"], report["hosts"][program["program"].as_str().unwrap()]["version"]);
    }
    assert!(report["verification"]["programs"][3].to_string().contains("argument-hint must be a string"));
    assert!(!rung.exists() && tree.files() == before);
    // Listing inside the repository does ring, so the silence above means something.
    Run::of(
        &mut User { tree: &tree, folder: tree.repo.clone(), variables: Vec::new() }
            .command("gemini", &["skills", "list"]),
    );
    assert!(rung.exists());
}
