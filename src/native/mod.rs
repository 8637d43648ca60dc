//! What Claude Code ships, as far as anybody has seen.
//!
//! A `Listing` is the schema 1 document. It starts as the shipped `catalogue` or as a file, and a
//! captured `Roster` or the `docs` page may be laid over it. `pin` joins two listings without loss.
//! An `Inventory` is a listing folded into surfaces, which is all that the rest of skillvet reads.

pub mod capture;
mod catalogue;
mod diff;
pub mod docs;
mod entry;
mod fold;

mod integrity;
mod inventory;
mod lane;
mod listing;
mod pin;
mod read;
mod roster;

pub use diff::{Aspect, Changed, Diff, diff};
pub use integrity::{CountsAre, Integrity, LaneIntegrity, Status};
pub use inventory::{Inventory, Origin};
pub use lane::Lane;
pub use roster::Roster;
