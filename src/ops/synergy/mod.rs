//! One synergy scan: pairs and their risks, transplants between tracks, and what is new.

mod scans;
mod tracks;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use tracks::Transplants;

use super::{Settings, StoreKind, privacy};
use crate::audit::Settled;
use crate::audit::collision::OVERLAP;
use crate::audit::synergy::record::Record;
use crate::audit::synergy::{self, Pair, Pool, Scope, registry};
use crate::host::claude::locations::Locations;
use crate::host::claude::machine::Installed;
use crate::model::{Acceptance, Finding, Project, Scorer};
use crate::native::Inventory;
use crate::rank::{RankError, Ranker};
use crate::repo::{Fleet, ScanError, frontmatter};
use crate::store::{Store, StoreError};
use crate::sys::ReadError;

const REGISTRY: &str = "LOCAL_SKILL_REGISTRY.md";
/// Where a project or a plugin keeps its registry.
const REGISTRY_FOLDERS: [&str; 3] = [".claude/registry", ".claude", ""];

#[derive(Debug, thiserror::Error)]
pub enum SynergyError {
    #[error(transparent)]
    Scan(#[from] ScanError),
    #[error(transparent)]
    Rank(#[from] RankError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("harness-error: {0}")]
    Harness(String),
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Where to read what is installed. `None` reads the repository instead.
    pub locations: Option<Locations>,
    /// Projects to compare, in place of those under `tracks/`.
    pub tracks: Vec<PathBuf>,
    pub registry: Option<PathBuf>,
    pub propose: Propose,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Propose {
    /// Every pair, unless there is a registry to say what is new.
    #[default]
    Usual,
    /// Pairs of plugins installed since the last saved scan.
    New,
    All,
}

impl Request {
    /// The folder that holds `tracks/` and the registry.
    fn hub<'a>(&'a self, settings: &'a Settings) -> &'a Path {
        self.locations.as_ref().and_then(|locations| locations.project.as_deref()).unwrap_or(&settings.repo)
    }
}

#[derive(Clone, Debug)]
pub enum Registry {
    Run { path: PathBuf, entries: BTreeSet<String>, new: usize },
    NotConfigured,
    HarnessError(String),
}

impl Registry {
    pub fn status(&self) -> &'static str {
        match self {
            Registry::Run { .. } => "run",
            Registry::NotConfigured => "not-configured",
            Registry::HarnessError(_) => "harness-error",
        }
    }
}

/// What `--new` found.
#[derive(Clone, Debug)]
pub struct NewPlugins {
    pub names: Vec<String>,
    /// With no saved scan to compare with, every plugin is new.
    pub has_baseline: bool,
}

#[derive(Clone, Debug)]
pub struct Scan {
    pub scope: Scope,
    /// What was read, in words.
    pub read: String,
    pub scorer: Scorer,
    /// Those with something to chain.
    pub plugins: Vec<String>,
    /// Best first, whatever has been decided about them.
    pub pairs: Vec<Pair>,
    /// The names of the pairs that are left out because nothing in them is new.
    not_new: BTreeSet<String>,
    pub findings: Vec<Finding>,
    pub registry: Registry,
    pub new_plugins: Option<NewPlugins>,
    shelf: scans::Shelf,
    project: Project,
}

/// A scan, sorted by what a person has decided.
pub struct Sorted<'a> {
    pub proposed: Vec<&'a Pair>,
    pub decided: Vec<(&'a Pair, Acceptance)>,
    /// How many undecided pairs are not proposed, because nothing in them is new.
    pub held_back: usize,
    pub findings: Settled,
}

impl Scan {
    /// Whether there was nothing to pair in the first place.
    pub fn is_alone(&self) -> bool {
        self.plugins.len() < 2 && self.pairs.is_empty()
    }

    /// Where decisions on this scan go.
    pub fn store_kind(&self) -> StoreKind {
        StoreKind::Private(self.project.clone())
    }

    pub fn is_proposed(&self, pair: &Pair) -> bool {
        !self.not_new.contains(&pair.name())
    }

    pub fn sort<'a>(&'a self, rulings: &[Acceptance]) -> Sorted<'a> {
        let settled =
            Settled::in_project(self.pairs.iter().map(Pair::finding).collect(), rulings, &self.project);
        let mut ruled: rustc_hash::FxHashMap<String, Acceptance> =
            settled.accepted.into_iter().map(|(finding, ruling)| (finding.name, ruling)).collect();
        let findings = Settled::in_project(self.findings.clone(), rulings, &self.project);
        let mut sorted = Sorted { proposed: Vec::new(), decided: Vec::new(), held_back: 0, findings };
        for pair in &self.pairs {
            match ruled.remove(&pair.name()) {
                Some(ruling) => sorted.decided.push((pair, ruling)),
                None if self.is_proposed(pair) => sorted.proposed.push(pair),
                None => sorted.held_back += 1,
            }
        }
        sorted
    }
}

/// Every pair and every risk, as things to rule on in the private store.
pub fn findings(
    settings: &Settings,
    locations: Option<Locations>,
    ranker: &Ranker,
) -> Result<(StoreKind, Vec<Finding>), SynergyError> {
    let scan = scan(settings, &Request { locations, ..Request::default() }, ranker)?;
    let findings = scan.pairs.iter().map(Pair::finding).chain(scan.findings.clone()).collect();
    Ok((scan.store_kind(), Settled::in_project(findings, &rulings(settings)?, &scan.project).into_findings()))
}

