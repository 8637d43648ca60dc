//! Rulings on disk, and the one path by which anything is written.
//!
//! A `Store` is edited in memory and keeps the text of whatever it was not asked to change.
//! `Store::save` turns the edits into a `Plan`, view included, and a `Transaction` commits a plan
//! whole or not at all.

mod entry;
mod error;
mod file;
mod layout;
pub mod merge;
pub mod pairs;
mod plan;
mod problems;
mod row_rules;
pub mod rules;
mod rulings;
mod shape;
mod transaction;
mod tree;
mod trigger;
pub mod view;

pub use error::StoreError;
pub use plan::{Change, Plan};
pub use problems::{PlacedRow, Problem};
pub use row_rules::{commit_in, shows_invocation_mode};
pub use rulings::Store;
pub use transaction::{Lock, Recovered, Transaction, TransactionError, interrupted};
pub use trigger::check_trigger;
