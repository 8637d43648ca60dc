//! Gathers what the self-check looks at.

use std::path::PathBuf;

use crate::audit::Settled;
use crate::audit::self_check::{self, Current, SelfCheck, Status, Subject};
use crate::fleet::text_file::Cause;
use crate::fleet::{Fleet, ReadError};
use crate::model::rules::self_check::INVALID_STORE;
use crate::model::{Finding, Scorer, Severity, Version};
use crate::native::{Inventory, Origin};
use crate::ops::Settings;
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

impl Checkup {
    pub fn of(
        settings: &Settings,
        fleet: &Fleet,
        store: &Store,
        inventory: &Inventory,
        current: &Current,
    ) -> Checkup {
        let mut check = self_check(settings, fleet, store, inventory, current);
        let unread = Settled::new(fleet.findings.clone(), store.accepted(), store.backlog()).open;
        check.problems.extend(unread.into_iter().map(Problem::from));
        let reached = match store.validate() {
            Err(StoreError::Invalid { problems, .. }) => Reached::Invalid(problems.len()),
            _ => Reached::Rows(store.rows().count()),
        };
        let against = on_file(inventory).map_or_else(String::new, |it| format!(", and {}", it.origin));
        Checkup {
            read: Some(format!("{}{against}", fleet.summary())),
            version: current.version.as_ref().ok().copied(),
            ..Checkup::new(settings, reached, check)
        }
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

    pub fn add_gate(&mut self, mut gate: Settled, scorer: Scorer) {
        self.check.problems.extend(gate.open.drain(..).map(Problem::from));
        self.check.problems.sort_by_key(|problem| problem.finding.severity);
        self.gate = Some((gate, scorer));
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
