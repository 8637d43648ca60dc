//! How the screen shows that it is at work.

use std::time::Duration;

use ratatui::layout::Rect;

use super::frame::Frame;
use super::theme::Theme;
use crate::model::{Phrase, Tone};
use crate::sys::text;

/// How often a spinner turns.
pub const TICK: Duration = Duration::from_millis(100);

/// Work that ends sooner shows only a spinner in the margin, so that the status line does not flicker.
const BRIEF: Duration = Duration::from_millis(200);
const STATUS_ROW: u16 = 1;

pub fn spinner(elapsed: Duration) -> char {
    const FRAMES: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];
    FRAMES[(elapsed.as_millis() / TICK.as_millis()) as usize % FRAMES.len()]
}

/// What is said of a turn that the worker has not finished.
#[derive(Clone, Copy)]
pub struct Progress {
    pub elapsed: Duration,
    pub waits_for_lock: bool,
    /// How many keys have been typed meanwhile.
    pub keys: usize,
    /// Whether Ctrl-C is one of them.
    pub is_quitting: bool,
}

impl Progress {
    pub fn draw(self, frame: &mut Frame, theme: &Theme) {
        let (cells, spinner) = (frame.area().width, Tone::Focus.of(spinner(self.elapsed)));
        let line =
            if self.elapsed < BRIEF { spinner } else { (spinner + " " + self.words()).padded(cells.into()) };
        let area = Rect::new(0, STATUS_ROW, line.width() as u16, 1).intersection(frame.area());
        frame.render_widget(ratatui::widgets::Clear, area);
        line.draw(frame, area, theme);
    }

    fn words(self) -> Phrase {
        if self.waits_for_lock {
            return Tone::Caution
                .of("Waiting for another skillvet to finish here. Ctrl-C quits without writing.");
        }
        let next = match self.keys {
            _ if self.is_quitting => " · quitting once this is done".to_owned(),
            0 => String::new(),
            keys => format!(" · {} to follow", text::count(keys, "key")),
        };
        Phrase::from(format!("Working… {:.1} s", self.elapsed.as_secs_f64())) + Tone::Dim.of(next)
    }
}
