//! Who wins a contested name.

use serde_json::json;

use crate::machine::{Findings, Machine, SETTINGS, described, holds};
use crate::support::{Run, Tree, skill_text};

const MENU: &str = "Plan the week's dinners.";
const WINE: &str = "Pair a wine with cheese.";
const TEA: &str = "Steep green tea.";

#[test]
fn managed_beats_personal_beats_project() {
    let tree = Tree::new();
    tree.personal("menu", MENU).project("menu", WINE);
    let finding = tree.audit().exits(1).only("shadowed");
    let personal = tree.at_home(".claude/skills/menu/SKILL.md");
    assert_eq!(finding["winner"], format!("personal ({})", personal.display()));
    assert_eq!(finding["paths"], json!([personal, ".claude/skills/menu/SKILL.md"]));

    for layout in ["flat/menu", "whole/.claude/skills/menu"] {
        tree.skill_at(layout, TEA);
        let managed = layout.split('/').next().unwrap();
        let finding = tree.collisions(&["--json", "--managed", managed]).only("shadowed");
        assert_eq!(finding["winner"], format!("managed ({layout}/SKILL.md)"));
        assert_eq!(finding["paths"].as_array().unwrap().len(), 3);
    }
}

#[test]
fn an_identical_copy_is_a_note_until_any_of_its_files_diverges() {
    let tree = Tree::new();
    tree.personal("menu", MENU).project("menu", MENU);
    holds(&tree.audit().exits(0).only("shadowed")["detail"], "an identical copy");
    tree.write(".claude/skills/menu/scripts/shop.sh", "echo leeks\n");
    holds(&tree.audit().exits(1).only("shadowed")["detail"], "a diverged copy");
}

#[cfg(unix)]
#[test]
fn one_file_reached_twice_is_no_collision() {
    let tree = Tree::new();
    tree.personal("menu", MENU).link(".claude/skills/menu", tree.at_home(".claude/skills/menu"));
    tree.audit().is_clean();
    tree.link(".claude/skills/dinner", tree.at_home(".claude/skills/menu"));
    holds(&tree.audit().exits(0).only("same-file")["detail"], "`dinner` is the same file as `menu`");
}

#[test]
fn a_home_that_is_also_the_project_is_read_once() {
    let tree = Tree::new();
    tree.project("menu", MENU);
    let run = tree.run(&["collisions", "--json", "--home", ".", "--project", tree.repo.to_str().unwrap()]);
    run.is_clean();
    assert_eq!(run.json()["skills"], 1);
}

#[test]
fn the_nearest_folder_of_a_repository_wins() {
    let tree = Tree::new();
    tree.project("menu", MENU).skill_at("app/.claude/skills/menu", WINE).commit();
    let finding = tree.run(&["collisions", "--json", "--project", "app"]).only("shadowed");
    assert_eq!(finding["winner"], "project (app/.claude/skills/menu/SKILL.md)");
}

#[test]
fn a_project_agent_beats_a_personal_one_whatever_their_files_are_called() {
    let tree = Tree::new();
    tree.write(tree.at_home(".claude/agents/a.md"), described("cook", MENU));
    tree.write(".claude/agents/b.md", described("cook", WINE)).personal("cook", TEA);
    let finding = tree.audit().only("shadowed");
    assert_eq!(finding["name"], "cook (agent)");
    assert_eq!(finding["winner"], "project (.claude/agents/b.md)");
}

#[test]
fn nested_commands_are_compared_with_each_other() {
    let tree = Tree::new();
    tree.write(tree.at_home(".claude/commands/food/menu.md"), MENU)
        .write(".claude/commands/food/menu.md", WINE);
    tree.write(".claude/commands/menu.md", TEA);
    let finding = tree.audit().only("shadowed");
    assert_eq!(finding["name"], "food:menu");
    holds(&finding["winner"], "personal");
}

