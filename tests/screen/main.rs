//! Journeys through the review screen, by keyboard and mouse, in a real pseudo-terminal.

// The stand-ins for Claude Code and for $EDITOR are shell scripts.
#[cfg(unix)]
#[path = "../native/build.rs"]
#[expect(dead_code, reason = "the native tests use the rest of it")]
mod build;
#[path = "../support/pty.rs"]
mod pty;
#[path = "../native/server.rs"]
#[expect(dead_code, reason = "the native tests use the rest of it")]
mod server;
#[path = "../support/mod.rs"]
mod support;

mod cases;
mod dismissing;
mod drafts;
mod first_ruling;
mod fixture;
mod frame;
mod habits;
#[cfg(unix)]
mod hanging;
mod history;
#[cfg(unix)]
mod listening;
mod meanwhile;
#[cfg(unix)]
mod native_side;
mod opening;
mod picture;
mod precedents;
#[cfg(unix)]
mod programs;
mod ruling;
mod staleness;
mod store_editing;
#[cfg(unix)]
mod terminal;
mod triage;
