//! Each way in which a transcript records a use, a request or a listing.

use serde_json::{Value, json};

use crate::asking::{JOB, has, personal, personal_agent, ran, tally, why};
use crate::support::Tree;
use crate::transcript::Transcript;

#[test]
fn all_four_shapes_of_a_use_count() {
    let tree = Tree::new();
    let shine = personal(&tree, "shine");
    personal(&tree, "idle");
    personal_agent(&tree, "butler");
    Transcript::new(&tree.repo)
        .request(JOB)
        .call("shine", Some(&shine))
        .typed("shine", "the lanterns", Some(&shine))
        .typed_fork("shine", Some(&shine))
        .on("2026-03-04")
        .request("Ask the butler")
        .dispatch("butler", |butler| butler.preload("shine", Some(&shine)))
        .save(&tree);

    let answer = why(&tree, JOB);
    has(tally(&answer, "shine"), json!({ "called": 1, "typed": 2, "preloaded": 1, "last": "2026-03-04" }));
    has(tally(&answer, "butler"), json!({ "called": 1, "typed": 0 }));
    has(tally(&answer, "idle"), json!({ "called": 0, "last": null }));
    has(
        &answer["transcripts"],
        json!({ "state": "read", "files": 3, "conversations": 1, "since": "2026-03-01" }),
    );
}

#[test]
fn a_request_has_what_its_subagents_ran() {
    let tree = Tree::new();
    let shine = personal(&tree, "shine");
    let inner = |maid: Transcript| maid.call("shine", Some(&shine));
    let mut transcript = Transcript::new(&tree.repo)
        .request(JOB)
        .dispatch("butler", |butler| butler.dispatch("maid", inner))
        .request("Polish the brass lanterns again");
    transcript.rows[1]["message"]["content"][0]["name"] = json!("Task");
    let main = transcript.save(&tree);
    let check = || {
        let answer = why(&tree, JOB);
        let mut names: Vec<String> = serde_json::from_value(ran(&answer, JOB)).unwrap();
        names.sort();
        assert_eq!(names, ["butler", "maid", "shine"]);
        assert_eq!(ran(&answer, "Polish the brass lanterns again"), json!([]));
    };
    check();

    // Older builds write no `promptId`, which leaves the order of rows and the subagents' ids.
    for file in walkdir::WalkDir::new(main.parent().unwrap()).into_iter().flatten() {
        if file.file_type().is_file() {
            tree.write(file.path(), tree.read(file.path()).replace("\"promptId\"", "\"other\""));
        }
    }
    check();
}

#[test]
fn a_fork_counts_only_its_own_rows() {
    let tree = Tree::new();
    let shine = personal(&tree, "shine");
    let first = Transcript::new(&tree.repo).request(JOB).listing(&["shine"], &[]).call("shine", Some(&shine));
    first.save(&tree);
    first.typed("shine", "", Some(&shine)).save(&tree);

    let answer = why(&tree, JOB);
    has(tally(&answer, "shine"), json!({ "called": 1, "typed": 1, "offered": 1 }));
    has(&answer["transcripts"], json!({ "files": 2, "conversations": 1 }));
    assert_eq!(
        answer["past_requests"].as_array().unwrap().iter().filter(|one| one["text"] == JOB).count(),
        1
    );
}

#[test]
fn a_listing_counts_once_a_conversation() {
    let tree = Tree::new();
    for name in ["shine", "buff", "idle"] {
        personal(&tree, name);
    }
    personal_agent(&tree, "butler");
    let start = || Transcript::new(&tree.repo).request(JOB);
    start().listing(&["buff"], &["shine"]).listing(&["buff"], &["shine"]).save(&tree);
    start()
        .listing(&[], &["buff", "shine"])
        .listing(&["buff"], &[])
        .agent_listing(&["butler"], &[])
        .save(&tree);
    start().listing(&["shine"], &[]).dispatch("maid", |maid| maid.listing(&["idle"], &[])).save(&tree);

    let answer = why(&tree, JOB);
    has(tally(&answer, "shine"), json!({ "offered": 3, "name_only": 2 }));
    has(tally(&answer, "buff"), json!({ "offered": 2, "name_only": 0 }));
    has(tally(&answer, "butler"), json!({ "offered": 1, "name_only": 0 }));
    has(tally(&answer, "idle"), json!({ "offered": 0 }));
}

