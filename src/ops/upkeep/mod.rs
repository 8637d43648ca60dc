//! Looking after the store: generating its view, checking it, and merging two branches of it.

mod checkup;
mod generate;
pub mod merge;

use std::path::PathBuf;

pub use checkup::{Checkup, Reached, Request, pinned_current, self_check};
pub use generate::{Generated, generate, view_drift};

use crate::ops::WorkspaceError;
use crate::rank::RankError;
use crate::repo::ScanError;
use crate::store::{StoreError, TransactionError};
use crate::sys::ReadError;
use crate::sys::git::GitError;

#[derive(Debug, thiserror::Error)]
pub enum UpkeepError {
    #[error("no store at {}; run `skillvet init`, or check --repo and --store", .0.display())]
    NoStore(PathBuf),
    #[error("{}: the merge could not be written, so it holds only our side: {cause}; put that right and merge again", path.display())]
    NotMerged { path: PathBuf, cause: std::io::Error },
    #[error(transparent)]
    Workspace(#[from] WorkspaceError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Scan(#[from] ScanError),
    #[error(transparent)]
    Rank(#[from] RankError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Transaction(#[from] TransactionError),
    #[error(transparent)]
    Git(#[from] GitError),
}
