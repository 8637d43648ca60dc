//! Transcripts are untrusted: what is wrong with one is skipped and counted.

use serde_json::{Value, json};

use crate::asking::{JOB, has, personal, ran, tally, why};
use crate::support::Tree;
use crate::transcript::Transcript;

/// The answer for one request and one call, after `change` has been made to their file.
fn after(change: impl FnOnce(String) -> Vec<u8>) -> Value {
    let tree = Tree::new();
    let shine = personal(&tree, "shine");
    let transcript = Transcript::new(&tree.repo).request(JOB).call("shine", Some(&shine));
    tree.write(transcript.save(&tree), change(transcript.text()));
    let answer = why(&tree, JOB);
    has(tally(&answer, "shine"), json!({ "called": 1 }));
    answer
}

#[test]
fn unknown_and_broken_rows_are_counted_apart() {
    let unknown = [r#"{"message":{"type":"user"},"type":"novelty"}"#, "{}"];
    let broken =
        [r#"{"type":"assistant","message":{"id":"m"}"#, r#"{"type":"user","message":7}"#, "[1]", "\0\0"];
    let unneeded = [r#"{"type":"last-prompt"}"#, ""];
    let before = [&unknown[..], &broken, &unneeded].concat().join("\n");
    let answer = after(|text| format!("{before}\n{text}{{\"type\":\"user\",\"message\":\"hal").into());
    has(&answer["transcripts"], json!({ "unknown_rows": 2, "broken_rows": 5 }));
}

#[test]
fn a_mark_line_ends_and_spaces_change_nothing() {
    let answer =
        after(|text| format!("\u{feff}{}", text.replace('\n', "\r\n").replace("\":", "\": ")).into());
    has(&answer["transcripts"], json!({ "unknown_rows": 0, "broken_rows": 0 }));
    assert_eq!(ran(&answer, JOB), json!(["shine"]));
}

#[test]
fn a_request_becomes_one_printable_line() {
    let answer = after(|text| {
        let (before, rest) = text.split_once(JOB).unwrap();
        [before.as_bytes(), JOB.as_bytes(), br"\n\t\u001b[2J \ud83d ", b"\xff", rest.as_bytes()].concat()
    });
    let text = answer["past_requests"][0]["text"].as_str().unwrap();
    assert_eq!(text.replace(char::REPLACEMENT_CHARACTER, "").trim(), format!("{JOB} [2J"));
    assert_eq!(ran(&answer, text), json!(["shine"]));
}

#[test]
fn a_long_request_is_cut_and_a_row_past_the_limit_is_skipped() {
    let answer = after(|text| {
        let too_long = format!(r#"{{"type":"user","message":{{"content":"{}"}}}}"#, "x".repeat(17 << 20));
        let pasted = format!("{JOB} {}", "é".repeat(9 << 19));
        format!("{too_long}\n{}", text.replace(JOB, &pasted)).into()
    });
    has(&answer["transcripts"], json!({ "broken_rows": 1 }));
    assert_eq!(answer["past_requests"][0]["text"].as_str().unwrap().chars().count(), 300);
}

#[cfg(unix)]
#[test]
fn a_pipe_and_a_loop_of_links_are_unreadable_files() {
    let tree = Tree::new();
    let file = Transcript::new(&tree.repo).request(JOB).save(&tree);
    let folder = file.parent().unwrap();
    assert!(std::process::Command::new("mkfifo").arg(folder.join("pipe.jsonl")).status().unwrap().success());
    tree.link(folder.join("self.jsonl"), "self.jsonl").link(folder.join("up"), "..");
    has(&why(&tree, JOB)["transcripts"], json!({ "state": "read", "files": 1, "unreadable_files": 3 }));
}

#[test]
fn with_nothing_to_read_use_is_unknown_and_not_zero() {
    let tree = Tree::new();
    personal(&tree, "shine");
    let is_unknown = |transcripts| {
        let answer = why(&tree, JOB);
        has(&answer["contenders"][0], json!({ "name": "shine", "uses": null, "use": null }));
        has(&answer["transcripts"], transcripts);
    };
    is_unknown(json!({ "state": "none", "files": 0 }));
    tree.write(tree.home.join(".claude/projects/p/s.jsonl"), "not JSON\n");
    is_unknown(json!({ "state": "none", "files": 1, "broken_rows": 1 }));
}
