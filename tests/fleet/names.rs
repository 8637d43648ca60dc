//! Every audit calls a skill by the name that Claude Code loads it under.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{STORE, Tree, skill_text};

/// Every skill calls this one, so that each is in a pair.
const HUB: &str = "hub:gather";

/// Where a skill lies, and what Claude Code calls it.
type Names = BTreeMap<String, String>;

struct Layout {
    tree: Tree,
    random: fastrand::Rng,
    names: Names,
    /// The plugins that the marketplace lists: each entry's name, and its folder.
    listed: Vec<(String, String)>,
}

impl Layout {
    fn random(seed: u64) -> Layout {
        let random = fastrand::Rng::with_seed(seed);
        let mut layout = Layout { tree: Tree::new(), random, names: Names::new(), listed: Vec::new() };
        layout.tree.skill("hub", "gather", "Collect the results.");
        layout.listed.push(("hub".into(), "plugins/hub".into()));
        (0..layout.random.usize(1..4)).for_each(|index| layout.add_plugin(index));
        for folder in ["skills", ".claude/skills"] {
            if layout.random.bool() {
                layout.add_skill(folder, "");
            }
        }
        let entry =
            |(name, folder): &(String, String)| json!({ "name": name, "source": format!("./{folder}") });
        let plugins: Value = layout.listed.iter().map(entry).collect();
        let marketplace = json!({ "name": "shop", "owner": { "name": "Shop" }, "plugins": plugins });
        layout.tree.write_json(".claude-plugin/marketplace.json", &marketplace);
        layout
    }

    /// Its folder, its entry and its manifest may each have another name.
    fn add_plugin(&mut self, index: usize) {
        let folder = format!("{}oven{index}", self.pick(["plugins/", "packs/kitchen/", ""]));
        let entry = format!("{}{index}", self.pick(["oven", "stall"]));
        let manifest =
            self.random.bool().then(|| format!("{}{index}", self.pick(["oven", "stall", "bakery"])));
        let prefix = format!("{}:", manifest.as_ref().unwrap_or(&entry));
        for _ in 0..self.random.usize(1..3) {
            self.add_skill(&format!("{folder}/skills"), &prefix);
        }
        if let Some(name) = manifest {
            let mut manifest = json!({ "name": name });
            if self.random.bool() {
                manifest["skills"] = json!(["./more"]);
                self.add_skill(&format!("{folder}/more"), &prefix);
            }
            self.tree.write_json(format!("{folder}/.claude-plugin/plugin.json"), &manifest);
        }
        self.listed.push((entry, folder));
    }

    /// Claude Code goes by the folder, whatever the frontmatter says.
    fn add_skill(&mut self, parent: &str, prefix: &str) {
        let folder = format!("job{}", self.names.len());
        let name = format!("{folder}{}", self.pick(["", "-renamed"]));
        let path = format!("{parent}/{folder}/SKILL.md");
        self.tree
            .write(&path, format!("---\nname: {name}\ndescription: Do {folder}.\n---\nInvoke `{HUB}`.\n"));
        self.names.insert(path, format!("{prefix}{folder}"));
    }

