//! `collisions`, with the flags that `accept` shares and the answer for other hosts that `why` shares.

use std::io::{IsTerminal, stdout};
use std::path::PathBuf;

use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::flags::{HostFlag, NativeFlags, OutputFlags, RepoFlags, ScorerFlags};
use super::inventory;
use super::locations::MachineFlags;
use super::output::{self, Exit};
use crate::audit::collision::{Answer, CollisionOptions};
use crate::audit::hosts::HostCollisions;
use crate::host::claude::Extra;
use crate::model::Threshold;
use crate::ops::inventory::Capture;
use crate::ops::{Audience, Audited, Part, Settings, Target, Workspace, WrongCall, collisions, hosts};
use crate::report::{Format, markdown};

/// Say which skill runs and why: contested names, competing descriptions, install health
///
/// Reads what is installed, or with --repo alone a repository's own components. Prints text on a
/// terminal and Markdown elsewhere. Exits 1 on an error or warning that nobody has ruled on, and
/// 2 on any bad input.
///
/// With --host it answers for the folders of Codex, Copilot, Gemini or OpenCode, in place of Claude Code's.
#[derive(Debug, Default, clap::Args)]
#[command(mut_arg("host", |it| it.conflicts_with_all(FOR_CLAUDE_CODE).conflicts_with_all(["assets", "since", "builtin_names", "overlap"])))]
#[command(after_help = "Examples:
  skillvet collisions
  skillvet collisions --name review
  skillvet collisions --host codex
  skillvet collisions --extra pack=../skill-pack
  skillvet collisions --repo . --format sarif")]
pub struct Args {
    /// Say whether this name is free, and what runs when it is typed
    #[arg(long)]
    name: Option<String>,
    /// List every plugin's components, servers and hooks
    #[arg(long)]
    assets: bool,
    /// An older list of built-ins, to say which of their names are new since
    #[arg(long, value_name = "FILE")]
    since: Option<PathBuf>,
    #[command(flatten)]
    comparison: ComparisonFlags,
    #[command(flatten)]
    host: HostFlag,
    #[command(flatten)]
    locations: MachineFlags,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
    #[command(flatten)]
    scorer: ScorerFlags,
    #[command(flatten)]
    output: OutputFlags,
}

/// What decides whether something is a finding, so `accept` takes them too.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Collisions")]
pub struct ComparisonFlags {
    /// More names that the host uses, one a line
    #[arg(long, value_name = "FILE")]
    builtin_names: Option<PathBuf>,
    /// The score from which descriptions compete [default: 0.5]
    #[arg(long, value_name = "SCORE")]
    overlap: Option<Threshold>,
}

impl ComparisonFlags {
    /// Puts `--overlap` into the settings, and returns the names of `--builtin-names`.
    pub fn apply(&self, settings: &mut Settings) -> Result<Vec<String>> {
        settings.overlap = self.overlap.map(Threshold::get).or(settings.overlap);
        Ok(self.builtin_names.as_deref().map(collisions::read_names).transpose()?.unwrap_or_default())
    }
}

pub fn run(args: Args) -> Result<Exit> {
    // Exit 1 has to mean findings, or a script could not tell them from a mistyped path.
    audit(&args).map_err(|error| WrongCall(format!("{error:#}")).into())
}

fn audit(args: &Args) -> Result<Exit> {
    let mut settings = Settings::resolve(args.scorer.over(args.native.over(args.repo.flags())))?;
    let out = args.output.out.as_deref();
    let on_terminal = out.is_none() && stdout().is_terminal();
    let format = args.output.format_or(if on_terminal { Format::Text } else { Format::Markdown });
    if !args.host.hosts().is_empty() {
        let repo = settings.repo.clone();
        let audited = on_hosts(settings, &args.locations, &args.host, args.name.as_deref())?;
        args.output.emit(&audited, format, &repo, Audience::Owner)?;
        return Ok(Exit::failing_if(audited.failures() > 0));
    }
    let listed = args.comparison.apply(&mut settings)?;
    let target = target(args, &settings)?;
    let workspace =
        Workspace::open_parts(settings, &[target.parts(), &[Part::Inventory]].concat(), Capture::Run)?;
    let earlier = args.since.as_deref().map(inventory::read_named).transpose()?;
    let (ranker, hint) = workspace.ranker()?;
    hint.into_iter().chain(workspace.inventory.integrity.explanation()).for_each(output::say);

    let usual = collisions::options(&workspace, &ranker);
    let options = CollisionOptions { earlier: earlier.as_ref(), listed: &listed, ..usual };
    let mut audited = collisions::audit_with_use(&workspace, &target, options)?;
    audited.audit.shows_assets = args.assets;
    if let Some(name) = &args.name {
        let answer = Answer::of(name, &audited.audit.loadout, &workspace.inventory, &listed);
        audited.audit.narrow(answer, &mut audited.findings);
    }

    audited.audit.emptiness().filter(|_| format != Format::Text).into_iter().for_each(output::say);
    if format == Format::Markdown {
        let report = markdown::draw(&audited.audit.script_markdown(&audited.findings));
        output::emit(out, target.audience(), &report)?;
    } else {
        args.output.emit(&audited, format, &workspace.settings.repo, target.audience())?;
    }
    Ok(Exit::failing_if(audited.failures() > 0))
}

/// The locations that only Claude Code has.
pub const FOR_CLAUDE_CODE: [&str; 3] = ["managed", "plugins_root", "extra"];

/// What other hosts load on this machine, or with a `name` what they make of that.
pub fn on_hosts(
    settings: Settings,
    machine: &MachineFlags,
    host: &HostFlag,
    name: Option<&str>,
) -> Result<Audited<HostCollisions>> {
    let hosts = host.hosts();
    let of_repository =
        format!("--host reads this machine; for a repository, run `skillvet distribution {}`", hosts.flag());
    ensure!(!settings.flags.name_a_repository(), WrongCall(of_repository));
    let locations = machine.resolve(&settings)?;
    hosts::audit(&Workspace::open_parts(settings, &[], Capture::Never)?, &locations, &hosts, name)
}

/// Beside a location, `--repo` is one more folder that is not installed.
fn target(args: &Args, settings: &Settings) -> Result<Target> {
    if args.repo.repo.is_some() && !args.locations.any() {
        return Ok(Target::Repository);
    }
    let mut locations = args.locations.resolve(settings)?;
    locations.extra.extend(args.repo.repo.clone().map(|folder| Extra { label: "repo".to_owned(), folder }));
    Ok(Target::Installed(locations))
}