#[test]
fn the_strongest_skill_is_what_beats_a_command() {
    let tree = Tree::new();
    tree.write(tree.at_home(".claude/commands/menu.md"), TEA).project("menu", WINE);
    assert_eq!(tree.audit().only("command-vs-skill")["winner"], "skill (.claude/skills/menu/SKILL.md)");
    tree.personal("menu", MENU);
    holds(&tree.audit().findings("command-vs-skill")[0]["winner"], "home/.claude/skills/menu");
}

#[test]
fn inside_a_plugin_a_command_wrapper_hides_its_skill() {
    let tree = Tree::new();
    let plugin = tree.install("p@shop");
    tree.write(plugin.join("commands/x.md"), TEA).skill_at(plugin.join("skills/x"), MENU);
    let finding = tree.audit().exits(1).only("command-vs-skill");
    holds(&finding["detail"], "`p:x` is defined by both");
    holds(&finding["winner"], "command (");
    assert_eq!(finding["fix"], "Remove or rename the command.");
}

#[test]
fn a_skill_is_its_folder_and_its_frontmatter_name_only_a_second_spelling() {
    let tree = Tree::new();
    tree.write(tree.at_home(".claude/skills/dinner/SKILL.md"), skill_text("menu", MENU));
    tree.audit().is_clean();
    tree.project("menu", WINE);
    assert_eq!(tree.audit().only("spelling-taken")["winner"], "project (.claude/skills/menu/SKILL.md)");
}

#[test]
fn two_folders_with_one_frontmatter_name_run_the_first_in_the_alphabet() {
    let tree = Tree::new();
    tree.write(".claude/skills/b/SKILL.md", skill_text("menu", MENU));
    tree.write(".claude/skills/a/SKILL.md", skill_text("menu", WINE));
    assert_eq!(tree.audit().only("duplicate-in-folder")["winner"], "project (.claude/skills/a/SKILL.md)");
}

#[test]
fn a_hidden_skill_still_answers_to_a_frontmatter_name_of_its_own() {
    let tree = Tree::new();
    tree.personal("menu", MENU).write(".claude/skills/menu/SKILL.md", skill_text("dinner", WINE));
    let run = tree.collisions(&["--json", "--name", "dinner"]);
    assert_eq!(run.json()["answer"]["runs"]["path"], ".claude/skills/menu/SKILL.md");
}

#[test]
fn letter_case_tells_names_apart() {
    let tree = Tree::new();
    tree.personal("Menu", MENU).project("menu", WINE).audit().is_clean();
}

#[test]
fn two_plugins_with_one_skill_name_both_load() {
    let tree = Tree::new();
    tree.skill_at(tree.install("telegram@shop").join("skills/configure"), "Set the bot token.");
    tree.skill_at(tree.install("signal@shop").join("skills/configure"), "Link a phone number.");
    let finding = tree.audit().exits(0).only("plugin-duplicate");
    assert_eq!(finding["winner"], "both load");
    holds(&finding["detail"], "`/configure` is ambiguous, and runs the plugin skill `telegram:configure`");

    tree.edit(tree.at_home(SETTINGS), |settings| settings["enabledPlugins"]["signal@shop"] = json!(false));
    tree.audit().is_clean();
}

#[test]
fn a_pack_installed_both_by_copy_and_as_a_plugin_is_one_warning() {
    let tree = Tree::new();
    let plugin = tree.install("pack@shop");
    for (name, description) in [("menu", MENU), ("wine", WINE), ("tea", TEA), ("oven", "Preheat it.")] {
        tree.personal(name, description).skill_at(plugin.join("skills").join(name), description);
    }
    holds(
        &tree.audit().exits(1).only("plugin-duplicate")["detail"],
        "4 skills come from each of personal and plugin pack",
    );
}

#[test]
fn plugins_of_one_name_from_two_marketplaces_are_not_one_folder() {
    let tree = Tree::new();
    tree.skill_at(tree.install("pack@shop").join("skills/menu"), MENU);
    tree.skill_at(tree.install("pack@fork").join("skills/menu"), WINE);
    let finding = tree.audit().exits(1).only("plugin-duplicate");
    holds(&finding["winner"], "cache/shop/pack");
    holds(&finding["fix"], "disable pack@fork");
}

