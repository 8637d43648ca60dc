use color_eyre::Result;

use super::flags::GateFlags;
use super::output::{self, Exit};
use super::ruling;
use crate::ops::check::Check;
use crate::ops::inventory::Capture;
use crate::ops::{Edit, Settings, Workspace};
use crate::sys::text;

/// Create the store, the view and the pinned inventory
///
/// Whatever of them exists is kept, so it is safe to run again. After an upgrade of skillvet, run it
/// with --backlog to put off whatever the new version finds.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet init
  skillvet init --backlog       Start green: only new findings fail `check`")]
pub struct Args {
    /// List today's candidates and findings as a backlog, which fails no gate and is no verdict
    #[arg(long)]
    backlog: bool,
    #[command(flatten)]
    gate: GateFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut workspace = Workspace::open(Settings::resolve(args.gate.flags())?, Capture::Run)?;
    if !output::advise(&workspace.inventory.integrity) {
        return Ok(Exit::Broken);
    }
    workspace.fleet.findings.iter().for_each(output::warn);
    let backlog = args.backlog.then(|| Check::backlog(&workspace)).transpose()?;
    let waiting = backlog.as_ref().map(|entries| text::count(entries.len(), "finding"));
    let waiting = waiting.map(|findings| format!(", with {findings} in the backlog")).unwrap_or_default();
    let verb = if workspace.store.is_some() { "kept" } else { "created" };

    let done = workspace.apply(Edit::Init { backlog }, false)?;
    ruling::account_for(&workspace, &done);
    let store = text::slashed(workspace.settings.shown(&workspace.settings.store));
    let read = workspace.fleet.summary();
    output::acknowledge(format_args!("{verb} the store {store} for {read}{waiting}"));
    output::say(
        "next: rule on the candidates with `skillvet`, commit these files, and run `skillvet check` in CI",
    );
    Ok(Exit::Ok)
}
