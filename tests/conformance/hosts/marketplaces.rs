//! Seeded marketplaces, installed by the real Codex and Copilot.

use fastrand::Rng;
use serde_json::{Value, json};

use super::layouts::{add_links, scatter};
use super::{assert_no_seed_differs, pick, plugin_differences, predicted};
use crate::support::{Tree, skill_text};

const PLUGINS: usize = 6;
#[rustfmt::skip]
const COMMANDS: [&str; 10] = [
    "---\ndescription: Runs.\n---\nRun it.\n", "Run it.\n", "---\ndescription: Runs.\n---\nRun $ARGUMENTS.\n",
    "---\ndescription: Runs.\n---\nRun $1 for @someone.\n", "---\ndescription: Use when: asked\n---\nRun it.\n",
    "---\ndescription: Runs.\nargument-hint: [file]\n---\nRun it.\n", "---\nname: twin\ndescription: Runs.\n---\nRun it.\n",
    "---\r\ndescription: \"Runs \\\"it\\\".\"\r\n---\r\nRun it.\r\n", "\u{feff}---\ndescription: Runs.\n---\nRun it.\n", "---\ndescription: Runs.\n",
];

fn one_of(rng: &mut Rng, values: Value) -> Value {
    let values = values.as_array().unwrap();
    values[rng.usize(..values.len())].clone()
}

fn with_some(rng: &mut Rng, mut object: Value, one_in: u8, choices: Value) -> Value {
    for (key, values) in choices.as_object().unwrap() {
        if rng.u8(..one_in) == 0 {
            object[key] = one_of(rng, values.clone());
        }
    }
    object
}

fn plugin(tree: &Tree, rng: &mut Rng, name: &str) -> Value {
    let folder = format!("plugins/{name}");
    if rng.u8(..6) > 0 {
        scatter(tree, rng, &format!("{folder}/skills"), 5);
        add_links(tree, rng, &format!("{folder}/skills"));
    }
    scatter(tree, rng, &format!("{folder}/lib"), 2);
    if rng.u8(..4) == 0 {
        tree.write(format!("{folder}/SKILL.md"), skill_text(&format!("{name}-root"), "Is the plugin."));
    }
    for path in [
        "commands/go.md",
        "commands/My_Run.md",
        "commands/sub/deep.md",
        "commands/README.md",
        "extra/more.md",
    ] {
        tree.write(format!("{folder}/{path}"), pick(rng, &COMMANDS));
    }
    // Codex makes a skill of a command only up to a size, which these lengths lie around.
    tree.write(
        format!("{folder}/commands/big.md"),
        format!("---\ndescription: Big.\n---\n{}\n", "x".repeat(rng.usize(3821..3827))),
    );
    let lists = json!({
        "skills": ["./", "./lib", "./skills/", ["./lib/one", "./skills"], ["lib"], [], ["./none"], ["./lib", 3], "../p0/lib"],
        "commands": ["./extra", ["./commands/go.md", "./extra/more.md"], ["extra"], []],
    });
    let odd = json!({ "name": ["other"], "version": ["1.0.0", "1.0 beta", 2], "keywords": [["a"], "a"], "description": [3] });
    let manifest = with_some(rng, json!({ "name": name }), 3, lists.clone());
    let manifest = with_some(rng, manifest, 10, odd);
    match rng.u8(..12) {
        0 | 1 => tree,
        2 => tree.write(format!("{folder}/.claude-plugin/plugin.json"), format!("\u{feff}{manifest}")),
        _ => tree.write_json(format!("{folder}/.claude-plugin/plugin.json"), &manifest),
    };
    if rng.u8(..5) == 0 {
        let own = pick(rng, &[".codex-plugin/", ".cursor-plugin/", ".github/plugin/", ".plugin/", ""]);
        tree.write_json(format!("{folder}/{own}plugin.json"), &json!({ "name": name, "skills": "./lib" }));
    }
    let source =
        pick(rng, &["./F", "./F", "./F", "./F", "./F", "./F", "./F/", "F", "./gone"]).replace('F', &folder);
    let entry = with_some(rng, json!({ "name": name, "source": source }), 4, lists);
    with_some(rng, entry, 2, json!({ "description": ["A plugin."] }))
}

#[test]
fn random_marketplaces_load_as_predicted() {
    let mut outcomes = String::new();
    assert_no_seed_differs(10, |tree, rng| {
        let mut plugins = Vec::from_iter((0..PLUGINS).map(|number| plugin(tree, rng, &format!("p{number}"))));
        let remote = one_of(
            rng,
            json!([{ "source": "github", "repo": "a/b" }, { "source": "url", "url": "https://skillvet.invalid/a.git" }]),
        );
        let odd = json!({ "name": ["My_Plugin", "p0"], "author": ["Me"], "category": [3], "source": [{ "source": "npm", "package": "a" }] });
        plugins.push(with_some(rng, json!({ "name": "far", "source": remote }), 24, odd));
        let odd = json!({ "name": ["my_shop", "my.shop"], "owner": ["Me"], "metadata": [{ "pluginRoot": "./plugins" }] });
        let listing = with_some(
            rng,
            json!({ "name": "shop", "owner": { "name": "Shop" }, "plugins": plugins }),
            16,
            odd,
        );
        tree.write_json(".claude-plugin/marketplace.json", &listing).commit();
        let ours = predicted(tree);
        outcomes += &ours.to_string();
        plugin_differences(tree, &ours)
    });
    for outcome in ["\"qualified\"", ":source-command-big", "does not look where", "another name"] {
        assert!(outcomes.contains(outcome), "no marketplace had {outcome}");
    }
}

#[test]
fn plugins_that_share_the_root_load_as_predicted() {
    let tree = Tree::new();
    ["a", "b", "c"]
        .into_iter()
        .for_each(|name| _ = tree.write(format!("skills/{name}/SKILL.md"), skill_text(name, "Works.")));
    let entry = |name, skills| json!({ "name": name, "source": "./", "strict": false, "skills": skills });
    let plugins = [entry("p", json!(["./skills/a"])), entry("q", json!(["./skills/a", "./skills/b"]))];
    tree.write_json(
        ".claude-plugin/marketplace.json",
        &json!({ "name": "shop", "owner": { "name": "Shop" }, "plugins": plugins }),
    );
    let ours = predicted(&tree);
    assert_eq!(ours["codex"]["plugins"]["loaded"], json!(["p:a", "q:a", "q:b"]));
    assert_eq!(plugin_differences(&tree, &ours), [""; 0]);
}
