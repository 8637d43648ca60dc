use serde_json::{Value, json};

use crate::harness::*;
use crate::shipping::{marketplace, repository, skill};
use crate::support::Tree;

const AUDIT: &str = "distribution";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";
const BREW: &str = "skills/brew/SKILL.md";
const INTERNAL: &str = "metadata:\n  internal: true\nname:";

/// Skills in these folders, and a marketplace with these entries.
fn shop(folders: &[&str], plugins: Value) -> Tree {
    let tree = repository(folders);
    marketplace(&tree, plugins);
    tree
}

/// A marketplace whose one plugin is the folder `p`.
fn plugin(folders: &[&str]) -> Tree {
    shop(folders, json!([{ "name": "p", "source": "./p" }]))
}

fn listing(skills: Value) -> Tree {
    shop(&["p/skills/brew", "p/more/pour"], json!([{ "name": "p", "source": "./p", "skills": skills }]))
}

fn with_plugin_root(source: &str) -> Tree {
    let tree = shop(&["skills/sip", "plugins/p/skills/brew"], json!([{ "name": "p", "source": source }]));
    crate::garden::edit(&tree, MARKETPLACE, |it| it["metadata"] = json!({ "pluginRoot": "./plugins" }));
    tree
}

fn with_brew(text: &str) -> Tree {
    changed(repository(&["skills/pour"]), |tree| tree.write(BREW, text))
}

/// `brew`, and another skill in the folder `pour`.
fn beside_brew(name: &str, description: &str) -> Tree {
    let tree = repository(&["skills/brew"]);
    skill(&tree, "skills/pour", name, description);
    tree
}

/// The plugin `p` ships `brew` from two folders.
fn with_older_copy() -> Tree {
    let tree = shop(&["p/skills/brew"], json!([{ "name": "p", "source": "./p", "skills": ["./more/brew"] }]));
    skill(&tree, "p/more/brew", "brew", "An older text.");
    tree
}

fn with_stray() -> Tree {
    repository(&[".claude/skills/lint", "packs/tea/skills/brew"])
}

fn dangling() -> Tree {
    changed(repository(&["skills/brew"]), |tree| tree.link("skills/pour/SKILL.md", "../../pour.txt"))
}

fn curated() -> Tree {
    shop(
        &["skills/brew", "skills/pour"],
        json!([{ "name": "p", "source": "./", "skills": ["./skills/brew"] }]),
    )
}

