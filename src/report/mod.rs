//! Draws results: a `Doc` as text or Markdown, and findings as SARIF or annotations. Nothing here runs an audit.
//!
//! An audit words its own result. Those of the other commands, such as `check`, `report` and `inventory`, are worded here.

pub mod check;
pub mod explain;
mod format;
mod github;
pub mod inventory;
pub mod json;
pub mod markdown;
pub mod overview;
pub mod rules;
mod sarif;
#[cfg(test)]
mod schemas;
pub mod sweep;
pub mod terminal;

pub use format::{Destination, Format, Report, render};
