//! The contest for one request, in a repository or among what is installed.

use color_eyre::Result;

use super::budget;
use super::workspace::Workspace;
use crate::audit::contest::{Contest, ContestInput};
use crate::host::claude::listing::Stated;
use crate::rank::Ranker;
use crate::sys::Disk;

pub fn of(request: &str, workspace: &Workspace, ranker: &Ranker) -> Result<Contest> {
    let (inventory, target) = (&*workspace.inventory, workspace.target());
    let mut loadout = workspace.loadout(&target, &Disk::default())?;
    let listing = &budget::audit_loadout(workspace, &target, &mut loadout, &[], Stated::default())?.audit;
    loadout.yield_to_commands(&inventory.surfaces);
    let usage = workspace.usage.as_deref();
    Ok(Contest::of(ContestInput { request, loadout: &loadout, listing, inventory, usage, ranker })?)
}
