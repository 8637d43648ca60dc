use std::io::Write;

use color_eyre::Result;

use super::flags::{self, DegradedFlag, NativeFlags, OutputFlags, RepoFlags};
use super::{Exit, output};
use crate::audit::self_check::{Current, Status};
use crate::fleet::Fleet;
use crate::model::Version;
use crate::ops::Settings;
use crate::ops::inventory::{self, Capture};
use crate::ops::upkeep::Checkup;
use crate::report::{self, Format};
use crate::store::Store;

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
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    degraded: DegradedFlag,
}

pub fn run(args: Args) -> Result<Exit> {
    let settings = flags::settings(&[&args.repo, &args.native])?;
    let checkup = match Store::load(&settings.store) {
        Ok(Some(store)) => {
            let fleet = Fleet::scan(&settings.repo, &settings.ignore)?;
            let inventory = inventory::load(&settings, Capture::Never)?;
            let current = Current { version: version(&args, &settings), upstream: args.upstream_sha.clone() };
            Checkup::of(&settings, &fleet, &store, &inventory, &current)
        }
        Ok(None) => Checkup::without_store(&settings),
        Err(error) => Checkup::unreadable(&settings, error),
    };
    show(&checkup, &args.output)?;
    Ok(match checkup.status() {
        Status::Ok => Exit::Ok,
        Status::Degraded => Exit::degraded(args.degraded),
        Status::Broken => Exit::Broken,
    })
}

fn version(args: &Args, settings: &Settings) -> Result<Version, String> {
    match args.cli_version.as_deref().filter(|typed| !typed.is_empty()) {
        Some(typed) => Version::find(typed).ok_or_else(|| format!("--cli-version `{typed}` is not one")),
        None => inventory::installed_version(settings)
            .map_err(|error| error.to_string())?
            .ok_or_else(|| "there is no `claude` to ask".to_owned()),
    }
}

fn show(checkup: &Checkup, flags: &OutputFlags) -> Result<()> {
    let format = flags.format_or(Format::Text);
    let mut report = report::self_check::render(checkup, format);
    if format == Format::Text {
        let diagnostics = report::self_check::diagnostics(checkup);
        let _ = anstream::stderr().write_all(diagnostics.as_bytes());
        if flags.out.is_some() {
            report.insert_str(0, &diagnostics);
        }
    }
    output::emit(flags.out.as_deref(), &report)
}
