//! The shapes that Claude Code demands of its JSON files and of names. Confirmed on 2.1.358.
//!
//! `host::shape` is the notation. Each file is one table; what a mismatch costs is decided where it is loaded.

pub mod hooks;
pub mod marketplace;
pub mod plugin;
pub mod reserved;
pub mod servers;
pub mod settings;

pub use crate::host::shape::{Mismatch, Problem};
