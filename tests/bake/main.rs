//! Baked text, the listing budget, version bumps and the sweep.

#[cfg(unix)]
#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/mod.rs"]
mod support;

mod apply;
mod boundary;
mod budget;
mod bump;
mod garden;
#[cfg(unix)]
mod screen;
mod sweep;
