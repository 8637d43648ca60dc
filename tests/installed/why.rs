//! `why`: who contends for a request, and what is said of each.

use serde_json::{Value, json};

use crate::fixture::{SECRET, machine, named, names, used_machine, why};
use crate::machine::{Machine, SETTINGS};
use crate::support::{Tree, assert_fits_schema};
use crate::transcript::Transcript;

#[test]
fn skills_agents_and_built_ins_contend_with_their_sources() {
    let found = why(&machine(), "review my changes");
    assert_fits_schema("why", &found);
    let contenders = &found["contenders"];
    let said = |name| ["source", "kind", "listed"].map(|key| named(contenders, name)[key].as_str().unwrap());
    assert_eq!(said("my-review"), ["personal", "skill", "full"]);
    assert_eq!(said("bench:audit-diff"), ["plugin bench", "skill", "full"]);
    assert_eq!(said("bench:reviewer"), ["plugin bench", "agent", "full"]);
    assert_eq!(said("code-review"), ["built-in", "bundled-skill", "full"]);
    assert!(named(contenders, "my-review")["words"].as_array().unwrap().contains(&json!("review")));
    assert!(!names(contenders).contains(&"recipes"));
}

#[test]
fn it_says_what_the_model_sees_of_each_and_why() {
    let tree = machine();
    let manual = "---\ndescription: Review my changes by hand.\ndisable-model-invocation: true\n---\n";
    tree.write(tree.at_home(".claude/skills/manual/SKILL.md"), manual).edit(
        tree.at_home(SETTINGS),
        |settings| {
            settings["skillOverrides"]["my-review"] = json!("name-only");
            settings["env"]["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = json!("100");
        },
    );
    let found = why(&tree, "review my changes");
    let listed = |name| named(&found["contenders"], name)["listed"].as_str().unwrap();
    assert_eq!(
        ["manual", "my-review", "bench:audit-diff", "bench:reviewer"].map(listed),
        ["unlisted", "name-only", "name-only", "full"]
    );
    tree.run(&["why", "review", "my", "changes"])
        .prints("manual: the model sees nothing: only the user can run it.")
        .prints("my-review: the model sees its name only, by skillOverrides.")
        .prints("bench:audit-diff: the model sees its name only, as the listing is over budget.");
}

#[test]
fn what_is_off_or_replaced_does_not_contend() {
    let tree = machine();
    tree.personal("code-review", "Review changes my own way.").edit(tree.at_home(SETTINGS), |settings| {
        settings["skillOverrides"]["my-review"] = json!("off");
        settings["enabledPlugins"]["bench@shop"] = json!(false);
    });
    let found = why(&tree, "review my changes");
    let sources = found["contenders"].as_array().unwrap().iter().filter(|one| one["name"] == "code-review");
    assert_eq!(Vec::from_iter(sources.map(|one| &one["source"])), ["personal"]);
    for off in ["my-review", "bench:audit-diff"] {
        assert!(!names(&found["contenders"]).contains(&off));
        assert_eq!(named(&found["turned_off"], off)["listed"], "unlisted");
    }
}

#[test]
fn similar_requests_come_with_what_ran_for_them() {
    let tree = used_machine();
    let found = why(&tree, "review my changes");
    assert_eq!(
        ["my-review", "code-review", "bench:audit-diff"]
            .map(|name| named(&found["contenders"], name)["uses"].clone()),
        [3, 1, 0]
    );
    let past = found["past_requests"].as_array().unwrap();
    assert!(
        past.iter()
            .any(|one| one["text"].as_str().unwrap().contains(SECRET) && one["ran"] == json!(["my-review"]))
    );
    assert!(past.iter().all(|one| one["text"] != "bake a cake"));
    tree.run(&["why", "review my changes"])
        .prints("Nobody can tell which one the model picks")
        .prints("2026-03-02  “please review these changes” → my-review")
        .prints("bench:audit-diff: it had no description in 3 of 4 conversations.");
}

#[test]
fn what_ran_for_such_a_request_contends_however_it_is_worded() {
    let tree = machine();
    assert!(!names(&why(&tree, "review my changes")["contenders"]).contains(&"recipes"));
    let recipes = tree.at_home(".claude/skills/recipes");
    Transcript::new(&tree.repo).request("review my changes").call("recipes", Some(&recipes)).save(&tree);
    assert_eq!(named(&why(&tree, "review my changes")["contenders"], "recipes")["uses"], 1);
}

#[test]
fn a_skill_with_the_name_of_a_built_in_is_ranked_like_any_other() {
    let score = |name| {
        let tree = Tree::new();
        let found = why(tree.personal(name, "Knit a woolly jumper."), "knit a jumper");
        named(&found["contenders"], name)["score"].as_f64().unwrap()
    };
    assert!((score("theme") - score("garb")).abs() < 0.1);
}

#[test]
fn with_no_transcripts_use_is_unknown_and_not_zero() {
    let tree = machine();
    assert_eq!(named(&why(&tree, "review my changes")["contenders"], "my-review")["uses"], Value::Null);
    tree.run(&["why", "review my changes"]).prints("Use is unknown");
}

#[test]
fn a_typed_name_is_answered_by_who_holds_it() {
    let tree = used_machine();
    tree.skill_at(tree.at_home(".claude/plugins/cache/shop/bench/1.0.0/skills/simplify"), "Make it simple.");
    let found = why(&tree, "/simplify src/main.rs");
    assert_eq!(names(&found["contenders"]), ["simplify", "bench:simplify"]);
    tree.run(&["why", "/simplify"]).prints("`/simplify` runs the bundled skill");
    assert_eq!(why(&tree, "/my-review")["past_requests"][0]["text"], "/my-review");
    tree.run(&["why", "/nothing"]).exits(0).prints("`nothing` is free");
    assert_eq!(why(&tree, "/src/main.rs needs a review")["answer"], Value::Null);
}

#[test]
fn a_skill_that_is_off_keeps_its_name_from_the_built_in() {
    let tree = machine();
    tree.personal("usage", "Count words.").personal("reset", "Start over.");
    tree.skill_at(tree.at_home(".claude/plugins/cache/shop/bench/1.0.0/skills/review"), "Look.");
    for (off, typed) in [("usage", "/usage"), ("reset", "/reset"), ("code-review", "/review")] {
        assert!(why(&tree, typed)["answer"]["runs"].is_object());
        tree.run(&["disable", off, "--yes"]).exits(0);
        assert_eq!(why(&tree, typed)["answer"]["runs"], Value::Null, "{typed}");
    }
}

#[test]
fn a_repository_is_asked_without_reading_a_transcript() {
    let tree = used_machine();
    tree.skill("garden", "inspect", "Review my changes against the house rules.");
    let run = tree.run(&["why", "--repo", ".", "review my changes", "--json"]).exits(0);
    assert_eq!(named(&run.json()["contenders"], "garden:inspect")["uses"], Value::Null);
    assert!(!run.stdout.contains(SECRET) && !run.stdout.contains("my-review"));
    assert!(!tree.at_home(".local/share/skillvet").exists());
}

#[test]
fn a_request_that_fits_nothing_and_one_that_is_blank() {
    let tree = Tree::new();
    tree.run(&["why", "knit a woolly jumper"]).exits(0).prints("No description comes close");
    tree.run(&["why", " "]).exits(2).says("blank");
}
