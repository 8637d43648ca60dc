//! Codex, Copilot, Gemini and OpenCode, through the binary. The conformance suite asks the real four.

#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/mod.rs"]
mod support;

mod fixing;
mod fixture;
mod gate;
mod machine;
mod names;
mod plugins;
mod refusals;
mod screen;
mod sight;
#[cfg(unix)]
mod verify;
