//! Everything that takes a name, and what is on disk without loading. None of it is "free".

use serde_json::{Value, json};

use crate::machine::{CLONE, Findings, Machine, SETTINGS, described, holds};
use crate::support::Tree;

const MENU: &str = "Plan the week's dinners.";
const TEA: &str = "Steep loose leaves.";

fn workflow(name: &str) -> String {
    format!("export const meta = {{ name: '{name}', description: 'Does {name}.' }};\n")
}

fn answer(tree: &Tree, name: &str) -> Value {
    tree.collisions(&["--json", "--name", name]).json()["answer"].clone()
}

/// Fails unless the name is on disk, runs nothing, and the answer says why and what to do.
#[track_caller]
fn waits(tree: &Tree, name: &str, why: &str, fix: &str) {
    let answer = answer(tree, name);
    assert_eq!((&answer["free"], &answer["runs"]), (&json!(false), &Value::Null), "{answer:#}");
    holds(&answer["others"][0]["fate"], why);
    holds(&answer["others"][0]["fix"], fix);
    assert!(!tree.collisions(&["--name", name]).prints("on disk and not loaded").stdout.contains("is free"));
}

#[test]
fn a_skill_with_paths_waits_unless_they_match_everything() {
    let tree = Tree::new();
    let with_paths = |paths: &str| {
        tree.write(".claude/skills/menu/SKILL.md", format!("---\ndescription: {MENU}\npaths: {paths}\n---\n"))
    };
    waits(with_paths("\"*.tea,Teapot.toml\""), "menu", "`paths`", "Remove `paths`");
    tree.collisions(&[]).exits(0).prints("Not loaded until a file in their `paths` is touched: `menu`");
    holds(&answer(with_paths("['**']"), "menu")["runs"]["path"], "menu/SKILL.md");
}

#[test]
fn a_skill_that_is_off_or_in_a_plugin_that_is_off_waits() {
    let tree = Tree::new();
    tree.personal("menu", MENU).skill_at(tree.install("p@shop").join("skills/tea"), TEA);
    tree.write_json(
        SETTINGS,
        &json!({ "skillOverrides": { "menu": "off" }, "enabledPlugins": { "p@shop": false } }),
    );
    waits(&tree, "menu", "switched off", "`skillOverrides`");
    waits(&tree, "tea", "disabled in the project settings", "claude plugin enable p@shop --scope project");
}

#[test]
fn what_claude_code_passes_over_is_named_with_its_cause() {
    for (file, text, name, why) in [
        (
            "agents/taster.md",
            "---\nmodel: opus\n---\nTaste.".to_owned(),
            "taster",
            "`name` and a `description`",
        ),
        ("agents/taster.md", "You taste tea.".to_owned(), "taster", "`name` and a `description`"),
        ("agents/taster.md", described("tea:taster", TEA), "taster", "colon"),
        ("skills/Synced/SKILL.md", described("x", TEA), "Synced", "account"),
        ("skill/menu/SKILL.md", described("menu", MENU), "menu", "plural"),
        ("skills/menu.zip", "PK".to_owned(), "menu", "archives"),
        ("commands/menu.MD", described("menu", MENU), "menu", "lower case"),
        ("workflows/menu.js", "let meta = {};".to_owned(), "menu", "export const meta"),
        ("workflows/menu.ts", workflow("menu"), "menu", "`.js`"),
    ] {
        let tree = Tree::new();
        tree.write(tree.at_home(".claude").join(file), text)
            .write(tree.at_home(".claude/agents/README.md"), "Agents.");
        let finding = tree.audit().exits(1).only("not-loaded");
        holds(&finding["detail"], why);
        holds(&finding["paths"][0], file);
        waits(&tree, name, why, "");
    }
}

#[test]
fn a_repositorys_agents_that_do_not_load_or_collapse_fail_the_check() {
    let tree = Tree::new();
    tree.write(".claude/agents/taster.md", "---\nmodel: opus\n---\n");
    tree.write("plugins/p/agents/a.md", described("porter", TEA))
        .write("plugins/p/agents/b.md", described("porter", MENU));
    let run = tree.run(&["check", "--json"]).exits(1);
    assert_eq!(run.findings("not-loaded")[0]["paths"], json!([".claude/agents/taster.md"]));
    holds(&run.findings("duplicate-in-folder")[0]["detail"], "only plugins/p/agents/b.md loads");
}

