//! What moves, what is rewritten and what is only listed.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::garden::{PRUNER, garden};
use crate::support::{Tree, skill_text};
use crate::{MOVED, NEW, OLD, rename, state};

#[test]
fn a_skill_moves_with_its_files_modes_and_mirrors_and_can_move_back() {
    let tree = garden();
    let folder = "plugins/garden/skills/prune-branches";
    tree.write(format!("{folder}/run.sh"), "true\n").link(format!("{folder}/latest"), "run.sh");
    fs::set_permissions(tree.path(format!("{folder}/run.sh")), fs::Permissions::from_mode(0o755)).unwrap();
    tree.link(".codex/skills/prune-branches", format!("../../{folder}"));
    tree.link(".gemini/skills/prune-branches/SKILL.md", format!("../../../{PRUNER}"));
    tree.link("bin/prune", tree.path(format!("{folder}/run.sh")))
        .link(".claude/skills", "../plugins/garden/skills");
    tree.write(".skillvet.toml", "ignore = [\".codex\"]\n").commit();
    let before = state(&tree);

    rename(&tree).exits(0).prints(&format!("move {folder} → plugins/garden/skills/sweep-remotes"));
    assert!(tree.read(MOVED).starts_with("---\nname: sweep-remotes\n"));
    for mirror in [".codex", ".gemini", ".claude"] {
        assert_eq!(tree.read(format!("{mirror}/skills/sweep-remotes/SKILL.md")), tree.read(MOVED));
    }
    assert_eq!(tree.read("bin/prune"), "true\n");
    assert!(!format!("{:?}", state(&tree)).contains("prune-branches"));
    tree.git(&["add", "--all"]);
    assert!(tree.git(&["diff", "--cached", "-M", "--summary"]).contains("sweep-remotes}/run.sh (100%)"));

    tree.run(&["rename", NEW, "prune-branches", "--yes"]).exits(0);
    assert_eq!(state(&tree), before);
}

#[test]
fn only_what_cannot_mean_anything_else_is_rewritten() {
    let sure = [
        "Run /NAME, or `/garden:NAME`.",
        "See [NAME](skills/NAME/SKILL.md).",
        "Start ${CLAUDE_PLUGIN_ROOT}/skills/NAME/run.sh or plugins/garden/skills/NAME.",
        "Ask the `NAME` skill, as in Skill(NAME).",
    ];
    let doubtful = [
        "npm install NAME",
        "GET /NAME",
        "Copy it to ~/.claude/skills/NAME/.",
        "https://example.com/fork/plugins/garden/skills/NAME",
        "Try orchard:NAME.",
    ];
    let unrelated = ["NAME-fast and re-NAME", "kitchen:NAME"];
    let page = |name: &str| {
        let rest = [&doubtful[..], &unrelated].concat().join("\r\n").replace("NAME", "prune-branches");
        format!("\u{feff}{}\r\n{rest}\r\n", sure.join("\r\n").replace("NAME", name))
    };
    let tree = garden();
    tree.write("plugins/garden/README.md", page("prune-branches"))
        .write("CHANGELOG.md", "Added /prune-branches.\n");
    let run = rename(&tree).exits(0).prints("CHANGELOG.md:1: Added /prune-branches.");
    assert_eq!(tree.read("plugins/garden/README.md"), page("sweep-remotes"));
    let listed: Vec<usize> =
        (1..12).filter(|n| run.stdout.contains(&format!("garden/README.md:{n}: "))).collect();
    assert_eq!(listed, [5, 6, 7, 8, 9]);
    assert_eq!(tree.read("CHANGELOG.md"), "Added /prune-branches.\n");
}

#[test]
fn a_name_that_a_built_in_or_its_plugin_has_too_is_not_taken_for_the_skill() {
    let tree = garden();
    tree.skill("prune", "prune", "Cut roses.");
    let text = |name: &str| format!("Install plugins/prune, and type /prune:{name} or /prune to prune.\n");
    tree.write("README.md", text("prune"));
    tree.run(&["rename", "prune:prune", "cut", "--yes"]).exits(0).prints("README.md:1:");
    assert_eq!(tree.read("README.md"), text("cut"));
}

