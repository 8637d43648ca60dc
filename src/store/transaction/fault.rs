//! Lets the tests stop a commit between any two of its steps. A release build has none of this.
//!
//! `SKILLVET_FAULT=kill:N` ends the process before step N, and `full:N` fails that step as a full
//! disk would. `wait:N` holds that step up for as long as the file `wait` in the working folder is locked.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Call before every change to the disk, so that a test can stop there.
pub fn step() -> io::Result<()> {
    static TAKEN: AtomicUsize = AtomicUsize::new(0);
    if !cfg!(debug_assertions) {
        return Ok(());
    }
    let Ok(fault) = std::env::var("SKILLVET_FAULT") else { return Ok(()) };
    let step = TAKEN.fetch_add(1, Ordering::Relaxed).to_string();
    match fault.split_once(':') {
        // No destructor runs, as after SIGKILL, whose exit code this is.
        Some(("kill", at)) if at == step => std::process::exit(137),
        Some(("full", at)) if at == step => Err(io::ErrorKind::StorageFull.into()),
        Some(("wait", at)) if at == step => std::fs::File::open("wait")?.lock(),
        _ => Ok(()),
    }
}