#[test]
fn many_agents_that_collapse_are_one_finding() {
    let tree = Tree::new();
    for (name, folder) in ["ash", "elm", "fir", "oak"].iter().flat_map(|name| [(name, "new"), (name, "old")])
    {
        tree.write(format!(".claude/agents/{folder}/{name}.md"), described(name, name));
    }
    let findings = tree.run(&["check", "--json"]).exits(1).findings("duplicate-in-folder");
    assert_eq!((findings.len(), findings[0]["paths"].as_array().unwrap().len()), (1, 8));
    holds(&findings[0]["detail"], "8 agents have only 4 names");
}

#[test]
fn a_description_that_is_a_comment_is_named_and_a_page_with_other_fields_is_no_agent() {
    let tree = Tree::new();
    tree.write(".claude/agents/taster.md", "---\nname: taster\ndescription: ## Role\n---\n")
        .write(".claude/agents/voices/calm.md", "---\nversion: 1\n---\n");
    let finding = tree.audit().only("not-loaded");
    holds(&finding["detail"], "starts with `#`");
    holds(&finding["fix"], "in quotes");
}

#[test]
fn a_workflow_takes_a_name_and_yields_to_a_command() {
    let tree = Tree::new();
    tree.write(".claude/workflows/ship.js", workflow("deploy"))
        .write(".claude/workflows/d.js", workflow("deep-research"));
    assert_eq!(answer(&tree, "deploy")["runs"]["what"], "the project workflow `deploy`");
    holds(&tree.audit().only("builtin-name")["detail"], "workflow `deep-research` replaces");
    tree.write(tree.at_home(".claude/commands/deploy.md"), described("deploy", TEA));
    assert_eq!(answer(&tree, "deploy")["runs"]["what"], "the personal command `deploy`");
}

#[test]
fn two_findings_on_one_built_in_agree() {
    let tree = Tree::new();
    tree.personal("code-review", MENU)
        .write(tree.at_home(".claude/commands/review.md"), described("review", TEA));
    let findings = tree.audit().findings("builtin-name");
    assert_eq!(findings.len(), 2);
    findings
        .iter()
        .for_each(|finding| assert!(!finding["detail"].to_string().contains("still run"), "{finding}"));
}

#[test]
fn a_plugin_in_a_projects_skills_folder_needs_trust() {
    let tree = Tree::new();
    let manifest = ".claude/skills/tool/.claude-plugin/plugin.json";
    tree.write_json(manifest, &json!({ "name": "tool" })).skill_at(".claude/skills/tool/skills/stool", TEA);
    waits(&tree, "tool:stool", "trust", "trust it");
    let trusted = json!({ "projects": { tree.repo.to_str().unwrap(): { "hasTrustDialogAccepted": true } } });
    holds(
        &answer(tree.write_json(tree.at_home(".claude.json"), &trusted), "tool:stool")["runs"]["path"],
        "stool",
    );
    tree.write_json(manifest, &json!({ "name": "tool", "defaultEnabled": false }));
    waits(&tree, "tool:stool", "disabled", "claude plugin enable tool@skills-dir");
}

#[test]
fn a_packages_skills_are_audited_and_wait_for_work_in_that_package() {
    let tree = Tree::new();
    tree.project("menu", MENU).skill_at("packages/web/.claude/skills/tea", TEA).commit();
    tree.skill_at("tests/fixtures/app/.claude/skills/init", TEA);
    waits(&tree, "tea", "packages/web", "Start Claude Code in");
    tree.run(&["check"]).exits(0);
    tree.skill_at("packages/web/.claude/skills/simplify", "Tidy the changed code.");
    let run = tree.run(&["check", "--json"]).exits(1);
    holds(&run.findings("builtin-name")[0]["detail"], "starts Claude Code in packages/web");
    assert!(
        run.findings("new-overlap")
            .iter()
            .any(|it| it["name"] == "simplify -> project-packages-web:simplify")
    );
}

