use serde_json::{Value, json};

use crate::garden::*;
use crate::support::{PIN, Tree};

fn due(tree: &Tree) -> Vec<Value> {
    let report = tree.run(&["report", "--json"]).exits(0).json();
    let rows = report["registry"]["recheck"].as_array().unwrap();
    rows.iter().flat_map(|row| row["changes"].as_array().unwrap().clone()).collect()
}

#[test]
fn a_release_that_leaves_the_surface_alone_leaves_the_row_current() {
    let tree = ruled();
    edit(&tree, PIN, |pin| pin["integrity"]["cli_version"] = json!("9.5.0"));
    assert_eq!(due(&tree), [""; 0]);
    tree.run(&["self-check", "--deny-new"]).exits(0);
}

#[test]
fn each_change_to_the_surface_brings_the_row_back() {
    type Release = fn(&mut Value);
    fn take(pin: &mut Value) -> Value {
        pin["bundled_skills"].as_object_mut().unwrap().remove("prune").unwrap()
    }
    let releases: [(Release, &str); 6] = [
        (
            |pin| pin["bundled_skills"]["prune"]["description"] = json!("Sweep a remote"),
            "the built-in was reworded",
        ),
        (|pin| pin["bundled_skills"]["prune"]["gated"] = json!(true), "its markers went from none to gated"),
        (
            |pin| pin["bundled_skills"]["prune"]["model_invocable"] = json!(false),
            "the built-in went from model+user to user-only",
        ),
        (|pin| pin["builtin_commands"]["prune"] = take(pin), "the bundled skill is now a built-in command"),
        (|pin| pin["bundled_skills"]["lop"] = take(pin), "the built-in is now called `lop`"),
        (|pin| drop(take(pin)), "the built-in was removed"),
    ];
    for (release, change) in releases {
        let tree = ruled();
        edit(&tree, PIN, release);
        assert_eq!(due(&tree), [change]);
        tree.run(&["self-check", "--deny-new"]).exits(1).says("recheck-due");
    }
}

#[test]
fn each_change_to_our_component_brings_the_row_back() {
    let tree = ruled();
    let ruled_text = tree.read(PRUNER);
    tree.write(PRUNER, ruled_text.replace("after a merge", "every Friday"));
    assert_eq!(due(&tree), ["yours was reworded"]);
    tree.write(PRUNER, ruled_text.replacen("name:", "disable-model-invocation: true\nname:", 1));
    assert_eq!(due(&tree), ["yours went from model+user to user-only"]);
    std::fs::rename(
        tree.path("plugins/garden/skills/prune-branches"),
        tree.path("plugins/garden/skills/lop"),
    )
    .unwrap();
    assert_eq!(due(&tree), ["yours seems to be `garden:lop` now"]);
    std::fs::remove_dir_all(tree.path("plugins/garden")).unwrap();
    assert_eq!(due(&tree), ["yours was removed"]);
}

#[test]
fn ruling_again_makes_a_row_current() {
    let tree = ruled();
    edit(&tree, PIN, |pin| pin["bundled_skills"]["prune"]["description"] = json!("Sweep a remote"));
    rule(&tree, "prune", "garden:prune-branches", "superseded", &[]).exits(0);
    assert_eq!(due(&tree), [""; 0]);
    let evidence = rows(&tree)[0]["evidence"].to_string();
    assert!(evidence.contains("Sweep a remote") && !evidence.contains("Trim dead"), "{evidence}");
}

#[test]
fn baking_is_no_change() {
    let tree = with_store();
    dismiss(&tree, "tally", "garden:prune-branches").exits(0);
    rule(
        &tree,
        "prune",
        "garden:prune-branches",
        "complementary",
        &["--theirs", "one branch", "--ours", "a remote"],
    )
    .exits(0);
    tree.run(&["apply", "garden", "--yes"]).exits(0);
    assert!(tree.read(PRUNER).contains("resolves in this session, prefer"));
    tree.run(&["self-check", "--deny-new"]).exits(0);
}

#[test]
fn text_from_another_source_is_unchecked_and_not_changed() {
    let tree = Tree::new();
    tree.skill("work", "tidy", "Clean up changed code.").run(&["init"]).exits(0);
    rule(&tree, "simplify", "work:tidy", "defer", &[]).exits(0);
    let mut other = inventory();
    other["bundled_skills"]["simplify"] =
        json!({ "description": "Other words", "user_invocable": true, "model_invocable": true });
    tree.write_json("other.json", &other);
    let registry = &tree.run(&["report", "--json", "--inventory", "other.json"]).exits(0).json()["registry"];
    assert_eq!((&registry["recheck"], &registry["unchecked"]), (&json!([]), &json!(1)));
}
