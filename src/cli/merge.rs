use std::path::PathBuf;

use color_eyre::Result;

use super::flags::RepoFlags;
use super::output::{self, Exit};
use crate::ops::cautions::Caution;
use crate::ops::{Settings, merge};
use crate::store::merge::{MergeOutcome, Versions};

/// Merge two branches' rulings, or the pages that list them, as a git merge driver
///
/// Rulings are joined by pair, so they conflict only where both branches changed the same one.
/// Run it with --install once in each clone; from then on git calls it.
#[derive(Debug, Default, clap::Args)]
#[command(
    after_help = "Examples:\n  skillvet merge --install\n  skillvet merge base.json ours.json theirs.json"
)]
pub struct Args {
    /// The common ancestor (git's %O)
    #[arg(required_unless_present = "install")]
    base: Option<PathBuf>,
    /// Our version, which gets the result (%A)
    #[arg(required_unless_present = "install")]
    ours: Option<PathBuf>,
    /// Their version (%B)
    #[arg(required_unless_present = "install")]
    theirs: Option<PathBuf>,
    /// What to call the file in messages (%P)
    name: Option<PathBuf>,
    /// Set the driver up in this clone's git config and in .gitattributes
    #[arg(long, conflicts_with = "base")]
    install: bool,
    #[command(flatten)]
    repo: RepoFlags,
}

pub fn run(args: Args) -> Result<Exit> {
    let (Some(base), Some(ours), Some(theirs)) = (&args.base, &args.ours, &args.theirs) else {
        return install(&args.repo);
    };
    let name = args.name.as_ref().unwrap_or(ours);
    let outcome = merge::drive(Versions { base, ours, theirs }.map(PathBuf::as_path), name)?;
    if merge::has_first_driver(".".as_ref()) {
        output::say(Caution::FirstDriver);
    }
    let name = name.display();
    match outcome {
        MergeOutcome::Joined { conflicts } if conflicts.is_empty() => return Ok(Exit::Ok),
        MergeOutcome::Joined { conflicts } => {
            for conflict in conflicts {
                output::say(format_args!("conflict: {name}: both branches changed {conflict}"));
            }
            output::say("keep one side of each conflict, then run `skillvet generate`");
        }
        MergeOutcome::AsText(cause) => output::say(format_args!(
            "error: {cause}\n{name} was merged as plain text, with the changes of both branches; put it right, then run `skillvet generate`"
        )),
    }
    Ok(Exit::Broken)
}

fn install(repo: &RepoFlags) -> Result<Exit> {
    let installed = merge::install(&Settings::resolve(repo.flags())?)?;
    installed.recovered.iter().for_each(output::say);
    output::acknowledge("set merge.skillvet.driver in this clone's git config");
    if installed.wrote_attributes {
        output::acknowledge("wrote .gitattributes; commit it");
    }
    Ok(Exit::Ok)
}
