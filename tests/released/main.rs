//! Holds this build to what each release stored and offered.
//!
//! A release is a folder beside this file, named by its version. `record` writes it once, with that
//! release's own binary. It never changes afterwards: a test that fails here is a promise broken.
//! Later builds may add and reword, so these tests look at JSON, exit codes and bytes, never at prose.

#[path = "../support/pty.rs"]
mod pty;
#[path = "../native/server.rs"]
#[expect(dead_code, reason = "the native tests use the rest of it")]
mod server;
#[path = "../support/mod.rs"]
mod support;

mod archive;
mod listing;
mod placeholders;
#[cfg(target_os = "linux")]
mod record;
mod release;

mod baked_text;
mod facts;
mod interface;
mod opening;
mod outputs;
mod rulings;
// Only on Unix does HOME move the config and data folders.
#[cfg(unix)]
mod user_folders;
