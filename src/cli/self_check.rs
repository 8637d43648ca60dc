use color_eyre::Result;

use super::exit::Exit;
use super::flags::{self, CandidateFlags, DegradedFlag, NativeFlags, OutputFlags, RepoFlags, ScorerFlags};
use super::output;
use crate::audit::self_check::Status;
use crate::ops::Audience;
use crate::ops::upkeep::{Checkup, Request};
use crate::report::{self, Format};

/// Check that the store, its view and the baked text agree, and that the rulings are current
///
/// Exits 0 if they do, 1 on any error, and 3 on a pass with advisories or with no store. Warnings
/// change no exit code. Nothing is written.
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  skillvet self-check --cli-version 2.1.358
  skillvet self-check --deny-new --degraded-ok --format github")]
pub struct Args {
    /// The current Claude Code version [default: ask `claude --version`; with --deny-new, the pin's]
    #[arg(long, value_name = "VERSION")]
    cli_version: Option<String>,
    /// The head commit of a repository that `upstream-source` rows were read from; may be repeated
    #[arg(long, value_name = "SHA")]
    upstream_sha: Vec<String>,
    /// Also fail on an unruled candidate, a resurfaced dismissal or a row due for recheck
    #[arg(long)]
    deny_new: bool,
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
    #[command(flatten)]
    degraded: DegradedFlag,
}

pub fn run(args: Args) -> Result<Exit> {
    let settings = flags::settings(&[&args.repo, &args.native, &args.scorer, &args.candidates])?;
    let request =
        Request { cli_version: args.cli_version, upstream: args.upstream_sha, deny_new: args.deny_new };
    let checkup = Checkup::run(settings, request)?;
    show(&checkup, &args.output)?;
    Ok(match checkup.status() {
        Status::Ok => Exit::Ok,
        Status::Degraded => Exit::degraded(args.degraded),
        Status::Broken => Exit::Broken,
    })
}

fn show(checkup: &Checkup, flags: &OutputFlags) -> Result<()> {
    let format = flags.format_or(Format::Text);
    let mut report = report::self_check::render(checkup, format);
    if format == Format::Text {
        let diagnostics = report::self_check::diagnostics(checkup);
        output::say_styled(&diagnostics);
        if flags.out.is_some() {
            report.insert_str(0, &diagnostics);
        }
    }
    output::emit(flags.out.as_deref(), Audience::Anyone, &report)
}
