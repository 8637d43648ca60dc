use std::path::{Path, PathBuf};

use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::flags::{self, GateFlags};
use super::output::{self, Exit};
use super::ruling;
use crate::bake::BakePolicy;
use crate::model::Channel;
use crate::ops::check::Check;
use crate::ops::inventory::Capture;
use crate::ops::{Edit, Flags, Settings, Setup, Workspace, WrongCall};
use crate::sys::text;

/// Start keeping rulings in this repository
///
/// Creates the store, a page that lists the rulings, and the list of built-ins that CI compares with.
/// Whatever of them exists is kept, so it is safe to run again. --channels, --bake and --dir go into .skillvet.toml,
/// as do --store and --view for a repository's first store. After an upgrade of skillvet, run it with
/// --backlog to put off whatever the new version finds.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet init
  skillvet init --backlog       Start green: only new findings fail `check`
  skillvet init --bake never --dir .skillvet
  skillvet init --channels plugins,installer")]
// That was an abbreviation of it before there was a --channels.
#[command(mut_arg("claude", |flag| flag.alias("c")))]
pub struct Args {
    /// List today's candidates and findings as a backlog, which does not fail `check` and is no verdict
    // The aliases were abbreviations of it before there was a --bake.
    #[arg(long, aliases = ["b", "ba"])]
    backlog: bool,
    /// When a verdict is written into its skill [default: on-rule]
    #[arg(long, value_name = "WHEN", value_parser = flags::explained(BakePolicy::meaning))]
    bake: Option<BakePolicy>,
    /// How people install this repository; a finding about another way is only a note [default: as the README says]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = flags::explained(Channel::meaning))]
    channels: Option<Vec<Channel>>,
    /// Keep all of skillvet's files in this folder, from the repository's root, and not under docs/
    #[arg(long, value_name = "DIR", value_parser = Setup::folder, conflicts_with_all = ["store", "view"])]
    dir: Option<PathBuf>,
    #[command(flatten)]
    gate: GateFlags,
}

/// The settings that the flags ask for, with what the config should remember of them.
fn settings(args: &Args) -> Result<Settings> {
    let (settings, setup) = (
        Settings::resolve(args.gate.flags())?,
        Setup { bake: args.bake, channels: args.channels.clone(), ..Setup::default() },
    );
    let usual = Settings::resolve(Flags { store: None, view: None, ..args.gate.flags() })?;
    if let Some(folder) = &args.dir {
        let moved = settings.set_up(&setup.in_folder(folder))?;
        let message = format!(
            "this repository has a store at {} already; move its files, and name them as `store` and `view` in .skillvet.toml",
            text::slashed(usual.shown(&usual.store))
        );
        ensure!(moved.store == usual.store || !usual.store.exists(), WrongCall(message));
        return Ok(moved);
    }
    // A second store is a script's own affair, and no reason to send every other command there.
    let is_first = !usual.store.exists() && !settings.store.exists() && usual.unanswered()?.place;
    let is_kept = is_first && settings.store.starts_with(&settings.repo);
    let named = |typed: &Path, usual: &Path| {
        Some(settings.shown(typed).to_owned()).filter(|path| is_kept && typed != usual && path.is_relative())
    };
    let (store, view) = (named(&settings.store, &usual.store), named(&settings.view, &usual.view));
    Ok(settings.set_up(&Setup { store, view, ..setup })?)
}

pub fn run(args: Args) -> Result<Exit> {
    let mut workspace = Workspace::open(settings(&args)?, Capture::Run)?;
    if !output::advise(&workspace.inventory.integrity) {
        return Ok(Exit::Broken);
    }
    workspace.reading_findings().iter().for_each(output::warn);
    let backlog = args.backlog.then(|| Check::backlog(&workspace)).transpose()?;
    let waiting = backlog.as_ref().map(|entries| text::count(entries.len(), "finding"));
    let waiting = waiting.map(|findings| format!(", with {findings} in the backlog")).unwrap_or_default();
    let verb = if workspace.store.is_some() { "kept" } else { "created" };

    let done = workspace.commit_edit(Edit::Init { backlog }, false)?;
    ruling::account_for(&workspace, &done);
    let store = text::slashed(workspace.settings.shown(&workspace.settings.store));
    let read = workspace.fleet.summary();
    output::acknowledge(format_args!("{verb} the store {store} for {read}{waiting}"));
    output::say(
        "next: rule on the candidates with `skillvet`, commit these files, and run `skillvet check` in CI",
    );
    Ok(Exit::Ok)
}
