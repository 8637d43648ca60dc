use color_eyre::Result;

use super::flags::{DegradedFlag, GateFlags, OutputFlags};
use super::output::{self, Exit};
use crate::audit::self_check::SelfCheckStatus;
use crate::ops::self_check::{self, SelfCheckRequest};
use crate::ops::{Audience, Settings};
use crate::report::Format;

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
    gate: GateFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    degraded: DegradedFlag,
}

pub fn run(args: Args) -> Result<Exit> {
    let Args { cli_version, upstream_sha: upstream, deny_new, .. } = args;
    let request = SelfCheckRequest { cli_version, upstream, deny_new };
    let audited = self_check::command(Settings::resolve(args.gate.flags())?, request)?;
    let (check, out) = (&audited.audit, args.output.out.as_deref());
    if args.output.format_or(Format::Text) == Format::Text {
        let diagnostics = output::drawn(&check.diagnostics(&audited.findings));
        output::say_styled(&diagnostics);
        let kept = if out.is_some() { diagnostics } else { String::new() };
        output::emit(out, Audience::Anyone, &(kept + &output::drawn(&check.results())))?;
    } else {
        args.output.emit(&audited, Format::Text, Audience::Anyone)?;
    }
    Ok(match check.status() {
        SelfCheckStatus::Ok => Exit::Ok,
        SelfCheckStatus::Degraded => args.degraded.exit(),
        SelfCheckStatus::Broken => Exit::Broken,
    })
}