#[test]
fn a_worktree_gets_each_folder_that_it_lacks_from_the_main_checkout() {
    let mut tree = Tree::new();
    tree.write(".gitignore", ".claude/")
        .commit()
        .project("menu", MENU)
        .write(".claude/agents/a.md", described("taster", TEA));
    tree.git(&["worktree", "add", "--quiet", "../topic"]);
    tree.repo = tree.top.join("topic");
    holds(&answer(&tree, "menu")["runs"]["path"], "repo/.claude/skills/menu");
    waits(tree.project("tea", TEA), "menu", "main checkout", "ln -s");
    assert_eq!(answer(&tree, "taster")["free"], false);
}

#[cfg(unix)]
#[test]
fn a_skills_folder_that_was_a_link_is_one_finding() {
    let tree = Tree::new();
    tree.skill_at(".agents/skills/menu", MENU).write(".claude/skills", "../.agents/skills");
    holds(&tree.audit().only("link-as-text")["detail"], "core.symlinks");
    waits(&tree, "menu", "plain text file", "ln -sf");
}

#[test]
fn a_backup_is_one_finding_and_a_skill_about_backups_is_none() {
    for folder in [".menu-backup-0909", "menu.bak", "menu copy 2", "old_menu", "menu~"] {
        let tree = Tree::new();
        tree.personal("menu", MENU)
            .write(tree.at_home(".claude/skills").join(folder).join("SKILL.md"), described("menu", MENU));
        holds(&tree.audit().exits(1).only("stale-backup")["fix"], "Move it out");
    }
    let tree = Tree::new();
    tree.personal("db", MENU).personal("db-backup", TEA).audit().is_clean();
}

#[test]
fn one_mistyped_value_voids_a_settings_file() {
    let tree = Tree::new();
    tree.personal("menu", MENU)
        .write_json(SETTINGS, &json!({ "skillOverrides": { "menu": "off" }, "verbose": "true" }));
    let run = tree.audit().exits(1);
    holds(&run.only("ignored-settings")["fix"], "make `verbose` true or false");
    tree.run(&["budget", "--installed"]).prints("as `verbose` must be true or false");
    assert_eq!(run.json()["components"][0]["status"], "loaded");
}

#[test]
fn a_plugin_whose_dependency_is_off_or_too_old_loads_nothing() {
    for (range, is_on, words) in [("^1", false, "not installed and enabled"), ("^2", true, "has 1.0.0")] {
        let tree = Tree::new();
        let (plugin, _) = (tree.install("p@shop"), tree.install("q@shop"));
        tree.skill_at(plugin.join("skills/menu"), MENU);
        tree.edit(plugin.join(".claude-plugin/plugin.json"), |it| {
            it["dependencies"] = json!([{ "name": "q", "version": range }])
        });
        tree.edit(tree.at_home(SETTINGS), |it| it["enabledPlugins"]["q@shop"] = json!(is_on));
        let run = tree.audit();
        holds(&run.only("plugin-not-loading")["detail"], words);
        assert_eq!(run.json()["components"], json!([]));
    }
}

#[test]
fn a_renamed_plugin_loads_under_its_new_name() {
    let tree = Tree::new();
    tree.install("old@shop");
    let listing = json!({ "name": "shop", "renames": { "old": "new" }, "plugins": [{ "name": "new", "source": "./new" }] });
    tree.write_json(tree.at_home(CLONE).join(".claude-plugin/marketplace.json"), &listing);
    let run = tree.skill_at(tree.at_home(CLONE).join("new/skills/menu"), MENU).audit();
    run.is_clean();
    assert_eq!(run.json()["components"][0]["name"], "new:menu");
}

#[test]
fn what_is_not_modelled_is_named_even_beside_a_free_name() {
    let tree = Tree::new();
    tree.skill_at(tree.at_home(".claude/skills/synced/menu"), MENU);
    tree.collisions(&["--name", "menu"]).exits(0).prints("Not modelled").prints("synced from an account");
}

