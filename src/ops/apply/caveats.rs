//! Keeps `budget_caveat` true: the flag that says that a baked phrase may never reach the model.

use rustc_hash::FxHashMap;

use super::{ApplyError, store};
use crate::audit::budget::{self, Budget};
use crate::host::claude::listing::{self, BuildListing, Limits};
use crate::host::claude::{Marketplace, repository};
use crate::model::{Finding, Row};
use crate::native::{Inventory, InventoryOrigin};
use crate::ops::{Prepared, Workspace};
use crate::repo::Fleet;
use crate::sys::text;

impl Workspace {
    /// The listing that the flag goes by. The flag is committed, so one machine's capture must not sway it.
    pub(super) fn recorded_budget(&self, fleet: &Fleet) -> Budget {
        let is_captured = self.inventory.origin == InventoryOrigin::Capture;
        let build: &BuildListing =
            if is_captured { Inventory::shipped_listing() } else { self.inventory.listing() };
        let (loadout, limits) =
            (repository::load(fleet, &Marketplace::load(fleet), &[]), Limits::usual(build));
        let entries = listing::entries(&loadout, build, &limits, &FxHashMap::default());
        Budget::new(String::new(), entries, limits, build.version)
    }

    fn rows_with_a_stale_caveat(&self) -> Vec<&Row> {
        let rows = self.store.iter().flat_map(|store| store.rows());
        let mut phrased: Vec<&Row> = rows.filter(|row| row.baked.description_phrase).collect();
        if !phrased.is_empty() {
            let (budget, mut exposed) = (self.recorded_budget(&self.fleet), FxHashMap::default());
            phrased.retain(|row| {
                let plugin = &row.component.plugin;
                row.budget_caveat != *exposed.entry(plugin).or_insert_with(|| budget.exposes(plugin))
            });
        }
        phrased
    }

    pub fn stale_caveats(&self) -> Vec<Finding> {
        budget::stale_caveats(&self.rows_with_a_stale_caveat(), self.settings.shown(&self.settings.store))
    }

    /// Sets or clears the flag on each row where it is wrong. No skill changes.
    pub fn correct_caveats(&self) -> Result<Prepared, ApplyError> {
        let (mut store, stale) = (store(self)?.clone(), self.rows_with_a_stale_caveat());
        store.validate()?;
        let mut batch = store.edit();
        for &row in &stale {
            batch.put_row(Row { budget_caveat: !row.budget_caveat, ..row.clone() });
        }
        drop(batch);
        let summary = format!("Correct the budget caveat of {}", text::count(stale.len(), "ruling"));
        let plan =
            if stale.is_empty() { Default::default() } else { store.save(Some(&self.settings.view))? };
        Ok(Prepared::of_plan(summary, plan))
    }
}
