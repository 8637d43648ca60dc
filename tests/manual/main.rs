//! Keeps the README and `reference/` true. `SKILLVET_UPDATE=1` rewrites the generated pages.

#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/mod.rs"]
mod support;
#[path = "../support/transcript.rs"]
mod transcript;

#[cfg(unix)]
#[path = "../native/build.rs"]
#[allow(dead_code, reason = "the walk-through needs only part of the stand-in for Claude Code")]
mod build;

mod glossary;
mod help;
mod pages;
mod structure;
#[cfg(unix)]
mod walkthroughs;

use std::path::{Path, PathBuf};

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(project(folder))
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    all.filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

#[track_caller]
fn assert_generated(page: &str, fresh: &str) {
    if std::env::var_os("SKILLVET_UPDATE").is_some() {
        std::fs::write(project(page), fresh).unwrap();
    }
    assert!(
        read(project(page)) == fresh,
        "{page} is out of date; run `SKILLVET_UPDATE=1 cargo test --test manual`"
    );
}
