//! What `.ci/package` refuses.

use std::process::Command;

use super::VERSION;
use crate::outside;
use crate::support::{BINARY, Run, Tree};

#[track_caller]
fn refused(tree: &Tree, args: &[&str]) -> Run {
    let inherited = std::env::var_os("PATH").unwrap();
    let tools = [outside::path("PACKAGERS"), outside::path("NODE")];
    let path = std::env::join_paths(tools.into_iter().chain(std::env::split_paths(&inherited))).unwrap();
    let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.ci/package"));
    let run = Run::of(script.args(["--out", "dist"]).args(args).current_dir(&tree.repo).env("PATH", path));
    assert!(!tree.path("dist").exists(), "{run}");
    run.exits(1)
}

#[test]
fn a_binary_linked_against_this_machines_glibc_is_refused() {
    refused(&Tree::new(), &["--binary", BINARY]).says("too-recent versioned symbols").says("newer than 2.17");
}

#[test]
fn another_version_an_unknown_target_and_a_missing_file_are_refused() {
    let tree = Tree::new();
    tree.program("old", "echo skillvet 0.0.1");
    refused(&tree, &["--binary", "../bin/old"])
        .says(&format!("'skillvet 0.0.1', and Cargo.toml says {VERSION}"));
    refused(&tree, &["--target", "x86_64-unknown-linux-musl"]).says("there are x86_64-unknown-linux-gnu, ");
    refused(&tree, &["--binary", "nowhere"]).says("there is no file");
    refused(&tree, &["--binary"]).says("usage:");
}
