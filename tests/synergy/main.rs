//! `skillvet synergy`, through the binary.

#[path = "../support/mod.rs"]
mod support;

mod calls;
mod decisions;
mod files;
mod fixture;
mod formats;
mod installed;
mod news;
mod stages;
mod tracks;
