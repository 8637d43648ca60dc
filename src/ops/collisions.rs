//! The collision audit of a machine or of a repository.

use std::path::Path;

use color_eyre::Result;

use super::audited::Audited;
use super::target::Target;
use super::workspace::Workspace;
use crate::audit::Audit;
use crate::audit::collision::{CollisionOptions, Collisions, OVERLAP};
use crate::host::Loadout;
use crate::host::claude::{self, Inspection};
use crate::model::Finding;
use crate::rank::{RankError, Ranker};
use crate::sys::{Disk, ReadError, limits, text_file};

/// The inventory's names, and the repository's threshold or else the usual one.
pub fn options<'a>(workspace: &'a Workspace, ranker: &'a Ranker) -> CollisionOptions<'a> {
    let overlap = workspace.settings.overlap.unwrap_or(OVERLAP);
    CollisionOptions { inventory: &workspace.inventory, earlier: None, listed: &[], ranker, overlap }
}

pub fn audit(
    workspace: &Workspace,
    target: &Target,
    options: CollisionOptions,
) -> Result<Audited<Collisions>> {
    let disk = Disk::default();
    let mut loadout = workspace.loadout(target, &disk)?;
    let inspection = Inspection::of(&disk, &mut loadout);
    workspace.audit((loadout, inspection, options), target.store_kind(&workspace.settings))
}

/// Whoever ships nothing came to ask about what they have installed.
pub fn usual_target(Workspace { settings, fleet, .. }: &Workspace) -> Target {
    let ships = fleet.components.iter().any(|component| claude::project_of(&component.file.path).is_none());
    if ships { Target::Repository } else { Target::own_machine(settings) }
}

/// The findings of the gate. The fleet's own are not among them.
pub fn gate_findings(
    workspace: &Workspace,
    loadout: Loadout,
    ranker: &Ranker,
) -> Result<Vec<Finding>, RankError> {
    let loadout = Loadout { findings: Vec::new(), ..loadout };
    let (audit, mut findings) =
        Collisions::run((loadout, Inspection::default(), options(workspace, ranker)))?;
    audit.find_wider_rulings(&mut findings, &workspace.accepted());
    Ok(findings)
}

/// One name a line, as copied from `/help`: with or without its slash, and whatever follows it.
pub fn read_names(path: &Path) -> Result<Vec<String>, ReadError> {
    let file = text_file::read(path, limits::TEXT_BYTES)?;
    let first_words = file.text.split(['\r', '\n']).filter_map(|line| line.split_whitespace().next());
    Ok(first_words.map(|name| name.trim_start_matches('/').to_owned()).collect())
}
