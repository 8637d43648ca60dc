//! `skillvet distribution`, through the binary.

#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/mod.rs"]
mod support;

mod channels;
mod curation;
mod fixture;
mod frontmatter;
mod hostile;
mod installer;
mod installing;
mod intent;
mod manifests;
mod names;
mod output;
mod plugins;
mod quiet;
mod reach;
mod screen;
#[cfg(unix)]
mod verify;
mod whole;
