//! The listing budget of a repository, or of what is installed.

use std::sync::Arc;

use color_eyre::Result;

use super::audited::Audited;
use super::inventory::{self, Capture};
use super::target::Target;
use super::workspace::{Part, Workspace};
use super::{Settings, apply};
use crate::audit::budget::{Budget, BudgetInput};
use crate::host::claude::listing::{self, Limits, Stated};
use crate::host::claude::{Marketplace, machine, repository};
use crate::sys::{Disk, text};

/// A repository goes by its pin, if it has one. A machine goes by the Claude Code that is installed on it.
pub fn open(settings: Settings, target: &Target) -> Result<Workspace> {
    if *target == Target::Repository {
        return Workspace::open_parts(settings, &[target.parts(), &[Part::Inventory]].concat(), Capture::Run);
    }
    let inventory = Arc::new(inventory::current(&settings)?);
    Ok(Workspace { inventory, ..Workspace::open_parts(settings, target.parts(), Capture::Never)? })
}

/// With `plugins` named, only those of the repository are installed.
pub fn audit(
    workspace: &Workspace,
    target: &Target,
    plugins: &[String],
    stated: Stated,
) -> Result<Audited<Budget>> {
    let Workspace { settings, fleet, .. } = workspace;
    plugins.iter().try_for_each(|name| apply::plugin(fleet, name).map(drop))?;
    let mut loadout = match target {
        Target::Repository => repository::load(fleet, &Marketplace::load(fleet), plugins),
        Target::Installed(_) => workspace.loadout(target, &Disk::default())?,
    };
    let subject = match (target, plugins) {
        (Target::Installed(_), _) => format!("what is installed: {}", loadout.summary),
        (_, []) => loadout.summary.clone(),
        _ => format!("{} of this repository ({})", text::count(plugins.len(), "plugin"), plugins.join(", ")),
    };
    let build = workspace.inventory.listing();
    let limits = Limits::of(build, &loadout.settings).with(stated);
    let priorities = target.locations().map(listing::priorities).transpose();
    let priorities = priorities.map_err(|error| loadout.findings.push(machine::unreadable_finding(&error)));

    let input = BudgetInput {
        loadout: &loadout,
        build,
        caveats: if loadout.is_repository() && plugins.is_empty() {
            workspace.stale_caveats()
        } else {
            Vec::new()
        },
        pending: if loadout.is_repository() { workspace.pending_phrases() } else { Default::default() },
        priorities: priorities.ok().flatten().unwrap_or_default(),
        is_chosen: !plugins.is_empty(),
        is_assumed: !stated.sets_budget(),
        limits,
        subject,
    };
    let mut audited = workspace.audit(input, target.store_kind(settings))?;
    audited.findings.reopen_backlog();
    Ok(audited)
}
