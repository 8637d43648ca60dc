use serde_json::json;

use crate::fixture::{Switches, machine};
use crate::machine::{Machine, described};
use crate::support::skill_text;

#[test]
fn every_spelling_leads_to_the_key_that_claude_code_reads() {
    let tree = machine();
    tree.write(tree.at_home(".claude/skills/folder/SKILL.md"), skill_text("front", "Spelled twice."));
    tree.write(tree.at_home(".claude/commands/git/sync.md"), described("ignored", "Syncs."));
    for typed in ["/tidy", "front", "git:sync", "checkup", "init", "security-review"] {
        tree.switch(&format!("disable {typed}"));
    }
    let settings = tree.user_settings();
    let keys = Vec::from_iter(settings["skillOverrides"].as_object().unwrap().keys());
    assert_eq!(keys, ["tidy", "folder", "git:sync", "doctor", "init", "security-review"]);
}

#[test]
fn an_ambiguous_name_lists_what_to_type() {
    let tree = machine();
    tree.plugin("tidy@shop");
    tree.plugin("tidy@mall");
    tree.typed("disable tidy --yes")
        .exits(2)
        .says("\n  /tidy ")
        .says("\n  tidy@shop ")
        .says("\n  tidy@mall ");
    tree.undoes("disable /tidy").prints("to undo: skillvet enable /tidy");
    tree.switch("disable tidy@mall");
    assert_eq!(tree.user_settings()["enabledPlugins"], json!({ "tidy@shop": true, "tidy@mall": false }));
    tree.typed("disable sweep --yes").exits(2).says("the whole plugin that has `tidy:sweep`");
}

#[test]
fn an_unknown_name_gets_near_ones() {
    let tree = machine();
    tree.typed("disable Tidi").exits(2).says("the nearest: `tidy`");
    tree.typed("enable zzzzzz").exits(2).says("no skill, command or plugin is called `zzzzzz`");
    tree.run(&["disable", ""]).exits(2);
}

#[test]
fn what_has_no_switch_is_refused_with_what_works() {
    let tree = machine();
    tree.plugin("wb@shop");
    tree.write(tree.at_home(".claude/agents/helper.md"), described("helper", "Helps."));
    tree.skill_at(tree.top.join("policy/.claude/skills/audit"), "Audits.");
    let before = tree.everything();
    for (name, advice) in [
        ("wb:sweep", "only whole plugins; name `wb@shop`"),
        ("sweep", "only whole plugins; name `wb@shop`"),
        ("helper", "agents/helper.md out of its folder"),
        ("/compact", "only when you type it"),
        ("Explore", "`Agent(Explore)`"),
        ("wb --name-only", "either on or off"),
        ("audit --home ../home --managed ../policy", "ask whoever manages"),
    ] {
        tree.typed(&format!("disable {name} --yes")).exits(2).says(advice);
    }
    assert_eq!(tree.everything(), before);
}
