//! Flags, the repository's config and the user's, merged once and in that order.

use std::io;
use std::path::{Path, PathBuf};

use jiff::civil::Date;

use super::Folders;
use super::config::{REPOSITORY_FILE, RepositoryConfig, UserConfig};
use super::severities::Severities;
use crate::audit::overlap::Ranking;
use crate::bake::{BakePolicy, BakeSettings};
use crate::model::{Channel, Hosts, ScorerChoice, Threshold};
use crate::rank::StartMeter;
use crate::repo::Ignore;
use crate::store::Change;
use crate::sys::{ReadError, git, path};

const STORE: &str = "docs/native-surfaces/records.json";
const VIEW: &str = "docs/native-surfaces.md";
const THRESHOLD: f64 = 0.30;
const TOP_K: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("{}: not a folder that can be opened ({cause}); check --repo", path.display())]
    NoRepository { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}: `{written}` is outside the repository; give a path from its root", file.display())]
    Outside { file: PathBuf, written: String },
    #[error("{}: {cause}; correct that pattern in `ignore`", file.display())]
    Pattern { file: PathBuf, cause: globset::Error },
}

/// What was typed. Paths are from the working folder.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub repo: Option<PathBuf>,
    pub store: Option<PathBuf>,
    pub view: Option<PathBuf>,
    pub pairs: Option<PathBuf>,
    pub inventory: Option<PathBuf>,
    pub claude: Option<PathBuf>,
    pub no_capture: bool,
    pub scorer: Option<ScorerChoice>,
    pub model: Option<PathBuf>,
    pub threshold: Option<Threshold>,
    pub fail_threshold: Option<Threshold>,
    pub top_k: Option<usize>,
    /// Shows the progress of slow work. A command hands it in, and the screen has none.
    pub meter: Option<StartMeter>,
}

impl Flags {
    pub fn name_a_repository(&self) -> bool {
        self.repo.is_some() || self.store.is_some() || self.view.is_some()
    }
}

/// Every path is absolute.
#[derive(Clone, Debug)]
pub struct Settings {
    pub repo: PathBuf,
    pub store: PathBuf,
    pub view: PathBuf,
    /// Where the pinned inventory is, or would be.
    pub pin: PathBuf,
    pub pairs: PathBuf,
    /// A file given as `--pairs` has to exist.
    pub pairs_named: bool,
    pub inventory: Option<PathBuf>,
    /// As given: a path, or a name to look for on PATH.
    pub claude: Option<PathBuf>,
    pub capture: bool,
    /// Whether Claude Code's transcripts may be read.
    pub transcripts: bool,
    pub model: Option<PathBuf>,
    pub ranking: Ranking,
    /// The same on every machine: nothing from the user's config, never `auto`, no top-k cut.
    pub gate: Ranking,
    /// The repository's threshold for competing descriptions.
    pub overlap: Option<f64>,
    /// What the repository says that it ships through.
    pub channels: Option<Vec<Channel>>,
    /// The other hosts that the repository's gate holds it to.
    pub hosts: Hosts,
    pub ignore: Ignore,
    /// Names or aliases, as written.
    pub ignored_builtins: Vec<String>,
    pub severities: Severities,
    pub bake: BakeSettings,
    pub docs_url: Option<String>,
    pub keys: toml::Table,
    pub theme: toml::Table,
    pub folders: Folders,
    pub today: Date,
    pub flags: Flags,
    /// A change to the repository's config that these settings already follow.
    pub unsaved: Option<Change>,
}

