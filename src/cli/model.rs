use std::path::PathBuf;

use color_eyre::Result;

use super::meter;
use super::output::{self, Exit};
use crate::ops::ranking::{self, Edition};
use crate::ops::{Flags, Settings};
use crate::rank::Published;

/// Fetch or check the optional sentence model
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet model fetch
  skillvet model fetch --model ./minilm    # to carry to a machine with no network
  skillvet model status")]
pub struct Args {
    #[command(subcommand)]
    command: Option<ModelCommand>,
    /// The model's folder [default: in the cache folder]
    #[arg(long, value_name = "DIR", global = true)]
    model: Option<PathBuf>,
}

#[derive(Debug, clap::Subcommand)]
enum ModelCommand {
    /// Download it from Hugging Face, or from HF_ENDPOINT; resumes, and mends a damaged copy
    ///
    /// Files that Hugging Face's own cache already has are copied from there. HF_TOKEN, if set, is
    /// sent to the hub and to no other host.
    Fetch,
    /// Say where it is and check it; exits 1 if it cannot be used [default]
    Status,
}

pub fn run(args: Args) -> Result<Exit> {
    let settings = Settings::resolve(Flags { model: args.model, ..Flags::default() })?;
    if let Some(ModelCommand::Fetch) = args.command {
        ranking::fetch(&settings, meter::start())?;
    }
    let (model, edition) = ranking::checked_model(&settings)?;
    let (folder, name) = (model.folder.display(), Published::NAME);
    output::line(match edition {
        Edition::Published => format!("{name} is in {folder}, and its checksums are right"),
        Edition::Other => {
            format!("{folder} holds a model that loads, but the thresholds were set for {name}")
        }
    })?;
    Ok(Exit::Ok)
}
