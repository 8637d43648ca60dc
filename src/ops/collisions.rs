//! The collision audit of a machine or of a repository.

use std::path::Path;
use std::sync::Arc;

use color_eyre::Result;

use super::audited::Audited;
use super::forecast;
use super::target::Target;
use super::workspace::Workspace;
use crate::audit::Audit;
use crate::audit::collision::{CollisionOptions, Collisions, OVERLAP};
use crate::audit::usage::Usage;
use crate::host::Loadout;
use crate::host::claude::Inspection;
use crate::model::Finding;
use crate::rank::{RankError, Ranker};
use crate::sys::{Disk, ReadError, limits, text_file};

/// The inventory's names, and the repository's threshold or else the usual one.
pub fn options<'a>(workspace: &'a Workspace, ranker: &'a Ranker) -> CollisionOptions<'a> {
    let overlap = workspace.settings.overlap.unwrap_or(OVERLAP);
    CollisionOptions { inventory: &workspace.inventory, earlier: None, listed: &[], ranker, overlap }
}

/// With the use that `workspace` has read, if any.
pub fn audit(
    workspace: &Workspace,
    target: &Target,
    options: CollisionOptions,
) -> Result<Audited<Collisions>> {
    run(workspace, target, options, |_| workspace.usage.clone())
}

/// Reads the transcripts too, where `target` is a machine.
pub fn audit_with_use(
    workspace: &Workspace,
    target: &Target,
    options: CollisionOptions,
) -> Result<Audited<Collisions>> {
    run(workspace, target, options, |loadout| workspace.read_usage(loadout))
}

fn run(
    workspace: &Workspace,
    target: &Target,
    options: CollisionOptions,
    usage_of: impl FnOnce(&Loadout) -> Option<Arc<Usage>>,
) -> Result<Audited<Collisions>> {
    let disk = Disk::default();
    let mut loadout = workspace.loadout(target, &disk)?;
    let usage = usage_of(&loadout);
    let inspection = Inspection::of(&disk, &mut loadout);
    let mut audited: Audited<Collisions> =
        workspace.audit((loadout, inspection, options), target.store_kind(&workspace.settings))?;
    audited.audit.forecasts = forecast::of_extras(workspace, &disk, &audited.audit.loadout, options)?;
    usage.iter().for_each(|usage| audited.audit.add_use(usage, &mut audited.findings));
    Ok(audited)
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
