//! The main job without the screen: detect, rule, go stale, gate.

#[path = "../support/mod.rs"]
mod support;

mod check;
mod detect;
mod garden;
mod gate;
mod names;
mod polish;
mod refusals;
mod report;
mod rule;
mod settings;
mod staleness;
mod tuning;
mod upgrade;
