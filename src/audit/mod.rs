//! Models in, findings out. No audit writes a file or prints.

pub mod budget;
pub mod collision;
pub mod distribution;
pub mod overlap;
pub mod self_check;
mod settle;
pub mod synergy;
pub mod texts;

pub use settle::Settled;
