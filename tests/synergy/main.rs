//! `skillvet synergy`, through the binary.

#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/mod.rs"]
mod support;

mod calls;
mod decisions;
mod declared;
mod files;
mod fixture;
mod formats;
mod installed;
mod news;
mod screen;
mod stages;
mod tracks;
