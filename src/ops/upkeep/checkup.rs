//! Gathers what the self-check looks at.

use std::path::PathBuf;

use super::UpkeepError;
use crate::audit::Settled;
use crate::audit::self_check::{self, Current, SelfCheck, Status, Subject};
use crate::fleet::text_file::Cause;
use crate::fleet::{Fleet, ReadError};
use crate::model::rules::self_check::INVALID_STORE;
use crate::model::{Finding, Scorer, Severity, Version};
use crate::native::{Inventory, Origin};
use crate::ops::inventory::{self, Capture};
use crate::ops::{Settings, Workspace, seeds};
use crate::store::{self, Problem, Store, StoreError, view};

/// The self-check of a store in memory, against the view on disk.
pub fn self_check(
    settings: &Settings,
    fleet: &Fleet,
    store: &Store,
    inventory: &Inventory,
    current: &Current,
) -> SelfCheck {
    let view = &view::refresh(store, &settings.view);
    let mut check = self_check::run(&Subject { store, fleet, view, inventory: on_file(inventory), current });
    check.problems.splice(0..0, interruption(settings));
    check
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
        let store = match Store::load(&settings.store) {
            Ok(None) if !deny_new => return Ok(Checkup::without_store(&settings)),
            Ok(store) => store,
            Err(error) => return Ok(Checkup::unreadable(&settings, error)),
        };
        let fleet = Fleet::scan(&settings.repo, &settings.ignore)?;
        let inventory = inventory::load(&settings, Capture::Never)?;
        let mut checkup = match &store {
            Some(store) => {
                Checkup::of(&settings, &fleet, store, &inventory, &request.current(&settings, &inventory))
            }
            None => Checkup::without_store(&settings),
        };
        let inventory_counts = deny_new || on_file(&inventory).is_some();
        let against = if inventory_counts { format!(", and {}", inventory.origin) } else { String::new() };
        checkup.read = Some(format!("{}{against}", fleet.summary()));

        let seeds = if deny_new { seeds::load(&settings, &fleet)? } else { Vec::new() }.into();
        let workspace = Workspace {
            settings: settings.into(),
            fleet: fleet.into(),
            inventory: inventory.into(),
            store,
            seeds,
        };
        if workspace.store.is_none() {
            checkup.add(workspace.fleet.findings.clone());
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
    pub fn of(
        settings: &Settings,
        fleet: &Fleet,
        store: &Store,
        inventory: &Inventory,
        current: &Current,
    ) -> Checkup {
        let reached = match store.validate() {
            Err(StoreError::Invalid { problems, .. }) => Reached::Invalid(problems.len()),
            _ => Reached::Rows(store.rows().count()),
        };
        let mut checkup =
            Checkup::new(settings, reached, self_check(settings, fleet, store, inventory, current));
        checkup.add(Settled::new(fleet.findings.clone(), store.accepted(), store.backlog()).open);
        Checkup { version: current.version.as_ref().ok().copied(), ..checkup }
    }

    pub fn without_store(settings: &Settings) -> Checkup {
        Checkup::stopped(settings, Reached::NoStore, Vec::new())
    }

    /// For a store that did not load.
    pub fn unreadable(settings: &Settings, error: StoreError) -> Checkup {
        let whole = |reached, line, cause: String| {
            let finding = Finding::new(&INVALID_STORE, "store", cause).at(&settings.store, line);
            Checkup::stopped(settings, reached, vec![finding.into()])
        };
        match error {
            StoreError::Invalid { problems, .. } => {
                Checkup::stopped(settings, Reached::Invalid(problems.len()), problems)
            }
            StoreError::Read(ReadError { cause: Cause::Shape(cause), .. }) => {
                whole(Reached::Invalid(1), None, cause)
            }
            StoreError::Read(error) => whole(Reached::NotJson, error.line(), error.cause.to_string()),
            newer => {
                let path = format!("{}: ", settings.store.display());
                let mut checkup = whole(Reached::Invalid(1), None, newer.to_string().replacen(&path, "", 1));
                checkup
                    .check
                    .problems
                    .iter_mut()
                    .for_each(|it| it.finding.fix = "Upgrade skillvet.".to_owned());
                checkup
            }
        }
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
