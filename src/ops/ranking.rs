//! Choosing a scorer, and getting the sentence model.

use super::Settings;
use crate::model::ScorerChoice;
use crate::rank::{RankError, Ranker};

/// How far a download has got, in bytes over all the model's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// The ranker for `choice`, and a line for stderr where `auto` had to do without the model.
/// Quick: the model is not loaded until a text needs it.
pub fn ranker(_settings: &Settings, choice: ScorerChoice) -> Result<(Ranker, Option<String>), RankError> {
    match choice {
        ScorerChoice::Lexical | ScorerChoice::Auto => Ok((Ranker::lexical(), None)),
        ScorerChoice::Semantic => Err(RankError::NoModel),
    }
}

/// Whether `auto` would rank by meaning.
pub fn model_present(_settings: &Settings) -> bool {
    false
}

/// Whether to offer `fetch`: this build can run the model, and it is not there yet.
pub fn model_fetchable(settings: &Settings) -> bool {
    cfg!(feature = "semantic") && !model_present(settings)
}

/// Downloads the model into the cache folder. Blocks, so the screen calls it on a thread.
pub fn fetch(_settings: &Settings, _progress: impl FnMut(Progress)) -> Result<(), RankError> {
    Err(RankError::NoModel)
}
