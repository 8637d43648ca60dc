//! Gathers what the self-check looks at.

use crate::audit::self_check;
use std::path::PathBuf;

use super::UpkeepError;
use crate::audit::Settled;
use crate::audit::self_check::{Current, SelfCheck, Status, Subject};
use crate::model::{Facts, Finding, Scorer, Severity, Version};
use crate::native::{Inventory, Origin};
use crate::ops::inventory::{self, Capture};
use crate::ops::{Settings, Workspace, WorkspaceError, seeds};
use crate::repo::Fleet;
use crate::store::rules::INVALID_STORE;
use crate::store::view::{self, ViewError};
use crate::store::{self, Lock, Problem, Store, StoreError};
use crate::sys::text_file::Cause;

/// The self-check of the repository at one moment. With no store, only whether a change was interrupted.
pub fn self_check(workspace: &Workspace, current: &Current) -> Result<SelfCheck, WorkspaceError> {
    workspace.beside_the_disk(|Workspace { settings, fleet, inventory, store, .. }| {
        let mut check = store.as_ref().map_or_else(SelfCheck::default, |store| {
            let view = &view::refresh(store, &settings.view);
            self_check::run(&Subject { store, fleet, view, inventory: on_file(inventory), current })
        });
        check.problems.splice(0..0, interruption(settings));
        check
    })
}

/// The version that a gate goes by, which is the same on every machine: the pin's.
pub fn pinned_current(inventory: &Inventory) -> Current {
    let version = on_file(inventory).and_then(Inventory::version);
    Current {
        version: version.ok_or_else(|| "no pinned inventory gives one".to_owned()),
        upstream: Vec::new(),
    }
}

fn on_file(inventory: &Inventory) -> Option<&Inventory> {
    matches!(inventory.origin, Origin::Pin(_) | Origin::Named(_)).then_some(inventory)
}

fn interruption(settings: &Settings) -> Option<Problem> {
    store::interrupted(&settings.repo).map(|interrupted| interrupted.finding().into())
}

/// How far the store could be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reached {
    NoStore,
    NotJson,
    /// The store breaks this many of its own rules.
    Invalid(usize),
    /// This many rows were checked.
    Rows(usize),
}

/// One run of the `self-check` command.
#[derive(Clone, Debug)]
pub struct Checkup {
    /// As reports show it.
    pub store: PathBuf,
    pub reached: Reached,
    pub check: SelfCheck,
    /// What was read besides the store.
    pub read: Option<String>,
    pub version: Option<Version>,
    /// What `--deny-new` accepted or left in the backlog, and what it ranked with.
    pub gate: Option<(Settled, Scorer)>,
}

/// What the `self-check` command was asked.
#[derive(Clone, Debug)]
pub struct Request {
    /// As typed.
    pub cli_version: Option<String>,
    pub upstream: Vec<String>,
    pub deny_new: bool,
}

impl Request {
    fn current(self, settings: &Settings, inventory: &Inventory) -> Current {
        let version = match self.cli_version.filter(|typed| !typed.is_empty()) {
            Some(typed) => Version::find(&typed).ok_or_else(|| format!("--cli-version `{typed}` is not one")),
            None if self.deny_new => pinned_current(inventory).version,
            None => inventory::installed_version(settings)
                .map_err(|error| error.to_string())
                .and_then(|found| found.ok_or_else(|| "there is no `claude` to ask".to_owned())),
        };
        Current { version, upstream: self.upstream }
    }
}

