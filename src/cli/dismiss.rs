use color_eyre::Result;
use color_eyre::eyre::{bail, eyre};

use super::exit::Exit;
use super::flags::{NativeFlags, RepoFlags};
use super::output;
use super::ruling::{self, PairFlags};
use crate::model::Dismissal;
use crate::ops::{Dismissing, Edit};

/// Record that a pair is no overlap
///
/// The pair stays out of the queue until either description changes.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet dismiss --native release-notes --component shipyard:release-notes \\
    --reason 'Theirs shows the notes of Claude Code; ours drafts our own.'")]
pub struct Args {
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

pub fn run(args: Args) -> Result<Exit> {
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

    let mut workspace = ruling::open(&args.repo, &args.native)?;
    let pair = args.pair.resolve(&workspace)?;
    let earlier = workspace
        .store
        .as_ref()
        .and_then(|store| store.dismissal(&workspace.resolver().stored_as(store, &pair)));
    let verb = if earlier.is_some() { "refreshed" } else { "recorded" };
    let dismissing = Dismissing { pairs: vec![pair.clone()], reason: args.reason, as_of, date };
    let done = workspace.apply(Edit::Dismiss(dismissing), false)?;
    ruling::account_for(&workspace, &done);
    output::acknowledge(format_args!("{verb} dismissal {pair}"));
    Ok(Exit::Ok)
}
