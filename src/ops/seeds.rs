//! The seeded pairs of a run.

use std::path::Path;

use super::Settings;
use crate::fleet::text_file::Cause;
use crate::fleet::{Fleet, ReadError};
use crate::store::StoreError;
use crate::store::pairs::{self, Seed};

const CANONICAL: &str = include_str!("../../reference/canonical-pairs.json");

/// The repository's own seeds, then ours where their component exists. `--pairs` replaces both.
pub fn load(settings: &Settings, fleet: &Fleet) -> Result<Vec<Seed>, StoreError> {
    let own = pairs::read(&settings.pairs)?;
    if settings.pairs_named {
        return own.ok_or_else(|| ReadError::new(&settings.pairs, Cause::Missing).into());
    }
    let canonical = pairs::parse(Path::new("canonical-pairs.json"), CANONICAL)?;
    let fitting = canonical.into_iter().filter(|seed| fleet.component(&seed.pair.component).is_some());
    Ok(own.into_iter().flatten().chain(fitting).collect())
}
