use std::path::PathBuf;
use std::sync::Arc;

use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::apply::ConsentFlags;
use super::flags::{DegradedFlag, HostFlag, OutputFlags, RepoFlags};
use super::output::{self, Exit};
use super::ruling;
use crate::audit::distribution::{Distribution, Trial};
use crate::model::Hosts;
use crate::ops::distribution::{self, Programs};
use crate::ops::inventory::Capture;
use crate::ops::{Audience, Settings, Target, Workspace, WrongCall};
use crate::report::Format;
use crate::report::explain::SkillExplanation;
use crate::sys::text;

const ONLY_A_REPOSITORY: &str = "`distribution` predicts what a repository delivers. For what has arrived on this \
    machine, and what has not, run `skillvet collisions --installed`";

/// Check that each skill arrives, exactly once, through `npx skills add` and through plugins
///
/// Predicts what the installer offers and what Claude Code loads from each plugin of the
/// marketplace, and compares both with the skills that the repository holds. Exits 1 on a defect
/// that nobody has accepted, and 3 when --verify could not run one of the real programs.
///
/// With --host, or `hosts` in .skillvet.toml, it also predicts what Codex, Copilot, Gemini and OpenCode load.
#[derive(Debug, Default, clap::Args)]
#[command(mut_arg("dry_run", |it| it.requires("fix")), mut_arg("yes", |it| it.requires("fix")))]
#[command(after_help = "Examples:
  skillvet distribution
  skillvet distribution --explain code-review
  skillvet distribution --host all
  skillvet distribution --fix --dry-run
  skillvet distribution --verify --degraded-ok
  skillvet distribution --json")]
pub struct Args {
    /// Tell one skill's fate in each channel, step by step; takes a name, PLUGIN:NAME or a path
    #[arg(long, value_name = "NAME", conflicts_with = "verify")]
    explain: Option<String>,
    /// Also run the real `skills`, `claude` and each --host, in a scratch home, and report where they differ
    #[arg(long)]
    verify: bool,
    /// Add missing quotes and make the other edits that are safe for every host; shows them and asks first
    #[arg(long, conflicts_with_all = ["explain", "verify", "format", "json", "out"])]
    fix: bool,
    #[command(flatten)]
    consent: ConsentFlags,
    /// The installer for --verify [default: skills on PATH]
    #[arg(long, value_name = "PATH")]
    skills: Option<PathBuf>,
    /// The Claude Code for --verify [default: claude on PATH]
    #[arg(long, value_name = "PATH")]
    claude: Option<PathBuf>,
    /// Taken like every other audit does, to say where that question is answered
    #[arg(long, hide = true)]
    installed: bool,
    #[command(flatten)]
    host: HostFlag,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    degraded: DegradedFlag,
}

pub fn run(args: Args) -> Result<Exit> {
    ensure!(!args.installed, WrongCall(ONLY_A_REPOSITORY.to_owned()));
    let settings = Settings::resolve(args.repo.flags())?;
    let programs = Programs { skills: args.skills, claude: args.claude.or_else(|| settings.claude.clone()) };
    let held = args.host.hosts().or(&settings.hosts);
    let mut workspace = Workspace::open_parts(settings, Target::Repository.parts(), Capture::Never)?;
    if args.fix {
        return fix(&mut workspace, &held.or(&Hosts::all()), args.consent);
    }
    let mut audited = distribution::audit(&workspace, &held, args.verify.then_some(&programs))?;
    audited.findings.reopen_backlog();

    let repo = &workspace.settings.repo;
    if let Some(name) = &args.explain {
        let explanation =
            SkillExplanation::of(&audited, name).ok_or_else(|| unknown(name, &audited.audit))?;
        return args.output.emit(&explanation, Format::Text, repo, Audience::Anyone).map(|()| Exit::Ok);
    }
    args.output.emit(&audited, Format::Text, repo, Audience::Anyone)?;
    for problem in audited.audit.trials.iter().flatten().filter_map(Trial::problem) {
        output::say(format_args!("degraded: {problem}"));
    }
    Ok(match audited.failures() {
        0 if args.verify && !audited.audit.is_verified() => args.degraded.exit(),
        failures => Exit::failing_if(failures > 0),
    })
}

fn fix(workspace: &mut Workspace, hosts: &Hosts, consent: ConsentFlags) -> Result<Exit> {
    let fixing = distribution::fix::prepare_all(workspace, hosts)?;
    output::print_diff(&fixing.prepared.plan.diff(&workspace.settings.repo))?;
    fixing.remarks.iter().try_for_each(output::line)?;
    let files = text::count(fixing.prepared.plan.changes.len(), "file");
    if fixing.prepared.plan.is_empty() {
        output::line("nothing to change: no finding has an edit that is safe to make for you")?;
    } else if consent.is_given(&files)? {
        let before = Arc::clone(&workspace.fleet);
        let done = workspace.commit(fixing.prepared)?;
        ruling::warn_about(&done);
        output::acknowledge(format_args!(
            "wrote {files}; `skillvet distribution {}` shows what is left",
            hosts.flag()
        ));
        ruling::remind_of_bumps(&before, workspace, &done);
    }
    Ok(Exit::Ok)
}

fn unknown(typed: &str, distribution: &Distribution) -> WrongCall {
    let names: Vec<&str> = distribution.skills.iter().map(|skill| skill.name.as_str()).collect();
    let hint = match similar::get_close_matches(typed, &names, 3, 0.6) {
        near if near.is_empty() => "`skillvet distribution --json` lists them all".to_owned(),
        near => format!("the closest: {}", text::quoted(near)),
    };
    WrongCall(format!("no SKILL.md in this repository goes by `{typed}`; {hint}"))
}
