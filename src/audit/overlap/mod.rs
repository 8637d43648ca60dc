//! Which components do the job of something that Claude Code ships.
//!
//! 1. `Scored` ranks every surface against every component. It is the slow part, and knows no rulings.
//! 2. `Detection` takes out what is ruled, adds seeds and shared names, and cuts the rest.
//! 3. `recheck` finds the rows whose surface or component has changed since they were ruled.
//! 4. `gate` turns whatever waits for a person into findings.

mod candidate;
mod detection;
pub mod gate;
pub mod recheck;
mod recommendation;
mod resolver;
pub mod rules;
mod scored;

pub use candidate::{Candidate, CandidateOrigin, Resurfaced};
pub use detection::{Cut, Detection, Existing, Orphan};
pub use recommendation::Recommender;
pub use resolver::{PairResolver, PairSide};
pub use scored::Scored;
