//! Why a change was not planned, or did not land.

use std::path::PathBuf;

use crate::bake::{BakeError, Edited};
use crate::store::{Recovered, StoreError, TransactionError};
use crate::sys::ReadError;
use crate::sys::git::GitError;

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    /// What was asked cannot be recorded; the text says why and what to do.
    #[error("{0}")]
    Refused(String),
    #[error("{}: there is no store; run `skillvet init` first", .0.display())]
    NoStore(PathBuf),
    #[error("{}: someone else changed the ruling on {subject} meanwhile, so nothing was written; look at theirs first", store.display())]
    RivalRuling { store: PathBuf, subject: String },
    #[error("{}: changed since that diff was made, so nothing was written; try again to see a new diff", .0.display())]
    StoreChanged(PathBuf),
    #[error("{}: the store has gone, as after a switch of branch, so nothing was written; bring it back, or try again to start a new one", .0.display())]
    StoreGone(PathBuf),
    #[error("{}: changed since that step, so nothing was written; change or delete the ruling in the tab that lists it", .0.display())]
    ChangedSinceStep(PathBuf),
    #[error("{}: could not be written, so nothing was changed: {cause}; put that right and try again", path.display())]
    NotKept { path: PathBuf, cause: std::io::Error },
    #[error("{error}\nBefore that, skillvet {recovered}.")]
    AfterRecovery { recovered: Recovered, error: Box<EditError> },
    #[error("nothing was written, as this would replace words that a person has edited; pass --overwrite to do so:{}", .0.iter().map(|edited| format!("\n  {edited}")).collect::<String>())]
    WouldOverwrite(Vec<Edited>),
    #[error(transparent)]
    Bake(#[from] BakeError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Transaction(#[from] TransactionError),
    #[error(transparent)]
    Git(#[from] GitError),
}

pub(super) fn refuse<T>(why: impl Into<String>) -> Result<T, EditError> {
    Err(EditError::Refused(why.into()))
}
