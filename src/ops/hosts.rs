//! What other hosts make of this machine.

use color_eyre::Result;

use super::{Audited, Target, Workspace};
use crate::audit::hosts::HostCollisions;
use crate::host::claude::Locations;
use crate::host::others::{self, machine};
use crate::model::Hosts;
use crate::sys::Disk;

/// With a `name`, it answers for that one.
pub fn audit(
    workspace: &Workspace,
    locations: &Locations,
    asked: &Hosts,
    name: Option<&str>,
) -> Result<Audited<HostCollisions>> {
    let disk = Disk::default();
    let machines =
        Hosts::all().iter().map(|host| machine::load(others::table(host), &disk, locations)).collect();
    let store_kind = Target::Installed(locations.clone()).store_kind(&workspace.settings);
    let mut audited: Audited<HostCollisions> = workspace.audit((machines, asked), store_kind)?;
    if let Some(name) = name {
        audited.audit.narrow(name, |machine| machine.passed_over(&disk), &mut audited.findings);
    }
    Ok(audited)
}
