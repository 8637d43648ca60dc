//! Bakes a fleet as a sequence of units, one plugin each. A unit stays open until its pull request is
//! merged and green, and no other starts meanwhile, so that at most one change to routing is in flight.
//!
//! Each step returns a plan for its caller to show and commit.

mod body;
mod gh;
mod local;
mod publish;
mod state;
mod steps;
mod target;

pub use local::body_path;
pub use publish::{Publication, open_pull_request};
pub use state::{Sweep, Unit, UnitState, current};
pub use steps::{NothingToWrite, Proof, abort, close, is_waiting, next, next_request, start};
