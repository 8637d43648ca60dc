//! The listing budget of a repository, or of what is installed.

use color_eyre::Result;

use super::audited::Audited;
use super::inventory::Capture;
use super::target::{Part, Target};
use super::workspace::Workspace;
use super::{Settings, apply};
use crate::audit::budget::{Budget, BudgetInput, SavingsInput};
use crate::host::Loadout;
use crate::host::claude::listing::{self, Limits, Stated};
use crate::host::claude::{Marketplace, machine, repository};
use crate::model::Verdict;
use crate::store::Store;
use crate::sys::{Disk, text};

/// A repository goes by its pin, if it has one. A machine goes by the Claude Code that is installed on it.
pub fn open(settings: Settings, target: &Target) -> Result<Workspace> {
    if *target == Target::Repository {
        return Workspace::open_parts(settings, &[target.parts(), &[Part::Inventory]].concat(), Capture::Run);
    }
    Ok(Workspace::open_on(settings, target, Capture::Run)?.with_usage())
}

/// Adds to the budget of what is installed what is worth turning off. A repository's stays as it is.
pub fn find_savings(workspace: &Workspace, budget: &mut Budget) -> Result<()> {
    let Some(installed) = &workspace.installed else { return Ok(()) };
    let rows = workspace.store.iter().flat_map(Store::rows).filter(|row| {
        matches!(row.verdict, Verdict::PreferNative | Verdict::Superseded)
            && installed.absence_of(&row.pair()).is_none()
    });
    let passed_over = rows.filter_map(|row| {
        Some((
            installed.component(&row.component)?.name.clone(),
            format!("the {} `{}`", row.native.class.noun(), row.native.name),
        ))
    });
    let (loadout, usage) = (&installed.loadout, workspace.usage.as_deref());
    Ok(budget.find_savings(&SavingsInput { loadout, usage, passed_over: passed_over.collect() })?)
}

/// With `plugins` named, only those of the repository are installed.
pub fn audit(
    workspace: &Workspace,
    target: &Target,
    plugins: &[String],
    stated: Stated,
) -> Result<Audited<Budget>> {
    let fleet = &workspace.fleet;
    plugins.iter().try_for_each(|name| apply::plugin(fleet, name).map(drop))?;
    let mut loadout = match target {
        Target::Repository => repository::load(fleet, &Marketplace::load(fleet), plugins),
        Target::Installed(_) => workspace.loadout(target, &Disk::default())?,
    };
    audit_loadout(workspace, target, &mut loadout, plugins, stated)
}

/// The same for the `loadout` of `target`. That gains a finding if the record of use cannot be read.
pub(super) fn audit_loadout(
    workspace: &Workspace,
    target: &Target,
    loadout: &mut Loadout,
    plugins: &[String],
    stated: Stated,
) -> Result<Audited<Budget>> {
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
        loadout,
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
    let mut audited = workspace.audit(input, target.store_kind(&workspace.settings))?;
    audited.findings.reopen_backlog();
    Ok(audited)
}
