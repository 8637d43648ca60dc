//! Progress on stderr: one line redrawn on a terminal, and a line for each quarter in a log.

use std::io::{self, IsTerminal, Write};

use super::output;
use crate::ops::ranking::{Progress, megabytes};
use crate::rank::Published;

pub fn start() -> Box<dyn FnMut(Progress) + Send> {
    let mut meter = Meter { in_place: io::stderr().is_terminal(), shown: None };
    Box::new(move |progress| meter.show(progress))
}

struct Meter {
    in_place: bool,
    /// The step that the last line gave.
    shown: Option<u64>,
}

impl Meter {
    fn show(&mut self, progress: Progress) {
        match progress {
            Progress::Fetched { done, total } => {
                let percent = 100 * done / total;
                self.draw(
                    percent,
                    &format!("fetching {}: {percent}% of {} MB", Published::NAME, megabytes(total)),
                )
            }
            Progress::Embedded { done, total } => self
                .draw(100 * done / total, &format!("ranking by meaning: {done} of {total} new texts read")),
            Progress::Paused(pause) => {
                self.end_line();
                output::say(pause);
            }
        }
    }

    fn draw(&mut self, percent: u64, line: &str) {
        let step = if self.in_place { percent } else { percent / 25 };
        if self.shown.replace(step) != Some(step) {
            let line = if self.in_place { format!("\r{line}  ") } else { format!("{line}\n") };
            let _ = io::stderr().write_all(line.as_bytes());
        }
    }

    fn end_line(&mut self) {
        if self.shown.take().is_some() && self.in_place {
            output::say("");
        }
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.end_line();
    }
}
