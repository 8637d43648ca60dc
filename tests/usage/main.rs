//! What skillvet makes of Claude Code's transcripts, as `why --json` shows it.

// Only some of its helpers are needed here.
#[allow(dead_code)]
#[path = "../collisions/machine.rs"]
mod machine;
#[path = "../support/mod.rs"]
mod support;
#[path = "../support/transcript.rs"]
mod transcript;

mod asking;
mod cache;
mod damaged;
mod identity;
mod shapes;
