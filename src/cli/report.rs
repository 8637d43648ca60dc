use color_eyre::Result;

use super::detect::SearchFlags;
use super::exit::Exit;
use super::flags::OutputFlags;
use super::output;
use crate::ops::Audience;
use crate::report::{self, Format};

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
    let overview = args.search.overview()?;
    let report = report::overlap::render(&overview, args.output.format_or(Format::Text))?;
    output::emit(args.output.out.as_deref(), Audience::Anyone, &report)?;
    Ok(if output::advise(&overview.workspace.inventory.integrity) { Exit::Ok } else { Exit::Broken })
}
