//! What installing a folder would break.

use serde_json::json;

use crate::descriptions::{QUICK, SUITE};
use crate::machine::{Findings, Machine, holds};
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
