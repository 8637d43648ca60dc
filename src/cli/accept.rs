use color_eyre::Result;

use super::collisions::ComparisonFlags;
use super::flags::{self, HostFlag, NativeFlags, RepoFlags, ScorerFlags};
use super::locations::MachineFlags;
use super::output::{self, Exit};
use super::{manual, ruling};
use crate::model::{Acceptance, Decision};
use crate::ops::accept::{self, Chosen, Selection};
use crate::ops::inventory::Capture;
use crate::ops::{Edit, Settings, Target, Workspace};

/// Record that a collision, distribution or synergy finding is intended
///
/// The finding stays quiet until the facts behind it change. A ruling on a repository's own
/// components goes in its store; one on what is installed, or on a synergy finding that `check` does
/// not report, in your private store.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet accept --rule builtin-name --name commit --reason 'Everyone types shipyard:commit.'
  skillvet accept --home ~ --rule description-overlap --name 'a:test / b:test' \\
    --verdict complementary --reason 'One is for Go, one for Rust.'")]
pub struct Args {
    /// The finding's rule, as in `warning[RULE]: NAME`
    #[arg(long)]
    rule: String,
    /// The finding's name; may be repeated
    #[arg(long, required_unless_present = "all")]
    name: Vec<String>,
    /// Every finding of this rule
    #[arg(long, conflicts_with = "name")]
    all: bool,
    /// Why, for whoever reads the ruling next
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// The ruling, where it is more than "this is intended"
    #[arg(long, visible_alias = "decision", value_parser = flags::explained(Decision::meaning))]
    verdict: Option<Decision>,
    /// The observable event that calls for another look
    #[arg(long, value_name = "TEXT")]
    trigger: Option<String>,
    #[command(flatten)]
    locations: MachineFlags,
    #[command(flatten)]
    comparison: ComparisonFlags,
    #[command(flatten)]
    host: HostFlag,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
    #[command(flatten)]
    scorer: ScorerFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let rule = manual::find_rule(&args.rule)?;
    let decision = accept::decision(rule, args.verdict)?;
    let mut settings = Settings::resolve(args.scorer.over(args.native.over(args.repo.flags())))?;
    let listed = args.comparison.apply(&mut settings)?;
    let mut workspace = Workspace::open(settings, Capture::Run)?;
    let machine = Target::Installed(args.locations.resolve(&workspace.settings)?);
    let repository = args.repo.repo.as_ref().map(|_| Target::Repository);
    let target = if args.locations.any() { Some(machine.clone()) } else { repository };
    let Chosen { store_kind, findings: chosen, misses_the_gate } =
        Selection { rule, names: &args.name, target, machine, listed: &listed, hosts: args.host.hosts() }
            .find(&workspace)?;
    let date = workspace.settings.today;
    let accept = |finding| Acceptance::of(finding, decision, &args.reason, args.trigger.clone(), date);
    let done = workspace.commit_edit(Edit::Accept(store_kind, chosen.iter().map(accept).collect()), false)?;
    ruling::account_for(&workspace, &done);
    for finding in chosen {
        output::acknowledge(format_args!("recorded {} {}: {decision}", rule.id, finding.name));
    }
    if misses_the_gate {
        output::say(
            "That ruling is private, and `check` reads none. For CI, run `skillvet init` and accept it again.",
        );
    }
    Ok(Exit::Ok)
}
