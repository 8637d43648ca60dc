//! Baked text, the listing budget, version bumps and the sweep.

#[path = "../support/mod.rs"]
mod support;

mod apply;
mod boundary;
mod budget;
mod bump;
mod garden;
mod sweep;
