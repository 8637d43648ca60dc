//! The main job without the screen: detect, rule, go stale, gate.

#[cfg(unix)]
#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/mod.rs"]
mod support;

mod check;
mod detect;
mod garden;
mod gate;
mod names;
mod polish;
#[cfg(unix)]
mod queue;
mod refusals;
mod report;
mod rule;
mod settings;
mod staleness;
mod tuning;
mod upgrade;
