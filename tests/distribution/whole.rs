//! Whether a skill arrives with its files, its name and a description that says something.

use serde_json::json;

use crate::fixture::{audit, defects, marketplace, only_defect, repository, skill};
use crate::support::{Tree, skill_text};

fn saying(tree: &Tree, folder: &str, body: &str) {
    let name = folder.rsplit('/').next().unwrap();
    tree.write(format!("{folder}/SKILL.md"), skill_text(name, &format!("Handles {name}.")) + body);
}

#[test]
fn files_at_the_root_do_not_travel_with_a_skill() {
    let tree = Tree::new();
    saying(
        &tree,
        "skills/brew",
        "Read `references/times.md`, then [the guide](../../references/water.md#soft).",
    );
    tree.write("references/times.md", "").write("references/water.md", "");
    only_defect(&tree, "outside-skill", &["`references/times.md`", "`../../references/water.md`"]);
    tree.write("README.md", "/plugin install crew")
        .write_json(".claude-plugin/plugin.json", &json!({ "name": "crew" }));
    assert_eq!(audit(&tree).exits(0).findings("outside-skill")[0]["severity"], "note");
}

#[test]
fn a_plugin_brings_its_own_folder_and_nothing_above_it() {
    let tree = Tree::new();
    marketplace(&tree, json!([{ "name": "p", "source": "./p" }]));
    tree.write(".skillvet.toml", "channels = ['plugins']")
        .write("p/bin/run.sh", "")
        .write("shared/cups.md", "");
    saying(&tree, "p/skills/brew", "Run `bash \"${CLAUDE_PLUGIN_ROOT}/bin/run.sh\"`.");
    audit(&tree).exits(0);
    saying(&tree, "p/skills/brew", "See [cups](../../../shared/cups.md).");
    only_defect(&tree, "outside-skill", &["outside the plugin's folder"]);
}

#[test]
fn a_dead_link_is_reported_at_its_line_with_the_file_that_was_meant() {
    let tree = Tree::new();
    saying(&tree, "skills/brew", "\nSee [the times](reference/steep%20times.md).\n");
    tree.write("skills/brew/references/steep times.md", "");
    assert_eq!(only_defect(&tree, "dead-link", &["reference/steep%20times.md"])["line"], 10);
    tree.run(&["distribution"]).prints("seems to mean `references/steep times.md`");
}

#[test]
fn a_page_in_resources_is_the_skills_own_even_without_that_folder() {
    let tree = Tree::new();
    saying(&tree, "skills/brew", "\nOpen `resources/playbook.md`, then edit `resources/app.xml`.\n");
    only_defect(&tree, "dead-link", &["1 file", "resources/playbook.md"]);
}

#[test]
fn examples_addresses_and_the_users_own_files_are_no_dead_links() {
    let tree = repository(&["skills/pour"]);
    tree.write("skills/pour/cups.md", "").write("README.md", "");
    let body = "Edit `src/main.rs` and `scripts/build.sh`. See [it](https://example.com/a.md), [top](#top), \
        [pour](../pour/SKILL.md), [cups](../pour/cups.md), [us](../../README.md) and `references/<topic>.md`.\n\n\
        ```markdown\n[forms](FORMS.md)\n```\n";
    saying(&tree, "skills/brew", body);
    assert_eq!(audit(&tree).json()["findings"], json!([]));
    saying(&tree, "skills/brew", "Link to a page, e.g. `references/guide.md`.");
    assert_eq!(audit(&tree).exits(0).findings("dead-link")[0]["severity"], "note");
}

#[test]
fn only_a_name_that_baking_gives_makes_a_dead_link_a_note() {
    let tree = Tree::new();
    for file in ["references/boundary_data.md", "references/boundary.csv"] {
        saying(&tree, "skills/brew", &format!("Read `{file}`."));
        only_defect(&tree, "dead-link", &[file]);
    }
    saying(&tree, "skills/brew", "Read `references/boundary-2.md`.");
    assert_eq!(audit(&tree).exits(0).findings("dead-link")[0]["severity"], "note");
}

