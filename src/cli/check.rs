use std::path::PathBuf;

use color_eyre::Result;

use super::flags::{GateFlags, OutputFlags};
use super::output::{self, Exit};
use crate::model::shell;
use crate::ops::check::Check;
use crate::ops::inventory::Capture;
use crate::ops::{Audience, Settings, Workspace, cautions};
use crate::report::Format;
use crate::report::check::CheckReport;

/// Run the self-check, the overlap gate, collisions and distribution, for CI
///
/// Exits 1 on any finding that fails its audit, unless it is accepted or in the backlog. It never
/// starts Claude Code and writes nothing, so it gives the same answer on every machine. In a commit
/// hook, a file that git does not track fails nothing.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet check
  skillvet check --format github
  skillvet check --format sarif --out skillvet.sarif")]
pub struct Args {
    #[command(flatten)]
    gate: GateFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let workspace = Workspace::open(Settings::resolve(args.gate.flags())?, Capture::Never)?;
    let mut check = Check::run(&workspace)?;
    check.excuse_drafts(&workspace)?;
    let report = CheckReport::new(&workspace, &check, backlog_command(&args.gate));
    // Neither SARIF nor a file is where a person looks for the next step.
    if args.output.format == Some(Format::Sarif) || args.output.out.is_some() {
        output::say_styled(&output::drawn(&report.upgrade_advice()));
    }
    args.output.emit(&report, Format::Text, Audience::Anyone)?;
    cautions::of(&workspace).iter().for_each(output::say);
    let sound = output::advise(&workspace.inventory.integrity);
    let exit = Exit::failing_if(!sound || check.failures() > 0);
    // The process is about to end, which frees a whole fleet sooner than dropping it does.
    std::mem::forget(workspace);
    Ok(exit)
}

/// `init --backlog`, with each flag of this call that bears on what is found.
fn backlog_command(GateFlags { repo, native, scorer, threshold, pairs }: &GateFlags) -> String {
    let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.to_string_lossy().into_owned());

    let flags = [
        ("--repo", path(&repo.repo)),
        ("--store", path(&repo.store)),
        ("--view", path(&repo.view)),
        ("--inventory", path(&native.inventory)),
        ("--scorer", scorer.scorer.map(|choice| choice.to_string())),
        ("--model", path(&scorer.model)),
        ("--threshold", threshold.map(|threshold| threshold.get().to_string())),
        ("--pairs", path(pairs)),
    ];
    let given = flags.into_iter().filter_map(|(flag, value)| Some(shell::option(flag, &value?)));
    ["skillvet init --backlog".to_owned()].into_iter().chain(given).collect::<Vec<_>>().join(" ")
}
