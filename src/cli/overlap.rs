//! `detect` and `report`: one search for overlap, printed for scripts or for people.

use std::sync::Arc;

use color_eyre::Result;

use super::flags::{DegradedFlag, OutputFlags, SearchFlags};
use super::locations::MachineFlags;
use super::output::{self, Exit};
use crate::native::ReadStatus;
use crate::ops::inventory::Capture;
use crate::ops::{Detected, cautions};
use crate::report::overview::detect_json;
use crate::report::{Format, json};
use crate::store;

/// List the pairs that may overlap, as JSON
///
/// Exits 0 whatever it finds; 3 if the list of built-ins is old or partial, and 1 if it is broken.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet detect --out candidates.json
  skillvet detect --scorer lexical --threshold 0.25 --top-k 10")]
pub struct DetectArgs {
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    degraded: DegradedFlag,
}

/// Runs the search, and says on stderr whatever stood in its way.
fn search(flags: &SearchFlags, machine: &MachineFlags) -> Result<Detected> {
    let detected = Detected::of(machine.open(flags.flags(), Capture::Run)?.with_usage())?;
    let workspace = &detected.workspace;
    let interrupted = store::interrupted(&workspace.fleet.root).map(|change| change.finding());
    interrupted.iter().chain(&detected.reading).for_each(output::warn);
    cautions::of_ignored_builtins(workspace).for_each(output::say);
    detected.hint.iter().for_each(output::say);
    Ok(detected)
}

pub fn detect(args: DetectArgs) -> Result<Exit> {
    let detected = search(&args.search, &args.machine)?;
    let (inventory, audience) =
        (Arc::clone(&detected.workspace.inventory), detected.workspace.target().audience());
    match args.output.format_or(Format::Json) {
        Format::Json => {
            detected.findings.turned_off.notice().into_iter().for_each(output::say);
            output::emit(args.output.out.as_deref(), audience, &json::pretty(detect_json(&detected)))?
        }
        format => {
            let overview = detected.overview()?;
            args.output.emit(&overview, format, &overview.detected.workspace.settings.repo, audience)?
        }
    }

    let integrity = &inventory.integrity;
    Ok(match output::advise(integrity) {
        false => Exit::Broken,
        true if integrity.status == ReadStatus::Ok => Exit::Ok,
        true => args.degraded.exit(),
    })
}

/// Print which of your skills may do a built-in's job, and how your rulings stand
///
/// Also says how far the list of built-ins can be trusted, whether the descriptions fit their budget,
/// and where each fact came from.
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  skillvet report
  skillvet report --installed
  skillvet report --format markdown --out overlap.md")]
pub struct ReportArgs {
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    output: OutputFlags,
}

impl ReportArgs {
    pub fn of(machine: MachineFlags) -> ReportArgs {
        ReportArgs { machine, ..ReportArgs::default() }
    }
}

pub fn report(args: ReportArgs) -> Result<Exit> {
    let overview = search(&args.search, &args.machine)?.overview()?;
    let workspace = &overview.detected.workspace;
    args.output.emit(&overview, Format::Text, &workspace.settings.repo, workspace.target().audience())?;
    Ok(Exit::failing_if(!output::advise(&workspace.inventory.integrity)))
}
