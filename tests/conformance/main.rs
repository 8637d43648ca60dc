//! Checks against real Claude Code, the other hosts, the real installer, the sentence model and third-party data.
//! `.ci/run` installs them. A test here fails, and never skips, when one is missing.

#[path = "../support/mod.rs"]
mod support;

#[cfg(target_os = "linux")]
mod actions;
mod bake;
mod collisions;
mod differential;
mod distribution;
#[cfg(unix)]
mod fixes;
mod fleets;
mod forecast;
#[cfg(target_os = "linux")]
#[path = "../bake/garden.rs"]
#[allow(dead_code)]
mod garden;
#[cfg(target_os = "linux")]
mod hosts;
mod marks;
#[cfg(target_os = "linux")]
mod mock_api;
mod native;
mod outside;
#[cfg(target_os = "linux")]
mod packages;
mod ranking;
mod rivals;
mod sarif;
mod severity;
mod store;
#[cfg(target_os = "linux")]
mod sweep;
mod switches;
mod synergy;
#[cfg(target_os = "linux")]
mod transcripts;
mod workflows;
