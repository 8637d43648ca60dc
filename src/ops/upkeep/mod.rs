//! Looking after the store: generating its view, checking it, and merging two branches of it.

mod checkup;
mod generate;
pub mod merge;

pub use checkup::{Checkup, Reached, pinned_current, self_check};
pub use generate::{Generated, generate, view_drift};

use std::path::PathBuf;

use crate::fleet::ReadError;
use crate::fleet::git::GitError;
use crate::store::{StoreError, TransactionError};

#[derive(Debug, thiserror::Error)]
pub enum UpkeepError {
    #[error("no store at {}; run `skillvet init`, or check --repo and --store", .0.display())]
    NoStore(PathBuf),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Transaction(#[from] TransactionError),
    #[error(transparent)]
    Git(#[from] GitError),
}
