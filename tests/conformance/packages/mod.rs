//! What `.ci/run package` made, installed as a user would: outside the checkout, offline, with no Rust on PATH.

#[path = "../../support/pty.rs"]
mod pty;

mod archive;
mod npm;
mod script;
mod wheel;

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};

use portable_pty::CommandBuilder;

use self::pty::{CTRL_S, Screen};
use crate::outside;
use crate::support::{Run, STORE, Tree};

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn target() -> String {
    format!("{ARCH}-unknown-linux-gnu")
}

/// The packages whose names end so.
fn packages(ending: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(outside::path("PACKAGES")).unwrap().map(|file| file.unwrap().path());
    let found: Vec<PathBuf> = files.filter(|file| file.to_str().unwrap().ends_with(ending)).collect();
    assert!(!found.is_empty(), "no package ends in {ending}; run .ci/run package");
    found
}

/// Fails unless `installed` is the very binary that was built.
fn assert_is_the_release_binary(installed: &Path) {
    let built = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("target/{}/release/skillvet", target()));
    assert!(fs::read(installed).unwrap() == fs::read(built).unwrap(), "{} differs", installed.display());
}

/// Opens the demo by `program` and `args`, gives a verdict in it, and finds that in the demo's store.
fn rule_in_the_demo(tree: &Tree, program: &Path, args: &[&str]) {
    const REASON: &str = "Ruled from a package.";
    assert!(["cargo", "rustc"].iter().all(|rust| which::which_in(rust, Some(&tree.bin), "/").is_err()));
    Run::of(tree.start(program, args).arg("--version")).exits(0).prints(&format!("skillvet {VERSION}\n"));

    let temporary = tempfile::tempdir_in(&tree.top).unwrap();
    let mut command = Screen::within(tree, CommandBuilder::new(program));
    command.args(args.iter().chain(&["review", "--demo"]));
    command.env("TMPDIR", temporary.path());
    let mut screen = Screen::start(command, 140, 40);
    screen.sees(" to go");
    let mut folders = fs::read_dir(&temporary).unwrap().map(|folder| folder.unwrap().path());
    let store =
        folders.find_map(|folder| Some(folder.join("harbour").join(STORE)).filter(|file| file.exists()));
    let store = store.expect("the demo has a store");
    assert_eq!(tree.json(&store)["rows"], serde_json::json!([]));

    screen.press("5").press(REASON).press(CTRL_S).sees("nothing is done yet").press("y").sees("undoes it");
    let row = &tree.json(&store)["rows"][0];
    assert_eq!([&row["verdict"], &row["reason"]], ["defer", REASON]);
    assert!(screen.quit().contains("That was the demo"));
}
