use super::UpkeepError;
use crate::ops::Settings;
use crate::store::{Lock, Plan, Store, StoreError, Transaction, view};

pub struct Generated {
    pub store: Store,
    /// What brings the view in line; empty if it is in sync.
    pub plan: Plan,
}

/// What `generate` would do.
pub fn view_drift(settings: &Settings) -> Result<Generated, UpkeepError> {
    let _no_writer = Lock::for_reading(&settings.repo)?;
    plan(settings)
}

fn plan(settings: &Settings) -> Result<Generated, UpkeepError> {
    let store = Store::load(&settings.store)?.ok_or_else(|| UpkeepError::NoStore(settings.store.clone()))?;
    store.validate()?;
    let change = view::refresh(&store, &settings.view).map_err(StoreError::from)?;
    Ok(Generated { store, plan: Plan::from_iter([change]) })
}

/// Brings the view in line with the store, and returns what that took.
pub fn generate(settings: &Settings, transaction: &Transaction) -> Result<Generated, UpkeepError> {
    let generated = plan(settings)?;
    transaction.commit(&generated.plan)?;
    Ok(generated)
}
