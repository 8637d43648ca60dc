use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use color_eyre::Result;

use super::exit::Exit;
use super::flags::{self, NativeFlags, OutputFlags, RepoFlags, ScorerFlags};
use super::output;
use crate::audit::collision::{Basis, Natives};
use crate::host::claude::locations::{Extra, Locations};
use crate::model::{Severity, Threshold};
use crate::native::{Inventory, Origin};
use crate::ops::collisions::{self, Collisions, Subject};
use crate::ops::inventory::{self, Capture};
use crate::ops::{Settings, WrongCall, ranking};
use crate::repo::Fleet;
use crate::report::{self, Format};

/// Say which skill runs and why: contested names, competing descriptions, install health
///
/// Reads what is installed, or with --repo alone a repository's own components. Prints text on a
/// terminal and Markdown elsewhere. Exits 1 on an error or warning that nobody has ruled on, and
/// 2 on any bad input.
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  skillvet collisions
  skillvet collisions --name review
  skillvet collisions --extra pack=../skill-pack
  skillvet collisions --repo . --format sarif")]
pub struct Args {
    /// Say whether this name is free, and what runs when it is typed
    #[arg(long)]
    name: Option<String>,
    /// List every plugin's components, servers and hooks
    #[arg(long)]
    assets: bool,
    /// An older inventory, to say which built-in names are new since
    #[arg(long, value_name = "FILE")]
    since: Option<PathBuf>,
    #[command(flatten)]
    comparison: ComparisonFlags,
    #[command(flatten)]
    locations: LocationFlags,
    #[command(flatten)]
    repo: RepoFlags,
    #[command(flatten)]
    native: NativeFlags,
    #[command(flatten)]
    scorer: ScorerFlags,
    #[command(flatten)]
    output: OutputFlags,
}

/// What decides whether something is a finding, so `accept` takes them too.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Collisions")]
pub struct ComparisonFlags {
    /// More names that the host uses, one a line
    #[arg(long, value_name = "FILE")]
    builtin_names: Option<PathBuf>,
    /// The score from which descriptions compete [default: 0.5]
    #[arg(long, value_name = "SCORE")]
    overlap: Option<Threshold>,
}

impl ComparisonFlags {
    /// Puts `--overlap` into the settings, and returns the names of `--builtin-names`.
    pub fn apply(&self, settings: &mut Settings) -> Result<Vec<String>> {
        settings.overlap = self.overlap.map(Threshold::get).or(settings.overlap);
        Ok(self.builtin_names.as_deref().map(collisions::read_names).transpose()?.unwrap_or_default())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Locations (with none given: this user, this project and the managed folder)")]
pub struct LocationFlags {
    /// The managed directory, or a folder of managed skills
    #[arg(long, value_name = "DIR")]
    managed: Option<PathBuf>,
    /// A home folder, which holds .claude
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    /// The folder that Claude Code is started in
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The folder of installed_plugins.json [default: .claude/plugins in the home folder]
    #[arg(long, value_name = "DIR")]
    plugins_root: Option<PathBuf>,
    /// A checkout or a folder of skills that is not installed; may be repeated
    #[arg(long, value_name = "[LABEL=]DIR")]
    extra: Vec<String>,
}

impl LocationFlags {
    /// Whether any location was typed.
    pub fn any(&self) -> bool {
        *self != LocationFlags::default()
    }

    /// The folders named, each of which has to exist. `--extra` alone is compared with the user's own.
    pub fn resolve(&self, settings: &Settings) -> Result<Locations, WrongCall> {
        let folder = |flag: &str, path: &Path| {
            // No shell expands the tilde in `--extra pack=~/skills`.
            let path =
                path.strip_prefix("~").map_or_else(|_| path.into(), |rest| settings.folders.home.join(rest));
            match path.read_dir() {
                Ok(_) => Ok(path),
                Err(cause) => Err(WrongCall(format!(
                    "{}: not a folder that can be opened ({cause}); check {flag}",
                    path.display()
                ))),
            }
        };
        let named = |flag, path: &Option<PathBuf>| path.as_deref().map(|path| folder(flag, path)).transpose();
        let mut locations = Locations {
            managed: named("--managed", &self.managed)?,
            home: named("--home", &self.home)?,
            project: named("--project", &self.project)?,
            plugins_root: named("--plugins-root", &self.plugins_root)?,
            ..Locations::default()
        };
        if locations == Locations::default() {
            let here = std::env::current_dir().unwrap_or_else(|_| settings.repo.clone());
            locations = Locations::of_user(&settings.folders.home, &here);
        }
        for typed in &self.extra {
            let (label, path) = typed.split_once('=').unwrap_or(("extra", typed));
            locations
                .extra
                .push(Extra { label: label.to_owned(), folder: folder("--extra", Path::new(path))? });
        }
        Ok(locations)
    }
}

pub fn run(args: Args) -> Result<Exit> {
    // Exit 1 has to mean findings, or a script could not tell them from a mistyped path.
    audit(&args).map_err(|error| WrongCall(format!("{error:#}")).into())
}

fn audit(args: &Args) -> Result<Exit> {
    let mut settings = flags::settings(&[&args.repo, &args.native, &args.scorer])?;
    let listed = args.comparison.apply(&mut settings)?;
    let (subject, inventory) =
        rayon::join(|| subject(args, &settings), || inventory::load(&settings, Capture::Run));
    let (subject, inventory) = (subject?, inventory?);
    let earlier =
        args.since.as_ref().map(|path| Inventory::read(path, Origin::Named(path.clone()))).transpose()?;
    let (ranker, hint) = ranking::ranker(&settings, settings.ranking.scorer)?;
    hint.into_iter().chain(inventory.integrity.explanation()).for_each(output::say);

    let natives = Natives { inventory: &inventory, earlier: earlier.as_ref(), listed: &listed };
    let basis = Basis { natives, ..collisions::basis(&settings, &inventory, &ranker) };
    let mut found = Collisions::run(&settings, subject, basis)?;
    if let Some(name) = &args.name {
        found.narrow(name, natives);
    }
    let out = args.output.out.as_deref();
    let format = args.output.format_or(if out.is_none() && stdout().is_terminal() {
        Format::Text
    } else {
        Format::Markdown
    });
    if format != Format::Text {
        report::collisions::emptiness(&found).into_iter().for_each(output::say);
    }
    output::emit(out, found.subject.audience(), &report::collisions::render(&found, format, args.assets))?;
    let fails = found.settled.open.iter().any(|finding| finding.severity != Severity::Note);
    Ok(if fails { Exit::Broken } else { Exit::Ok })
}

/// Beside a location, `--repo` is one more folder that is not installed.
fn subject(args: &Args, settings: &Settings) -> Result<Subject> {
    if args.repo.repo.is_some() && !args.locations.any() {
        return Ok(Subject::Repository(Arc::new(Fleet::scan(&settings.repo, &settings.ignore)?)));
    }
    let mut locations = args.locations.resolve(settings)?;
    locations.extra.extend(args.repo.repo.clone().map(|folder| Extra { label: "repo".to_owned(), folder }));
    Ok(Subject::installed(&locations)?)
}
