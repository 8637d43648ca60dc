//! What other hosts make of this machine.

use color_eyre::Result;

use super::{Audited, Target, Workspace};
use crate::audit::hosts::HostCollisions;
use crate::host::claude::Locations;
use crate::host::others::{self, machine};
use crate::model::Hosts;
use crate::sys::Disk;

pub fn audit(workspace: &Workspace, locations: &Locations, asked: &Hosts) -> Result<Audited<HostCollisions>> {
    let disk = Disk::default();
    let machines =
        Hosts::all().iter().map(|host| machine::load(others::table(host), &disk, locations)).collect();
    workspace.audit((machines, asked), Target::Installed(locations.clone()).store_kind(&workspace.settings))
}
