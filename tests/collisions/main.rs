//! `skillvet collisions` and its tab, on homes and projects built here.

#[path = "../support/mod.rs"]
mod support;

mod builtins;
mod descriptions;
mod extras;
mod formats;
mod hooks;
mod installs;
mod machine;
mod misplaced;
mod names;
