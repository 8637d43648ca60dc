//! Nothing changes without consent, or on a request that cannot be met.

use crate::garden::{dismiss, garden, ruled};
use crate::{NEW, OLD, rename, state};

#[test]
fn a_dry_run_and_a_run_with_nobody_to_ask_show_the_plan_and_write_nothing() {
    let tree = ruled();
    let before = state(&tree);
    tree.run(&["rename", OLD, NEW, "--dry-run"]).exits(0).prints("+name: sweep-remotes").prints("1 verdict");
    tree.run(&["rename", OLD, NEW]).exits(2).prints("+name: sweep-remotes").says("pass --yes");
    assert_eq!(state(&tree), before);
}

#[test]
fn each_refusal_says_why() {
    let tree = garden();
    tree.skill("garden", "water", "Waters.").write("plugins/garden/commands/weed.md", "Weeds.\n");
    tree.write("plugins/garden/skills/notes/todo.txt", "");
    let (before, long) = (state(&tree), "a".repeat(65));
    for (old, new, code, why) in [
        (OLD, "Sweep", 2, "lower-case letters"),
        (OLD, "../up", 2, "cannot be a name"),
        (OLD, "garden:", 2, "cannot be a name"),
        (OLD, "a--b", 2, "single hyphens"),
        (OLD, &long, 2, "at most 64"),
        (OLD, OLD, 2, "has that name already"),
        (OLD, "water", 1, "skills/water/SKILL.md is called `water`"),
        (OLD, "weed", 1, "the command at"),
        (OLD, "notes", 1, "plugins/garden/skills/notes exists already"),
        (OLD, "kitchen:sweep", 1, "move it with `git mv`"),
        ("garden:nothing", "sweep", 1, "no component `garden:nothing`"),
        ("garden:nothing", "water", 1, "no ruling is filed under that name"),
    ] {
        tree.run(&["rename", old, new, "--yes"]).exits(code).says(why);
    }
    assert_eq!(state(&tree), before);
}

#[test]
fn a_ruling_that_an_earlier_holder_of_the_name_left_is_not_replaced() {
    let tree = ruled();
    tree.skill("garden", "sweep-remotes", "Sweeps.");
    dismiss(&tree, "prune", NEW).exits(0);
    std::fs::remove_dir_all(tree.path("plugins/garden/skills/sweep-remotes")).unwrap();
    rename(&tree).exits(1).says("has a ruling on prune -> garden:sweep-remotes");
}
