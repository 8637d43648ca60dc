//! Rulings on disk, and the one path by which anything is written.
//!
//! A `Store` is edited in memory, through `Store::edit`, and keeps the text of whatever it was not asked to change.
//! `Store::save` turns the edits into a `Plan`, view included, and a `Transaction` commits a plan
//! whole or not at all.

mod batch;
mod entry;
mod error;
mod file;
mod index;
mod layout;
pub mod merge;
pub mod pairs;
mod persist;
mod plan;
mod problem;
mod python;
mod record;
mod relocation;
mod row_rules;
pub mod rules;
mod rulings;
mod shape;
mod transaction;
mod tree;
mod trigger;
mod validation;
pub mod view;

pub use batch::StoreBatch;
pub use error::StoreError;
pub use index::StoreIndex;
pub use layout::{JsonSequence, JsonStyle};
pub use plan::{Change, Plan};
pub use problem::Problem;
pub use relocation::{Move, Relink, Relocation};
pub use row_rules::{commit_in, shows_invocation_mode};
pub use rulings::Store;
pub use transaction::{FolderLock, LockWatch, Recovered, Transaction, TransactionError, interrupted};
pub use trigger::check_trigger;
pub use validation::PlacedRow;
