//! What the loop and the worker say to each other. The loop starts no turn until the last is over.

use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use super::frame::Frame;

pub enum Reply {
    /// The terminal is to be set up afresh.
    Redraw,
    /// Another program needs the terminal.
    Borrow(Loan),
    /// The turn is over.
    Done(Outcome),
}

pub struct Outcome {
    /// `None` where the next turn will draw this one's result too.
    pub frame: Option<Frame>,
    /// When the next turn is due, should nothing happen before.
    pub again_in: Option<Duration>,
    pub takes_keys: bool,
}

/// Dropping it refuses the terminal.
pub struct Loan {
    pub granted: Sender<()>,
    /// Nothing is sent: the borrower hangs up.
    pub returned: Receiver<()>,
}

impl Loan {
    /// Returns when the borrower is done.
    pub fn grant(self) {
        let _ = self.granted.send(());
        let _ = self.returned.recv();
    }
}
