//! The two gates: `check`, and the `self-check` that is part of it.

use std::path::PathBuf;

use color_eyre::Result;

use super::flags::{DegradedFlag, GateFlags, OutputFlags};
use super::locations::MachineFlags;
use super::output::{self, Exit};
use crate::audit::self_check::SelfCheckStatus;
use crate::model::shell;
use crate::ops::check::Check;
use crate::ops::inventory::Capture;
use crate::ops::self_check::{self, SelfCheckRequest};
use crate::ops::{Settings, cautions};
use crate::report::Format;
use crate::report::check::CheckReport;

/// Fail on unruled overlaps, stale rulings, collisions and skills that do not arrive, for CI
///
/// Exits 1 on any finding that fails its audit, and on a call that surely goes wrong, such as an
/// unknown name in an agent's `skills:`, unless it is accepted or in the backlog. It never
/// starts Claude Code and writes nothing, so it gives the same answer on every machine. In a commit
/// hook, a file that git does not track fails nothing. Tune it in .skillvet.toml, with `channels`,
/// `[severity]`, `fail_threshold` and `ignore_builtins`.
///
/// With --installed it checks this machine instead, against its Claude Code and your private rulings.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet check
  skillvet check --format github
  skillvet check --format sarif --out skillvet.sarif")]
pub struct CheckArgs {
    #[command(flatten)]
    gate: GateFlags,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn check(args: CheckArgs) -> Result<Exit> {
    let workspace = args.machine.open(args.gate.flags(), Capture::Never)?.with_usage();
    let mut check = Check::run(&workspace)?;
    check.excuse_drafts(&workspace)?;
    check.drop_repeats();
    let report = CheckReport::new(&workspace, &check, backlog_command(&args.gate));
    // Neither SARIF nor a file is where a person looks for the next step.
    if args.output.format == Some(Format::Sarif) || args.output.out.is_some() {
        output::say_styled(&output::drawn(&report.upgrade_advice()));
    }
    args.output.emit(&report, Format::Text, &workspace.settings.repo, workspace.target().audience())?;
    cautions::of(&workspace).iter().for_each(output::say);
    let sound = output::advise(&workspace.inventory.integrity);
    let exit = Exit::failing_if(!sound || check.failures() > 0);
    // The process is about to end, which frees a whole fleet sooner than dropping it does.
    drop(report);
    std::mem::forget((workspace, check));
    Ok(exit)
}

/// `init --backlog`, with each flag of this call that bears on what is found.
fn backlog_command(
    GateFlags { repo, native, scorer, threshold, fail_threshold, pairs }: &GateFlags,
) -> String {
    let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.to_string_lossy().into_owned());

    let flags = [
        ("--repo", path(&repo.repo)),
        ("--store", path(&repo.store)),
        ("--view", path(&repo.view)),
        ("--inventory", path(&native.inventory)),
        ("--scorer", scorer.scorer.map(|choice| choice.to_string())),
        ("--model", path(&scorer.model)),
        ("--threshold", threshold.map(|threshold| threshold.get().to_string())),
        ("--fail-threshold", fail_threshold.map(|threshold| threshold.get().to_string())),
        ("--pairs", path(pairs)),
    ];
    let given = flags.into_iter().filter_map(|(flag, value)| Some(shell::option(flag, &value?)));
    ["skillvet init --backlog".to_owned()].into_iter().chain(given).collect::<Vec<_>>().join(" ")
}

/// Check that the rulings are current, and agree with their page and the text in your skills
///
/// Exits 0 if they do, 1 on any error, and 3 on a pass with advisories or with no store. Warnings
/// change no exit code. Nothing is written.
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  skillvet self-check --cli-version 2.1.358
  skillvet self-check --deny-new --degraded-ok --format github")]
pub struct SelfCheckArgs {
    /// The current Claude Code version [default: ask `claude --version`; with --deny-new, the pin's]
    #[arg(long, value_name = "VERSION")]
    cli_version: Option<String>,
    /// The head commit of a repository from which a ruling read a marketplace plugin; may be repeated
    #[arg(long, value_name = "SHA")]
    upstream_sha: Vec<String>,
    /// Also fail on an unruled candidate, or a ruling of which either side has changed
    #[arg(long)]
    deny_new: bool,
    #[command(flatten)]
    gate: GateFlags,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    degraded: DegradedFlag,
}

pub fn self_check(args: SelfCheckArgs) -> Result<Exit> {
    let SelfCheckArgs { cli_version, upstream_sha: upstream, deny_new, .. } = args;
    let request = SelfCheckRequest { cli_version, upstream, deny_new };
    let settings = Settings::resolve(args.gate.flags())?;
    let target = args.machine.target(&settings)?;
    let repo = settings.repo.clone();
    let audited = self_check::command(settings, &target, request)?;
    let (check, out) = (&audited.audit, args.output.out.as_deref());
    if args.output.format_or(Format::Text) == Format::Text {
        let diagnostics = output::drawn(&check.diagnostics(&audited.findings));
        output::say_styled(&diagnostics);
        let kept = if out.is_some() { diagnostics } else { String::new() };
        output::emit(out, target.audience(), &(kept + &output::drawn(&check.results())))?;
    } else {
        args.output.emit(&audited, Format::Text, &repo, target.audience())?;
    }
    Ok(match check.status() {
        SelfCheckStatus::Ok => Exit::Ok,
        SelfCheckStatus::Degraded => args.degraded.exit(),
        SelfCheckStatus::Broken => Exit::Broken,
    })
}