#[test]
fn a_manifest_may_list_the_default_folder_and_a_single_skill() {
    let tree = Tree::new();
    let plugin = tree.install("p@shop");
    tree.edit(plugin.join(".claude-plugin/plugin.json"), |own| {
        own["skills"] = json!(["./skills", "./more/wine"])
    });
    let run =
        tree.skill_at(plugin.join("skills/menu"), MENU).skill_at(plugin.join("more/wine"), WINE).audit();
    run.is_clean();
    assert_eq!(run.json()["skills"], 2);
}

#[test]
fn plugins_that_share_a_root_are_reported_only_where_their_lists_overlap() {
    let tree = Tree::new();
    let listing = |second: &str| {
        let entry =
            |name, skill| json!({ "name": name, "source": "./", "skills": [format!("./skills/{skill}")] });
        json!({ "name": "shop", "plugins": [entry("a", "menu"), entry("b", second)] })
    };
    for id in ["a@shop", "b@shop"] {
        let plugin = tree.install(id);
        tree.skill_at(plugin.join("skills/menu"), MENU).skill_at(plugin.join("skills/wine"), WINE);
    }
    let marketplace = tree.at_home(crate::machine::CLONE).join(".claude-plugin/marketplace.json");
    assert!(tree.write_json(&marketplace, &listing("wine")).audit().findings("plugin-duplicate").is_empty());
    let found = tree.write_json(&marketplace, &listing("menu")).audit().findings("plugin-duplicate");
    assert_eq!(found.len(), 1);
    holds(&found[0]["detail"], "identical copies");
}

#[test]
fn policy_and_overrides_take_skills_out_of_the_contest() {
    let tree = Tree::new();
    tree.personal("menu", MENU).project("menu", WINE);
    tree.write_json(
        "policy/managed-settings.d/10.json",
        &json!({ "strictPluginOnlyCustomization": ["skills"] }),
    );
    tree.collisions(&["--json", "--managed", "policy"]).is_clean();
    tree.write_json(SETTINGS, &json!({ "skillOverrides": { "menu": "off" } })).audit().is_clean();
}

#[test]
fn name_says_what_runs_and_what_does_not() {
    let tree = Tree::new();
    tree.personal("menu", MENU).project("menu", WINE).personal("tea", TEA).project("tea", "Other.");
    let run = tree.collisions(&["--json", "--name", "/menu"]).exits(1);
    assert_eq!(run.only("shadowed")["name"], "menu");
    let answer = &run.json()["answer"];
    assert_eq!(
        (&answer["free"], &answer["runs"]["what"]),
        (&json!(false), &json!("the personal skill `menu`"))
    );
    holds(&answer["others"][0]["fate"], "is hidden by");

    tree.collisions(&["--name", "soup"]).exits(0).prints("`soup` is free");
    tree.collisions(&["--name", "cost", "--format", "text"]).exits(0).prints("`cost` is an alias of it");
}

#[test]
fn a_disabled_plugins_name_is_on_disk_and_not_loaded() {
    let tree = Tree::new();
    tree.skill_at(tree.install("p@shop").join("skills/menu"), MENU);
    tree.write_json(".claude/settings.local.json", &json!({ "enabledPlugins": { "p@shop": false } }));
    tree.collisions(&["--name", "menu"]).prints("not loaded").prints("a plugin that does not load here");
}

#[test]
fn with_no_location_it_reads_this_user_and_this_project() {
    let tree = Tree::new();
    tree.personal("menu", MENU).project("menu", WINE).skill_at(tree.top.join("config/skills/menu"), TEA);
    let winner = |run: Run| run.findings("shadowed")[0]["winner"].clone();
    let mut command = tree.command(&["collisions", "--json"]);
    holds(&winner(Run::of(&mut command)), "home/.claude/skills/menu");
    holds(&winner(Run::of(command.env("CLAUDE_CONFIG_DIR", tree.top.join("config")))), "config/skills/menu");
}
