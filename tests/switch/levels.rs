use std::fs;

use serde_json::json;

use crate::fixture::{LOCAL, Switches, machine};
use crate::machine::{Machine, SETTINGS};
use crate::support::Run;

#[test]
fn a_project_skill_goes_to_the_local_file_that_every_subfolder_reads() {
    let tree = machine();
    tree.write("web/src/main.js", "").commit();
    let below = |args: &[&str]| Run::of(tree.command(args).current_dir(tree.path("web/src"))).exits(0);
    below(&["disable", "deploy", "--yes"]).prints("git does not ignore that file").prints("in the project");
    assert_eq!(tree.json(LOCAL), json!({ "skillOverrides": { "deploy": "off" } }));
    below(&["enable", "deploy", "--yes"]);
    assert_eq!(tree.git(&["status", "--porcelain"]), "");

    tree.write(".gitignore", "settings.local.json\n");
    assert!(!tree.switch("disable deploy").stdout.contains("git does not"));
}

#[test]
fn a_home_of_dotfiles_is_not_the_top_of_a_project() {
    let tree = machine();
    tree.git(&["init", "--quiet", tree.home.to_str().unwrap()]);
    tree.skill_at(tree.at_home("notes/.claude/skills/jot"), "Jots.");
    Run::of(tree.command(&["disable", "jot", "--yes"]).current_dir(tree.at_home("notes"))).exits(0);
    assert!(tree.at_home("notes").join(LOCAL).exists() && !tree.at_home(LOCAL).exists());
}

#[test]
fn the_shared_file_is_overridden_unless_it_is_named() {
    let tree = machine();
    let shared = json!({ "skillOverrides": { "tidy": "off" } });
    tree.write_json(SETTINGS, &shared);
    tree.undoes("enable tidy");
    tree.undoes("enable tidy --scope project").prints("for everyone");
    tree.switch("enable tidy");
    assert_eq!(
        (tree.json(SETTINGS), tree.json(LOCAL)),
        (shared, json!({ "skillOverrides": { "tidy": "on" } }))
    );
}

#[test]
fn a_stronger_level_is_written_to_unless_a_weaker_one_is_named() {
    let tree = machine();
    tree.write_json(LOCAL, &json!({ "skillOverrides": { "tidy": "name-only" } }));
    tree.typed("disable tidy --scope user --yes")
        .exits(1)
        .says("settings.local.json: the local settings say `name only`");
    tree.switch("disable tidy");
    assert_eq!(tree.json(LOCAL)["skillOverrides"]["tidy"], "off");
    assert!(!tree.at_home(SETTINGS).exists());
}

#[test]
fn from_every_state_the_setting_takes_hold_and_the_undo_brings_back_every_byte() {
    let tree = machine();
    let files = [tree.at_home(SETTINGS), tree.path(SETTINGS), tree.path(LOCAL)];
    let states = [
        [None, None, None],
        [Some("off"), None, None],
        [Some("name-only"), None, None],
        [None, Some("off"), None],
        [None, None, Some("off")],
        [Some("off"), None, Some("on")],
        [Some("off"), Some("on"), Some("name-only")],
    ];
    for (state, name) in states.iter().flat_map(|state| [(state, "tidy"), (state, "deploy")]) {
        for (file, word) in files.iter().zip(state) {
            let _ = fs::remove_file(file);
            word.inspect(|word| _ = tree.write_json(file, &json!({ "skillOverrides": { name: word } })));
        }
        let today = state.iter().flatten().next_back().unwrap_or(&"on");
        for (verb, word) in
            [("enable", "on"), ("disable", "off")].into_iter().filter(|(_, word)| word != today)
        {
            tree.undoes(&format!("{verb} {name}"));
            tree.undoes(&format!("{verb} {name} --scope local"));
            let before = tree.everything();
            tree.switch(&format!("{verb} {name}"));
            let said = files.iter().rev().filter(|file| file.exists()).map(|file| tree.json(file));
            let said =
                said.filter_map(|values| Some(values["skillOverrides"][name].as_str()?.to_owned())).next();
            assert_eq!(said.as_deref().unwrap_or("on"), word, "{state:?} {verb} {name}");
            files.iter().for_each(|file| _ = fs::remove_file(file));
            before.iter().for_each(|(path, bytes)| _ = tree.write(path, bytes.as_ref().unwrap()));
        }
    }
}

#[test]
fn the_undo_names_the_machine_that_was_named() {
    let tree = machine();
    tree.skill_at(tree.top.join("other home/.claude/skills/-odd"), "Odd.");
    let run = tree.run(&["disable", "--home", "../other home", "--yes", "--", "-odd"]).exits(0);
    run.prints("to undo: skillvet enable --home '../other home' -- -odd");
    assert!(tree.top.join("other home").join(SETTINGS).exists());
    tree.typed("disable deploy --project . --scope user").exits(2).says("--home");
    tree.undoes("disable deploy --project .");
}

#[test]
fn the_config_folder_may_be_elsewhere() {
    let tree = machine();
    let config = tree.top.join("config");
    Run::of(tree.command(&["disable", "simplify", "--yes"]).env("CLAUDE_CONFIG_DIR", &config)).exits(0);
    assert_eq!(tree.json(config.join("settings.json"))["skillOverrides"]["simplify"], "off");
}
