//! Freezes a release with its own binary.
//!
//! Copy the last release's `*.given.txt` into a folder named by the new version, add a case for each
//! new rule and stored thing, and run:
//!
//! ```sh
//! SKILLVET_RELEASED=/path/to/skillvet cargo test --test released -- --ignored
//! ```

mod accepting;
mod interface;
mod outputs;
mod packing;
mod steps;

use std::fs;
use std::path::PathBuf;

use portable_pty::CommandBuilder;

use crate::archive::Archive;
use crate::pty::Screen;
use crate::release::Release;
use crate::support::{Run, Tree};
use crate::{listing, placeholders};

const AUDITS: &str = "Written by the release. Below each audit are the acceptances that it showed.";

#[test]
#[ignore = "writes the folder of the release that SKILLVET_RELEASED names"]
fn record_a_release() {
    let tree = Tree::new();
    let released = Released::within(&tree);
    let release = Release::named(released.succeeds("--version").stdout.split_whitespace().last().unwrap());
    let write = |name: &str, text: String| fs::write(release.folder.join(name), text).unwrap();

    write("commands.txt", interface::commands(&released));
    write("rules.txt", interface::rules(&released));
    for name in release.scenario_names() {
        let given = Archive::parse(&release.read(&format!("{name}.given.txt")));
        write(&format!("{name}.written.txt"), scenario(&name, &given, &release.acceptable_rules()));
    }
    write("outputs.txt", outputs::record(&release));
}

fn scenario(name: &str, given: &Archive, acceptable: &[String]) -> String {
    let tree = Tree::new();
    given.unpack(&tree);
    let (before, released) = (tree.snapshot(), Released::within(&tree));
    let audits: Vec<String> =
        listing::parse(&given.preamble).into_iter().map(|audit| audit.heading).collect();

    // An audit of what is installed takes its built-in names from the working folder's pin.
    released.succeeds("inventory --inventory ../inventory.json --pin --no-capture");
    for repository in audits.iter().filter_map(|audit| audit.strip_prefix("check ")) {
        released
            .succeeds(&format!("inventory {repository} --inventory ../inventory.json --pin --no-capture"));
        let backlog = if name == "rulings" { "--backlog" } else { "" };
        released.succeeds(&format!("init {repository} {backlog} --no-capture"));
    }
    match name {
        "rulings" => steps::rulings(&released),
        "sweep" => steps::sweep(&released),
        "synergy" => steps::saved_scans(&released),
        _ => {}
    }
    accepting::accept_everything(&released, &audits, acceptable);
    let preamble = listing::render(AUDITS, &accepting::shown(&released, &audits));
    packing::pack(&preamble, &tree, &tree.changed_since(&before))
}

/// The released binary, in one tree.
struct Released<'a> {
    binary: PathBuf,
    tree: &'a Tree,
}

impl Released<'_> {
    fn within(tree: &Tree) -> Released<'_> {
        let named = std::env::var_os("SKILLVET_RELEASED").expect("SKILLVET_RELEASED names the binary");
        Released { binary: dunce::canonicalize(named).unwrap(), tree }
    }

    fn run(&self, line: &str) -> Run {
        Run::of(self.tree.start(&self.binary, &[]).args(placeholders::arguments(line, self.tree)))
    }

    #[track_caller]
    fn succeeds(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.code, Some(0), "{line}{run}");
        run
    }

    #[track_caller]
    fn review(&self, flags: &str) -> Screen {
        let mut command = CommandBuilder::new(&self.binary);
        command.args(placeholders::arguments(&format!("review --no-capture {flags}"), self.tree));
        let mut screen = Screen::start(Screen::within(self.tree, command), 200, 50);
        screen.sees("Queue").is_idle();
        screen
    }
}

/// Agrees to the diff that is about to show, and quits once it is written.
#[track_caller]
fn agree_and_quit(screen: &mut Screen) {
    screen.sees("nothing is done yet").press("y").lacks("nothing is done yet").sees("undoes it").quit();
}
