//! What goes wrong with skills on Codex, Copilot, Gemini and OpenCode.
//!
//! `host::others` has what each host loads. `trouble` lists what is amiss with that, `wording` gives each
//! trouble its sentence and `remedy` its fix, and `findings` makes one finding of all that share a cause.
//! The distribution audit uses these for a repository, and `machine` for what is installed.

mod answer;
mod findings;
mod json;
mod machine;
mod remedy;
pub mod rules;
mod trouble;
mod wording;

pub use findings::report;
pub use json::LoadoutJson;
pub use machine::HostCollisions;
#[cfg(test)]
pub use machine::HostCollisionsJson;
pub use trouble::{Occurrence, Trouble, Way};
pub use wording::{gap_story, story};
