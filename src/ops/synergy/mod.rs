//! Gathers what a synergy scan looks at: a loadout, the registry, the saved scans and the tracks.

mod history;
mod tracks;

use std::path::{Path, PathBuf};

use color_eyre::Result;

pub use history::ScanHistory;

use super::StoreKind;
use super::audited::Audited;
use super::target::Target;
use super::workspace::Workspace;
use crate::audit::collision::OVERLAP;
use crate::audit::synergy::{Pairing, Propose, ScanInput, Synergy, sure_calls};
use crate::host::{Loadout, claude};
use crate::model::{Finding, Surface};
use crate::native::Inventory;
use crate::rank::Ranker;
use crate::sys::Disk;

const REGISTRY: &str = "LOCAL_SKILL_REGISTRY.md";

#[derive(Clone, Debug)]
pub struct SynergyRequest {
    pub target: Target,
    /// Projects to compare, in place of those under `tracks/`.
    pub tracks: Vec<PathBuf>,
    pub registry: Option<PathBuf>,
    pub propose: Propose,
}

impl SynergyRequest {
    pub fn of(target: Target) -> SynergyRequest {
        SynergyRequest { target, tracks: Vec::new(), registry: None, propose: Propose::Usual }
    }
}

/// Compares the tracks alone.
pub fn tracks_only(workspace: &Workspace, request: &SynergyRequest) -> Result<Audited<Synergy>> {
    run(workspace, request, None)
}

/// Where what is installed cannot be read, that is the result's `Pairing`, and the tracks are still compared.
pub fn audit(workspace: &Workspace, request: &SynergyRequest, ranker: &Ranker) -> Result<Audited<Synergy>> {
    let (settings, target, disk) = (&workspace.settings, &request.target, Disk::default());
    let loadout = match workspace.loadout(target, &disk) {
        Ok(loadout) => loadout,
        Err(error) => {
            let mut audited = tracks_only(workspace, request)?;
            audited.audit.pairing = Pairing::HarnessError(error.to_string());
            return Ok(audited);
        }
    };
    let registry =
        request.registry.clone().or_else(|| find_registry(history::hub(settings, target), &loadout));
    let catalogue = Inventory::catalogue();
    let input = ScanInput {
        loadout: &loadout,
        natives: natives(workspace, &catalogue),
        registry: registry.map(|path| (settings.shown(&path).to_owned(), disk.read(&path))),
        record: ScanHistory::of(settings, target).record(&disk)?,
        propose: request.propose,
        ranker,
        overlap: settings.overlap.unwrap_or(OVERLAP),
    };
    run(workspace, request, Some(input))
}

/// The findings of `check` on calls.
pub fn gate_findings(workspace: &Workspace, loadout: &Loadout) -> Vec<Finding> {
    sure_calls(loadout, &natives(workspace, &Inventory::catalogue()))
}

/// An imported inventory may lack whole kinds of built-in, and a call to one of those is not missing.
fn natives<'a>(workspace: &'a Workspace, catalogue: &'a Inventory) -> Vec<&'a Surface> {
    workspace.inventory.surfaces.iter().chain(&catalogue.surfaces).collect()
}

/// Where rulings on `findings` go. `check` reads no private ruling, so those that it reports are shared.
pub fn store_kind<'a>(
    workspace: &Workspace,
    audited: &Audited<Synergy>,
    mut findings: impl Iterator<Item = &'a Finding>,
) -> StoreKind {
    let is_shared = workspace.store_of(&StoreKind::Repository).is_some()
        && findings.any(|one| audited.audit.is_in_check(one));
    if is_shared { StoreKind::Repository } else { audited.store_kind.clone() }
}

/// The first in the hub, or else in an installed plugin.
fn find_registry(hub: &Path, loadout: &Loadout) -> Option<PathBuf> {
    let plugins = loadout.enabled_plugins().filter(|_| !loadout.is_repository());
    let homes = [hub].into_iter().chain(plugins.filter_map(|plugin| plugin.folder.as_deref()));
    let folders = homes.flat_map(|home| {
        [home.join(claude::FOLDER).join("registry"), home.join(claude::FOLDER), home.to_owned()]
    });
    folders.map(|folder| folder.join(REGISTRY)).find(|path| path.symlink_metadata().is_ok())
}

/// Decisions on a repository's pairs are private too: they are a matter of taste.
fn run(workspace: &Workspace, request: &SynergyRequest, scan: Option<ScanInput>) -> Result<Audited<Synergy>> {
    let (settings, target) = (&workspace.settings, &request.target);
    let tracks = tracks::read_all(settings, history::hub(settings, target), &request.tracks);
    workspace.audit((scan, tracks), target.private_store_kind(settings))
}