/// The private rulings. They hold the decisions on a repository's pairs too, which are a matter of taste.
pub fn rulings(settings: &Settings) -> Result<Vec<Acceptance>, StoreError> {
    let private = Store::load(&settings.folders.private_store())?;
    Ok(private.iter().flat_map(Store::accepted).cloned().collect())
}

pub fn transplants(settings: &Settings, request: &Request) -> Transplants {
    tracks::compare(settings, request.hub(settings), &request.tracks)
}

pub fn scan(settings: &Settings, request: &Request, ranker: &Ranker) -> Result<Scan, SynergyError> {
    let Reading { mut pool, scope, read, mut findings, plugin_folders } = read(settings, request)?;
    let natives = Inventory::catalogue();
    pool.reserve_names(
        natives.surfaces.iter().flat_map(|one| one.aliases.iter().chain([&one.name])).cloned(),
    );
    let plugins = pool.active_plugins();

    let hub = request.hub(settings);
    let shelf = scans::Shelf::new(settings, request.locations.as_ref(), hub);
    let mut record = shelf.record()?;
    let mut fresh = BTreeSet::new();
    let homes = [hub].into_iter().chain(plugin_folders.iter().map(PathBuf::as_path));
    let registry = match request.registry.clone().or_else(|| find_registry(homes)) {
        Some(path) => read_registry(settings.shown(&path), &path, &mut pool, &mut record, &mut fresh),
        None => Registry::NotConfigured,
    };
    let new_plugins = (request.propose == Propose::New).then(|| {
        let is_new = |plugin: &&String| record.plugins.as_ref().is_none_or(|seen| !seen.contains(*plugin));
        NewPlugins {
            names: plugins.iter().filter(is_new).cloned().collect(),
            has_baseline: record.plugins.is_some(),
        }
    });

    let analysis = synergy::analyse(&pool, ranker, settings.overlap.unwrap_or(OVERLAP))?;
    findings.extend(analysis.findings);
    let narrows = request.propose != Propose::All
        && (new_plugins.is_some() || matches!(registry, Registry::Run { .. }));
    let is_new = |name: &String| {
        let plugin = name.split(':').next().unwrap_or_default();
        fresh.contains(name) || new_plugins.iter().any(|new| new.names.iter().any(|one| one == plugin))
    };
    let is_old = |pair: &&Pair| {
        record.has(pair)
            || ![&pair.a, &pair.b]
                .iter()
                .any(|side| is_new(&side.name) || side.copies.iter().any(|copy| fresh.contains(copy)))
    };
    let not_new = analysis.pairs.iter().filter(|_| narrows).filter(is_old).map(Pair::name).collect();
    Ok(Scan {
        scope,
        read,
        scorer: ranker.scorer(),
        plugins,
        pairs: analysis.pairs,
        not_new,
        findings,
        registry,
        new_plugins,
        shelf,
        project: privacy::project_of(settings, request.locations.as_ref()),
    })
}

struct Reading {
    pool: Pool,
    scope: Scope,
    read: String,
    /// What could not be read.
    findings: Vec<Finding>,
    plugin_folders: Vec<PathBuf>,
}

fn read(settings: &Settings, request: &Request) -> Result<Reading, SynergyError> {
    let Some(locations) = &request.locations else {
        let fleet = Fleet::scan(&settings.repo, &settings.ignore)?;
        let (pool, read) = (Pool::of_fleet(&fleet), fleet.summary());
        return Ok(Reading {
            pool,
            scope: Scope::Repository,
            read,
            findings: fleet.findings,
            plugin_folders: Vec::new(),
        });
    };
    let installed = Installed::read(locations).map_err(|error| SynergyError::Harness(error.to_string()))?;
    let unreadable = |error: &std::sync::Arc<ReadError>| {
        let detail = format!("It was left out of the scan: {}.", error.cause);
        error.finding(detail).fix("Repair it, or remove it.")
    };
    let enabled = installed.plugins.iter().filter(|plugin| plugin.is_enabled());
    Ok(Reading {
        pool: Pool::of_installed(&installed),
        scope: Scope::Installed,
        read: installed.summary(),
        findings: installed.unreadable.iter().map(unreadable).collect(),
        plugin_folders: enabled.filter_map(|plugin| plugin.folder.clone()).collect(),
    })
}

fn find_registry<'a>(homes: impl Iterator<Item = &'a Path>) -> Option<PathBuf> {
    let mut places = homes.flat_map(|home| REGISTRY_FOLDERS.map(|folder| home.join(folder).join(REGISTRY)));
    places.find(|path| path.symlink_metadata().is_ok())
}

/// Adds the registry's entries to `pool`, its pairs to `record`, and the names of its new components to `fresh`.
fn read_registry(
    shown: &Path,
    path: &Path,
    pool: &mut Pool,
    record: &mut Record,
    fresh: &mut BTreeSet<String>,
) -> Registry {
    let document = match frontmatter::read(path) {
        Ok(document) => document,
        Err(error) => return Registry::HarnessError(error.to_string()),
    };
    record.read(&document.text);
    let mut entries = BTreeSet::new();
    for entry in registry::entries(&document) {
        let members = pool.register(&entry, shown);
        if !record.entries.contains(&entry.label()) {
            fresh.extend(members);
        }
        entries.insert(entry.label());
    }
    Registry::Run { path: shown.to_owned(), new: entries.difference(&record.entries).count(), entries }
}
