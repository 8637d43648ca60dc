//! The names that the installer offers. Each expected list was taken from skills 1.7.4.

use serde_json::{Value, json};

use crate::fixture::{audit, marketplace, offered, repository, skill};
use crate::support::Tree;

#[cfg(target_os = "linux")]
#[test]
fn thirty_layouts_get_the_real_installers_answers() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("layout-cases.json")).unwrap();
    assert_eq!(cases.len(), 30);
    for case in cases {
        let tree = Tree::new();
        for (path, text) in case["files"].as_object().unwrap() {
            tree.write(path, text.as_str().unwrap());
        }
        for (path, target) in case["symlinks"].as_object().unwrap() {
            tree.link(path, target.as_str().unwrap());
        }
        let report = audit(&tree).json();
        for mode in ["offered", "offered_full_depth"] {
            let mut expected = case[mode].as_array().unwrap().clone();
            expected.sort_by_key(|name| name.as_str().map(str::to_owned));
            assert_eq!(report["cli"][mode], json!(expected), "{}: {mode}", case["name"]);
        }
        for (name, folder) in case["winners"].as_object().into_iter().flatten() {
            let skills = report["skills"].as_array().unwrap();
            let winner =
                skills.iter().find(|skill| skill["name"] == *name && skill["offered"] == true).unwrap();
            assert_eq!(winner["path"], format!("{}/SKILL.md", folder.as_str().unwrap()));
        }
    }
}

#[test]
fn folders_are_searched_depth_first_in_byte_order() {
    let tree = Tree::new();
    for folder in ["a-b", "a/z", "a.b"] {
        skill(&tree, &format!("skills/{folder}"), "same", folder);
    }
    assert_eq!(audit(&tree).findings("duplicate-name")[0]["winner"], "skills/a/z/SKILL.md");
}

#[test]
fn a_null_entry_or_an_odd_item_ends_the_reading_of_the_marketplace() {
    for trap in [json!(null), json!({ "name": "t", "source": "./t", "skills": [7] })] {
        let tree = repository(&["a/skills/early", "b/skills/late"]);
        marketplace(&tree, json!([{ "name": "a", "source": "./a" }, trap, { "name": "b", "source": "./b" }]));
        assert_eq!(offered(&audit(&tree)), json!(["early"]));
    }
}

#[test]
fn an_entry_with_no_source_stands_for_the_plugin_root() {
    let tree = repository(&["skills/own", "packs/skills/packed"]);
    let listing = json!({ "metadata": { "pluginRoot": "./packs" }, "plugins": [{ "name": "p" }] });
    tree.write_json(".claude-plugin/marketplace.json", &listing);
    assert_eq!(offered(&audit(&tree)), json!(["own", "packed"]));
}

#[test]
fn a_manifest_path_reaches_below_a_skipped_or_shadowing_folder() {
    let tree = repository(&["skills/parent", "skills/parent/child", "node_modules/p/skills/vendored"]);
    let paths = ["./skills/parent/child", "./node_modules/p/skills/vendored", "./../outside/x"];
    tree.write_json(".claude-plugin/plugin.json", &json!({ "name": "p", "skills": paths }));
    assert_eq!(offered(&audit(&tree)), json!(["child", "parent", "vendored"]));
}

#[test]
fn a_lock_file_counts_only_when_it_is_sound() {
    let hidden = |lock: Value| {
        let tree = repository(&["skills/own", ".claude/skills/My_Tool"]);
        tree.write_json("skills-lock.json", &lock);
        offered(&audit(&tree)) == json!(["own"])
    };
    assert!(hidden(json!({ "version": 1, "skills": { "my tool": {} } })));
    assert!(!hidden(json!({ "version": 0, "skills": { "my-tool": {} } })));
    assert!(!hidden(json!({ "version": "1", "skills": { "my-tool": {} } })));
    assert!(!hidden(json!({ "version": 1, "skills": { "my-tool": {}, "other": null } })));
}

#[test]
fn names_lose_escape_sequences_and_line_breaks() {
    let tree = Tree::new();
    tree.write(
        "skills/a/SKILL.md",
        "---\nname: \" \\e[31mred\\e]0;title\\a\\n\\nline\\x07 \"\ndescription: d\n---\n",
    );
    assert_eq!(offered(&audit(&tree)), json!(["red line"]));
}
