//! One bad file is a finding, and the run goes on.

use serde_json::json;

use crate::support::Tree;
use crate::{SAYS, component, found, scan};

const BAD: &str = "skills/bad/SKILL.md";

fn with_one_good_skill() -> Tree {
    let tree = Tree::new();
    component(&tree, "skills/good/SKILL.md");
    tree
}

#[track_caller]
fn assert_reported(tree: &Tree, rule: &str, cause: &str) {
    let findings = scan(tree)["findings"].clone();
    assert_eq!((findings.as_array().unwrap().len(), &findings[0]["rule"]), (1, &json!(rule)), "{findings:#}");
    assert!(findings[0]["detail"].as_str().unwrap().contains(cause), "{findings:#}");
    assert!(found(tree).contains(&"repo:good skill".to_owned()));
    for command in ["check", "distribution", "budget"] {
        let run = tree.run(&[command, "--repo", "."]);
        assert!(matches!(run.code, Some(0 | 1)) && !run.stdout.is_empty(), "{command}{run}");
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let tree = Tree::new();
    let clean = format!("---\nname: bad\ndescription: {SAYS}\n---\nBody\n");
    let score = || scan(&tree)["candidates"][0]["score"].as_f64().unwrap();
    tree.write(BAD, &clean);
    let expected = score();
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let loose = clean.replace("name: bad", "argument-hint: [a] [b]");
    for saved in [windows.as_bytes(), loose.as_bytes(), &utf16] {
        tree.write(BAD, saved);
        assert_eq!(score(), expected);
    }
    assert_eq!(scan(&tree)["findings"][0]["rule"], "file-encoding");
}

#[test]
fn bare_carriage_returns() {
    let tree = with_one_good_skill();
    tree.write(BAD, "---\rname: bad\rdescription: Old line ends.\r---\rBody\r");
    assert_reported(&tree, "file-encoding", "bare carriage return");
}

#[test]
fn a_huge_file() {
    let tree = with_one_good_skill();
    tree.write(BAD, "");
    std::fs::File::create(tree.path(BAD)).unwrap().set_len(8 << 30).unwrap();
    assert_reported(&tree, "unreadable-file", "limit of 8 MiB");
}

#[test]
fn yaml_that_nests_without_end() {
    let tree = with_one_good_skill();
    tree.write(BAD, format!("---\nx:\n{}a\n---\n", "- ".repeat(50_000)));
    assert_reported(&tree, "unreadable-file", "nests more than 64 deep");
}

#[test]
fn a_manifest_that_does_not_parse() {
    let tree = with_one_good_skill();
    tree.write(".claude-plugin/plugin.json", "{ \"name\": \"x\", }");
    assert_reported(&tree, "unreadable-file", "not valid JSON");
}

#[test]
fn a_manifest_path_out_of_the_repository() {
    let tree = with_one_good_skill();
    component(&tree, "../x/SKILL.md");
    tree.write_json(".claude-plugin/plugin.json", &json!({ "skills": ["../x"] }));
    assert_reported(&tree, "outside-repository", "`../x`");
    assert_eq!(found(&tree), ["repo:good skill"]);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_repository() {
    let tree = with_one_good_skill();
    component(&tree, "../x/SKILL.md");
    tree.link("skills/bad", "../../x");
    assert_reported(&tree, "outside-repository", "leads out");
}

#[cfg(unix)]
#[test]
fn links_that_loop() {
    let tree = with_one_good_skill();
    tree.link("skills/up", "..")
        .link("skills/a/to-b", "../b")
        .link("skills/b/to-a", "../a")
        .link("skills/bad", "bad");
    assert_reported(&tree, "unreadable-file", "symbolic links");
}

#[cfg(unix)]
#[test]
fn a_fifo() {
    let tree = with_one_good_skill();
    std::fs::create_dir(tree.path("skills/bad")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(tree.path(BAD)).status().unwrap().success());
    assert_reported(&tree, "unreadable-file", "not a regular file");
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let tree = with_one_good_skill();
    tree.write(std::ffi::OsStr::from_bytes(b"skills/caf\xe9/SKILL.md"), "---\n---\n");
    assert_reported(&tree, "unreadable-file", "not UTF-8");
}