#[test]
fn a_list_inside_a_description_is_no_entry() {
    let tree = Tree::new();
    for name in ["shine", "buff"] {
        personal(&tree, name);
    }
    let content = "- buff (rub): Goes with:\n- shine: for brass\n- shine";
    let listing = json!({ "type": "skill_listing", "names": ["buff", "shine"], "content": content });
    Transcript::new(&tree.repo).request(JOB).row("attachment", json!({ "attachment": listing })).save(&tree);

    let answer = why(&tree, JOB);
    has(tally(&answer, "buff"), json!({ "offered": 1, "name_only": 0 }));
    has(tally(&answer, "shine"), json!({ "offered": 1, "name_only": 1 }));
}

#[test]
fn failed_calls_are_grouped_and_are_no_runs() {
    let tree = Tree::new();
    personal(&tree, "shine");
    Transcript::new(&tree.repo)
        .request(JOB)
        .failed_call("shine", "Skill shine cannot be used due to disable-model-invocation.")
        .failed_call("nope", "Unknown skill: nope")
        .on("2026-03-02")
        .failed_call("/nope", "Unknown skill: nope")
        .local_command("shine", json!({ "commandOutcome": { "kind": "disabled" } }))
        .save(&tree);

    let answer = why(&tree, JOB);
    let failure =
        |name, cause, count, last| json!({ "name": name, "cause": cause, "count": count, "last": last });
    let expected = [
        failure("nope", "unknown-skill", 2, "2026-03-02"),
        failure("shine", "switched-off", 1, "2026-03-02"),
        failure("shine", "user-only", 1, "2026-03-01"),
    ];
    assert_eq!(answer["failed_calls"], json!(expected));
    has(tally(&answer, "shine"), json!({ "called": 0, "typed": 0, "failed": 2, "last": null }));
    assert_eq!(ran(&answer, JOB), json!([]));
}

#[test]
fn a_local_command_is_a_typed_use() {
    let tree = Tree::new();
    Transcript::new(&tree.repo).local_command("usage", json!({})).save(&tree);
    has(tally(&why(&tree, "show my usage and cost"), "usage"), json!({ "typed": 1 }));
}

#[test]
fn what_repeats_or_quotes_a_use_is_none() {
    let tree = Tree::new();
    let shine = personal(&tree, "shine");
    let real = Transcript::new(&tree.repo).request(JOB).call("shine", Some(&shine));
    let (quoted, message) = (real.text(), real.rows[1]["message"].clone());
    real.row("api-request-blob", json!({ "message": message }))
        .row("call-started", json!({ "name": "Skill", "input": { "skill": "shine" } }))
        .tool("Read", json!({ "skill": "shine" }), json!({ "content": quoted }), json!({}))
        .request("What is <command-name>/shine</command-name> for?")
        .request("/shine")
        .local_command("usage", json!({}))
        .save(&tree);

    let answer = why(&tree, JOB);
    has(tally(&answer, "shine"), json!({ "called": 1, "typed": 0 }));
    has(&answer["transcripts"], json!({ "unknown_rows": 0, "broken_rows": 0 }));
}

#[test]
fn only_what_the_person_typed_is_a_request() {
    let tree = Tree::new();
    let text = |text: &str| json!({ "type": "text", "text": text });
    Transcript::new(&tree.repo)
        .user(json!([text("<ide_selection>brass</ide_selection>"), text(JOB)]), json!({}))
        .user(json!(format!("{JOB} 1")), json!({ "isMeta": true }))
        .user(json!(format!("{JOB} 2")), json!({ "isCompactSummary": true }))
        .user(json!(format!("{JOB} 3")), json!({ "origin": { "kind": "task-notification" } }))
        .user(json!(format!("<local-command-stdout>{JOB}</local-command-stdout>")), json!({}))
        .dispatch("maid", |maid| maid.user(json!(format!("{JOB} 4")), json!({})))
        .save(&tree);

    let answer = why(&tree, JOB);
    let texts: Vec<&Value> =
        answer["past_requests"].as_array().unwrap().iter().map(|one| &one["text"]).collect();
    assert_eq!(texts, [JOB]);
}
