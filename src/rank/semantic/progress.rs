//! How slow work with the model tells its caller how far it is.

use crate::sys::http::Pause;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// In bytes, over all the model's files.
    Fetched {
        done: u64,
        total: u64,
    },
    Paused(Pause),
    /// In texts, of those that had no vector yet.
    Embedded {
        done: u64,
        total: u64,
    },
}

/// Starts the display of one piece of work. Dropping the result ends it.
pub type StartMeter = fn() -> Box<dyn FnMut(Progress) + Send>;
