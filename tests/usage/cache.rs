//! The digests that are kept between runs, and the setting that turns reading off.
// The data and config folders are where Linux has them.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::asking::{JOB, has, personal, tally, why};
use crate::support::Tree;
use crate::transcript::Transcript;

const CACHE: &str = ".local/share/skillvet/transcripts";

/// A home in which `shine` was called once, and that transcript's file.
fn used_once() -> (Tree, Transcript, PathBuf) {
    let tree = Tree::new();
    let transcript = Transcript::new(&tree.repo).request(JOB).call("shine", Some(&personal(&tree, "shine")));
    let file = transcript.save(&tree);
    (tree, transcript, file)
}

fn calls(tree: &Tree) -> Value {
    tally(&why(tree, JOB), "shine")["called"].clone()
}

fn cache_files(tree: &Tree) -> Vec<PathBuf> {
    fs::read_dir(tree.home.join(CACHE)).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_file_is_read_again_only_when_its_size_or_time_changes() {
    let (tree, transcript, file) = used_once();
    assert_eq!(calls(&tree), 1);
    let modified = file.metadata().unwrap().modified().unwrap();
    let rewrite = |text: String| tree.write(&file, text);

    rewrite(transcript.text().replace("\"Skill\"", "\"Other\""));
    File::open(&file).unwrap().set_modified(modified).unwrap();
    assert_eq!(calls(&tree), 1);
    File::open(&file).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(calls(&tree), 0);

    rewrite(transcript.call("shine", None).text());
    File::open(&file).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    assert_eq!(calls(&tree), 2);
}

#[test]
fn the_cache_is_private_and_forgets_a_deleted_transcript() {
    let (tree, _, first) = used_once();
    let second = Transcript::new(&tree.repo)
        .request("secret")
        .listing(&["secret"], &[])
        .call("secret", None)
        .save(&tree);
    let holds_secret = || {
        why(&tree, JOB);
        cache_files(&tree)
            .iter()
            .any(|file| String::from_utf8_lossy(&fs::read(file).unwrap()).contains("secret"))
    };
    assert!(holds_secret());
    assert_eq!(cache_files(&tree)[0].metadata().unwrap().permissions().mode() & 0o777, 0o600);

    fs::remove_file(second).unwrap();
    assert!(!holds_secret());
    fs::remove_file(first).unwrap();
    why(&tree, JOB);
    assert!(cache_files(&tree).is_empty());
}

#[test]
fn a_damaged_cache_is_made_again() {
    let (tree, ..) = used_once();
    calls(&tree);
    let file = cache_files(&tree).remove(0);
    let sound = fs::read(&file).unwrap();
    let mut changed = sound.clone();
    changed[sound.windows(5).position(|bytes| bytes == b"shine").unwrap()] = b'w';
    for damaged in [&changed, &sound[..sound.len() / 2], b""] {
        tree.write(&file, damaged);
        assert_eq!(calls(&tree), 1);
        assert_eq!(fs::read(&file).unwrap(), sound);
    }
}

#[test]
fn a_cache_that_cannot_be_written_is_no_failure() {
    let (tree, ..) = used_once();
    tree.write(tree.home.join(CACHE), "a file where the folder would be");
    assert_eq!(calls(&tree), 1);
}

#[test]
fn nothing_is_made_with_no_transcripts_or_with_reading_off() {
    let tree = Tree::new();
    why(&tree, JOB);
    assert!(!tree.home.join(CACHE).exists());

    let (tree, ..) = used_once();
    tree.write(tree.home.join(".config/skillvet/config.toml"), "transcripts = false\n");
    let answer = why(&tree, JOB);
    has(&answer["transcripts"], json!({ "state": "off", "files": 0 }));
    assert_eq!((tally(&answer, "shine"), &answer["past_requests"]), (&Value::Null, &json!([])));
    assert!(!tree.home.join(CACHE).exists());
}
