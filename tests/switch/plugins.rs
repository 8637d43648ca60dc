use serde_json::json;

use crate::fixture::{LOCAL, Switches, machine};
use crate::machine::{INDEX, Machine, SETTINGS, described};

const MANIFEST: &str = ".claude-plugin/plugin.json";

#[test]
fn all_that_goes_with_a_plugin_is_said_first() {
    let tree = machine();
    let folder = tree.plugin("wb@shop");
    let hooks = json!([{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "guard.sh" }] }]);
    tree.write(folder.join("agents/scout.md"), described("scout", "Scouts."))
        .write(folder.join("commands/ship.md"), "Ship it.\n")
        .write_json(folder.join("hooks/hooks.json"), &json!({ "hooks": { "PreToolUse": hooks } }))
        .write_json(
            folder.join(".mcp.json"),
            &json!({ "mcpServers": { "tracker": { "command": "track" } } }),
        );
    for (line, head) in [("disable wb", "All this goes with"), ("enable wb", "All this comes with")] {
        let run = tree.switch(line);
        assert!(run.stdout.starts_with(head), "{run}");
        run.prints("wb:sweep")
            .prints("wb:scout")
            .prints("wb:ship")
            .prints("PreToolUse Bash: guard.sh")
            .prints("tracker");
        assert_eq!(tree.user_settings(), json!({ "enabledPlugins": { "wb@shop": line == "enable wb" } }));
    }
    tree.undoes("disable wb --scope local");
}

#[test]
fn plugins_that_need_it_go_and_come_with_it() {
    let tree = machine();
    tree.plugin("base@shop");
    for (name, needed) in [("mid", "base"), ("top", "mid")] {
        let folder = tree.plugin(&format!("{name}@shop"));
        tree.write_json(folder.join(MANIFEST), &json!({ "name": name, "dependencies": [needed] }));
    }
    tree.switch("disable base").prints("`mid@shop` needs it, and goes too").prints("top:sweep");
    tree.switch("disable mid").prints("Nothing of the plugin `mid@shop` loads here today");
    tree.switch("enable mid").prints("does not load").prints("plugin enable base@shop");
    tree.switch("enable base").prints("`top@shop` needs it, and comes too");
}

#[test]
fn a_projects_plugin_is_overridden_in_the_local_file() {
    let tree = machine();
    tree.plugin("wb@shop");
    tree.edit(tree.at_home(INDEX), |index| {
        index["plugins"]["wb@shop"][0]["scope"] = json!("project");
        index["plugins"]["wb@shop"][0]["projectPath"] = json!(tree.repo);
    });
    std::fs::rename(tree.at_home(SETTINGS), tree.path(SETTINGS)).unwrap();
    tree.write("web/main.js", "").commit();
    tree.switch("disable wb --home ../home --project web").prints("off already").prints("may be on there");
    tree.undoes("disable wb");
    tree.undoes("disable wb --scope project");
    tree.switch("disable wb");
    assert_eq!(tree.json(LOCAL), json!({ "enabledPlugins": { "wb@shop": false } }));
    assert_eq!(tree.json(SETTINGS), json!({ "enabledPlugins": { "wb@shop": true } }));
    tree.typed("enable wb --home ../home --project ../bin --yes").exits(2).says("claude plugin install");
}

#[test]
fn version_constraints_are_not_lost_in_silence() {
    let tree = machine();
    tree.plugin("wb@shop");
    tree.write_json(tree.at_home(SETTINGS), &json!({ "enabledPlugins": { "wb@shop": ["^1.0"] } }));
    tree.typed("disable wb --dry-run")
        .prints("replaces the version constraints [\"^1.0\"]")
        .prints("--scope local");
    tree.undoes("disable wb --scope local");
    tree.switch("enable wb --scope user").prints("on already");
}

#[test]
fn a_plugin_in_a_skills_folder_needs_no_key_to_be_on() {
    let tree = machine();
    tree.write_json(tree.at_home(".claude/skills/tidy").join(MANIFEST), &json!({ "name": "kit" }));
    tree.undoes("disable kit").prints("Skills: tidy").prints("\"kit@skills-dir\": false");
}

#[test]
fn a_plugin_that_only_the_settings_name_can_be_switched_back() {
    let tree = machine();
    tree.write_json(tree.at_home(SETTINGS), &json!({ "enabledPlugins": { "gone@shop": true } }));
    tree.undoes("disable gone").prints("not installed");
}
