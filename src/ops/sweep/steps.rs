//! Starting a sweep, and opening, closing or giving up a unit.

use std::collections::BTreeSet;

use color_eyre::Result;
use color_eyre::eyre::{bail, ensure};

use super::gh::{Gh, GhError};
use super::local::{self, Undo};
use super::state::{Sweep, Unit, UnitState, current, started};
use super::{publish, target};
use crate::bake::Skipped;
use crate::host::claude::listing;
use crate::model::{Row, shell};
use crate::ops::apply::release::Released;
use crate::ops::apply::{self, Application, ApplyError, Request};
use crate::ops::{Prepared, Workspace};
use crate::store::Plan;
use crate::sys::git::Git;
use crate::sys::text;

/// Whether `apply` has text left to write for this row.
pub fn is_waiting(workspace: &Workspace, row: &Row) -> bool {
    !workspace.missing_parts(row).is_empty() && workspace.fleet.component(&row.component).is_some()
}

/// One unit for each plugin with a row that is waiting.
pub fn start(workspace: &Workspace) -> Result<Prepared> {
    if let Some(sweep) = current(workspace)?.filter(|sweep| !sweep.is_finished()) {
        bail!("a sweep is already under way ({}); see `skillvet sweep status`", sweep.tally());
    }
    let rows = apply::store(workspace)?.rows();
    let waiting = rows.filter(|row| is_waiting(workspace, row));
    let plugins: BTreeSet<String> = waiting.map(|row| row.component.plugin.clone()).collect();
    let units: Vec<Unit> = plugins.into_iter().map(|plugin| Unit { plugin, ..Unit::default() }).collect();
    ensure!(
        !units.is_empty(),
        "no ruling is waiting to be written into a skill, so there is nothing to sweep"
    );
    let summary = format!("Start a sweep of {}", text::list_first(3, units.iter().map(|unit| &unit.plugin)));
    let git = Git::of_work_tree(&workspace.settings.repo);
    let base = git.as_ref().map(target::base_here).transpose()?.flatten();
    let sweep = Sweep { started: workspace.settings.today, base, units, unknown: Default::default() };
    Ok(Prepared::of_plan(summary, sweep.save(workspace)?))
}

/// What `next` would bake: the unit named, else the first that is pending.
pub fn next_request(workspace: &Workspace, plugin: Option<&str>) -> Result<Request> {
    Ok(Request { plugin: next_unit(workspace, &started(workspace)?, plugin)?.plugin, ..Request::default() })
}

fn next_unit(workspace: &Workspace, sweep: &Sweep, plugin: Option<&str>) -> Result<Unit> {
    if let Some(Unit { plugin, .. }) = sweep.first(UnitState::Open) {
        bail!(
            "`{plugin}` is still open, and only one may be; finish it with `skillvet sweep close`, or give it up with `skillvet sweep abort`"
        );
    }
    // The store of the main branch knows nothing of a unit until its pull request is merged.
    let branches = publish::branches(&workspace.settings.repo)?;
    let mut pending = sweep.units.iter().filter(|unit| unit.state == UnitState::Pending);
    if let Some(unit) = pending.find(|unit| branches.contains(&unit.branch(sweep))) {
        let (plugin, branch, abort) = (&unit.plugin, unit.branch(sweep), abort_command(&unit.plugin));
        bail!(
            "`{plugin}` is still open on the branch {branch}; pull once it is merged, or give it up with `{abort}`"
        );
    }
    match (plugin, sweep.first(UnitState::Pending)) {
        (Some(plugin), _) => sweep.still_to_do(plugin),
        (None, Some(first)) => Ok(first.clone()),
        (None, None) => bail!("no plugin is pending; the sweep is finished"),
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "nothing can be written into the skills of `{plugin}`; mend its rulings, or pass it over with `{}`:{}",
    abort_command(.plugin),
    String::from_iter(.skipped.iter().map(|row| format!("\n  {row}")))
)]
pub struct NothingToWrite {
    plugin: String,
    skipped: Vec<Skipped>,
}

