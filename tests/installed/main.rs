//! What is installed on a person's machine: the mode itself, `why`, use as evidence, and the screen.

#[path = "../collisions/machine.rs"]
#[expect(dead_code, reason = "the collision tests use the rest of it")]
mod machine;
#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/mod.rs"]
mod support;
#[path = "../support/transcript.rs"]
mod transcript;

mod evidence;
mod fixture;
mod opening;
mod rulings;
mod savings;
mod screen;
mod why;