impl Settings {
    pub fn resolve(flags: Flags) -> Result<Settings, SettingsError> {
        let (repo, typed) = (repository(flags.repo.as_deref())?, flags.clone());
        let folders = Folders::find();
        let file = repo.join(REPOSITORY_FILE);
        let shared: RepositoryConfig = crate::sys::toml::read(&file)?;
        let user: UserConfig = crate::sys::toml::read(&folders.config_file())?;

        let path = |typed: Option<PathBuf>, written: Option<String>| match (typed, written) {
            (Some(typed), _) => Ok(Some(absolute(&typed))),
            (None, Some(written)) => match path::within(Path::new(""), &written) {
                Some(inside) => Ok(Some(repo.join(inside))),
                None => Err(SettingsError::Outside { file: file.clone(), written }),
            },
            (None, None) => Ok(None),
        };
        let store = path(flags.store, shared.store)?.unwrap_or_else(|| repo.join(STORE));
        let pairs_named = flags.pairs.is_some();
        let pairs = path(flags.pairs, shared.pairs)?;
        let threshold = flags.threshold.or(shared.threshold);
        let fail_threshold = flags.fail_threshold.or(shared.fail_threshold).map(Threshold::get);
        let users_model = user.model.map(|model| folders.config.join(model));
        let mut definite =
            [flags.scorer, shared.scorer].into_iter().flatten().filter(|&s| s != ScorerChoice::Auto);
        Ok(Settings {
            view: path(flags.view, shared.view)?.unwrap_or_else(|| repo.join(VIEW)),
            pin: path(None, shared.inventory)?.unwrap_or_else(|| store.with_file_name("inventory.json")),
            pairs_named,
            pairs: pairs.unwrap_or_else(|| store.with_file_name("pairs.json")),
            inventory: flags.inventory.as_deref().map(absolute),
            claude: flags.claude.or(user.claude),
            capture: !flags.no_capture && user.capture != Some(false),
            transcripts: user.transcripts != Some(false),
            model: flags.model.as_deref().map(absolute).or(users_model),
            ranking: Ranking {
                scorer: flags.scorer.or(shared.scorer).or(user.scorer).unwrap_or_default(),
                threshold: threshold.or(user.threshold).map_or(THRESHOLD, Threshold::get),
                top_k: flags.top_k.or(shared.top_k).or(user.top_k).unwrap_or(TOP_K),
                fail_threshold,
            },
            gate: Ranking {
                scorer: definite.next().unwrap_or(ScorerChoice::Lexical),
                // Whatever is to fail has to be found first.
                threshold: threshold
                    .map_or(THRESHOLD, Threshold::get)
                    .min(fail_threshold.unwrap_or(f64::MAX)),
                top_k: usize::MAX,
                fail_threshold,
            },
            overlap: shared.overlap.map(Threshold::get),
            ignore: Ignore::new(&shared.ignore).map_err(|cause| SettingsError::Pattern { file, cause })?,
            channels: shared.channels.map(|named| named.0),
            hosts: shared.hosts.0,
            ignored_builtins: shared.ignore_builtins,
            severities: shared.severity,
            bake: BakeSettings {
                policy: shared.bake.unwrap_or_default(),
                source: shared.source,
                templates: shared.templates,
            },
            docs_url: user.docs_url,
            keys: user.keys,
            theme: user.theme,
            today: jiff::ZonedDateTime::now().date(),
            flags: typed,
            unsaved: None,
            store,
            repo,
            folders,
        })
    }

    /// Nothing is baked into what is installed, and its seeds are as private as its rulings.
    pub(super) fn for_what_is_installed(mut self) -> Settings {
        self.bake.policy = BakePolicy::Never;
        if !self.pairs_named {
            self.pairs = self.folders.data.join("pairs.json");
        }
        self
    }

    /// Whether skillvet generates the file at `path`.
    pub fn is_generated(&self, path: &Path) -> bool {
        self.purpose(path).is_some()
    }

    /// What a file that skillvet generates is for; `None` for a file of the person's.
    pub fn purpose(&self, path: &Path) -> Option<&'static str> {
        let generated = [
            (&self.store, "your rulings"),
            (&self.view, "the rulings, to read"),
            (&self.pin, "the list of built-ins"),
            (&self.folders.private_store(), "your private rulings"),
        ];
        let path = self.repo.join(path);
        generated.into_iter().find_map(|(file, purpose)| (*file == path).then_some(purpose))
    }

    /// `path` as reports show it: from the repository's root where it is inside.
    pub fn shown<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.repo).unwrap_or(path)
    }
}

/// The folder named; else the nearest one in this git work tree that uses skillvet; else this one.
fn repository(named: Option<&Path>) -> Result<PathBuf, SettingsError> {
    let path = named.unwrap_or(Path::new("."));
    let opened = std::fs::read_dir(path).and_then(|_| dunce::canonicalize(path));
    let here = opened.map_err(|cause| SettingsError::NoRepository { path: path.to_owned(), cause })?;
    let Some(top) = git::work_tree(&here).filter(|_| named.is_none()) else { return Ok(here) };
    let mut within_tree = here.ancestors().take_while(|above| above.starts_with(&top));
    let in_use =
        within_tree.find(|above| [REPOSITORY_FILE, STORE].iter().any(|file| above.join(file).exists()));
    Ok(in_use.unwrap_or(&here).to_owned())
}

/// With the folders that exist resolved, so that a path into the repository starts with its root.
fn absolute(path: &Path) -> PathBuf {
    path::resolved(path, 1)
}
