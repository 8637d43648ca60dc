//! What Claude Code ships, as far as anybody has seen.
//!
//! `InventoryData` is the schema 1 document. It starts as the shipped `catalogue` or as a file, and a
//! captured `Roster` or the `docs` page may be laid over it. `pin` joins two such documents without loss.
//! An `Inventory` is that data folded into surfaces, which is all that the rest of skillvet reads.
//! `diff` compares two of them.

pub mod capture;
mod catalogue;
mod data;
mod diff;
pub mod docs;
mod entry;
mod fold;
mod integrity;
mod inventory;
mod lane;
mod pin;
mod read;
mod roster;

pub use diff::{Aspect, Changed, Diff, diff};
pub use integrity::{CountsAre, Integrity, ReadStatus};
pub use inventory::{Inventory, InventoryOrigin};
pub use lane::Lane;
pub use roster::Roster;
