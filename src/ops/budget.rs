//! The listing budget of a repository, or of what is installed.

use std::env;

use color_eyre::Result;

use super::apply;
use super::audited::Audited;
use super::target::Target;
use super::workspace::Workspace;
use crate::audit::budget::{Budget, BudgetInput};
use crate::host::claude::listing::{self, Limits, Stated};
use crate::host::claude::{Marketplace, machine, repository};
use crate::sys::{Disk, text};

/// With `plugins` named, only those of the repository are installed.
pub fn audit(
    workspace: &Workspace,
    target: &Target,
    plugins: &[String],
    stated: Stated,
) -> Result<Audited<Budget>> {
    let Workspace { settings, fleet, store, .. } = workspace;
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
    // This process's environment says nothing about a repository's users, or about somebody else's home.
    let is_own =
        target.locations().is_some_and(|locations| locations.home.as_ref() == Some(&settings.folders.home));
    let limits = Limits::of(&loadout.settings, |name| env::var(name).ok().filter(|_| is_own)).with(stated);
    let priorities = target.locations().map(listing::priorities).transpose();
    let priorities = priorities.map_err(|error| loadout.findings.push(machine::unreadable_finding(&error)));

    let input = BudgetInput {
        loadout: &loadout,
        store: store.as_ref().filter(|_| loadout.is_repository()),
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
