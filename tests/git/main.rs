//! skillvet among real git and a real shell: hooks, worktrees, refusals, pasted commands and two clones.
// The stand-ins and the hooks are shell scripts.
#![cfg(unix)]

#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/mod.rs"]
mod support;

mod clones;
mod github;
mod hooks;
mod pasting;
mod refusals;

use support::{Run, Tree};

/// Passes `check`, with a store, one plugin at version 1.0.0, and nothing committed.
fn garden() -> Tree {
    let tree = Tree::new();
    plant(&tree, ".");
    tree
}

/// The same in a folder of `tree`.
fn plant(tree: &Tree, folder: &str) {
    let plugin = tree.path(folder).join("plugins/garden");
    tree.write(plugin.join("skills/hedge/SKILL.md"), support::skill_text("hedge", "Shapes a whole hedge."));
    tree.write(plugin.join(".claude-plugin/plugin.json"), r#"{ "name": "garden", "version": "1.0.0" }"#);
    tree.run(&["init", "--backlog", "--repo", folder]).exits(0);
}

fn rule(tree: &Tree, component: &str) -> Run {
    let component = format!("--component={component}");
    let verdict = ["--verdict", "complementary", "--reason", "Apart.", "--trigger", "it learns hedges"];
    let split = ["--theirs", "one change", "--ours", "a hedge"];
    tree.run(&[&["rule", "--native", "simplify", &component], &verdict[..], &split].concat())
}

/// Git, which may fail.
fn try_git(tree: &Tree, args: &[&str]) -> Run {
    Run::of(&mut tree.start(which::which("git").unwrap(), args))
}
