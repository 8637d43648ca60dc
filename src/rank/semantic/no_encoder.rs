//! Takes the place of `encoder.rs` in a build without the `semantic` feature.

use std::path::Path;

use super::passage::{Embedding, ModelPassage};
use crate::rank::RankError;

pub enum Encoder {}

impl Encoder {
    pub fn load(_folder: &Path) -> Result<Encoder, RankError> {
        Err(RankError::NotBuilt)
    }

    pub fn encode(
        &self,
        _passages: &[&ModelPassage],
        _on_batch: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<Embedding>, RankError> {
        match *self {}
    }
}
