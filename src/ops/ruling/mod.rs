//! Every change that a person makes to the rulings.
//!
//! `Workspace::prepare` turns an `Edit` into a plan and writes nothing; `Workspace::commit` lands it
//! whole; `History` takes it back.

mod commit;
mod draft;
mod editor;
mod history;
mod prepare;
mod restate;

use std::path::PathBuf;

pub use commit::Done;
pub use draft::{Draft, STOCK_REASONS};
pub use history::History;
pub use prepare::Prepared;

use crate::bake::{BakeError, Edited};
use crate::model::{Acceptance, BacklogEntry, ComponentId, Dismissal, Pair, Project, Row, Version};
use crate::store::{Recovered, StoreError, TransactionError};
use crate::sys::ReadError;
use crate::sys::git::GitError;

/// The pair of an existing ruling is given as the store has it.
#[derive(Clone, Debug)]
pub enum Edit {
    /// Makes whichever of the store, the view and the pin is missing, and sets the backlog if given.
    Init {
        backlog: Option<Vec<BacklogEntry>>,
    },
    /// A verdict on both sides as they are today. It replaces any ruling on the pair.
    Rule(Box<Draft>),
    /// This row in place of the one for its pair. What it was ruled on stays.
    Amend(Box<Row>),
    Dismiss(Dismissing),
    /// This dismissal in place of the one for its pair.
    AmendDismissal(Box<Dismissal>),
    /// These rows and dismissals still hold for both sides as they are today.
    Reverify(Vec<Pair>),
    /// Removes the rulings and what they baked. A pair that still scores returns to the queue.
    Delete(Vec<Pair>),
    /// Removes the ruling and seeds its pair, for one that would not return to the queue by its score.
    Reopen(Pair),
    Repoint {
        pair: Pair,
        to: ComponentId,
    },
    /// Gives up a superseded component: the ruling stays, and the skill may be deleted.
    Retire(Pair),
    Seed {
        pair: Pair,
        why: Option<String>,
    },
    Accept(Ledger, Vec<Acceptance>),
    /// Removes this acceptance, as the store has it.
    Unaccept(Ledger, Box<Acceptance>),
    /// Renders the view again.
    Regenerate,
}

/// Which store a ruling on a finding goes to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ledger {
    Repository,
    /// For what is installed on this machine, as seen from one project.
    Private(Project),
}

#[derive(Clone, Debug, Default)]
pub struct Dismissing {
    pub pairs: Vec<Pair>,
    pub reason: String,
    /// The inventory's version, unless given.
    pub as_of: Option<Version>,
    /// Today, unless given.
    pub date: Option<jiff::civil::Date>,
}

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

fn refuse<T>(why: impl Into<String>) -> Result<T, EditError> {
    Err(EditError::Refused(why.into()))
}
