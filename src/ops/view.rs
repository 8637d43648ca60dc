//! Keeps the store's Markdown view in line with it.

use color_eyre::Result;
use color_eyre::eyre::eyre;

use crate::ops::Settings;
use crate::store::{FolderLock, Plan, Store, StoreError, Transaction, view};

pub struct Generated {
    pub store: Store,
    /// What brings the view in line; empty if it is in sync.
    pub plan: Plan,
}

/// What `generate` would do.
pub fn view_drift(settings: &Settings) -> Result<Generated> {
    let _no_writer = FolderLock::for_reading(&settings.repo)?;
    plan(settings)
}

fn plan(settings: &Settings) -> Result<Generated> {
    let store = Store::load(&settings.store)?.ok_or_else(|| {
        eyre!("no store at {}; run `skillvet init`, or check --repo and --store", settings.store.display())
    })?;
    store.validate()?;
    let change = view::refresh(&store, &settings.view).map_err(StoreError::from)?;
    Ok(Generated { store, plan: Plan::from_iter([change]) })
}

/// Brings the view in line with the store, and returns what that took.
pub fn generate(settings: &Settings, transaction: &Transaction) -> Result<Generated> {
    let generated = plan(settings)?;
    transaction.commit(&generated.plan)?;
    Ok(generated)
}
