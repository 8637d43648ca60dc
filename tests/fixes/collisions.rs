use serde_json::{Value, json};

use crate::harness::*;
use crate::machine::{Machine, SETTINGS, described};
use crate::shipping::marketplace;
use crate::support::Tree;

const MENU: &str = "Plan the week's dinners.";
const TEA: &str = "Steep loose leaves.";
const OURS: &str = ".claude/skills/menu";
const OUR_FILE: &str = ".claude/skills/menu/SKILL.md";
const COMMAND: &str = ".claude/commands/menu.md";
const HOME_SETTINGS: &str = "../home/.claude/settings.json";
const REPOSITORY: &str = "collisions --repo .";
const RENAME: &str = "skillvet rename";
const QUICK: &str = "Run the project's tests now and summarise failing tests.";
const SUITE: &str = "Run the project's tests locally and summarise failing tests.";

fn at_two_levels(ours: &str) -> Tree {
    tree(|tree| tree.personal("menu", MENU).project("menu", ours))
}

fn command_and_skill() -> Tree {
    tree(|tree| tree.project("menu", MENU).write(COMMAND, described("menu", TEA)))
}

/// A project's own `menu`, and that of the plugin `p`.
fn copied_from_a_plugin() -> Tree {
    tree(|tree| tree.project("menu", MENU).skill_at(tree.install("p@shop").join("skills/menu"), MENU))
}

fn with_extra() -> Tree {
    tree(|tree| tree.personal("menu", MENU).skill_at("../pack/menu", TEA))
}

fn twins() -> Tree {
    tree(|tree| tree.project("menu", MENU).project("supper", MENU))
}

fn hooks(command: &str) -> Value {
    json!({ "hooks": { "PreToolUse": [{ "matcher": "Bash", "hooks": [{ "type": "command", "command": command }] }] } })
}

fn two_rewriters() -> Tree {
    tree(|tree| {
        let (ours, theirs) = (hooks("echo updatedInput one"), hooks("echo updatedInput two"));
        tree.project("menu", MENU).write_json(SETTINGS, &ours).write_json(HOME_SETTINGS, &theirs)
    })
}

/// Four agents, each in the plugins `a` and `b`.
fn copied_agents() -> Tree {
    let tree = Tree::new();
    for (name, job) in [
        ("baker", "Bakes bread."),
        ("clerk", "Books rooms."),
        ("diver", "Finds pearls."),
        ("smith", "Forges nails."),
    ] {
        for plugin in ["a", "b"] {
            tree.write(format!("plugins/{plugin}/agents/{name}.md"), described(name, job));
        }
    }
    marketplace(
        &tree,
        json!([{ "name": "a", "source": "./plugins/a" }, { "name": "b", "source": "./plugins/b" }]),
    );
    tree
}