#[test]
fn a_repository_and_a_machine_name_the_same_agent_as_the_one_that_loads() {
    let tree = Tree::new();
    tree.write(".claude/agents/a.md", described("porter", TEA))
        .write(".claude/agents/b.md", described("porter", MENU));
    for run in [tree.audit(), tree.run(&["check", "--json"])] {
        holds(&run.findings("duplicate-in-folder")[0]["detail"], "only .claude/agents/b.md loads");
    }
}

#[test]
fn check_reports_a_repositorys_misplaced_skills_with_paths_that_hold_in_any_clone() {
    let tree = Tree::new();
    tree.project("menu", MENU)
        .skill_at(".claude/skills/drinks/tea", TEA)
        .skill_at("plugins/p/skills/brew", TEA);
    tree.write("plugins/p/skills/flat.md", described("flat", "Press the linen."));
    let findings = tree.run(&["check", "--json"]).exits(1).findings("not-loaded");
    let fixes = Value::from(String::from_iter(findings.iter().filter_map(|one| one["fix"].as_str())));
    holds(&fixes, "`ln -s -- drinks/tea .claude/skills/`");
    holds(&fixes, "mv -n plugins/p/skills/flat.md plugins/p/skills/flat/SKILL.md");
}

#[test]
fn no_link_is_advised_where_the_name_is_in_use() {
    let tree = Tree::new();
    waits(tree.skill_at(".claude/skills/sip/sip", TEA), "sip", "one folder below", "inner folder up");
    let tree = Tree::new();
    tree.skill_at(".claude/skills/a/deploy", TEA).skill_at(".claude/skills/b/deploy", MENU);
    holds(&tree.audit().only("not-loaded")["fix"], "under a name that nothing else there has");
}

#[test]
fn what_was_saved_under_another_name_or_in_another_place_is_not_free() {
    let tree = Tree::new();
    let plugin = tree.at_home(".claude/plugins/copied");
    tree.write_json(plugin.join(".claude-plugin/plugin.json"), &json!({ "name": "copied" }))
        .skill_at(plugin.join("skills/stir"), TEA)
        .skill_at(tree.install("p@shop").join("skills/hot/deep"), TEA)
        .write(".claude/skills/pdf/pdf.md", described("pdf", TEA))
        .write(".claude/commands/grind.txt", TEA)
        .write(".claude/agents/a.md", "---\nname: taster\n---\n")
        .write(".claude/agents/late.md", format!("\n{}", described("late", TEA)));
    for (name, why, fix) in [
        ("stir", "only copied into `plugins/`", "into `skills/`"),
        ("p:deep", "one folder below", "the plugin's author"),
        ("pdf", "named SKILL.md", "mv "),
        ("grind", "end in `.md`", "mv "),
        ("taster", "a `description`", "Add both"),
        ("late", "first line", "before the first `---`"),
    ] {
        waits(&tree, name, why, fix);
    }
}

#[test]
fn a_skill_that_is_off_keeps_its_frontmatter_name_from_a_plugins_skill() {
    let tree = Tree::new();
    tree.write(tree.install("p@shop").join("skills/serve/SKILL.md"), described("tea", TEA))
        .write(".claude/skills/steep/SKILL.md", described("tea", MENU))
        .write_json(".claude/settings.json", &json!({ "skillOverrides": { "steep": "off" } }));
    assert_eq!(answer(&tree, "tea")["runs"], Value::Null);
}

#[test]
fn managed_skills_can_be_switched_off() {
    let tree = Tree::new();
    tree.skill_at("policy/.claude/skills/menu", MENU).project("tea", TEA);
    let runs = || {
        tree.collisions(&["--json", "--managed", "policy", "--name", "menu"]).json()["answer"]["runs"].clone()
    };
    holds(&runs()["what"], "managed skill");
    tree.write_json(SETTINGS, &json!({ "env": { "CLAUDE_CODE_DISABLE_POLICY_SKILLS": "1" } }));
    assert_eq!(runs(), Value::Null);
}