/// A unit that is applied, verified and released, but not yet written.
pub fn next(workspace: &Workspace, request: &Request) -> Result<Application> {
    let mut sweep = started(workspace)?;
    let unit = next_unit(workspace, &sweep, Some(&request.plugin))?;
    let mut application = apply::prepare(workspace, request)?;
    let released = Released::of(workspace, apply::plugin(&workspace.fleet, &unit.plugin)?)?;
    let release = released.bump(&application.after, &mut application.prepared.plan)?;
    if application.baked.is_empty() && (release.notes.is_empty() || !application.prepared.skipped.is_empty())
    {
        bail!(NothingToWrite { plugin: unit.plugin, skipped: application.prepared.skipped });
    }
    verify(&application)?;

    let unit = Unit { state: UnitState::Open, version: release.version, ..unit };
    sweep.put(unit.clone());
    application.prepared.summary =
        apply::summary::of_writing(&unit.plugin, application.baked.iter(), unit.version.as_deref());
    application.prepared.plan.extend(sweep.save(&application.after)?.changes);
    // These go first, so that no kill leaves an open unit that cannot be taken back.
    application.prepared.kept_first = vec![
        local::undo_file(&workspace.settings, &unit, &application.prepared.plan),
        local::body_file(&application.after, &unit),
    ];
    Ok(application)
}

fn verify(application: &Application) -> Result<()> {
    ensure!(application.broken.is_empty(), ApplyError::SelfCheck(application.broken.clone()));
    for skill in application.baked.iter().filter_map(|row| application.after.fleet.component(&row.component))
    {
        let length = listing::entry_length(&skill.file.document);
        let over_cap = (length > listing::ENTRY_CAP).then(|| {
            format!("its listing entry is {length} characters, over the cap of {}", listing::ENTRY_CAP)
        });
        if let Some(fault) = skill.file.document.strict.as_ref().err().map(ToString::to_string).or(over_cap) {
            bail!("{}: {fault}; repair it before its plugin is released", skill.file.path.display());
        }
    }
    Ok(())
}

/// How we know that a unit's pull request is merged and green.
#[derive(Clone, Debug)]
pub enum Proof {
    /// Ask `gh` about the pull request of this number, or else about that of the unit's branch.
    Gh(Option<u64>),
    /// The person says so.
    Word,
}

pub fn close(workspace: &Workspace, proof: &Proof) -> Result<Prepared> {
    let mut sweep = started(workspace)?;
    let unit = sweep.open_unit()?;
    let how = match proof {
        Proof::Word => "merged and green, on the word of the person who closed it".to_owned(),
        Proof::Gh(number) => {
            let (gh, branch) = (Gh::find(&workspace.settings.repo)?, unit.branch(&sweep));
            let which = match number {
                Some(number) => number.to_string(),
                // Whoever closes a unit need not know whose fork it came from.
                None => gh.requests_from(&branch)?.into_iter().next().ok_or(GhError::NoRequest(branch))?.url,
            };
            gh.merged_and_green(&which)?
        }
    };
    sweep.put(unit.ended(UnitState::Closed, format!("{}: {how}", workspace.settings.today)));
    Ok(Prepared::of_plan(format!("Mark {} as merged in the sweep", unit.plugin), sweep.save(workspace)?))
}

/// Gives up the unit named, else the open one. Its edits are taken back if no file has changed since.
pub fn abort(workspace: &Workspace, plugin: Option<&str>) -> Result<Prepared> {
    let mut sweep = started(workspace)?;
    let unit = plugin.map_or_else(|| sweep.open_unit(), |plugin| sweep.still_to_do(plugin))?;
    let undo = (unit.state == UnitState::Open).then(|| local::undo(workspace, &unit)).transpose()?;
    let left = |how| (Plan::default(), workspace.clone(), unit.version.clone(), how);
    let (mut plan, base, version, how) = match undo {
        Some(Undo::Exact(plan, base)) => (plan, *base, None, "given up, and its edits taken back"),
        Some(Undo::FilesChanged) => {
            left("given up; its files had changed since, so its edits are still in them")
        }
        Some(Undo::NoRecord) => {
            left("given up in a checkout that did not open it, so its edits are still in its files")
        }
        None => left("passed over"),
    };
    let note = format!("{}: {how}", workspace.settings.today);
    sweep.put(Unit { version, ..unit.ended(UnitState::Aborted, note) });
    plan.extend(sweep.save(&base)?.changes);
    Ok(Prepared::of_plan(format!("Leave {} out of the sweep", unit.plugin), plan))
}

fn abort_command(plugin: &str) -> String {
    shell::command("skillvet sweep abort", plugin, &[])
}
