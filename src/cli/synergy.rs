use std::path::PathBuf;

use color_eyre::Result;

use super::collisions::LocationFlags;
use super::exit::Exit;
use super::flags::{self, RepoFlags, ScorerFlags};
use super::output;
use crate::ops::synergy::{self, Propose, Request, Scan, SynergyError, Transplants};
use crate::ops::{self, Audience, Settings, WrongCall};
use crate::report::synergy::{Pairing, Report};
use crate::report::{github, sarif, synergy as render};

/// How many pairs a report for people shows unless told otherwise.
const TOP: usize = 20;

/// Find the skills and agents of different plugins that work well together, with the evidence
///
/// Reads what is installed, or with --repo a repository. It only advises: the exit code is 0
/// unless what is installed cannot be read.
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  skillvet synergy
  skillvet synergy --repo . --format mermaid
  skillvet synergy --new --save
  skillvet synergy --tracks-only --track ../api --track ../web")]
pub struct Args {
    /// Read this repository in place of what is installed
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// A project to compare with the others; give two or more [default: the folders in tracks/]
    #[arg(long, value_name = "DIR")]
    track: Vec<PathBuf>,
    /// Only compare the tracks
    #[arg(long, conflicts_with_all = ["new", "save", "registry"])]
    tracks_only: bool,
    /// The registry [default: .claude/registry/LOCAL_SKILL_REGISTRY.md]
    #[arg(long, value_name = "FILE")]
    registry: Option<PathBuf>,
    /// Propose only pairs of plugins installed since the last saved scan
    #[arg(long)]
    new: bool,
    /// Show every undecided pair, new or not
    #[arg(long, conflicts_with_all = ["new", "top"])]
    all: bool,
    /// The most pairs to show [default: 20; all for JSON, SARIF and annotations]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Save the scan in your data folder, and in a file or folder that git ignores if one is named
    #[arg(long, value_name = "PATH")]
    save: Option<Option<PathBuf>>,
    #[command(flatten)]
    locations: LocationFlags,
    #[command(flatten)]
    scorer: ScorerFlags,
    /// How to print the result
    #[arg(long, help_heading = "Output")]
    format: Option<Format>,
    /// Short for --format json
    #[arg(long, conflicts_with = "format", help_heading = "Output")]
    json: bool,
    /// Short for --format mermaid
    #[arg(long, conflicts_with_all = ["format", "json"], help_heading = "Output")]
    mermaid: bool,
    /// Write the result to a file; for what is installed, not one that git would track
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    out: Option<PathBuf>,
}

/// Those of every other report, and a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
    Mermaid,
    Sarif,
    Github,
}

pub fn run(args: Args) -> Result<Exit> {
    let settings =
        flags::settings(&[&RepoFlags { repo: args.repo.clone(), ..RepoFlags::default() }, &args.scorer])?;
    let request = args.request(&settings)?;
    let transplants = synergy::transplants(&settings, &request);
    if args.tracks_only {
        args.print(Pairing::NotAsked, &transplants)?;
        return Ok(Exit::Ok);
    }
    let (ranker, hint) = ops::ranking::ranker(&settings, settings.ranking.scorer)?;
    hint.into_iter().for_each(output::say);
    match synergy::scan(&settings, &request, &ranker) {
        Ok(scan) => args.report(&settings, &scan, &transplants).map(|()| Exit::Ok),
        Err(SynergyError::Harness(cause)) => {
            args.print(Pairing::HarnessError(&cause), &transplants)?;
            Err(SynergyError::Harness(cause).into())
        }
        Err(error) => Err(error.into()),
    }
}

impl Args {
    fn request(&self, settings: &Settings) -> Result<Request, WrongCall> {
        if self.repo.is_some() && self.locations.any() {
            return Err(WrongCall("--repo reads a repository, while --home and --project read what is installed; give one or the other".into()));
        }
        if let Some(track) = self.track.iter().find(|track| !track.is_dir()) {
            return Err(WrongCall(format!("{}: not a folder; check --track", track.display())));
        }
        if let Some(registry) = self.registry.as_ref().filter(|registry| !registry.exists()) {
            return Err(WrongCall(format!("{}: no such file; check --registry", registry.display())));
        }
        Ok(Request {
            locations: self.repo.is_none().then(|| self.locations.resolve(settings)).transpose()?,
            tracks: self.track.clone(),
            registry: self.registry.clone(),
            propose: match (self.all, self.new) {
                (true, _) => Propose::All,
                (_, true) => Propose::New,
                _ => Propose::Usual,
            },
        })
    }

    fn report(&self, settings: &Settings, scan: &Scan, transplants: &Transplants) -> Result<()> {
        let rulings = synergy::rulings(settings)?;
        if let Some(also) = &self.save {
            let record = render::record(scan, scan.sort(&rulings), transplants, settings.today);
            for path in scan.save(&record, also.as_deref())? {
                output::say(format_args!("saved {}", path.display()));
            }
        }
        self.print(Pairing::Run(scan, scan.sort(&rulings)), transplants)
    }

    fn print(&self, pairing: Pairing, transplants: &Transplants) -> Result<()> {
        let format = match (self.json, self.mermaid) {
            (true, _) => Format::Json,
            (_, true) => Format::Mermaid,
            _ => self.format.unwrap_or(Format::Text),
        };
        let whole = self.all || matches!(format, Format::Json | Format::Sarif | Format::Github);
        let scorer = if let Pairing::Run(scan, _) = &pairing { Some(scan.scorer) } else { None };
        let report =
            Report { pairing, transplants, top: self.top.unwrap_or(if whole { usize::MAX } else { TOP }) };
        let rendered = match format {
            Format::Text => render::text(&report),
            Format::Markdown => render::markdown(&report),
            Format::Json => render::json(&report),
            Format::Mermaid => render::mermaid(&report),
            Format::Sarif => sarif::render(&report.findings(), scorer),
            Format::Github => github::render(&report.findings()),
        };
        if matches!(format, Format::Sarif | Format::Github) {
            report.states().into_iter().for_each(output::say);
        }
        let audience =
            if self.repo.is_some() || self.tracks_only { Audience::Anyone } else { Audience::Owner };
        output::emit(self.out.as_deref(), audience, &rendered)
    }
}
