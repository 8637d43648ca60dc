//! `rule` and `dismiss`, and how any command accounts for a change that it made.

use clap::builder::BoolishValueParser;
use color_eyre::Result;
use color_eyre::eyre::{bail, ensure, eyre};

use super::flags::{self, NativeFlags, RepoFlags};
use super::output::{self, Exit};
use crate::model::{Class, Dismissal, Integration, Kind, Pair, Routing, Verdict};
use crate::ops::inventory::Capture;
use crate::ops::{Dismissing, Done, Edit, EditError, RulingDraft, Settings, Workspace};
use crate::sys::text;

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
pub struct RuleArgs {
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
    /// Record the verdict, and keep it out of the skill
    #[arg(long)]
    no_bake: bool,
    /// Take back an earlier --no-bake
    #[arg(long, conflicts_with = "no_bake")]
    bake: bool,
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

pub fn rule(args: RuleArgs) -> Result<Exit> {
    let mut workspace = open(&args.repo, &args.native)?;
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
        no_bake: args.no_bake || (!args.bake && earlier.is_some_and(|row| row.no_bake)),
    }));
    let verb = if earlier.is_some() { "updated" } else { "recorded" };
    if args.dry_run {
        let prepared = workspace.prepare(&edit, args.overwrite)?;
        output::print_diff(&prepared.plan.diff(&workspace.settings.repo))?;
        return Ok(Exit::Ok);
    }
    let done = workspace.apply(edit, args.overwrite)?;
    account_for(&workspace, &done);
    output::acknowledge(format_args!("{verb} ruling {pair}: {}", args.verdict));
    Ok(Exit::Ok)
}

/// Record that a pair is no overlap
///
/// The pair stays out of the queue until either description changes.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet dismiss --native release-notes --component shipyard:release-notes \\
    --reason 'Theirs shows the notes of Claude Code; ours drafts our own.'")]
pub struct DismissArgs {
    #[command(flatten)]
    pair: PairFlags,
    /// Why the two do not overlap, in at most 300 characters
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// The Claude Code version that this holds for [default: the inventory's]
    #[arg(long, value_name = "VERSION")]
    as_of: Option<String>,
    /// The day of the ruling [default: today]
    #[arg(long, value_name = "YYYY-MM-DD")]
    date: Option<String>,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
}

pub fn dismiss(args: DismissArgs) -> Result<Exit> {
    // The Python tool exits 1 on a bad value, so these are not left to the argument parser.
    let as_of = args.as_of.map(|typed| typed.parse().map_err(|why| eyre!("--as-of: {why}"))).transpose()?;
    let day = |typed: String| {
        typed.trim().parse().map_err(|_| eyre!("--date: `{typed}` is not a day; write it as YYYY-MM-DD"))
    };
    let date = args.date.map(day).transpose()?;
    let length = args.reason.trim().chars().count();
    if length > Dismissal::REASON_LIMIT {
        bail!("--reason has {length} characters; shorten it to at most {}", Dismissal::REASON_LIMIT);
    }

    let mut workspace = open(&args.repo, &args.native)?;
    let pair = args.pair.resolve(&workspace)?;
    let (store, resolver) = (workspace.store.as_ref(), workspace.resolver());
    let earlier = store.and_then(|store| store.dismissal(&resolver.stored_as(store, &pair)));
    let verb = if earlier.is_some() { "refreshed" } else { "recorded" };
    let dismissing = Dismissing { pairs: vec![pair.clone()], reason: args.reason, as_of, date };
    let done = workspace.apply(Edit::Dismiss(dismissing), false)?;
    account_for(&workspace, &done);
    output::acknowledge(format_args!("{verb} dismissal {pair}"));
    Ok(Exit::Ok)
}

#[derive(Debug, clap::Args)]
struct PairFlags {
    /// The native surface, by its name or an alias
    #[arg(long, value_name = "NAME")]
    native: String,
    /// Our component, as PLUGIN:NAME or by its path
    #[arg(long, value_name = "PLUGIN:NAME")]
    component: String,
    /// Which component, where one name fits several [default: the skill]
    #[arg(long, value_parser = flags::one_of::<Kind>())]
    kind: Option<Kind>,
    /// Which surface, where one name fits several or no inventory lists it
    #[arg(long, value_parser = flags::one_of::<Class>())]
    class: Option<Class>,
}

impl PairFlags {
    fn resolve(&self, workspace: &Workspace) -> Result<Pair> {
        let component = workspace.fleet.lookup(self.component.trim(), self.kind)?.id.clone();
        Ok(workspace.typed_pair(&self.native, self.class, component)?)
    }
}

/// The repository, which has to have a store.
fn open(repo: &RepoFlags, native: &NativeFlags) -> Result<Workspace> {
    let workspace = Workspace::open(Settings::resolve(native.over(repo.flags()))?, Capture::Run)?;
    ensure!(workspace.store.is_some(), EditError::NoStore(workspace.settings.store.clone()));
    output::advise(&workspace.inventory.integrity);
    Ok(workspace)
}

/// Says on stderr which files a change wrote, and anything else that happened on the way.
pub fn account_for(workspace: &Workspace, done: &Done) {
    warn_about(done);
    for change in &done.plan.changes {
        let verb = if change.after.is_some() { "wrote" } else { "removed" };
        output::say(format_args!("{verb} {}", text::slashed(workspace.settings.shown(&change.path))));
    }
    done.skipped.iter().for_each(|skipped| output::say(format_args!("note: {skipped}")));
}

/// Says on stderr what else happened before and after a change landed.
pub fn warn_about(done: &Done) {
    done.recovered.iter().for_each(|recovered| output::say(format_args!("first {recovered}")));
    done.unread.iter().for_each(|error| {
        output::say(format_args!("warning: the change was made, but reading it back failed: {error}"))
    });
}
