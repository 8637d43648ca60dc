//! The outside programs and data, found through the `SKILLVET_TEST_*` variables that `.ci/run` sets.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{BINARY, Run, Tree};

pub const CLAUDE_VERSION: &str = "2.1.358";
pub const CLAUDE_OLD_VERSION: &str = "2.1.284";
pub const FLEETS: [&str; 4] = [
    "chrono-meta-forge-harness",
    "everyinc-compound-engineering-plugin",
    "obra-superpowers",
    "wshobson-agents",
];

pub const MORE_FLEETS: [&str; 3] =
    ["alirezarezvani-claude-skills", "sickn33-antigravity-awesome-skills", "trailofbits-skills"];

/// The path in `SKILLVET_TEST_{name}`, which has to exist.
#[track_caller]
pub fn path(name: &str) -> PathBuf {
    let variable = format!("SKILLVET_TEST_{name}");
    let Some(given) = std::env::var_os(&variable) else { panic!("{variable} is not set; run .ci/run") };
    assert!(Path::new(&given).exists(), "{variable} is {}, which does not exist", given.display());
    std::path::absolute(given).unwrap()
}

/// A file or folder of the third-party data.
pub fn data(relative: &str) -> PathBuf {
    path("DATA").join(relative)
}

pub fn data_json(relative: &str) -> Value {
    serde_json::from_slice(&fs::read(data(relative)).unwrap()).unwrap()
}

/// A tree whose repository is one of the `FLEETS`, or of those in `more-fleets/`.
pub fn fleet(name: &str) -> Tree {
    let tree = Tree::new();
    let folder = if FLEETS.contains(&name) { "fleets" } else { "more-fleets" };
    let archive = data(&format!("{folder}/{name}.tar.gz"));
    Run::of(Command::new("tar").arg("-xzf").arg(archive).arg("-C").arg(&tree.top)).exits(0);
    fs::remove_dir(&tree.repo).unwrap();
    fs::rename(tree.top.join(name), &tree.repo).unwrap();
    tree
}

/// `program` with no network, the tree's home and its repository as the working folder.
pub fn offline(tree: &Tree, program: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(which::which("unshare").expect("the conformance suite needs unshare"));
    command.args(unshare_flags()).arg(program).args(args).current_dir(&tree.repo).stdin(Stdio::null());
    command.env_clear().envs(tree.environment()).env("PATH", search_path(tree));
    command.envs(["TMPDIR", "XDG_RUNTIME_DIR"].map(|name| (name, &tree.top)));
    command.envs(
        ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "NO_COLOR"].map(|name| (name, "1")),
    );
    command
}

/// skillvet itself, for a run in which it starts a real outside program.
pub fn skillvet(tree: &Tree, args: &[&str]) -> Run {
    Run::of(offline(tree, Path::new(BINARY), args).env("SKILLVET_TIMEOUT", "120"))
}

pub fn claude(tree: &Tree, args: &[&str]) -> Run {
    Run::of(&mut offline(tree, &path("CLAUDE"), args))
}

/// What Claude Code says that it loaded.
#[derive(Debug)]
pub struct Roster {
    /// What a user can type: `name`, `description`, `argumentHint`, `aliases`, `builtin`.
    pub commands: Vec<Value>,
    pub agents: Vec<Value>,
    /// The `system`/`init` line.
    pub init: Value,
}

/// Starts Claude Code in the tree's home and repository, with `extra` arguments such as `--plugin-dir`.
/// It runs that repository's hooks and servers, so third-party trees need `--setting-sources ""`.
pub fn roster(tree: &Tree, extra: &[&str]) -> Roster {
    let questions = [
        r#"{"type":"control_request","request_id":"1","request":{"subtype":"initialize"}}"#,
        r#"{"type":"user","message":{"role":"user","content":"/usage"}}"#,
    ];
    let input = tree.top.join("questions.jsonl");
    fs::write(&input, questions.join("\n") + "\n").unwrap();
    let protocol = [
        "-p",
        "--input-format",
        "stream-json",
        "--output-format",
        "stream-json",
        "--verbose",
        "--no-session-persistence",
    ];
    let run =
        Run::of(offline(tree, &path("CLAUDE"), &protocol).args(extra).stdin(File::open(input).unwrap()));
    let lines: Vec<Value> = run.stdout.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    let list = |key: &str| {
        let reply = lines.iter().find(|line| line["response"]["request_id"] == "1");
        reply
            .and_then(|reply| reply["response"]["response"][key].as_array())
            .unwrap_or_else(|| panic!("no {key}{run}"))
            .clone()
    };
    let init =
        lines.iter().find(|line| line["subtype"] == "init").unwrap_or_else(|| panic!("no init line{run}"));
    Roster { commands: list("commands"), agents: list("agents"), init: init.clone() }
}

/// Only root may make a network namespace without a user namespace around it.
pub fn unshare_flags() -> &'static [&'static str] {
    static ALLOWED: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        Command::new("unshare").args(["--net", "true"]).output().is_ok_and(|run| run.status.success())
    });
    if *ALLOWED { &["--net"] } else { &["--map-root-user", "--net"] }
}

fn search_path(tree: &Tree) -> OsString {
    std::env::join_paths([tree.bin.clone(), path("NODE"), "/usr/bin".into(), "/bin".into()]).unwrap()
}

/// The seeds that `SKILLVET_LAYOUTS` asks for, in place of the usual ones.
pub fn chosen_seeds() -> Option<Vec<usize>> {
    let text = std::env::var("SKILLVET_LAYOUTS").ok()?;
    let number = |part: &str| -> usize {
        part.trim().parse().unwrap_or_else(|_| panic!("SKILLVET_LAYOUTS is {text}; write 0..50 or 3,17"))
    };
    let seeds = text.split(',').flat_map(|part| match part.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(part)..number(part) + 1,
    });
    Some(seeds.collect())
}