    fn pick<const N: usize>(&mut self, choices: [&'static str; N]) -> &'static str {
        choices[self.random.usize(..N)]
    }

    /// Installs the listed plugins in the home folder, from where they lie.
    fn install(&self) {
        let (mut index, mut enabled) = (json!({}), json!({}));
        for (name, folder) in &self.listed {
            let id = format!("{name}@shop");
            index[&id] = json!([{ "scope": "user", "installPath": self.tree.path(folder) }]);
            enabled[&id] = json!(true);
        }
        let claude = self.tree.home.join(".claude");
        self.tree
            .write_json(
                claude.join("plugins/installed_plugins.json"),
                &json!({ "version": 2, "plugins": index }),
            )
            .write_json(claude.join("settings.json"), &json!({ "enabledPlugins": enabled }));
    }

    /// The name and path that `pointers` lead to in each item of a report's list, for the layout's skills.
    fn reported(&self, args: &[&str], list: &str, [name, path]: [&str; 2]) -> Names {
        let report = self.tree.run(&[args, &["--json"]].concat()).json();
        let named = |item: &Value| {
            let shown = item.pointer(path)?.as_str()?;
            let path =
                self.names.keys().filter(|path| shown.ends_with(*path)).max_by_key(|path| path.len())?;
            Some((path.clone(), item.pointer(name)?.as_str()?.to_owned()))
        };
        report[list].as_array().unwrap().iter().filter_map(named).collect()
    }

    /// What `collisions --name` says answers to each skill's folder name.
    fn by_collisions(&self) -> Names {
        let named = |path: &String| {
            let folder = path.rsplit('/').nth(1).unwrap();
            let report = self.tree.run(&["collisions", "--repo", ".", "--name", folder, "--json"]).json();
            let answer = &report["answer"];
            let mut all = answer["others"].as_array().unwrap().iter().chain([&answer["runs"]]);
            let own = all.find(|one| one["path"] == **path).unwrap_or_else(|| panic!("{path}: {answer}"));
            (path.clone(), own["what"].as_str().unwrap().split('`').nth(1).unwrap().to_owned())
        };
        self.names.keys().map(named).collect()
    }

    fn only(&self, is_wanted: impl Fn(&str, &str) -> bool) -> Names {
        self.names.clone().into_iter().filter(|(path, name)| is_wanted(path, name)).collect()
    }
}

#[test]
fn all_audits_agree_on_each_name_in_random_layouts() {
    for seed in 0..16 {
        let layout = Layout::random(seed);
        let budget = layout.reported(&["budget"], "entries", ["/name", "/path"]);
        assert_eq!(budget, layout.names, "budget, seed {seed}");
        let synergy =
            layout.reported(&["synergy", "--repo", ".", "--all"], "pairs", ["/a", "/evidence/0/path"]);
        assert_eq!(synergy, layout.names, "synergy, seed {seed}");
        assert_eq!(layout.by_collisions(), layout.names, "collisions, seed {seed}");
        let distribution = layout.reported(&["distribution"], "skills", ["/loaded_as/0", "/path"]);
        assert_eq!(distribution, layout.only(|_, name| name.contains(':')), "distribution, seed {seed}");

        layout.install();
        let installed = layout.reported(&["budget", "--installed"], "entries", ["/name", "/path"]);
        assert_eq!(installed, layout.only(|path, _| !path.starts_with("skills/")), "installed, seed {seed}");
    }
}

/// The folder is `oven`, and the manifest says `bakery`.
fn bakery() -> Tree {
    let tree = Tree::new();
    tree.write_json("plugins/oven/.claude-plugin/plugin.json", &json!({ "name": "bakery" }));
    tree.skill("oven", "knead", "Work the dough.");
    tree
}

#[test]
fn a_call_is_right_by_the_manifests_name_and_wrong_by_the_folders() {
    let synergy = |call: &str| {
        let tree = bakery();
        tree.write(
            "plugins/tea/skills/brew/SKILL.md",
            format!("---\ndescription: Steep.\n---\nInvoke `{call}`.\n"),
        );
        tree.run(&["synergy", "--repo", ".", "--json"])
    };
    let right = synergy("bakery:knead");
    assert_eq!(right.json()["findings"], json!([]));
    assert_eq!(right.json()["pairs"][0]["b"], "bakery:knead");

    let wrong = synergy("oven:knead");
    assert_eq!(wrong.findings("missing-call").len(), 1, "{wrong}");
    assert_eq!(wrong.findings("missing-call")[0]["fix"], "Write `bakery:knead`.");
    assert!(!wrong.stdout.contains("★★★"), "{wrong}");
}

#[test]
fn advice_names_only_commands_that_exist() {
    let tree = bakery();
    tree.skill("oven", "init", "Light the fire.")
        .write("skills/review/SKILL.md", "---\ndescription: Taste.\n---\n");
    let run =
        tree.run(&["collisions", "--repo", "."]).prints("/bakery:init").prints("skills/review/SKILL.md");
    assert!(!run.stdout.contains("/oven:") && !run.stdout.contains("repo:"), "{run}");
}

const TESTS: &str = "Run the unit tests and report each failure.";

fn overlaps(tree: &Tree) -> Vec<Value> {
    let found = tree.run(&["collisions", "--repo", ".", "--json"]).findings("description-overlap");
    found.iter().map(|finding| finding["name"].clone()).collect()
}

#[cfg(unix)]
#[test]
fn a_root_skill_that_a_plugin_ships_goes_by_the_plugins_name() {
    let [linked, copied] = [Tree::new(), Tree::new()];
    linked.link("plugins/lab/skills/jest", "../../../skills/jest");
    copied.skill("lab", "jest", TESTS);
    for tree in [&linked, &copied] {
        tree.skill("lab", "unit", TESTS).write("skills/jest/SKILL.md", skill_text("jest", TESTS));
        assert_eq!(overlaps(tree), ["lab:jest / lab:unit"]);
    }
    assert!(!linked.run(&["budget", "--json"]).stdout.contains(r#""jest""#));
}

#[test]
fn a_published_skill_competes_though_the_repositorys_own_folder_hides_it() {
    let tree = Tree::new();
    for (folder, name, description) in
        [("skills", "jest", TESTS), ("skills", "unit", TESTS), (".claude/skills", "jest", "Tell a joke.")]
    {
        tree.write(format!("{folder}/{name}/SKILL.md"), skill_text(name, description));
    }
    assert_eq!(overlaps(&tree), ["jest / unit"]);
}

#[test]
fn a_ruling_under_a_former_name_holds_and_is_replaced_by_the_next() {
    let tree = bakery();
    tree.skill("oven", "jest", TESTS).skill("oven", "unit", TESTS).run(&["init"]).exits(0);
    let accept = |reason| tree.run(&["accept", "--rule=description-overlap", "--all", "--reason", reason]);
    accept("Meant.").exits(0);
    let filed = tree.read(STORE);
    assert!(filed.contains("bakery:jest / bakery:unit"), "{filed}");
    tree.write(STORE, filed.replace("bakery:", "oven:"));
    assert!(overlaps(&tree).is_empty());

    accept("Still meant.").exits(0);
    let reasons: Vec<Value> =
        tree.json(STORE)["accepted"].as_array().unwrap().iter().map(|one| one["reason"].clone()).collect();
    assert_eq!(reasons, ["Still meant."]);
}
