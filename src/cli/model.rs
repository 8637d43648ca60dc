use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use color_eyre::Result;

use super::output::{self, Exit};
use crate::ops::ranking::{self, Edition, Progress, megabytes};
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
    Fetch,
    /// Say where it is and check it; exits 1 if it cannot be used [default]
    Status,
}

pub fn run(args: Args) -> Result<Exit> {
    let settings = Settings::resolve(Flags { model: args.model, ..Flags::default() })?;
    if let Some(ModelCommand::Fetch) = args.command {
        let mut meter = Meter { in_place: io::stderr().is_terminal(), shown: None };
        ranking::fetch(&settings, |progress| meter.show(progress))?;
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

/// Progress on stderr: one line redrawn on a terminal, and a line for each quarter in a log.
struct Meter {
    in_place: bool,
    shown: Option<u64>,
}

impl Meter {
    fn show(&mut self, Progress { done, total }: Progress) {
        let percent = 100 * done / total;
        let step = if self.in_place { percent } else { percent / 25 };
        if self.shown.replace(step) == Some(step) {
            return;
        }
        let line = format!("fetching {}: {percent}% of {} MB", Published::NAME, megabytes(total));
        let _ =
            if self.in_place { write!(io::stderr(), "\r{line}  ") } else { writeln!(io::stderr(), "{line}") };
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if self.in_place && self.shown.is_some() {
            output::say("");
        }
    }
}
