//! `check` from a commit hook, and with submodules.

use crate::pty::Screen;
use crate::support::{Run, Tree, skill_text};
use crate::{garden, plant, try_git};

fn hook(tree: &Tree, command: &str) {
    tree.put_skillvet_on_path().program("pre-commit", command);
    tree.git(&["config", "core.hooksPath", tree.bin.to_str().unwrap()]);
}

fn commit_something_else(tree: &Tree, folder: &str) -> Run {
    tree.write(tree.path(folder).join("NOTES.md"), "Unrelated.").git(&["-C", folder, "add", "NOTES.md"]);
    try_git(tree, &["-C", folder, "commit", "--message=Notes"])
}

#[test]
fn a_hook_in_a_linked_worktree_sees_what_git_tracks() {
    let tree = Tree::new();
    plant(&tree, "fleet");
    tree.commit().git(&["worktree", "add", "--quiet", "../linked"]);
    hook(&tree, "skillvet check --repo fleet && skillvet distribution --repo fleet");
    commit_something_else(&tree, "../linked").exits(0).says("CHECK ok");
}

#[test]
fn the_skills_of_a_submodule_are_tracked() {
    let (tree, library) = (garden(), Tree::new());
    library.write("skills/rake/SKILL.md", skill_text("rake", "Gathers leaves.")).commit();
    let add = [
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        library.repo.to_str().unwrap(),
        "plugins/shed",
    ];
    tree.commit();
    // `git submodule` is a shell script that needs the usual tools.
    let mut git = tree.start(which::which("git").unwrap(), &add);
    Run::of(git.env("PATH", std::env::var_os("PATH").unwrap())).exits(0);
    tree.commit().run(&["distribution"]).exits(0);

    tree.skill("shed", "spade", "Digs.");
    assert_eq!(tree.run(&["distribution", "--json"]).findings("untracked-skill")[0]["name"], "spade");
}

#[test]
fn an_untracked_draft_stops_no_commit_until_it_is_added() {
    let tree = garden();
    hook(tree.commit(), "exec skillvet check");
    // It has the name of a built-in, and frontmatter that the installer refuses.
    tree.write("plugins/garden/skills/simplify/SKILL.md", "---\nname: simplify\ndescription: a: b\n---\n");
    tree.skill("garden", "rake", "Gathers leaves.").run(&["check"]).exits(1);
    commit_something_else(&tree, ".").exits(0).says("does not stop this commit");

    tree.git(&["add", "--all"]);
    try_git(&tree, &["commit", "--message=Draft"]).exits(1).says("CHECK failed");
}

#[test]
fn being_untracked_alone_fails_no_gate() {
    let tree = garden();
    tree.commit().skill("garden", "rake", "Gathers leaves.");
    tree.run(&["check"]).exits(0).prints("warning[untracked-skill]");
}

#[test]
fn a_draft_hides_no_failure_among_the_files_that_are_committed() {
    let tree = garden();
    hook(tree.commit(), "exec skillvet check");
    let feeder =
        |name, time| tree.skill("garden", name, &format!("Feed the goats hay and water each {time}."));
    feeder("early", "morning");
    feeder("late", "evening").git(&["add", "--all"]);
    feeder("midday", "noon");
    try_git(&tree, &["commit", "--message=Goats"]).exits(1).says("garden:early / garden:late");
}

#[test]
fn a_submodule_that_is_not_checked_out_is_named_before_its_rulings_are_given_up() {
    let (tree, clone) = (garden(), Tree::new());
    tree.skill("shed", "simplify", "Prunes a border.");
    let pair = ["rule", "--native", "simplify", "--component", "shed:simplify", "--verdict", "defer"];
    tree.run(&[&pair[..], &["--reason", "Too new.", "--trigger", "it changes"]].concat()).exits(0);
    for step in [&["init", "--quiet"][..], &["add", "--all"], &["commit", "--quiet", "--message=Start"]] {
        tree.git(&[&["-C", "plugins/shed"], step].concat());
    }
    tree.write(".gitmodules", "[submodule \"shed\"]\npath = plugins/shed\nurl = ../shed\n").commit();
    assert!(!tree.run(&["check"]).stderr.contains("submodule"));

    clone.git(&["clone", "--quiet", tree.repo.to_str().unwrap(), "."]);
    clone.run(&["check"]).exits(1).says("submodule plugins/shed is not checked out");
    Screen::open(&clone, &["review"]).sees("submodule plugins/shed is not checked out");
}
