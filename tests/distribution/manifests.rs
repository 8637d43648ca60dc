//! Manifests that lead nowhere, ship twice or are refused.

use serde_json::{Value, json};

use crate::fixture::{audit, marketplace, offered, only_defect, repository, skill};
use crate::support::Tree;

const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

fn with_plugin_root(tree: &Tree, root: &str, plugins: Value) {
    marketplace(tree, plugins);
    let mut listing = tree.json(MARKETPLACE);
    listing["metadata"] = json!({ "pluginRoot": root });
    tree.write_json(MARKETPLACE, &listing);
}

#[test]
fn a_doubled_plugin_root_is_one_finding_however_much_it_hides() {
    let tree = repository(&["skills/own"]);
    let entry = |n: usize| {
        tree.skill(&format!("p{n}"), &format!("s{n}"), &format!("Handles s{n}."));
        json!({ "name": format!("p{n}"), "source": format!("./plugins/p{n}") })
    };
    with_plugin_root(&tree, "./plugins", (0..40).map(entry).collect());
    let finding = only_defect(
        &tree,
        "doubled-plugin-root",
        &["plugins/plugins/p0", "never offers 40 skills", "32 more"],
    );
    assert_eq!(finding["severity"], "error");
    assert_eq!(audit(&tree).json()["plugins"]["p0"], json!(["s0"]));
}

#[test]
fn a_doubled_plugin_root_saved_by_the_fallback_is_a_warning() {
    let tree = repository(&["plugins/p/skills/brew"]);
    with_plugin_root(&tree, "./plugins", json!([{ "name": "p", "source": "./plugins/p" }]));
    assert_eq!(offered(&audit(&tree)), json!(["brew"]));
    assert_eq!(only_defect(&tree, "doubled-plugin-root", &["only by its fallback"])["severity"], "warning");
}

#[test]
fn a_source_that_needs_the_prefix_fails_in_claude_code() {
    let tree = repository(&["plugins/p/skills/brew"]);
    with_plugin_root(&tree, "./plugins", json!([{ "name": "p", "source": "./p" }]));
    only_defect(&tree, "manifest-path", &["cannot be installed", "`./plugins/p`"]);
}

#[test]
fn a_byte_order_mark_blinds_the_installer_alone() {
    let tree = repository(&["skills/own", "p/skills/brew"]);
    marketplace(&tree, json!([{ "name": "p", "source": "./p" }]));
    tree.write(MARKETPLACE, format!("\u{feff}{}", tree.read(MARKETPLACE)));
    only_defect(&tree, "marketplace-unsearched", &["byte-order mark", "`brew`"]);
}

#[test]
fn paths_that_lead_nowhere_are_reported_at_their_line() {
    let tree = repository(&["p/skills/brew"]);
    marketplace(&tree, json!([{ "name": "p", "source": "./p" }]));
    let paths = ["./moved", "./skills/brew/SKILL.md", "./../q"];
    tree.write_json("p/.claude-plugin/plugin.json", &json!({ "name": "p", "skills": paths }));
    let finding =
        only_defect(&tree, "manifest-path", &["`./moved` does not exist", "is a file", "leads out"]);
    assert_eq!((&finding["paths"][0], &finding["line"]), (&json!("p/.claude-plugin/plugin.json"), &json!(4)));
}

#[test]
fn one_wrong_field_costs_the_whole_plugin() {
    for (manifest, entry, words) in [
        (json!({ "name": "p", "agents": "./agents" }), json!({}), "`agents` in its plugin.json"),
        (json!({ "name": "p", "skills": ["skills/brew"] }), json!({}), "starts with `./`"),
        (json!({ "name": "p" }), json!({ "author": "Shop" }), "`author` in its marketplace entry"),
        (json!({ "name": "p" }), json!({ "strict": false, "skills": [] }), "`strict: false`"),
        (json!({ "name": "p", "dependencies": ["absent"] }), json!({}), "depends on `absent`"),
    ] {
        let (tree, mut entry) = (repository(&["p/skills/brew"]), entry);
        (entry["name"], entry["source"]) = (json!("p"), json!("./p"));
        marketplace(&tree, json!([entry]));
        tree.write_json("p/.claude-plugin/plugin.json", &manifest);
        only_defect(&tree, "plugin-refused", &[words]);
        assert_eq!(audit(&tree).json()["plugins"]["p"], json!([]));
    }
}

#[test]
fn a_marketplace_that_cannot_be_added_is_one_finding() {
    let tree = repository(&["skills/brew"]);
    tree.write(MARKETPLACE, "{\n\"name\": \"shop\",\n}");
    assert_eq!(only_defect(&tree, "marketplace-refused", &["not valid JSON"])["line"], 3);
    tree.run(&["distribution"]).prints("unknown, as the marketplace is unusable");
    tree.write_json(MARKETPLACE, &json!({ "name": "shop", "plugins": [] }));
    only_defect(&tree, "marketplace-refused", &["`owner`"]);
}

#[test]
fn plugins_that_share_the_root_ship_twice_only_where_their_lists_overlap() {
    let tree = repository(&["skills/a", "skills/b", "skills/c"]);
    let entry = |name: &str, skills: &[&str]| json!({ "name": name, "source": "./", "skills": skills });
    marketplace(
        &tree,
        json!([entry("x", &["./skills/a"]), entry("y", &["./skills/b"]), entry("z", &["./skills/c"])]),
    );
    audit(&tree).exits(0);
    marketplace(
        &tree,
        json!([entry("x", &["./skills/a", "./skills/b"]), entry("y", &["./skills/b", "./skills/c"])]),
    );
    only_defect(&tree, "shipped-twice", &["`b` ships in 2 plugins"]);
    marketplace(&tree, json!([{ "name": "x", "source": "./" }, { "name": "y", "source": "./" }]));
    only_defect(&tree, "shipped-twice", &["`a`, `b` and `c` ship in 2 plugins"]);
}

#[test]
fn one_plugin_ships_a_skill_from_two_places() {
    let tree = repository(&["p/skills/brew"]);
    skill(&tree, "p/extra/brew", "brew", "An older text.");
    marketplace(&tree, json!([{ "name": "p", "source": "./p", "skills": ["./extra/brew"] }]));
    assert_eq!(
        only_defect(&tree, "shipped-twice", &["never `p/extra/brew/SKILL.md`"])["winner"],
        "p/skills/brew/SKILL.md"
    );
}
