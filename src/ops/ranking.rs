//! Choosing a scorer, and getting the sentence model.

use super::Settings;
use crate::model::{Scorer, ScorerChoice};
pub use crate::rank::Progress;
use crate::rank::{Hub, Model, Published, RankError, Ranker};

/// The ranker for `choice`, and a line for stderr where `auto` found a model that it cannot use.
/// Quick: the model is not loaded until a text needs it.
pub fn ranker(settings: &Settings, choice: ScorerChoice) -> Result<(Ranker, Option<String>), RankError> {
    if choice == ScorerChoice::Lexical {
        return Ok((Ranker::lexical(), None));
    }
    let hint = match model(settings) {
        Ok(model) => {
            return Ok((Ranker::semantic(model, &settings.folders.cache, settings.flags.meter), None));
        }
        // A folder that was named is meant to be used, whatever the choice.
        Err(error) if choice == ScorerChoice::Semantic || settings.model.is_some() => return Err(error),
        Err(RankError::NotBuilt | RankError::NoModel) => None,
        Err(error) => Some(format!("ranked by shared words; {error}")),
    };
    Ok((Ranker::lexical(), hint))
}

/// The model in the folder that was named, else the one that was fetched.
pub fn model(settings: &Settings) -> Result<Model, RankError> {
    match &settings.model {
        Some(folder) => Model::in_folder(folder),
        None => Published::under(&settings.folders.cache).open(),
    }
}

/// Which model a folder turned out to hold.
pub enum Edition {
    /// The one that the thresholds were set for.
    Published,
    Other,
}

/// `model`, once it is known to be usable. Only a folder that was named may hold another than the published one.
pub fn checked_model(settings: &Settings) -> Result<(Model, Edition), RankError> {
    let model = model(settings)?;
    match (Published { folder: model.folder.clone() }).verify() {
        Ok(()) => Ok((model, Edition::Published)),
        Err(damage) if settings.model.is_none() => Err(damage),
        Err(_) => model.check().map(|()| (model, Edition::Other)),
    }
}

/// The scorer that `choice` asks for on this machine.
pub fn scorer(settings: &Settings, choice: ScorerChoice) -> Scorer {
    match choice {
        ScorerChoice::Semantic => Scorer::Semantic,
        ScorerChoice::Auto if model_present(settings) => Scorer::Semantic,
        _ => Scorer::Lexical,
    }
}

/// Whether `auto` would rank by meaning.
pub fn model_present(settings: &Settings) -> bool {
    model(settings).is_ok()
}

/// Downloads the model to where `model` looks for it. Blocks, so the screen calls it on a thread.
pub fn fetch(settings: &Settings, progress: impl FnMut(Progress)) -> Result<(), RankError> {
    let hub = &Hub::from_environment();
    match &settings.model {
        Some(folder) => Published::fetch_into(folder, hub, progress),
        None => Published::under(&settings.folders.cache).fetch(hub, progress),
    }
}

pub fn megabytes(bytes: u64) -> u64 {
    (bytes + 500_000) / 1_000_000
}
