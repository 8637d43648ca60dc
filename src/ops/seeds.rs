//! The seeded pairs of a run.

use std::path::Path;

use super::Settings;
use crate::repo::Fleet;
use crate::store::StoreError;
use crate::store::pairs::{self, Seed};
use crate::sys::ReadError;
use crate::sys::text_file::Cause;

const CANONICAL: &str = include_str!("../../reference/canonical-pairs.json");

/// The repository's own seeds, then ours where their component exists. `--pairs` replaces both.
pub fn load(settings: &Settings, fleet: &Fleet) -> Result<Vec<Seed>, StoreError> {
    let mut own = pairs::read(&settings.pairs)?;
    if let Some(own) = own.as_mut().filter(|_| fleet.is_installed()) {
        own.retain(|seed| fleet.component(&seed.pair.component).is_some());
    }
    if settings.pairs_named {
        return own.ok_or_else(|| ReadError::new(&settings.pairs, Cause::Missing).into());
    }
    let canonical = pairs::parse(Path::new("canonical-pairs.json"), CANONICAL)?;
    let fitting = canonical.into_iter().filter(|seed| fleet.component(&seed.pair.component).is_some());
    Ok(own.into_iter().flatten().chain(fitting).collect())
}
