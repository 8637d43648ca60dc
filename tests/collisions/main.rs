//! `skillvet collisions` and its tab, on homes and projects built here.

#[cfg(unix)]
#[path = "../support/pty.rs"]
mod pty;
#[path = "../support/mod.rs"]
mod support;

mod builtins;
mod contrast;
mod descriptions;
mod extras;
mod forecast;
mod formats;
mod hooks;
mod installs;
mod machine;
mod misplaced;
mod names;
mod on_disk;
mod regrouping;
mod rulings;
#[cfg(unix)]
mod screen;
#[cfg(unix)]
mod sentence;
mod shipped;
