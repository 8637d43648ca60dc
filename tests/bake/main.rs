//! Baked text, the listing budget, version bumps and the sweep.

#[cfg(unix)]
#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/mod.rs"]
mod support;

// The reader of what 0.1.0 wrote.
#[path = "../released/archive.rs"]
#[allow(dead_code)]
mod archive;
#[path = "../released/listing.rs"]
#[allow(dead_code)]
mod listing;
#[path = "../released/placeholders.rs"]
#[allow(dead_code)]
mod placeholders;
#[path = "../released/release.rs"]
#[allow(dead_code)]
mod release;

mod apply;
mod boundary;
mod budget;
mod bump;
mod earlier;
mod garden;
mod generated;
mod models;
mod policy;
mod scores;
#[cfg(unix)]
mod screen;
mod sweep;
mod templates;
