//! What installing a folder would break.

use serde_json::{Value, json};

use crate::descriptions::{QUICK, SUITE};
use crate::machine::{Findings, Machine, described, holds};
use crate::support::{Run, Tree, skill_text};

#[test]
fn a_checkout_would_replace_a_skill_from_another_publisher() {
    let tree = Tree::new();
    tree.skill_at(tree.at_home(".agents/skills/shadcn"), "Add interface components.");
    let lock = json!({ "version": 3, "skills": { "shadcn": { "source": "first/ui" } } });
    tree.write_json(tree.at_home(".agents/.skill-lock.json"), &lock);
    tree.write("second/skills/widgets/SKILL.md", skill_text("shadcn", "Theme a dashboard."));
    let found = tree.collisions(&["--json", "--extra", "second=second"]).exits(1).findings("install-clash");
    holds(&found[0]["detail"], "would replace the personal skill `shadcn` from first/ui");
}

#[test]
fn a_copy_that_is_already_installed_breaks_nothing() {
    let tree = Tree::new();
    tree.personal("menu", "Plan dinners.").skill_at("pack/menu", "Plan dinners.");
    let run = tree.collisions(&["--json", "--extra", "pack"]);
    run.is_clean();
    assert_eq!(run.json()["locations"], json!(["extra:extra", "personal:personal"]));
}

#[test]
fn a_folder_without_a_label_is_called_by_its_flag() {
    let tree = Tree::new();
    let plugin = tree.install("pack@shop");
    for name in ["menu", "wine", "tea", "oven"] {
        tree.skill_at(plugin.join("skills").join(name), name).skill_at(format!("pack/{name}"), name);
    }
    let finding = tree.collisions(&["--json", "--extra", "pack"]).only("plugin-duplicate");
    holds(&finding["detail"], "come from each of plugin pack and the `--extra` folder: ");

    let tree = Tree::new();
    tree.write(".claude/commands/menu.md", "Steep tea.").skill_at("pack/menu", "Plan dinners.");
    let finding = tree.collisions(&["--json", "--extra", "pack"]).only("install-clash");
    holds(&finding["detail"], "the skill `menu` in the `--extra` folder would hide");
}

#[test]
fn a_folder_that_is_not_installed_hides_no_command_yet() {
    let tree = Tree::new();
    tree.write(".claude/commands/menu.md", "Steep tea.").skill_at("pack/menu", "Plan dinners.");
    let finding = tree.collisions(&["--json", "--extra", "pack=pack"]).only("install-clash");
    holds(&finding["detail"], "would hide the project command `menu`");
}

#[test]
fn its_descriptions_and_the_built_in_names_are_checked_as_well() {
    let tree = Tree::new();
    tree.personal("quick-runner", QUICK).skill("kit", "suite-runner", SUITE).skill(
        "kit",
        "debug",
        "Steep tea.",
    );
    for flag in ["--extra", "--repo"] {
        let run = tree.collisions(&["--json", flag, "."]);
        assert_eq!(run.findings("description-overlap")[0]["name"], "quick-runner / suite-runner");
        holds(&run.findings("builtin-name")[0]["detail"], "would replace the bundled skill `/debug`");
    }
}

#[test]
fn two_packs_can_clash_with_each_other() {
    let tree = Tree::new();
    tree.skill_at("a/menu", "Plan dinners.").skill_at("b/menu", "Draw a dropdown.");
    tree.collisions(&["--json", "--extra", "a=a", "--extra", "b=b"]).only("install-clash");
}

#[test]
fn the_installers_lock_is_read_from_the_state_folder_where_one_is_set() {
    let tree = Tree::new();
    let lock = json!({ "version": 3, "skills": { "shadcn": { "source": "first/ui" } } });
    tree.skill_at(tree.at_home(".agents/skills/shadcn"), "Add interface components.")
        .write_json(tree.at_home("state/skills/.skill-lock.json"), &lock)
        .write("second/skills/widgets/SKILL.md", skill_text("shadcn", "Theme a dashboard."));
    let mut command = tree.command(&["collisions", "--extra", "second=second"]);
    Run::of(command.env("XDG_STATE_HOME", tree.at_home("state"))).prints("from first/ui");
}

#[test]
fn findings_that_were_there_are_marked_and_only_counted_in_text() {
    let tree = Tree::new();
    tree.personal("quick-runner", QUICK).personal("suite-runner", SUITE).skill_at("pack/debug", "Steep tea.");
    let report = tree.collisions(&["--json", "--extra", "pack"]).json();
    let marks = report["findings"].as_array().unwrap().iter().map(|one| json!([one["rule"], one["new"]]));
    assert_eq!(Value::from_iter(marks), json!([["builtin-name", true], ["description-overlap", false]]));
    let alone = tree.audit().json();
    assert!(alone.get("extra").is_none() && alone["findings"][0].get("new").is_none());

    let text = tree
        .collisions(&["--format", "text", "--extra", "pack"])
        .prints("There already: 0 errors, 1 warning");
    assert!(text.stdout.contains("[builtin-name]") && !text.stdout.contains("[description-overlap]"));
    tree.skill_at("harmless/tea", "Steep tea.").collisions(&["--extra", "harmless"]).exits(1);
}

#[test]
fn a_pack_moves_no_score_between_two_that_are_installed() {
    let tree = Tree::new();
    tree.personal("quick-runner", QUICK).personal("suite-runner", SUITE);
    for n in 0..40 {
        tree.skill_at(format!("pack/s{n}"), &format!("Polish lens{n} now, or grind mirror{n} locally."));
    }
    let mut with_pack = tree.collisions(&["--json", "--extra", "pack"]).json()["findings"].clone();
    with_pack
        .as_array_mut()
        .unwrap()
        .retain_mut(|one| one.as_object_mut().unwrap().remove("new").unwrap() == false);
    assert_eq!(with_pack, json!([tree.audit().only("description-overlap")]));
}

#[test]
fn no_finding_has_a_copied_skill_beside_the_same_packs_plugin_command() {
    let tree = Tree::new();
    tree.write_json("pack/.claude-plugin/plugin.json", &json!({ "name": "kit" }))
        .skill_at("pack/skills/quick-runner", QUICK)
        .write("pack/commands/suite.md", described("suite", SUITE));
    tree.collisions(&["--json", "--extra", "pack"]).is_clean();

    tree.personal("mine", "Run the project's tests twice and summarise failing tests.");
    let found = tree.collisions(&["--json", "--extra", "pack"]).findings("description-overlap");
    assert_eq!(
        Value::from_iter(found.iter().map(|one| one["name"].clone())),
        json!(["mine / kit:suite", "mine / quick-runner"])
    );
}

#[test]
fn a_file_of_the_pack_that_cannot_be_read_is_a_new_finding() {
    let tree = Tree::new();
    tree.skill_at("pack/tea", "Steep tea.").write("pack/odd/SKILL.md/inside", "");
    assert_eq!(tree.collisions(&["--json", "--extra", "./pack"]).only("unreadable-file")["new"], true);
}