impl Checkup {
    pub fn run(settings: Settings, request: Request) -> Result<Checkup, UpkeepError> {
        let deny_new = request.deny_new;
        let no_writer = Lock::for_reading(&settings.repo)?;
        let store = match Store::load(&settings.store) {
            Ok(None) if !deny_new => return Ok(Checkup::without_store(&settings)),
            Ok(store) => store,
            Err(error) => return Ok(Checkup::unreadable(&settings, error)),
        };
        let fleet = Fleet::scan(&settings.repo, &settings.ignore)?;
        let inventory = inventory::load(&settings, Capture::Never)?;
        let seeds = if deny_new { seeds::load(&settings, &fleet)? } else { Vec::new() }.into();
        drop(no_writer);
        let workspace = Workspace {
            settings: settings.into(),
            fleet: fleet.into(),
            inventory: inventory.into(),
            store,
            seeds,
            private_store: None,
        };

        let Workspace { settings, fleet, inventory, .. } = &workspace;
        let mut checkup = match &workspace.store {
            Some(store) => Checkup::of(&workspace, store, &request.current(settings, inventory))?,
            None => Checkup::without_store(settings),
        };
        let inventory_counts = deny_new || on_file(inventory).is_some();
        let against = if inventory_counts { format!(", and {}", inventory.origin) } else { String::new() };
        checkup.read = Some(format!("{}{against}", fleet.summary()));
        if workspace.store.is_none() {
            checkup.add(workspace.settle(fleet.findings.clone()).open);
        }
        if deny_new {
            let (scored, _) = workspace.score(workspace.settings.gate.scorer)?;
            let mut gate = workspace.settle(workspace.gate(&scored));
            checkup.add(std::mem::take(&mut gate.open));
            checkup.gate = Some((gate, scored.scorer));
        }
        Ok(checkup)
    }

    /// The self-check, and whatever in the fleet could not be read.
    pub fn of(workspace: &Workspace, store: &Store, current: &Current) -> Result<Checkup, WorkspaceError> {
        let reached = match store.validate() {
            Err(StoreError::Invalid { problems, .. }) => Reached::Invalid(problems.len()),
            _ => Reached::Rows(store.rows().count()),
        };
        let mut checkup = Checkup::new(&workspace.settings, reached, self_check(workspace, current)?);
        checkup.add(workspace.settle(workspace.fleet.findings.clone()).open);
        Ok(Checkup { version: current.version.as_ref().ok().copied(), ..checkup })
    }

    fn without_store(settings: &Settings) -> Checkup {
        Checkup::stopped(settings, Reached::NoStore, Vec::new())
    }

    /// For a store that did not load.
    pub fn unreadable(settings: &Settings, error: StoreError) -> Checkup {
        let whole = |facts, line, detail: String| {
            Finding::new(&INVALID_STORE, "store", facts, detail).at(&settings.store, line)
        };
        let (reached, finding) = match error {
            StoreError::Invalid { problems, .. } | StoreError::Refused { problems, .. } => {
                return Checkup::stopped(settings, Reached::Invalid(problems.len()), problems);
            }
            StoreError::Read(error) | StoreError::View(ViewError::Read(error)) => {
                let is_json = matches!(error.cause, Cause::Shape(_));
                let finding = whole(error.cause.facts(), error.line(), error.cause.to_string());
                (if is_json { Reached::Invalid(1) } else { Reached::NotJson }, finding)
            }
            StoreError::Newer { schema, .. } => {
                let detail = format!("schema {schema} is newer than this skillvet, which reads schema 1");
                (Reached::Invalid(1), whole(Facts::of([schema]), None, detail).fix("Upgrade skillvet."))
            }
            StoreError::View(ViewError::Markers { fault, .. }) => {
                (Reached::Invalid(1), whole(Facts::none(), None, fault.to_owned()))
            }
        };
        Checkup::stopped(settings, reached, vec![finding.into()])
    }

    fn stopped(settings: &Settings, reached: Reached, problems: Vec<Problem>) -> Checkup {
        let problems = interruption(settings).into_iter().chain(problems).collect();
        Checkup::new(settings, reached, SelfCheck { problems, advisories: Vec::new() })
    }

    fn new(settings: &Settings, reached: Reached, check: SelfCheck) -> Checkup {
        let (store, check) = (settings.shown(&settings.store).to_owned(), check.arranged(&settings.repo));
        Checkup { store, reached, check, read: None, version: None, gate: None }
    }

    fn add(&mut self, findings: Vec<Finding>) {
        self.check.problems.extend(findings.into_iter().map(Problem::from));
        self.check.problems.sort_by_key(|problem| problem.finding.severity);
    }

    pub fn status(&self) -> Status {
        match self.check.status() {
            Status::Ok if self.reached == Reached::NoStore => Status::Degraded,
            status => status,
        }
    }

    pub fn errors(&self) -> usize {
        self.check.problems.iter().filter(|problem| problem.finding.severity == Severity::Error).count()
    }
}
