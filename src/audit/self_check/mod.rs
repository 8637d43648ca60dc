//! Whether the store, its view and the components still agree, and whether the rulings are current.
//!
//! 1. The store's own rules.
//! 2. The view against a fresh rendering.
//! 3. `parity`: each row's baked flags against its skill, and each skill's baked text against the rows.
//! 4. `presence`: descriptions that lean on a native surface with no gate phrase.
//! 5. `currency`: recorded versions and commits against today's.
//!
//! Only an error fails the check, and only what the Python tool fails is an error. Its advisories
//! degrade the pass. What it overlooks is a warning, which changes no exit code.

mod currency;
mod parity;
mod presence;
pub mod rules;

use std::path::Path;

use serde::Serialize;

pub use self::currency::Current;

use crate::model::{Facts, Finding, Severity};
use crate::native::Inventory;
use crate::repo::Fleet;
use crate::store::view::ViewError;
use crate::store::{Change, PlacedRow, Problem, Store};
use crate::sys::text_file;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Ok,
    Degraded,
    Broken,
}

#[derive(Clone, Debug, Default)]
pub struct SelfCheck {
    /// Errors and warnings.
    pub problems: Vec<Problem>,
    /// Warnings that degrade the pass.
    pub advisories: Vec<Problem>,
}

impl SelfCheck {
    pub fn status(&self) -> Status {
        if self.problems.iter().any(|problem| problem.finding.severity == Severity::Error) {
            Status::Broken
        } else if self.advisories.is_empty() {
            Status::Ok
        } else {
            Status::Degraded
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().chain(&self.advisories)
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.all().map(|problem| problem.finding.clone()).collect()
    }

    /// Names files from `root`, tells namesakes apart, and puts the worst first.
    pub fn arranged(mut self, root: &Path) -> SelfCheck {
        let findings =
            self.problems.iter_mut().chain(&mut self.advisories).map(|problem| &mut problem.finding);
        for place in findings.flat_map(|finding| &mut finding.places) {
            if let Ok(inside) = place.path.strip_prefix(root) {
                place.path = inside.to_owned();
            }
        }
        let all = self.problems.iter_mut().chain(&mut self.advisories);
        Finding::name_apart(all.map(|problem| &mut problem.finding));
        self.problems.sort_by_key(|problem| problem.finding.severity);
        self
    }
}

pub struct Subject<'a> {
    pub store: &'a Store,
    pub fleet: &'a Fleet,
    /// From `store::view::refresh`.
    pub view: &'a Result<Change, ViewError>,
    /// A pinned or named one. A fresh one differs between machines, and so vouches for no row.
    pub inventory: Option<&'a Inventory>,
    pub current: &'a Current,
}

pub fn run(subject: &Subject) -> SelfCheck {
    let Subject { store, fleet, .. } = *subject;
    let mut check = SelfCheck { problems: store.problems(), advisories: Vec::new() };
    // An invalid store cannot be rendered, so its view is bound to differ.
    if check.status() != Status::Broken {
        check.problems.extend(view_finding(subject.view).map(Problem::from));
    }
    check.problems.extend(view_conflict(subject.view).map(Problem::from));
    let rows = store.placed_rows();
    check.problems.extend(parity::problems(store.path(), &rows, fleet));
    if let Some(inventory) = subject.inventory {
        check
            .problems
            .extend(rows.iter().filter_map(|placed| alias_problem(placed, store.path(), inventory)));
    }
    presence::check(fleet, &mut check);
    check.advisories.extend(currency::advisories(subject, &rows));
    check.arranged(&fleet.root)
}

fn view_finding(view: &Result<Change, ViewError>) -> Option<Finding> {
    let finding = |rule, detail: String| Finding::new(rule, "view", Facts::none(), detail);
    Some(match view {
        Ok(change) if change.before == change.after => return None,
        Ok(Change { path, before: None, .. }) => {
            finding(&rules::VIEW_MISSING, "The view does not exist.".into()).at(path, None)
        }
        Ok(change) => {
            let detail =
                "The view is out of sync with the store, so readers see other rulings than were made.";
            finding(&rules::VIEW_STALE, detail.into()).at(&change.path, change.first_line())
        }
        Err(ViewError::Markers { path, line, fault }) => {
            finding(&rules::VIEW_MARKERS, format!("The view cannot be generated: {fault}.")).at(path, *line)
        }
        Err(ViewError::Read(error)) => {
            finding(&rules::VIEW_MARKERS, format!("The view is unreadable: {}.", error.cause))
                .at(&error.path, None)
        }
    })
}

/// Outside the generated part, the markers would leave the view in sync.
fn view_conflict(view: &Result<Change, ViewError>) -> Option<Finding> {
    let Change { path, before, .. } = view.as_ref().ok()?;
    crate::repo::rules::conflict_markers(|| "view".into(), path, &text_file::decode(before.as_ref()?).text)
}

fn alias_problem(placed: &PlacedRow, store: &Path, inventory: &Inventory) -> Option<Problem> {
    let native = &placed.row.native;
    let surface = inventory.resolve(&native.name, Some(native.class)).filter(|it| it.name != native.name)?;
    let detail =
        format!("`{}` is an alias of `{}`, which could get a second ruling.", native.name, surface.name);
    let finding = Finding::new(&rules::ALIAS_RULING, placed.name(), Facts::of([&surface.name]), detail);
    Some(placed.problem(finding.at(store, placed.line_of("native.name"))))
}
