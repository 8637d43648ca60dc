use clap::builder::BoolishValueParser;
use color_eyre::Result;

use super::exit::Exit;
use super::flags::{self, NativeFlags, RepoFlags};
use super::output;
use super::ruling::{self, PairFlags};
use crate::model::{Integration, Routing, Verdict};
use crate::ops::{Edit, RulingDraft};

/// Record a verdict on a pair, as the screen's form does
///
/// The row, the view and the skill's Boundary section land together or not at all. A second
/// ruling on a pair replaces the first.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet rule --native simplify --component workbench:tidy --verdict complementary \\
    --reason 'Theirs tidies one change; ours sweeps a branch.' \\
    --trigger 'simplify learns to sweep a branch' \\
    --theirs 'the change in hand' --ours 'a whole branch' --writes")]
pub struct Args {
    #[command(flatten)]
    pair: PairFlags,
    /// Which side should do the job
    #[arg(long, value_parser = flags::one_of::<Verdict>())]
    verdict: Verdict,
    /// Why, for whoever reads the ruling next
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// The observable event that calls for another look; a date alone is refused
    #[arg(long, value_name = "TEXT")]
    trigger: String,
    /// What the native surface is for
    #[arg(long, value_name = "TEXT")]
    theirs: Option<String>,
    /// What our component is for
    #[arg(long, value_name = "TEXT")]
    ours: Option<String>,
    /// Whether the native surface writes files
    #[arg(long, value_name = "yes|no", num_args = 0..=1, default_missing_value = "yes", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    writes: Option<bool>,
    /// How our component acts on the verdict [default: the first that the row may take]
    #[arg(long, value_parser = flags::one_of::<Integration>())]
    integration: Option<Integration>,
    /// A line of evidence to add to the inventory's; may be repeated
    #[arg(long, value_name = "TEXT")]
    evidence: Vec<String>,
    /// With --class marketplace-plugin: the commit at which you read that plugin
    #[arg(long, value_name = "SHA")]
    upstream_sha: Option<String>,
    /// Also add the pair to the repository's seeded pairs
    #[arg(long)]
    seed: bool,
    /// Rewrite baked text even where a person has edited it
    #[arg(long)]
    overwrite: bool,
    /// Print the diff and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut workspace = ruling::open(&args.repo, &args.native)?;
    let pair = args.pair.resolve(&workspace)?;
    let earlier =
        workspace.store.as_ref().and_then(|store| store.row(&workspace.resolver().stored_as(store, &pair)));

    let edit = Edit::Rule(Box::new(RulingDraft {
        pair: pair.clone(),
        verdict: args.verdict,
        reason: args.reason,
        trigger: args.trigger,
        integration: args.integration,
        routing: Routing { theirs: args.theirs, ours: args.ours, writes: args.writes }
            .or(earlier.map(|row| &row.routing)),
        evidence: args.evidence,
        upstream_commit: args.upstream_sha,
        seed: args.seed,
    }));
    let verb = if earlier.is_some() { "updated" } else { "recorded" };
    if args.dry_run {
        let prepared = workspace.prepare(&edit, args.overwrite)?;
        output::print_diff(&prepared.plan.diff(&workspace.settings.repo))?;
        return Ok(Exit::Ok);
    }
    let done = workspace.apply(edit, args.overwrite)?;
    ruling::account_for(&workspace, &done);
    output::acknowledge(format_args!("{verb} ruling {pair}: {}", args.verdict));
    Ok(Exit::Ok)
}