cases!(
    #[rule = "shadowed"]
    fn a_hidden_skills_folder_is_renamed(rule: Rule) {
        // The installer offered the project's skill under its old name.
        rule.found(at_two_levels(TEA), MACHINE)
            .replace("`name`", OUR_FILE, "menu", "tea")
            .rename("change the folder and", OURS, ".claude/skills/tea")
            .removing(&["menu"])
            .works();
    }

    #[rule = "shadowed"]
    fn a_hidden_command_is_renamed(rule: Rule) {
        let tree = tree(|tree| tree.write(COMMAND, TEA).write(tree.at_home(COMMAND), MENU));
        rule.found(tree, MACHINE).rename("To keep both, rename", COMMAND, ".claude/commands/tea.md").works();
    }

    #[rule = "shadowed"]
    fn a_hidden_agent_gets_another_name(rule: Rule) {
        let (ours, personal) = (".claude/agents/cook.md", "../home/.claude/agents/cook.md");
        let tree =
            tree(|tree| tree.write(ours, described("cook", MENU)).write(personal, described("cook", TEA)));
        rule.found(tree, MACHINE).replace("change `name` in", personal, "cook", "brewer").works();
    }

    #[rule = "shadowed"]
    fn a_hidden_skill_is_removed(rule: Rule) {
        rule.found(at_two_levels(TEA), MACHINE).delete("remove the one", OURS).removing(&["menu"]).works();
    }

    #[rule = "shadowed"]
    fn a_copy_becomes_a_link(rule: Rule) {
        let personal = "../home/.claude/skills/menu";
        rule.found(at_two_levels(MENU), MACHINE)
            .delete("Remove one of the copies", personal)
            .edit("make it a link", |tree| _ = tree.link(personal, tree.path(OURS)))
            .works();
    }

    #[rule = "command-vs-skill"]
    fn the_command_is_removed(rule: Rule) {
        rule.found(command_and_skill(), MACHINE).delete("Remove or rename the command", COMMAND).works();
    }

    #[rule = "command-vs-skill"]
    fn a_projects_command_is_renamed(rule: Rule) {
        rule.found(command_and_skill(), REPOSITORY).filling("NEW-NAME", "tea").run_and_agree(RENAME).works();
    }

    #[rule = "command-vs-skill"]
    fn a_plugins_command_is_renamed(rule: Rule) {
        let tree = tree(|tree| {
            tree.skill("p", "menu", MENU).write("plugins/p/commands/menu.md", described("menu", TEA))
        });
        rule.found(tree, REPOSITORY)
            .filling("NEW-NAME", "tea")
            .run_and_agree(RENAME)
            .renaming("p:menu", "p:tea")
            .works();
    }

    #[rule = "duplicate-in-folder"]
    fn a_copied_skill_gets_its_folders_name(rule: Rule) {
        let copy = ".claude/skills/tea/SKILL.md";
        rule.found(tree(|tree| tree.project("menu", MENU).write(copy, described("menu", TEA))), MACHINE)
            .replace("its own `name`", copy, "name: menu", "name: tea")
            .works();
    }

    #[rule = "spelling-taken"]
    fn a_name_is_made_the_folders(rule: Rule) {
        rule.found(tree(|tree| tree.personal("tea", TEA).write(OUR_FILE, described("tea", MENU))), MACHINE)
            .replace("Make `name` the same", OUR_FILE, "name: tea", "name: menu")
            .removing(&["tea"])
            .works();
    }

    #[rule = "plugin-duplicate"]
    fn the_copy_of_a_plugins_skill_is_removed(rule: Rule) {
        rule.found(copied_from_a_plugin(), MACHINE)
            .delete("remove the copy", OURS)
            .removing(&["menu"])
            .works();
    }

    #[rule = "plugin-duplicate"]
    fn the_plugin_of_a_copied_skill_is_disabled(rule: Rule) {
        rule.found(copied_from_a_plugin(), MACHINE)
            .replace("disable a plugin", HOME_SETTINGS, "true", "false")
            .removing(&["p:menu"])
            .works();
    }

    #[rule = "same-file"]
    fn the_second_link_is_removed(rule: Rule) {
        let link = ".claude/skills/supper";
        rule.found(tree(|tree| tree.project("menu", MENU).link(link, "menu")), MACHINE)
            .delete("remove the other link", link)
            .works();
    }

    #[rule = "builtin-name"]
    fn a_repositorys_skill_is_renamed(rule: Rule) {
        rule.found(tree(|tree| tree.skill_at("skills/debug", MENU)), REPOSITORY)
            .filling("NEW-NAME", "menu")
            .run_and_agree(RENAME)
            .renaming("debug", "menu")
            .works();
    }

    #[rule = "builtin-name"]
    fn a_personal_skill_is_renamed(rule: Rule) {
        rule.found(tree(|tree| tree.personal("debug", MENU)), MACHINE)
            .replace("Rename yours", "../home/.claude/skills/debug/SKILL.md", "debug", "menu")
            .rename("Rename yours", "../home/.claude/skills/debug", "../home/.claude/skills/menu")
            .renaming("debug", "menu")
            .works();
    }

    #[rule = "builtin-name"]
    fn a_replacement_is_accepted(rule: Rule) {
        let accept = ["accept", "--rule", "builtin-name", "--name", "debug", "--reason", "Meant."];
        rule.found(tree(|tree| tree.personal("debug", MENU)), MACHINE)
            .edit("accept this finding", |tree| drop(tree.run(&accept).exits(0)))
            .works();
    }

    #[rule = "short-name"]
    fn a_plugins_skill_is_renamed(rule: Rule) {
        rule.found(tree(|tree| tree.skill("p", "debug", MENU)), REPOSITORY)
            .filling("NEW-NAME", "menu")
            .run_and_agree(RENAME)
            .renaming("debug", "menu")
            .works();
    }

    #[rule = "install-clash"]
    fn a_skill_is_renamed_before_it_is_installed(rule: Rule) {
        rule.found(with_extra(), &format!("{MACHINE} --extra ../pack"))
            .replace("Rename one", "../pack/menu/SKILL.md", "menu", "tea")
            .rename("Rename one", "../pack/menu", "../pack/tea")
            .works();
    }

    #[rule = "install-clash"]
    fn a_skill_is_left_out(rule: Rule) {
        rule.found(with_extra(), &format!("{MACHINE} --extra ../pack"))
            .delete("leave this one out", "../pack/menu")
            .works();
    }

    #[rule = "description-overlap"]
    fn one_description_sends_requests_to_the_other(rule: Rule) {
        rule.found(tree(|tree| tree.project("quick", QUICK).project("suite", SUITE)), MACHINE)
            .filling("…", "every test")
            .replace(
                "in `quick`, \"For every test, use suite.\"",
                ".claude/skills/quick/SKILL.md",
                QUICK,
                &format!("{QUICK} For every test, use suite."),
            )
            .works();
    }

    #[rule = "description-overlap"]
    fn one_of_two_twins_is_kept(rule: Rule) {
        rule.found(twins(), MACHINE).delete("Keep one", OURS).removing(&["menu"]).works();
    }

    #[rule = "copied-descriptions"]
    fn each_description_stays_in_one_plugin(rule: Rule) {
        rule.found(copied_agents(), CHECK)
            .delete("Keep each in one plugin", "plugins/b/agents")
            .removing(&["b:baker", "b:clerk", "b:diver", "b:smith"])
            .works();
    }

    #[rule = "copied-descriptions"]
    fn the_copies_are_accepted(rule: Rule) {
        let (tree, accept) =
            (copied_agents(), ["accept", "--rule", "copied-descriptions", "--all", "--reason", "Meant."]);
        tree.run(&["init"]).exits(0);
        rule.found(tree, CHECK).edit("accept this finding", |tree| drop(tree.run(&accept).exits(0))).works();
    }

    #[rule = "plugin-not-installed"]
    fn an_absent_plugin_is_taken_out_of_the_settings(rule: Rule) {
        let tree = tree(|tree| {
            tree.project("menu", MENU).edit(SETTINGS, |it| it["enabledPlugins"]["p@shop"] = json!(true))
        });
        rule.found(tree, MACHINE)
            .edit_json("out of `enabledPlugins`", SETTINGS, |it| it["enabledPlugins"] = json!({}))
            .works();
    }

    #[rule = "hook-rewrite"]
    fn one_rewriting_hook_is_kept(rule: Rule) {
        rule.found(two_rewriters(), MACHINE).write("Keep one hook", SETTINGS, "{}").works();
    }

    #[rule = "hook-rewrite"]
    fn one_script_calls_both(rule: Rule) {
        rule.found(two_rewriters(), MACHINE)
            .write("one script", "both.sh", "echo updatedInput one; echo updatedInput two")
            .edit_json("call both", SETTINGS, |it| *it = hooks("sh both.sh"))
            .write("call both", HOME_SETTINGS, "{}")
            .works();
    }

    #[rule = "working-folders"]
    fn a_path_starts_at_the_projects_root(rule: Rule) {
        let tree = tree(|tree| {
            tree.write(OUR_FILE, described("menu", MENU) + "\n```sh\ncd ~/work/api && make\n```\n")
                .write(".claude/skills/draw/SKILL.md", "---\ndescription: Draw it.\ncwd: /srv/site\n---\n")
        });
        rule.found(tree, MACHINE)
            .replace("paths from the project's root", OUR_FILE, "~/work/api", "api")
            .works();
    }
);
