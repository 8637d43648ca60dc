use color_eyre::Result;

use super::exit::Exit;
use super::flags::{
    self, CandidateFlags, DegradedFlag, NativeFlags, OutputFlags, RepoFlags, ScorerFlags, TopKFlag,
};
use super::output;
use crate::native::Status;
use crate::ops::inventory::Capture;
use crate::ops::{Audience, Overview, Workspace};
use crate::report::{self, Format};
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
    pub fn overview(&self) -> Result<Overview> {
        let settings =
            flags::settings(&[&self.repo, &self.native, &self.scorer, &self.candidates, &self.top_k])?;
        let overview = Overview::of(Workspace::open(settings, Capture::Run)?)?;
        let fleet = &overview.workspace.fleet;
        let interrupted = store::interrupted(&fleet.root).map(|change| change.finding());
        interrupted.iter().chain(&fleet.findings).for_each(output::warn);
        overview.hint.iter().for_each(output::say);
        Ok(overview)
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let overview = args.search.overview()?;
    let report = match args.output.format_or(Format::Json) {
        Format::Json => report::overlap::detection(&overview),
        format => report::overlap::render(&overview, format)?,
    };
    output::emit(args.output.out.as_deref(), Audience::Anyone, &report)?;
    let integrity = &overview.workspace.inventory.integrity;
    Ok(match output::advise(integrity) {
        false => Exit::Broken,
        true if integrity.status == Status::Ok => Exit::Ok,
        true => Exit::degraded(args.degraded),
    })
}