#[test]
fn dead_links_in_many_skills_are_one_finding() {
    let tree = Tree::new();
    (0..9).for_each(|n| saying(&tree, &format!("skills/s{n}"), "Read `references/gone.md`."));
    assert_eq!(only_defect(&tree, "dead-link", &["9 skills"])["paths"].as_array().unwrap().len(), 9);
}

#[test]
fn a_name_with_no_ascii_installs_as_unnamed_skill() {
    let tree = Tree::new();
    skill(&tree, "skills/泡茶", "泡茶", "按照指定的浓度泡一壶茶。");
    only_defect(&tree, "same-install-folder", &["`unnamed-skill`", "ASCII"]);
    skill(&tree, "skills/折纸", "折纸", "把一张方形的纸折成仙鹤。");
    only_defect(&tree, "same-install-folder", &["keeps only the last", "ASCII"]);
}

#[test]
fn a_lock_entry_is_stale_once_its_source_has_no_such_skill() {
    let tree = repository(&["skills/brew", ".agents/skills/old"]);
    let local = json!({ "source": "./", "sourceType": "local" });
    let skills =
        json!({ "brew": local, "old": local, "theirs": { "source": "tea/shop", "sourceType": "github" } });
    tree.write_json("skills-lock.json", &json!({ "version": 1, "skills": skills }));
    assert_eq!(only_defect(&tree, "stale-lock", &["Delete `old` from"])["name"], "old");
}

#[test]
fn a_description_has_to_say_more_than_the_name() {
    let tree = Tree::new();
    for empty in ["Brew Tea", "The brew-tea skill.", "TODO"] {
        skill(&tree, "skills/brew-tea", "brew-tea", empty);
        only_defect(&tree, "empty-description", &[empty]);
    }
    skill(&tree, "skills/brew-tea", "brew-tea", "Brew tea to a strength.");
    audit(&tree).exits(0);
    tree.write(
        "skills/brew-tea/SKILL.md",
        "---\nname: brew-tea\ndescription: Brew tea\nwhen_to_use: At five\n---\n",
    );
    audit(&tree).exits(0);
}

#[test]
fn the_specifications_limits_are_counted_in_characters() {
    for (key, limit) in [("description", 1024), ("compatibility", 500), ("name", 64)] {
        for (length, found) in [(limit, vec![]), (limit + 1, vec!["spec-limit"])] {
            let tree = Tree::new();
            let mut fields = json!({ "name": "brew", "description": "Steeps leaves." });
            fields[key] = json!(format!("a{}", "é".repeat(length - 1)));
            tree.write("skills/brew/SKILL.md", format!("---\n{fields}\n---\n"));
            assert_eq!(defects(&audit(&tree)), found, "{key}");
        }
    }
}

#[cfg(unix)]
#[test]
fn a_clone_without_links_has_one_finding_for_them_all() {
    let mut tree = repository(&["lib/brew", "skills/pour"]);
    tree.link("skills/brew", "../lib/brew").link(".claude/skills", "../skills");
    tree.link("skills/sip/SKILL.md", "../pour/SKILL.md").commit();
    tree.git(&["clone", "--quiet", "-c", "core.symlinks=false", ".", "../clone"]);
    tree.repo = tree.top.join("clone");
    let found = tree.run(&["check", "--json"]).exits(1);
    assert_eq!(
        found.findings("link-as-text")[0]["paths"],
        json!([".claude/skills", "skills/brew", "skills/sip/SKILL.md"])
    );
    assert!(found.findings("rejected-frontmatter").is_empty());
}

#[test]
fn a_lock_file_that_does_not_parse_is_named() {
    let tree = repository(&["skills/brew"]);
    tree.write("skills-lock.json", "{ \"version\": 1, }");
    tree.run(&["distribution"]).prints("[unreadable-file]: skills-lock.json");
}
