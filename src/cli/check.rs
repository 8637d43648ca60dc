use color_eyre::Result;

use super::flags::{self, CandidateFlags, NativeFlags, OutputFlags, RepoFlags, ScorerFlags};
use super::{Exit, output};
use crate::ops::Workspace;
use crate::ops::check::Check;
use crate::ops::inventory::Capture;
use crate::report::{self, Format};

/// Run the self-check, the overlap gate, collisions and distribution, for CI
///
/// Exits 1 on any finding that fails its audit, unless it is accepted or in the backlog. It never
/// starts Claude Code and writes nothing, so it gives the same answer on every machine.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet check
  skillvet check --format github
  skillvet check --format sarif --out skillvet.sarif")]
pub struct Args {
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
    #[command(flatten)]
    scorer: ScorerFlags,
    #[command(flatten)]
    candidates: CandidateFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let settings = flags::settings(&[&args.repo, &args.native, &args.scorer, &args.candidates])?;
    let workspace = Workspace::open(settings, Capture::Never)?;
    let check = Check::run(&workspace)?;
    let report = report::check::render(&workspace, &check, args.output.format_or(Format::Text));
    output::emit(args.output.out.as_deref(), &report)?;
    let sound = output::advise(&workspace.inventory.integrity);
    let exit = if sound && check.failures() == 0 { Exit::Ok } else { Exit::Broken };
    // The process is about to end, which frees a whole fleet sooner than dropping it does.
    std::mem::forget(workspace);
    Ok(exit)
}
