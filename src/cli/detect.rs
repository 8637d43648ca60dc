use std::sync::Arc;

use color_eyre::Result;

use super::exit::Exit;
use super::flags::{
    self, CandidateFlags, DegradedFlag, NativeFlags, OutputFlags, RepoFlags, ScorerFlags, TopKFlag,
};
use super::output;
use crate::native::ReadStatus;
use crate::ops::inventory::Capture;
use crate::ops::{Audience, Detected, Workspace};
use crate::report::overview::detect_json;
use crate::report::{Format, json};
use crate::store;

/// List the pairs that may overlap, as JSON
///
/// Exits 0 whatever it finds; 3 if the inventory is degraded, and 1 if it is broken.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet detect --out candidates.json
  skillvet detect --scorer lexical --threshold 0.25 --top-k 10")]
pub struct Args {
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    degraded: DegradedFlag,
}

/// All that decides which pairs are candidates.
#[derive(Debug, Default, clap::Args)]
pub struct SearchFlags {
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
    #[command(flatten)]
    scorer: ScorerFlags,
    #[command(flatten)]
    candidates: CandidateFlags,
    #[command(flatten)]
    top_k: TopKFlag,
}

impl SearchFlags {
    /// Runs the search, and says on stderr whatever stood in its way.
    pub fn detect(&self) -> Result<Detected> {
        let settings =
            flags::settings(&[&self.repo, &self.native, &self.scorer, &self.candidates, &self.top_k])?;
        let detected = Detected::of(Workspace::open(settings, Capture::Run)?)?;
        let fleet = &detected.workspace.fleet;
        let interrupted = store::interrupted(&fleet.root).map(|change| change.finding());
        interrupted.iter().chain(&fleet.findings).for_each(output::warn);
        detected.hint.iter().for_each(output::say);
        Ok(detected)
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let detected = args.search.detect()?;
    let inventory = Arc::clone(&detected.workspace.inventory);
    match args.output.format_or(Format::Json) {
        Format::Json => {
            output::emit(args.output.out.as_deref(), Audience::Anyone, &json::pretty(detect_json(&detected)))?
        }
        format => args.output.emit(&detected.overview()?, format, Audience::Anyone)?,
    }

    let integrity = &inventory.integrity;
    Ok(match output::advise(integrity) {
        false => Exit::Broken,
        true if integrity.status == ReadStatus::Ok => Exit::Ok,
        true => Exit::degraded(args.degraded),
    })
}
