//! Models in, findings out. No audit writes a file or prints.

pub mod budget;
pub mod collision;
pub mod distribution;
mod findings_json;
pub mod overlap;
pub mod rules;
pub mod self_check;
mod settle;
pub mod synergy;
pub mod texts;
pub mod working_folder;

pub use findings_json::{FindingJson, RulingJson, SCHEMA, SettledJson};
pub use settle::Settled;
