//! `inventory --diff`.

use serde_json::{Value, json};

use crate::imported::extracted;
use crate::support::{Run, Tree, assert_fits_schema};

fn diff(tree: &Tree, old: &Value, new: &Value, format: &str) -> Run {
    tree.write_json("old.json", old).write_json("new.json", new);
    tree.run(&[
        "inventory",
        "--inventory",
        "new.json",
        "--diff",
        "old.json",
        "--format",
        format,
        "--degraded-ok",
    ])
    .exits(0)
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["name"].as_str().unwrap()).collect()
}

#[test]
fn each_kind_of_change_is_named() {
    let old = json!({
        "gone": {}, "same": { "description": "Stay  put" }, "snip": { "description": "Cut" }, "water": { "description": "Pour" },
        "fence": { "model_invocable": true, "aliases": ["wall"] },
    });
    let new = json!({
        "fresh": {}, "same": { "description": "Stay put" }, "prune": { "description": "Cut", "aliases": ["snip"] },
        "water": { "description": "Sprinkle" }, "fence": { "model_invocable": false, "gated": true },
        "tally": { "description": "Count things", "model_invocable": false, "user_invocable": true },
    });
    let mut new = extracted("9.4.2", new);
    new["builtin_commands"] = json!({});
    let report = diff(&Tree::new(), &extracted("9.4.1", old), &new, "json").json();

    assert_fits_schema("inventory-diff", &report);
    assert_eq!((names(&report["added"]), names(&report["removed"])), (vec!["fresh"], vec!["gone"]));
    let changed = report["changed"]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| (item["name"].as_str().unwrap(), item["aspects"].clone()));
    let expected = json!({ "tally": ["class"], "fence": ["aliases", "markers", "invocability"], "prune": ["name"], "water": ["text"] });
    assert_eq!(changed.collect::<Value>(), expected);
}

#[test]
fn it_names_the_rulings_and_candidates_that_a_release_touches() {
    let tree = Tree::new();
    tree.skill("garden", "clip", "Shorten hedges").skill("garden", "drip", "Irrigate beds").skill(
        "garden",
        "compost",
        "Turn scraps to soil",
    );
    tree.skill("office", "ledger", "Balance accounts");
    let old = extracted(
        "9.4.1",
        json!({ "prune": { "description": "Trim dead branches" }, "water": { "description": "Pour" } }),
    );
    let new = extracted(
        "9.4.2",
        json!({ "compost": { "description": "Turn scraps to soil" }, "water": { "description": "Sprinkle <b>lawns</b>" } }),
    );
    tree.write_json("old.json", &old).run(&["init", "--inventory", "old.json"]).exits(0);
    let ruling = ["--verdict", "defer", "--reason", "Not tried yet", "--trigger", "A release changes prune"];
    tree.run(&[&["rule", "--native", "prune", "--component", "garden:clip"], &ruling[..]].concat()).exits(0);
    tree.run(&["dismiss", "--native", "water", "--component", "garden:drip", "--reason", "Other job"])
        .exits(0);

    let report = diff(&tree, &old, &new, "json").json();
    assert_fits_schema("inventory-diff", &report);
    let touched: Vec<_> =
        report["touched"].as_array().unwrap().iter().map(|component| &component["skill"]).collect();
    assert_eq!(touched, ["clip", "compost", "drip"]);
    diff(&tree, &old, &new, "text")
        .prints("touches garden:clip: ruled defer")
        .prints("touches garden:drip: dismissed")
        .prints("touches garden:compost: no ruling, score ")
        .prints("1 added, 1 removed and 1 changed, touching 3 components");
    let page = diff(&tree, &old, &new, "markdown").prints("now: {+Sprinkle \\<b\\>lawns").stdout;
    let order = ["Touches your rulings", "garden:clip", "garden:drip", "May overlap", "garden:compost"];
    assert!(order.map(|text| page.find(text).unwrap()).is_sorted(), "{page}");
}

#[test]
fn absence_from_a_broken_lane_or_an_older_build_is_not_removal() {
    let old = extracted("9.4.1", json!({ "prune": {} }));
    let mut broken = extracted("9.4.2", json!({}));
    broken["integrity"]["lanes"] =
        json!({ "bundled_skills": { "status": "broken", "problems": ["no registrar"] } });
    for new in [broken, extracted("9.4.0", json!({}))] {
        let report = diff(&Tree::new(), &old, &new, "json").json();
        assert_eq!((names(&report["removed"]), names(&report["unchecked"])), (vec![], vec!["prune"]));
    }
}

#[cfg(unix)]
#[test]
fn a_change_of_source_is_no_change_and_a_later_capture_shows_removal() {
    use crate::build::Build;
    use crate::support::PIN;

    let tree = Tree::new();
    Build::new("2.1.400").skill("simplify", "Tidy up").skill("weed", "Pull up plants").install(&tree);
    tree.run(&["inventory", "--pin"]).exits(0);
    let blind = tree.run(&["inventory", "--diff", PIN, "--no-capture", "--json"]).exits(0).json();
    assert_eq!([&blind["added"], &blind["removed"], &blind["changed"]], [&json!([]); 3]);
    assert_eq!(names(&blind["unchecked"]), ["clear", "simplify", "weed", "Explore"]);

    Build::new("2.1.401").install(&tree);
    for pinning in [&[][..], &["--pin"]] {
        let report = tree.run(&[&["inventory", "--diff", PIN, "--json"], pinning].concat()).exits(0).json();
        assert_eq!(names(&report["removed"]), ["simplify", "weed"]);
    }
    tree.run(&["inventory", "--diff", PIN])
        .exits(0)
        .prints("Nothing was seen to be added, removed or changed");
}

#[test]
fn a_missing_older_inventory_stops_the_pin_too() {
    let tree = Tree::new();
    tree.run(&["inventory", "--pin", "--diff", "old.json"]).exits(1).says("old.json: no such file");
    assert!(tree.files().is_empty());
}

#[test]
fn a_long_text_shows_where_it_changed_and_a_long_list_its_head() {
    let tree = Tree::new();
    for plugin in ["a", "b", "c", "d", "e", "f", "g"] {
        tree.skill(plugin, "water", "Wet the beds");
    }
    let saying =
        |verb: &str| json!({ "water": { "description": format!("1 2 3 4 5 6 7 8 {verb} 1 2 3 4 5 6 7 8") } });
    let (old, new) = (extracted("9.4.1", saying("pour")), extracted("9.4.2", saying("drip")));
    diff(&tree, &old, &new, "text")
        .prints("now: ... 3 4 5 6 7 8 {+drip+} 1 2 3 4 5 6 ...\n")
        .prints("and 2 more with no ruling");
}