cases!(
    #[rule = "hidden-by-root"]
    fn the_root_skill_moves_down(rule: Rule) {
        rule.found(repository(&["", "skills/brew"]), AUDIT)
            .rename("into skills/NAME/", "SKILL.md", "skills/root/SKILL.md")
            .works();
    }

    #[rule = "hidden-by-root"]
    fn the_root_skill_becomes_a_readme(rule: Rule) {
        rule.found(repository(&["", "skills/brew"]), AUDIT)
            .rename("to README.md", "SKILL.md", "README.md")
            .removing(&["root"])
            .works();
    }

    #[rule = "hidden-by-parent"]
    fn the_parent_becomes_a_readme(rule: Rule) {
        rule.found(repository(&["skills/tea", "skills/tea/brew"]), AUDIT)
            .rename("to README.md", "skills/tea/SKILL.md", "skills/tea/README.md")
            .removing(&["tea"])
            .works();
    }

    #[rule = "hidden-by-parent"]
    fn a_plugins_parent_becomes_a_readme(rule: Rule) {
        rule.found(plugin(&["p/skills/tea", "p/skills/tea/brew"]), AUDIT)
            .rename("to README.md", "p/skills/tea/SKILL.md", "p/skills/tea/README.md")
            .edit_json("under `skills`", MARKETPLACE, |it| {
                it["plugins"][0]["skills"] = json!(["./skills/tea"])
            })
            .removing(&["tea", "p:tea"])
            .works();
    }

    #[rule = "hidden-by-parent"]
    fn the_skill_below_moves_out(rule: Rule) {
        rule.found(plugin(&["p/skills/tea", "p/skills/tea/brew"]), AUDIT)
            .rename("Move the skills below it out", "p/skills/tea/brew", "p/skills/brew")
            .works();
    }

    #[rule = "too-deep"]
    fn a_deep_skill_moves_up(rule: Rule) {
        rule.found(repository(&["skills/pour", "skills/a/b/c/brew"]), AUDIT)
            .rename("Move it up", "skills/a/b/c/brew", "skills/brew")
            .works();
    }

    #[rule = "too-deep"]
    fn a_deep_skill_is_listed(rule: Rule) {
        rule.found(plugin(&["p/skills/pour", "p/skills/hot/brew"]), AUDIT)
            .edit_json("list its folder under `skills`", MARKETPLACE, |it| {
                it["plugins"][0]["skills"] = json!(["./skills/hot/brew"])
            })
            .works();
    }

    #[rule = "too-deep"]
    fn a_deep_skill_of_a_plugin_at_the_root_is_listed(rule: Rule) {
        let both = json!(["./skills", "./skills/hot/brew"]);
        rule.found(
            shop(&["skills/pour", "skills/hot/brew"], json!([{ "name": "p", "source": "./" }])),
            AUDIT,
        )
        .edit_json("beside `./skills`", MARKETPLACE, |it| it["plugins"][0]["skills"] = both)
        .works();
    }

    #[rule = "fallback-off"]
    fn the_stray_is_marked_internal(rule: Rule) {
        rule.found(with_stray(), AUDIT)
            .replace("`metadata.internal: true`", ".claude/skills/lint/SKILL.md", "name:", INTERNAL)
            .removing(&["lint"])
            .works();
    }

    #[rule = "fallback-off"]
    fn the_others_move_into_skills(rule: Rule) {
        rule.found(with_stray(), AUDIT)
            .rename("move the others into skills/", "packs/tea/skills", "skills")
            .uncovering("leaked-skill")
            .works();
    }

    #[rule = "fallback-off"]
    fn the_others_plugins_are_listed(rule: Rule) {
        rule.found(repository(&["skills/pour", "packs/tea/skills/brew"]), AUDIT)
            .edit("list their plugins", |tree| {
                marketplace(tree, json!([{ "name": "tea", "source": "./packs/tea" }]))
            })
            .works();
    }

    #[rule = "unsearched-folder"]
    fn an_unsearched_skill_moves_into_skills(rule: Rule) {
        rule.found(plugin(&["p/skills/pour", "lab/hot/brew"]), AUDIT)
            .rename("Move it into skills/", "lab/hot/brew", "skills/brew")
            .works();
    }

    #[rule = "unsearched-folder"]
    fn an_unsearched_skill_is_named_in_the_marketplace(rule: Rule) {
        let entry = json!({ "name": "lab", "source": "./lab", "skills": ["./hot/brew"] });
        rule.found(plugin(&["p/skills/pour", "lab/hot/brew"]), AUDIT)
            .edit_json("name its plugin and folder", MARKETPLACE, |it| {
                it["plugins"].as_array_mut().unwrap().push(entry)
            })
            .works();
    }

    #[rule = "unsearched-folder"]
    fn an_unlisted_plugin_gets_its_entry(rule: Rule) {
        let entry = r#"{ "name": "q", "source": "./plugins/q" }"#;
        rule.found(plugin(&["p/skills/pour", "plugins/q/skills/brew"]), AUDIT)
            .replace(entry, MARKETPLACE, "\"plugins\": [", &format!("\"plugins\": [{entry},"))
            .works();
    }

    #[rule = "unsearched-folder"]
    fn a_skipped_folder_is_renamed(rule: Rule) {
        rule.found(repository(&["skills/pour", "skills/build/brew"]), AUDIT)
            .rename("Rename that folder", "skills/build", "skills/make")
            .works();
    }

    #[rule = "unsearched-folder"]
    fn a_plugins_own_path_is_listed(rule: Rule) {
        let manifest = json!({ "name": "p", "skills": ["./more/pour"] });
        let tree = changed(plugin(&["p/skills/brew", "p/more/pour"]), |tree| {
            tree.write_json("p/.claude-plugin/plugin.json", &manifest)
        });
        rule.found(tree, AUDIT)
            .edit_json("list its folder under `skills`", MARKETPLACE, |it| {
                it["plugins"][0]["skills"] = json!(["./more/pour"])
            })
            .works();
    }

    #[rule = "unsearched-folder"]
    fn the_installer_is_ruled_out(rule: Rule) {
        let line = r#"channels = ["plugins"]"#;
        rule.found(listing(json!(["./more"])), AUDIT)
            .write(line, ".skillvet.toml", line)
            .leaving_a_note()
            .works();
    }

    #[rule = "linked-folder"]
    fn the_real_folder_replaces_the_link(rule: Rule) {
        let tree = changed(repository(&["skills/pour", "lib/tea/brew"]), |tree| {
            tree.link("skills/brew", "../lib/tea/brew")
        });
        rule.found(tree, AUDIT)
            .delete("where the link is", "skills/brew")
            .rename("Put the real folder", "lib/tea/brew", "skills/brew")
            .works();
    }

    #[rule = "misnamed-file"]
    #[cfg(target_os = "linux")]
    fn the_file_is_spelt_in_capitals(rule: Rule) {
        let (tree, misnamed) = (repository(&["skills/pour", "skills/brew"]), "skills/brew/skill.md");
        rename(&tree, BREW, misnamed);
        rule.found(changed(tree, Tree::commit), AUDIT)
            .edit("with `git mv`", |tree| drop(tree.git(&["mv", misnamed, BREW])))
            .works();
    }

    #[rule = "leaked-skill"]
    fn a_development_skill_is_marked_internal(rule: Rule) {
        rule.found(repository(&["skills/brew", ".claude/skills/lint"]), AUDIT)
            .replace("`metadata.internal: true`", ".claude/skills/lint/SKILL.md", "name:", INTERNAL)
            .removing(&["lint"])
            .works();
    }

    #[rule = "leaked-skill"]
    fn a_development_skill_is_published(rule: Rule) {
        rule.found(repository(&["skills/brew", ".agents/skills/lint"]), AUDIT)
            .rename("move it into skills/", ".agents/skills/lint", "skills/lint")
            .works();
    }

    #[rule = "duplicate-name"]
    fn a_namesake_gets_its_own_name(rule: Rule) {
        rule.found(beside_brew("brew", "Fill mugs."), AUDIT)
            .replace("its own `name`", "skills/pour/SKILL.md", "brew", "pour")
            .works();
    }

    #[rule = "duplicate-name"]
    fn a_namesake_is_deleted(rule: Rule) {
        rule.found(beside_brew("brew", "Fill mugs."), AUDIT).delete("delete the copy", "skills/pour").works();
    }

    #[rule = "duplicate-name"]
    fn a_namesake_is_renamed(rule: Rule) {
        rule.found(beside_brew("brew", "Fill mugs."), AUDIT)
            .filling("NEW-NAME", "fill")
            .run_and_agree("skillvet rename")
            .works();
    }

    #[rule = "alike-descriptions"]
    fn alike_skills_are_merged(rule: Rule) {
        rule.found(beside_brew("pour", "Handles brew."), AUDIT)
            .delete("Merge the skills", "skills/pour")
            .removing(&["pour"])
            .works();
    }

    #[rule = "alike-descriptions"]
    fn alike_skills_are_told_apart(rule: Rule) {
        rule.found(beside_brew("pour", "Handles brew."), AUDIT)
            .replace("what sets it apart", BREW, "brew.", "brew: steeps loose leaves.")
            .replace("what sets it apart", "skills/pour/SKILL.md", "brew.", "brew: fills warm mugs.")
            .works();
    }

    #[rule = "name-unlike-folder"]
    fn the_folder_takes_the_name(rule: Rule) {
        rule.found(beside_brew("fill", "Fill mugs."), AUDIT)
            .rename("Rename the folder", "skills/pour", "skills/fill")
            .renaming("pour", "fill")
            .works();
    }

    #[rule = "name-unlike-folder"]
    fn the_name_follows_the_folder(rule: Rule) {
        rule.found(beside_brew("fill", "Fill mugs."), AUDIT)
            .replace("change `name`", "skills/pour/SKILL.md", "fill", "pour")
            .renaming("fill", "pour")
            .works();
    }

    #[rule = "name-unlike-folder"]
    fn the_command_makes_name_and_folder_agree(rule: Rule) {
        for (old, new) in [("pour", "fill"), ("fill", "pour")] {
            rule.found(beside_brew("fill", "Fill mugs."), AUDIT)
                .filling("NEW-NAME", new)
                .run_and_agree("skillvet rename")
                .renaming(old, new)
                .works();
        }
    }

    #[rule = "rejected-frontmatter"]
    fn frontmatter_is_mended_for_the_installer(rule: Rule) {
        let good = "---\nname: brew\ndescription: 'Steep: 42'\n---\n";
        for (bad, words) in [
            ("---\nname: brew\ndescription: Steep: 42\n---\n", "Quote the value"),
            ("---\nname: brew\ndescription: 42\n---\n", "`description` in quotes"),
            ("---\ndescription: Steep.\n---\n", "Add `name`"),
            ("---\nname: brew\ndescription: Steep.\n", "End the frontmatter"),
            ("Steep.\n", "Start the file with a line of exactly `---`"),
        ] {
            rule.found(with_brew(bad), AUDIT).write(words, BREW, good).works();
        }
    }

    #[rule = "lost-fields"]
    fn dashes_in_a_value_are_written_another_way(rule: Rule) {
        rule.found(with_brew("---\nname: brew\ndescription: Steep --- slowly.\nmodel: haiku\n---\n"), AUDIT)
            .replace("Write that `---` another way", BREW, " --- ", ", ")
            .works();
    }

    #[rule = "lost-fields"]
    fn an_agents_value_is_quoted(rule: Rule) {
        let agent = "p/agents/cook.md";
        let tree = changed(plugin(&["p/skills/brew"]), |tree| {
            tree.write(agent, "---\nname: cook\ndescription: Cooks\n  this: slowly\n---\n")
        });
        rule.found(tree, AUDIT)
            .replace("Quote the value", agent, "Cooks\n  this: slowly", "'Cooks\n  this: slowly'")
            .works();
    }

    #[rule = "dangling-link"]
    fn a_dangling_link_is_deleted(rule: Rule) {
        rule.found(dangling(), AUDIT).delete("delete it", "skills/pour/SKILL.md").works();
    }

    #[rule = "dangling-link"]
    fn a_dangling_link_is_pointed_right(rule: Rule) {
        let tree = changed(dangling(), |tree| {
            tree.write("lib/pour.txt", crate::support::skill_text("pour", "Fill mugs."))
        });
        rule.found(tree, AUDIT)
            .delete("Point the link", "skills/pour/SKILL.md")
            .edit("at the right place", |tree| _ = tree.link("skills/pour/SKILL.md", "../../lib/pour.txt"))
            .works();
    }

    #[rule = "manifest-path"]
    fn a_path_is_corrected(rule: Rule) {
        rule.found(listing(json!(["./mroe/pour"])), AUDIT)
            .replace("Correct the path", MARKETPLACE, "mroe", "more")
            .works();
    }

    #[rule = "manifest-path"]
    fn a_path_is_removed(rule: Rule) {
        rule.found(listing(json!(["./more/pour", "./gone"])), AUDIT)
            .edit_json("remove it", MARKETPLACE, |it| it["plugins"][0]["skills"] = json!(["./more/pour"]))
            .works();
    }

    #[rule = "manifest-path"]
    fn a_source_is_written_whole(rule: Rule) {
        rule.found(with_plugin_root("./p"), AUDIT)
            .edit_json("remove it", MARKETPLACE, |it| it["metadata"] = json!({}))
            .edit_json("`./plugins/p`", MARKETPLACE, |it| it["plugins"][0]["source"] = json!("./plugins/p"))
            .works();
    }

    #[rule = "marketplace-unsearched"]
    fn a_source_is_written_from_the_root(rule: Rule) {
        rule.found(with_plugin_root("p"), AUDIT)
            .edit_json("no `pluginRoot`", MARKETPLACE, |it| it["metadata"] = json!({}))
            .edit_json("./PATH from the root", MARKETPLACE, |it| {
                it["plugins"][0]["source"] = json!("./plugins/p")
            })
            .works();
    }

    #[rule = "marketplace-unsearched"]
    fn a_byte_order_mark_is_dropped(rule: Rule) {
        let tree = changed(plugin(&["skills/pour", "p/skills/brew"]), |tree| {
            tree.write(MARKETPLACE, format!("\u{feff}{}", tree.read(MARKETPLACE)))
        });
        rule.found(tree, AUDIT).replace("in plain UTF-8", MARKETPLACE, "\u{feff}", "").works();
    }

    #[rule = "marketplace-unsearched"]
    fn a_null_entry_is_removed(rule: Rule) {
        rule.found(
            shop(&["skills/pour", "p/skills/brew"], json!([null, { "name": "p", "source": "./p" }])),
            AUDIT,
        )
        .replace("`null`", MARKETPLACE, "null,", "")
        .works();
    }

    #[rule = "doubled-plugin-root"]
    fn the_plugin_root_is_removed(rule: Rule) {
        rule.found(with_plugin_root("./plugins/p"), AUDIT)
            .edit_json("Remove `metadata.pluginRoot`", MARKETPLACE, |it| it["metadata"] = json!({}))
            .works();
    }

    #[rule = "shipped-twice"]
    fn each_entry_lists_its_own_skills(rule: Rule) {
        let entry = |name, skill| json!({ "name": name, "source": "./", "skills": [skill] });
        let whole = json!([{ "name": "p", "source": "./" }, { "name": "q", "source": "./" }]);
        let apart = json!([entry("p", "./skills/brew"), entry("q", "./skills/pour")]);
        rule.found(shop(&["skills/brew", "skills/pour"], whole), AUDIT)
            .edit("a `skills` list of its own", |tree| marketplace(tree, apart))
            .removing(&["p:pour", "q:brew"])
            .works();
    }

    #[rule = "shipped-twice"]
    fn one_copy_is_kept(rule: Rule) {
        rule.found(with_older_copy(), AUDIT).delete("Keep one copy", "p/skills/brew").works();
    }

    #[rule = "shipped-twice"]
    fn a_copys_folder_is_renamed(rule: Rule) {
        rule.found(with_older_copy(), AUDIT)
            .rename("change its folder", "p/skills/brew", "p/skills/steep")
            .replace("`name`", "p/skills/steep/SKILL.md", "name: brew", "name: steep")
            .works();
    }

    #[rule = "shipped-twice"]
    fn a_copy_is_renamed(rule: Rule) {
        rule.found(with_older_copy(), AUDIT)
            .filling("NEW-NAME", "steep")
            .run_and_agree("skillvet rename")
            .works();
    }

    #[rule = "untracked-skill"]
    fn a_skill_is_added_to_git(rule: Rule) {
        let tree = repository(&["skills/pour"]);
        skill(tree.commit(), "skills/brew", "brew", "Steep.");
        rule.found(tree, AUDIT).edit("with `git add`", |tree| drop(tree.git(&["add", BREW]))).works();
    }

    #[rule = "curation"]
    fn a_difference_is_accepted(rule: Rule) {
        let tree = curated();
        tree.run(&["init"]).exits(0);
        rule.found(tree, AUDIT).filling("TEXT", "Meant.").run("skillvet accept").works();
    }

    #[rule = "curation"]
    fn a_difference_is_accepted_in_a_new_repository(rule: Rule) {
        rule.found(curated(), AUDIT)
            .run("skillvet init")
            .filling("TEXT", "Meant.")
            .run("skillvet accept")
            .works();
    }

    #[rule = "curation"]
    fn the_plugin_lists_the_skill_too(rule: Rule) {
        rule.found(curated(), AUDIT)
            .replace("`skills` list", MARKETPLACE, "./skills/brew", "./skills")
            .works();
    }

    #[rule = "curation"]
    fn the_installer_leaves_the_skill_out_too(rule: Rule) {
        rule.found(curated(), AUDIT)
            .replace("`metadata.internal`", "skills/pour/SKILL.md", "name:", INTERNAL)
            .removing(&["pour"])
            .works();
    }
);
