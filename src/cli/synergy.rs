use std::path::PathBuf;
use std::sync::Arc;

use color_eyre::Result;
use color_eyre::eyre::bail;

use super::flags::ScorerFlags;
use super::locations::MachineFlags;
use super::output::{self, Exit};
use crate::audit::Audit;
use crate::audit::synergy::{Propose, Synergy};
use crate::ops::inventory::Capture;
use crate::ops::synergy::{self, ScanHistory, SynergyRequest};
use crate::ops::{Audience, Audited, Flags, Part, Settings, Target, Workspace, WrongCall};
use crate::report::{Destination, json, markdown};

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
    /// The file that lists your skills, to tell which are new [default: .claude/registry/LOCAL_SKILL_REGISTRY.md]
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
    locations: MachineFlags,
    #[command(flatten)]
    scorer: ScorerFlags,
    /// How to print the result
    #[arg(long, help_heading = "Output")]
    format: Option<SynergyFormat>,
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
enum SynergyFormat {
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
        Settings::resolve(args.scorer.over(Flags { repo: args.repo.clone(), ..Flags::default() }))?;
    let request = args.request(&settings)?;
    let settings = Arc::new(settings);
    let open = |parts| Workspace::open_parts(Arc::clone(&settings), parts, Capture::Never);
    let workspace = match request.target == Target::Repository && !args.tracks_only {
        // The same built-ins as `check` sees. A broken pin is for that to report.
        true => open(&[Part::Fleet, Part::Inventory]).or_else(|_| open(&[Part::Fleet]))?,
        false => open(&[])?,
    };
    if args.tracks_only {
        let to = output::destination(&settings.repo, Audience::Anyone);
        return args.print(synergy::tracks_only(&workspace, &request)?, &to).map(|()| Exit::Ok);
    }
    let (ranker, hint) = workspace.ranker()?;
    hint.into_iter().for_each(output::say);

    let mut audited = synergy::audit(&workspace, &request, &ranker)?;
    let failure = audited.audit.failure();
    if let Some(also) = args.save.as_ref().filter(|_| failure.is_none()) {
        let record = markdown::draw(&audited.audit.record(&audited.findings, workspace.settings.today));
        for path in ScanHistory::of(&workspace.settings, &request.target).save(&record, also.as_deref())? {
            output::say(format_args!("saved {}", path.display()));
        }
    }
    let exit = Exit::failing_if(audited.failures() > 0);
    audited.findings.turned_off.notice().into_iter().for_each(output::say);
    args.print(audited, &output::destination(&settings.repo, request.target.audience()))?;
    failure.map_or(Ok(exit), |failure| bail!(failure))
}

impl Args {
    fn request(&self, settings: &Settings) -> Result<SynergyRequest, WrongCall> {
        if self.repo.is_some() && self.locations.any() {
            return Err(WrongCall("--repo reads a repository, while --installed, --home and --project read what is installed; give one or the other".into()));
        }
        if let Some(track) = self.track.iter().find(|track| !track.is_dir()) {
            return Err(WrongCall(format!("{}: not a folder; check --track", track.display())));
        }
        if let Some(registry) = self.registry.as_ref().filter(|registry| !registry.exists()) {
            return Err(WrongCall(format!("{}: no such file; check --registry", registry.display())));
        }
        Ok(SynergyRequest {
            target: if self.repo.is_some() {
                Target::Repository
            } else {
                Target::Installed(self.locations.resolve(settings)?)
            },
            tracks: self.track.clone(),
            registry: self.registry.clone(),
            propose: match (self.all, self.new) {
                (true, _) => Propose::All,
                (_, true) => Propose::New,
                _ => Propose::Usual,
            },
        })
    }

    fn print(&self, audited: Audited<Synergy>, to: &Destination) -> Result<()> {
        let Audited { audit: mut synergy, findings, .. } = audited;
        let format = match (self.json, self.mermaid) {
            (true, _) => SynergyFormat::Json,
            (_, true) => SynergyFormat::Mermaid,
            _ => self.format.unwrap_or(SynergyFormat::Text),
        };
        let holds_only_findings = matches!(format, SynergyFormat::Sarif | SynergyFormat::Github);
        let is_whole = self.all || holds_only_findings || format == SynergyFormat::Json;
        synergy.top = self.top.unwrap_or(if is_whole { usize::MAX } else { TOP });
        synergy.states(&findings).into_iter().filter(|_| holds_only_findings).for_each(output::say);
        let rendered = match format {
            SynergyFormat::Text => output::drawn(&synergy.doc(&findings)),
            SynergyFormat::Markdown => markdown::draw(&Synergy { arrow: "↔", ..synergy }.doc(&findings)),
            SynergyFormat::Json => json::pretty(synergy.json(&findings)),
            SynergyFormat::Mermaid => synergy.mermaid(&findings),
            SynergyFormat::Sarif => to.sarif(&synergy.open_findings(&findings), synergy.scorer()),
            SynergyFormat::Github => to.annotations(&synergy.open_findings(&findings)),
        };
        output::emit(self.out.as_deref(), to.audience, &rendered)
    }
}
