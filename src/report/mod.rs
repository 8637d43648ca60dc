//! Results as text, Markdown, JSON, SARIF and GitHub annotations. Each function returns a string.

pub mod budget;
pub mod check;
pub mod collisions;
pub mod distribution;
pub mod findings;
mod format;
pub mod github;
pub mod inventory;
pub mod json;
pub mod markdown;
pub mod overlap;
pub mod rules;
pub mod sarif;
#[cfg(test)]
mod schemas;
pub mod self_check;
pub mod style;
pub mod synergy;
pub mod terminal;

pub use format::{Format, Report, render};
