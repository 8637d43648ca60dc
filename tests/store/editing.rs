//! Where a new ruling goes, and what the Python tool then sees.

use serde_json::{Value, json};

use crate::fixture::*;
use crate::support::{PAIRS, STORE, Tree, VIEW, assert_fits_schema, skill_text};

fn skills(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|entry| entry["component"]["skill"].as_str().unwrap()).collect()
}

#[test]
fn a_new_entry_goes_in_sorted_position_in_the_python_tools_format() {
    let tree = garden(&store(
        &[],
        &[dismissal("prune", "zest"), dismissal("simplify", "axe"), dismissal("zip", "axe")],
    ));
    tree.run(&dismiss("garden:shears", "Not alike / café.")).exits(0);
    let store = tree.json(STORE);
    assert_eq!(skills(&store["dismissals"]), ["zest", "axe", "shears", "axe"]);
    assert_eq!(tree.read(STORE), format!("{store:#}\n"));
}

#[test]
fn changing_a_row_keeps_its_unknown_keys_and_their_order() {
    let unknown =
        [("ticket", json!("G-7")), ("native.seen_by", json!(["ci"])), ("recheck.owner", json!("docs"))];
    let tree = generated(&[with(row("simplify", "shears"), &unknown)]);
    tree.write(STORE, tree.read(STORE).replace("\"G-7\"", "1.50"));
    tree.run(&rule("garden:shears", "Now we know.")).exits(0);

    let row = tree.json(STORE)["rows"][0].take();
    assert_eq!((&row["reason"], &row["native"]["seen_by"]), (&json!("Now we know."), &json!(["ci"])));
    assert_eq!(row["recheck"]["owner"], "docs");
    assert_eq!(row.as_object().unwrap().keys().position(|key| key == "ticket"), Some(10));
    assert!(tree.read(STORE).contains("\"ticket\": 1.50"));
}

#[test]
fn what_the_python_tool_cannot_express_stays_out_of_its_lists() {
    let tree = generated(&[]);
    tree.write("plugins/garden/commands/weed.md", "---\ndescription: Weeds.\n---\n");
    tree.skill("garden", "rosé", "Tends roses.");
    tree.write("skills/a/twin/SKILL.md", skill_text("twin", "One."));
    tree.write("skills/b/twin/SKILL.md", skill_text("twin", "Another."));
    tree.run(&rule("garden:weed", "A command.")).exits(0);
    for component in ["garden:rosé", "skills/a/twin", "skills/b/twin"] {
        tree.run(&dismiss(component, "No overlap.")).exits(0);
    }

    let store = tree.json(STORE);
    assert_fits_schema("store", &store);
    assert_eq!((skills(&store["rows"]), skills(&store["extended_rows"])), (vec![], vec!["weed"]));
    assert_eq!(skills(&store["dismissals"]), ["twin"]);
    assert_eq!(skills(&store["extended_dismissals"]), ["rosé", "twin"]);
    tree.run(&["generate", "--check"]).exits(0).prints("(1 row(s), 3 dismissal(s))");
}

#[test]
fn a_long_reason_is_kept_beside_a_short_one_until_that_is_reworded() {
    let long = "word ".repeat(99) + "end.";
    let short: String = long.chars().take(299).chain(['…']).collect();
    let entry = with(dismissal("prune", "shears"), &[("reason", json!(short)), ("full_reason", json!(long))]);
    let tree = garden(&store(&[], std::slice::from_ref(&entry)));
    tree.run(&["generate"]).exits(0);
    assert!(tree.read(VIEW).contains(&long));

    tree.write_json(STORE, &store(&[], &[with(entry, &[("reason", json!("Reworded."))])]));
    tree.run(&["generate"]).exits(0);
    assert!(tree.read(VIEW).contains("| Reworded. |"));
}

#[test]
fn a_store_and_view_outside_the_repository_can_be_named() {
    let tree = generated(&[]);
    let outside = ["--store", "../elsewhere/records.json", "--view", "../other/view.md"];
    tree.write_json(outside[1], &store(&[], &[]));
    let before = tree.files();
    tree.run(&[&dismiss("garden:shears", "No.")[..], &outside].concat()).exits(0);
    assert!(tree.read(outside[3]).contains("| No. |"));
    assert_eq!(std::fs::read_dir(tree.path("../elsewhere")).unwrap().count(), 1);
    assert_eq!(tree.files(), before);
}

#[test]
fn a_pairs_file_fits_its_schema_and_seeds_detection() {
    let seed = |kind| json!({ "native": { "name": "loop", "class": "bundled-skill" }, "component": { "plugin": "garden", "skill": "shears", "kind": kind } });
    let pairs = json!({ "schema": 1, "pairs": [seed("skill")], "extended_pairs": [seed("command")] });
    assert_fits_schema("pairs", &pairs);
    let tree = generated(&[]);
    let report = tree.write_json(PAIRS, &pairs).run(&["detect"]).json();
    assert_eq!(report["discovery"]["seeded"], 2);
}

#[test]
fn rulings_made_at_once_give_the_files_that_they_give_one_by_one() {
    let names = ["batch", "debug", "loop", "simplify", "verify"];
    let accept = |tree: &Tree, which: &[&str]| {
        tree.run(&[&["accept", "--repo", ".", "--rule", "short-name", "--reason", "Meant."], which].concat())
            .exits(0);
    };
    let [at_once, one_by_one] = [(); 2].map(|()| {
        let tree = generated(&[]);
        names.iter().for_each(|name| _ = tree.skill("garden", name, "Tends the beds."));
        tree.run(&["init", "--backlog"]).exits(0);
        accept(&tree, &["--name", "debug", "--name", "simplify"]);
        let mut store = tree.json(STORE);
        store["accepted"].as_array_mut().unwrap().reverse();
        tree.write_json(STORE, &store);
        tree
    });
    accept(&at_once, &["--all"]);
    names.iter().rev().for_each(|name| accept(&one_by_one, &["--name", name]));

    let store = at_once.json(STORE);
    let order: Vec<&Value> = store["accepted"].as_array().unwrap().iter().map(|one| &one["name"]).collect();
    assert_eq!(order, ["batch", "simplify", "verify", "debug", "loop"]);
    assert_eq!([STORE, VIEW].map(|file| at_once.read(file)), [STORE, VIEW].map(|file| one_by_one.read(file)));
}
