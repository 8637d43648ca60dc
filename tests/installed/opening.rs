//! What the bare command opens on, and the key that switches.

use std::path::Path;

use crate::fixture::{TIDY, home_files, machine};
use crate::machine::Machine;
use crate::pty::{CTRL_S, ENTER, ESC, Screen};
use crate::support::Tree;

const INSTALLED: &str = "the job of something you installed?";
const REPOSITORY: &str = "the job of one of your skills?";

fn bare_in(tree: &Tree, folder: &Path) -> Screen {
    let mut command = Screen::command(tree, &[]);
    command.cwd(folder);
    Screen::start(command, 140, 40)
}

#[test]
fn a_project_that_ships_nothing_opens_on_what_is_installed_from_any_subfolder() {
    let tree = machine();
    tree.project("neaten", TIDY)
        .skill_at(".agents/skills/fetched", "Knit a jumper.")
        .write("src/deep/main.rs", "")
        .commit();
    let mut screen = bare_in(&tree, &tree.path("src/deep"));
    screen.sees(INSTALLED).sees("my-review").sees("neaten").sees("tidy").lacks("Distribution");
    screen.press("i").sees(REPOSITORY).sees("Distribution").sees("neaten").lacks("my-review");
    screen.press("i").sees(INSTALLED).quit();
}

#[test]
fn a_repository_that_ships_skills_opens_on_itself_from_any_subfolder() {
    let tree = machine();
    tree.skill("garden", "prune", TIDY).write("scripts/run.sh", "").commit();
    for folder in [tree.repo.clone(), tree.path("scripts")] {
        bare_in(&tree, &folder).sees(REPOSITORY).sees("prune").quit();
    }
    Screen::open(&tree, &["--installed"]).sees(INSTALLED).sees("my-review").quit();
}

#[test]
fn a_folder_that_holds_a_cloned_pack_is_not_its_author() {
    let tree = machine();
    tree.write("pack/.claude-plugin/plugin.json", r#"{ "name": "pack" }"#)
        .skill_at("pack/skills/prune", TIDY);
    Screen::open(&tree, &[]).sees(REPOSITORY).quit();
    tree.git(&["init", "--quiet", "pack"]);
    Screen::open(&tree, &[]).sees(INSTALLED).quit();
    tree.run(&["collisions", "--extra", "."]).prints("`pack` is a plugin that no marketplace here lists");
}

#[test]
fn a_project_that_has_a_store_opens_on_itself() {
    let tree = machine();
    tree.run(&["init"]).exits(0);
    Screen::open(&tree, &[]).sees(REPOSITORY).quit();
}

#[test]
fn a_home_is_never_taken_for_a_repository() {
    let tree = machine();
    tree.skill_at(tree.at_home("skills/notes"), "Keep notes.");
    let before = home_files(&tree);
    bare_in(&tree, &tree.at_home(".claude")).sees(INSTALLED).quit();
    let mut screen = bare_in(&tree, &tree.home);
    screen
        .sees(INSTALLED)
        .sees("Your skill tidy")
        .press("i")
        .reads("your home folder is no repository")
        .press(ESC);
    screen.press("3").sees("The ruling is private to you").press("Both.").press(CTRL_S);
    screen.sees("No skill is edited").press("y").sees("Rulings 1").quit();
    assert!(before == home_files(&tree));
}

#[test]
fn undo_reaches_back_across_a_switch() {
    let tree = machine();
    tree.skill("garden", "prune", TIDY).run(&["init"]).exits(0);
    let before = tree.files();
    let mut screen = Screen::open(&tree, &[]);
    screen.sees("Your skill prune").press("d1").sees("Write this?").press("y").sees("Rulings 1");
    screen
        .press("i")
        .sees("Your skill tidy")
        .sees("Rulings 0")
        .press("d1")
        .sees("Write this?")
        .press("y")
        .sees("Rulings 1");
    screen
        .press("u")
        .sees("Rulings 0")
        .press("u")
        .sees("Undone: Dismiss")
        .until("the repository's step", |_| tree.files() == before);
    screen.press("i").sees("Your skill prune").sees("Rulings 0").quit();
}

#[test]
fn the_demo_has_a_home_of_its_own() {
    let tree = machine();
    let before = home_files(&tree);
    let mut screen = Screen::open(&tree, &["review", "--demo"]);
    screen.sees(REPOSITORY).press("i").sees("pr-description").sees("Use: yours").lacks("audit-diff");
    screen.press("/tidy").press(ENTER).lacks("my-review");
    screen
        .press("X")
        .sees("What should change")
        .press("1")
        .sees("All this goes with the plugin `workbench@harbour`")
        .press("y")
        .sees("✓ Turn off")
        .quit();
    assert!(before == home_files(&tree) && !tree.at_home(".local").exists());
}
