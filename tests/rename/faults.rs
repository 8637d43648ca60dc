//! A rename lands whole or not at all, wherever it is stopped.

use crate::garden::ruled;
use crate::support::{Run, Tree};
use crate::{NEW, OLD, rename, state};

fn mirrored() -> Tree {
    let tree = ruled();
    tree.link(".codex/skills/prune-branches", "../../plugins/garden/skills/prune-branches");
    tree
}

#[test]
fn a_kill_or_a_full_disk_at_any_step_leaves_the_old_tree_or_the_new() {
    let tree = mirrored();
    let before = state(&tree);
    rename(&tree).exits(0);
    let after = state(&tree);
    for fault in ["kill", "full"] {
        for step in 0.. {
            if state(&tree) == after {
                tree.run(&["rename", NEW, OLD, "--yes"]).exits(0);
            }
            assert_eq!(state(&tree), before);
            let mut command = tree.command(&["rename", OLD, NEW, "--yes"]);
            let run = Run::of(command.env("SKILLVET_FAULT", format!("{fault}:{step}")));
            tree.run(&["generate"]).exits(0);
            let now = state(&tree);
            assert!(now == after || (now == before && run.code != Some(0)), "{fault}:{step}{run}");
            if run.code == Some(0) {
                assert!(step > 10);
                break;
            }
        }
    }
}

#[test]
fn a_rename_that_git_has_part_of_is_finished() {
    for step in 0.. {
        let tree = mirrored();
        tree.commit();
        let mut command = tree.command(&["rename", OLD, NEW, "--yes"]);
        Run::of(command.env("SKILLVET_FAULT", format!("kill:{step}"))).exits(137);
        if tree.path(".codex/skills/sweep-remotes").is_symlink() {
            tree.commit().run(&["generate"]).exits(0).says("finished an interrupted change");
            assert!(tree.read(".codex/skills/sweep-remotes/SKILL.md").contains("name: sweep-remotes"));
            tree.run(&["check"]).exits(0);
            break;
        }
    }
}
