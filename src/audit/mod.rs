//! Models in, findings out. Each audit is one folder with its rules, its detection, its `Doc` and its JSON.
//!
//! No audit reads, writes or prints: `ops` gathers its input, and applies the rulings to its findings.
//! `contest` and `usage` are evidence with no gate, and `hosts` serves both distribution and collisions.
//!
//! They share the `Audit` trait in `contract`, `settled` findings and their `findings_json`, the `grouping` of what has
//! one cause, and the `texts` that are ranked. `rules` lists the rules of all.

pub mod budget;
pub mod collision;
pub mod contest;
mod contract;
pub mod distribution;
mod findings_json;
pub mod grouping;
pub mod hosts;
pub mod overlap;
pub mod rules;
pub mod self_check;
mod settled;
pub mod synergy;
pub mod texts;
pub mod usage;
mod working_folder;

pub use contract::Audit;
pub use findings_json::{FindingJson, SCHEMA, SettledJson};
pub use settled::{Settled, TurnedOff};