#[test]
fn a_manifest_changes_only_in_the_entry_of_the_skills_own_plugin() {
    let tree = Tree::new();
    let market = |first: &str| {
        let entry = |name: &str, skill: &str| json!({ "name": name, "source": format!("./{name}"), "skills": [format!("./skills/{skill}")] });
        json!({ "name": "shop", "owner": { "name": "x" }, "plugins": [entry("a", first), entry("b", "lint")] })
    };
    tree.write_json(".claude-plugin/marketplace.json", &market("lint"));
    tree.write_json("a/.claude-plugin/plugin.json", &json!({ "name": "a", "skills": "skills/lint" }));
    tree.write("a/skills/lint/SKILL.md", skill_text("lint", "One."))
        .write("b/skills/lint/SKILL.md", skill_text("lint", "Two."));
    tree.run(&["rename", "a:lint", "a:tidy", "--yes"]).exits(0);
    assert_eq!(tree.json(".claude-plugin/marketplace.json"), market("tidy"));
    assert_eq!(tree.json("a/.claude-plugin/plugin.json")["skills"], "skills/tidy");
    assert_eq!(tree.read("b/skills/lint/SKILL.md"), skill_text("lint", "Two."));
}

#[test]
fn agents_commands_and_root_skills_are_renamed_too() {
    let tree = garden();
    tree.write("plugins/garden/agents/digger.md", "---\nname: 'garden-digger'\ndescription: Digs.\n---\n");
    let command =
        "---\ndescription: Sows.\n---\nUse subagent_type: \"garden-digger\", see ../../agents/digger.md.\n";
    tree.write("plugins/garden/commands/bed/sow.md", command).write("README.md", "/garden:bed:sow\n");
    tree.write("plugins/solo/SKILL.md", skill_text("alone", "Stands alone."));
    for [old, new] in
        [["garden:digger", "miner"], ["garden:bed:sow", "garden:bed:plant"], ["solo:alone", "2048"]]
    {
        tree.run(&["rename", old, new, "--yes"]).exits(0);
    }
    assert!(tree.read("plugins/garden/agents/miner.md").contains("name: 'garden-miner'"));
    assert_eq!(tree.read("plugins/garden/commands/bed/plant.md"), command.replace("digger", "miner"));
    assert_eq!(tree.read("README.md"), "/garden:bed:plant\n");
    assert!(tree.read("plugins/solo/SKILL.md").contains("name: \"2048\"\n"));
}

#[test]
fn a_name_can_be_made_that_of_its_folder() {
    let tree = garden();
    tree.write(PRUNER, skill_text("Pruner", "Trims."));
    tree.run(&["rename", OLD, OLD, "--yes"]).exits(0);
    assert!(tree.read(PRUNER).starts_with("---\nname: prune-branches\n"));
}

#[test]
fn generated_ignored_and_copied_files_are_named_and_not_written() {
    let tree = garden();
    let template = tree.read(PRUNER);
    let generated = template.replace("\n# ", "\n<!-- AUTO-GENERATED from SKILL.md.tmpl, do not edit -->\n# ");
    tree.write(PRUNER, &generated).write(format!("{PRUNER}.tmpl"), &template);
    tree.write(".kiro/skills/prune-branches/SKILL.md", &template);
    tree.write(".gitignore", "dist\n").write("dist/index.md", OLD).commit();
    rename(&tree)
        .exits(0)
        .prints("run their generator again")
        .prints(&format!("{MOVED}:2: name: prune-branches"))
        .prints(".kiro/skills/prune-branches");
    assert_eq!(tree.read(MOVED), generated);
    assert!(tree.read(format!("{MOVED}.tmpl")).contains("name: sweep-remotes"));
    assert_eq!(tree.read(".kiro/skills/prune-branches/SKILL.md"), template);
    assert_eq!(tree.read("dist/index.md"), OLD);
}

#[test]
fn the_source_that_the_config_names_moves_along_and_takes_the_name() {
    let tree = garden();
    let text = tree.read(PRUNER);
    tree.write(".skillvet.toml", "source = \"src/{name}.md\"\n").write("src/prune-branches.md", &text);
    rename(&tree).exits(0).prints("move src/prune-branches.md → src/sweep-remotes.md");
    assert!(tree.read("src/sweep-remotes.md").contains("name: sweep-remotes"));
    assert_eq!(tree.read(MOVED), text);
}
