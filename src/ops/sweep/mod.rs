//! Bakes a fleet as a sequence of units, one plugin each. A unit stays open until its pull request is
//! merged and green, and no other starts meanwhile, so that at most one change to routing is in flight.
//!
//! Each step returns a plan for its caller to show and commit.

mod body;
mod gh;
mod local;
mod publish;
mod state;

use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

pub use local::body_path;
pub use publish::open_pull_request;
pub use state::{State, Sweep, Unit};

use self::gh::{Gh, GhError};
use self::local::Undo;
use super::apply::{self, Application, ApplyError, Baseline, Request};
use super::{EditError, Prepared, Workspace};
use crate::bake::{self, Skipped, listing};
use crate::model::{Row, shell};
use crate::store::{Plan, StoreError};
use crate::sys::git::GitError;
use crate::sys::{ReadError, text};

#[derive(Debug, thiserror::Error)]
pub enum SweepError {
    #[error("no sweep has been started; `skillvet sweep start` is the go-ahead")]
    NotStarted,
    #[error("a sweep is already under way ({0}); see `skillvet sweep status`")]
    UnderWay(String),
    #[error("no plugin has a row that is waiting to be baked, so there is nothing to sweep")]
    NothingToSweep,
    #[error(
        "the unit `{0}` is still open, and only one may be; finish it with `skillvet sweep close`, or give it up with `skillvet sweep abort`"
    )]
    UnitOpen(String),
    #[error(
        "the unit `{plugin}` is still open on the branch {branch}; pull once it is merged, or give it up with `{}`",
        abort_command(plugin)
    )]
    OpenElsewhere { plugin: String, branch: String },
    #[error("no unit is open; `skillvet sweep next` starts one")]
    NoOpenUnit,
    #[error("no unit is pending; the sweep is finished")]
    Finished,
    #[error("`{0}` is not a unit that is still to be done; see `skillvet sweep status`")]
    NoSuchUnit(String),
    #[error("nothing can be baked in `{plugin}`; mend its rows, or pass it over with `{}`:{}", abort_command(plugin), skipped.iter().map(|row| format!("\n  {row}")).collect::<String>())]
    NothingBaked { plugin: String, skipped: Vec<Skipped> },
    #[error("{}: {fault}; repair it before its plugin is released", path.display())]
    Unsound { path: PathBuf, fault: String },
    #[error("the unit stays open: its pull request {url} is {state}, not merged")]
    NotMerged { url: String, state: String },
    #[error("the unit stays open: its pull request {url} is merged but not green: {}", checks.join(", "))]
    NotGreen { url: String, checks: Vec<String> },
    #[error("{}: its `sweep` cannot be read ({cause}); correct or delete that key", store.display())]
    Malformed { store: PathBuf, cause: serde_json::Error },
    #[error("{}: cannot be written: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error(
        "nothing was changed, as the record of the unit's edits cannot be read; delete it to give the unit up with its edits left in: {0}"
    )]
    UndoUnreadable(ReadError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Apply(#[from] ApplyError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    Gh(#[from] GhError),
}

fn abort_command(plugin: &str) -> String {
    shell::command("skillvet sweep abort", plugin, &[])
}

/// `None` until one is started.
pub fn current(workspace: &Workspace) -> Result<Option<Sweep>, SweepError> {
    Sweep::read(apply::store(workspace)?)
}

fn started(workspace: &Workspace) -> Result<Sweep, SweepError> {
    current(workspace)?.ok_or(SweepError::NotStarted)
}

/// Whether `apply` has text left to write for this row.
pub fn is_waiting(row: &Row) -> bool {
    bake::missing_parts(row).next().is_some()
}

/// One unit for each plugin with a row that is waiting.
pub fn start(workspace: &Workspace) -> Result<Prepared, SweepError> {
    if let Some(sweep) = current(workspace)?.filter(|sweep| !sweep.is_finished()) {
        return Err(SweepError::UnderWay(sweep.tally()));
    }
    let waiting = apply::store(workspace)?
        .rows()
        .filter(|row| is_waiting(row) && workspace.fleet.component(&row.component).is_some());
    let plugins: BTreeSet<&String> = waiting.map(|row| &row.component.plugin).collect();
    let units: Vec<Unit> =
        plugins.into_iter().map(|plugin| Unit { plugin: plugin.clone(), ..Unit::default() }).collect();
    if units.is_empty() {
        return Err(SweepError::NothingToSweep);
    }
    let summary = format!("Start a sweep of {}", text::count(units.len(), "plugin"));
    let sweep = Sweep { started: workspace.settings.today, units, unknown: Default::default() };
    Ok(Prepared::of_plan(summary, saving(workspace, &sweep)?))
}

/// The unit that `next` would take: the one named, else the first that is pending.
pub fn next_unit(workspace: &Workspace, plugin: Option<&str>) -> Result<Unit, SweepError> {
    let sweep = started(workspace)?;
    if let Some(open) = sweep.first(State::Open) {
        return Err(SweepError::UnitOpen(open.plugin.clone()));
    }
    // The store of the main branch knows nothing of a unit until its pull request is merged.
    let branches = publish::branches(&workspace.settings.repo)?;
    let mut pending = sweep.units.iter().filter(|unit| unit.state == State::Pending);
    if let Some(unit) = pending.clone().find(|unit| branches.contains(&unit.branch(&sweep))) {
        return Err(SweepError::OpenElsewhere { plugin: unit.plugin.clone(), branch: unit.branch(&sweep) });
    }
    let unit = pending.find(|unit| plugin.is_none_or(|plugin| plugin == unit.plugin)).cloned();
    unit.ok_or_else(|| {
        plugin.map_or(SweepError::Finished, |plugin| SweepError::NoSuchUnit(plugin.to_owned()))
    })
}

/// A unit that is applied, verified and released, but not yet written.
#[derive(Clone, Debug)]
pub struct Opening {
    pub unit: Unit,
    pub application: Application,
}

pub fn next(workspace: &Workspace, request: &Request) -> Result<Opening, SweepError> {
    let (mut sweep, unit) = (started(workspace)?, next_unit(workspace, Some(&request.plugin))?);
    let mut application = apply::prepare(workspace, request)?;
    let baseline = Baseline::committed(workspace, apply::plugin(&workspace.fleet, &unit.plugin)?)?;
    let release = baseline.release(&application.after, &mut application.prepared.plan)?;
    if application.baked.is_empty() && (release.notes.is_empty() || !application.prepared.skipped.is_empty())
    {
        return Err(SweepError::NothingBaked { plugin: unit.plugin, skipped: application.prepared.skipped });
    }
    verify(&application)?;

    let unit = Unit { state: State::Open, version: release.version, ..unit };
    sweep.put(unit.clone());
    application.prepared.summary = format!("Bake and release {}", unit.plugin);
    application.prepared.plan.extend(saving(&application.after, &sweep)?.changes);
    // These go first, so that no kill leaves an open unit that cannot be taken back.
    application.prepared.kept_first = vec![
        local::undo_file(&workspace.settings, &unit, &application.prepared.plan),
        local::body_file(&application.after, &unit),
    ];
    Ok(Opening { unit, application })
}

fn verify(application: &Application) -> Result<(), SweepError> {
    if !application.broken.is_empty() {
        return Err(ApplyError::SelfCheck(application.broken.clone()).into());
    }
    for skill in application.baked.iter().filter_map(|row| application.after.fleet.component(&row.component))
    {
        let length = listing::entry_length(&skill.document);
        let over_cap = (length > listing::ENTRY_CAP).then(|| {
            format!("its listing entry is {length} characters, over the cap of {}", listing::ENTRY_CAP)
        });
        if let Some(fault) = skill.document.strict.as_ref().err().map(ToString::to_string).or(over_cap) {
            return Err(SweepError::Unsound { path: skill.path.clone(), fault });
        }
    }
    Ok(())
}

/// How we know that a unit's pull request is merged and green.
#[derive(Clone, Debug)]
pub enum Proof {
    /// Ask `gh` about this pull request, or else about that of the unit's branch.
    Gh(Option<String>),
    /// The person says so.
    Word,
}

pub fn close(workspace: &Workspace, proof: &Proof) -> Result<Prepared, SweepError> {
    let mut sweep = started(workspace)?;
    let unit = sweep.first(State::Open).ok_or(SweepError::NoOpenUnit)?.clone();
    let how = match proof {
        Proof::Word => "merged and green, on the word of the person who closed it".to_owned(),
        Proof::Gh(which) => {
            let pull =
                Gh::find(&workspace.settings.repo)?.view(which.as_ref().unwrap_or(&unit.branch(&sweep)))?;
            match pull.not_green() {
                _ if pull.state != "MERGED" => {
                    return Err(SweepError::NotMerged { url: pull.url, state: pull.state.to_lowercase() });
                }
                checks if !checks.is_empty() => return Err(SweepError::NotGreen { url: pull.url, checks }),
                _ if pull.checks() == 0 => format!("{} merged, with no checks to pass", pull.url),
                _ => format!("{} merged, with {} green", pull.url, text::count(pull.checks(), "check")),
            }
        }
    };
    sweep.put(unit.ended(State::Closed, format!("{}: {how}", workspace.settings.today)));
    Ok(Prepared::of_plan(format!("Close the unit {}", unit.plugin), saving(workspace, &sweep)?))
}

/// Gives up the unit named, else the open one. Its edits are taken back if no file has changed since.
pub fn abort(workspace: &Workspace, plugin: Option<&str>) -> Result<Prepared, SweepError> {
    let mut sweep = started(workspace)?;
    let unit = match plugin {
        None => sweep.first(State::Open).ok_or(SweepError::NoOpenUnit)?,
        Some(plugin) => (sweep.units.iter())
            .find(|unit| unit.plugin == plugin && matches!(unit.state, State::Open | State::Pending))
            .ok_or_else(|| SweepError::NoSuchUnit(plugin.to_owned()))?,
    }
    .clone();
    let undo = (unit.state == State::Open).then(|| local::undo(workspace, &unit)).transpose()?;
    let how = match &undo {
        Some(Undo::Exact(..)) => "given up, and its edits taken back",
        Some(Undo::FilesChanged) => "given up; its files had changed since, so its edits are still in them",
        Some(Undo::NoRecord) => {
            "given up in a checkout that did not open it, so its edits are still in its files"
        }
        None => "passed over",
    };
    let (mut plan, base, version) = match undo {
        Some(Undo::Exact(plan, base)) => (plan, *base, None),
        _ => (Plan::default(), workspace.clone(), unit.version.clone()),
    };
    sweep.put(Unit { version, ..unit.ended(State::Aborted, format!("{}: {how}", workspace.settings.today)) });
    plan.extend(saving(&base, &sweep)?.changes);
    Ok(Prepared::of_plan(format!("Give up the unit {}", unit.plugin), plan))
}

fn saving(workspace: &Workspace, sweep: &Sweep) -> Result<Plan, SweepError> {
    let mut store = apply::store(workspace)?.clone();
    sweep.write(&mut store);
    Ok(store.save(None)?)
}
