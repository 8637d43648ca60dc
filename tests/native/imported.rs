//! Inventories that another tool wrote.

use serde_json::{Value, json};

use crate::support::{PIN, Run, Tree};

pub fn extracted(version: &str, skills: Value) -> Value {
    json!({
        "schema": 1,
        "builtin_commands": { "tally": { "description": "Count things", "model_invocable": false, "user_invocable": true } },
        "bundled_skills": skills,
        "plugin_backed": {},
        "integrity": { "status": "ok", "cli_version": version, "validated_against": version, "problems": [], "advisories": [] },
    })
}

fn changed(change: impl FnOnce(&mut Value)) -> Value {
    let mut document = extracted("9.4.1", json!({ "prune": { "description": "Trim dead branches" } }));
    change(&mut document);
    document
}

fn listed(document: &Value) -> Run {
    Tree::new().write_json("in.json", document).run(&[
        "inventory",
        "--inventory",
        "in.json",
        "--format",
        "text",
    ])
}

#[test]
fn a_file_that_is_no_inventory_is_refused_with_its_cause() {
    let without =
        |key: &str| changed(|document| drop(document.as_object_mut().unwrap().remove(key))).to_string();
    let cases = [
        ("{\"schema\": 1,".to_owned(), "not valid JSON"),
        ("[]".to_owned(), "not an inventory"),
        (changed(|document| document["schema"] = json!(2)).to_string(), "upgrade skillvet"),
        (changed(|document| document["schema"] = json!(true)).to_string(), "`schema` is true"),
        (without("bundled_skills"), "`bundled_skills`"),
        (without("integrity"), "`integrity`"),
        (changed(|document| document["builtin_commands"] = Value::Null).to_string(), "`builtin_commands`"),
        (
            changed(|document| document["plugin_backed"] = json!(["vet"])).to_string(),
            "`plugin_backed` is not an object",
        ),
    ];
    for (text, cause) in cases {
        let tree = Tree::new();
        let run = tree
            .write("in.json", text)
            .run(&["inventory", "--inventory", "in.json", "--pin"])
            .exits(1)
            .says("in.json")
            .says(cause);
        assert_eq!((run.stdout.as_str(), tree.files().len()), ("", 1));
    }
}

#[test]
fn odd_values_below_the_top_level_are_passed_over() {
    let skills = json!({ "prune": [7, { "description": "Trim \u{1b}[2Jbranches", "aliases": ["snip", 3, null], "gated": "yes" }], "husk": "text" });
    let run = listed(&extracted("9.4.1", skills))
        .exits(0)
        .prints("prune  imported 9.4.1, alias snip\n")
        .prints("1, and 1 internal");
    assert!(!run.stdout.contains('\u{1b}'));
}

#[test]
fn invocability_holds_only_where_it_is_stated_and_agreed() {
    let skills = json!({
        "older": { "disable_model_invocation": true },
        "runtime": { "model_invocable": null, "disable_model_invocation": true },
        "split": [{ "model_invocable": true }, { "model_invocable": false, "hidden": true }],
    });
    listed(&extracted("9.4.1", skills))
        .exits(0)
        .prints("older    imported 9.4.1, model-invocation-disabled\n")
        .prints("runtime  imported 9.4.1\n")
        .prints("split    imported 9.4.1, hidden\n");
}

#[test]
fn plugin_backed_names_and_built_in_plugins_share_a_class_and_no_surface() {
    let document = changed(|document| {
        document["plugin_backed"] = json!({ "tally": "counter", "vet": "vet-plugin" });
        document["builtin_plugins"] = json!({
            "shed": { "description": "Tools", "gated": true, "skills": [{ "name": "oil" }, { "name": "prune" }] },
            "unloaded": { "in_loader": false, "skills": [{ "name": "ghost" }] },
        });
    });
    let printed = listed(&document).exits(0).stdout;
    let (_, section) = printed.split_once("Plugin-backed built-ins\n").unwrap();
    let names: Vec<_> = section
        .lines()
        .filter(|line| !line.starts_with("    "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert_eq!(names, ["tally", "oil", "shed", "vet"]);
    assert!(section.contains("oil    imported 9.4.1, gated") && !printed.contains("Built-in CLI commands"));
}

#[test]
fn a_broken_lane_has_a_cause_and_no_count_while_the_others_stand() {
    let document = changed(|document| {
        document["integrity"]["status"] = json!("degraded");
        document["integrity"]["advisories"] = json!(["bundled_skills lane broken: no registrar"]);
        document["integrity"]["lanes"] = json!({ "builtin_commands": { "status": "ok" }, "bundled_skills": { "status": "broken", "problems": ["no registrar"] } });
    });
    listed(&document)
        .exits(3)
        .prints("bundled_skills    broken    no count: no registrar\n")
        .prints("builtin_commands  ok        1\n");

    let mut run_wide = document;
    run_wide["integrity"]["advisories"] = json!(["the build is newer than the extractor"]);
    listed(&run_wide).exits(3).prints("builtin_commands  ok        at least 1\n");
}

#[test]
fn an_optional_lane_of_the_wrong_shape_is_broken_and_not_empty() {
    listed(&changed(|document| document["builtin_agents"] = json!("none")))
        .exits(3)
        .says("builtin_agents lane broken");
}

#[test]
fn an_inventory_with_no_status_is_degraded_and_a_broken_one_is_never_pinned() {
    listed(&changed(|document| document["integrity"] = json!({}))).exits(3).says("unknown");
    let tree = Tree::new();
    tree.write_json(
        "in.json",
        &changed(|document| {
            document["integrity"] = json!({ "status": "broken", "problems": ["unreadable binary"] })
        }),
    );
    tree.run(&["inventory", "--inventory", "in.json", "--pin"]).exits(1).says("unreadable binary");
    assert!(!tree.path(PIN).exists());
}

#[test]
fn what_the_extractor_says_of_its_machine_stays_out_of_the_pin() {
    let tree = Tree::new();
    tree.write_json("in.json", &changed(|document| document["disk"] = json!({ "skills": ["my-diary"] })));
    tree.run(&["inventory", "--inventory", "in.json", "--pin"]).exits(0);
    assert!(tree.read(PIN).contains("Trim dead branches") && !tree.read(PIN).contains("my-diary"));
}

#[test]
fn it_reads_the_same_however_an_editor_saved_it() {
    let text = format!("{:#}", changed(|_| ())).replace('\n', "\r\n");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16] {
        Tree::new()
            .write("in.json", bytes)
            .run(&["inventory", "--inventory", "in.json"])
            .exits(0)
            .prints("Trim dead branches");
    }
}
