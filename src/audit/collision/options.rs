//! What components are compared with, and how.

use crate::native::Inventory;
use crate::rank::Ranker;

/// The score from which two descriptions compete, unless the user sets another.
pub const OVERLAP: f64 = 0.5;

#[derive(Clone, Copy)]
pub struct CollisionOptions<'a> {
    /// The names that Claude Code itself uses.
    pub inventory: &'a Inventory,
    /// An older inventory, to tell which names are new.
    pub earlier: Option<&'a Inventory>,
    /// More names, of which nothing else is known.
    pub listed: &'a [String],
    pub ranker: &'a Ranker,
    pub overlap: f64,
}
