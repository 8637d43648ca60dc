//! The listing budget of a repository, or of what is installed.

use std::env;

use super::Settings;
use crate::audit::budget::{self, Budget, Limits, Stated, entries};
use crate::host::claude::locations::Locations;
use crate::host::claude::machine::{Installed, InstalledError};
use crate::model::Row;
use crate::repo::Fleet;
use crate::sys::text;

/// The whole repository under the default limits: what `report` shows, the same on every machine.
pub fn summary<'a>(fleet: &Fleet, rows: impl IntoIterator<Item = &'a Row>) -> Budget {
    of_repository(fleet, rows, &[], Stated::default())
}

/// With no `plugins` named, all of them together.
pub fn of_repository<'a>(
    fleet: &Fleet,
    rows: impl IntoIterator<Item = &'a Row>,
    plugins: &[String],
    stated: Stated,
) -> Budget {
    let (rows, limits): (Vec<&Row>, _) = (rows.into_iter().collect(), Limits::default().with(stated));
    let subject = match plugins {
        [] => format!("{}, installed together", fleet.summary()),
        _ => format!("{} of this repository ({})", text::count(plugins.len(), "plugin"), plugins.join(", ")),
    };
    let mut budget =
        Budget::new(subject, entries::of_repository(fleet, plugins, rows.iter().copied(), &limits), limits);
    if plugins.is_empty() && limits == Limits::default() {
        budget.notes.extend(budget::stale_caveats(rows, budget.overflow() > 0));
    }
    budget
}

/// Whether a baked phrase may never reach the model, which is what `budget_caveat` records.
pub fn is_exposed(fleet: &Fleet) -> bool {
    summary(fleet, []).overflow() > 0
}

pub fn of_install(
    settings: &Settings,
    locations: &Locations,
    stated: Stated,
) -> Result<Budget, InstalledError> {
    let installed = Installed::read(locations)?;
    // This process's environment says nothing about somebody else's home.
    let own = locations.home.as_ref() == Some(&settings.folders.home);
    let limits = Limits::of(&installed.settings, |name| env::var(name).ok().filter(|_| own)).with(stated);
    let usage = installed.usage();
    let now = jiff::Timestamp::now().as_millisecond() as f64;
    let entries =
        entries::of_install(&installed, usage.as_ref().unwrap_or(&Default::default()), now, &limits);

    let mut budget = Budget::new(format!("what is installed: {}", installed.summary()), entries, limits);
    let unreadable = installed.unreadable.iter().map(|error| &**error).chain(usage.as_ref().err());
    budget.notes.extend(unreadable.map(|error| {
        let detail = format!("It is left out of the budget: {}.", error.cause);
        error.finding(detail).fix("Repair it.")
    }));
    Ok(budget)
}
