use color_eyre::Result;

use super::detect::SearchFlags;
use super::exit::Exit;
use super::flags::OutputFlags;
use super::output;
use crate::ops::Audience;
use crate::report::Format;

/// Print the overlap report: integrity, candidates, registry, budget, provenance
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  skillvet report
  skillvet report --format markdown --out overlap.md")]
pub struct Args {
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    output: OutputFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let overview = args.search.detect()?.overview()?;
    args.output.emit(&overview, Format::Text, Audience::Anyone)?;
    Ok(Exit::failing_if(!output::advise(&overview.detected.workspace.inventory.integrity)))
}
