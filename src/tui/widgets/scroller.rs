//! How far a long text is scrolled.

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Panel;
use crate::model::{Phrase, Tone};
use crate::tui::action::Action;
use crate::tui::theme::Theme;

pub const WHEEL_LINES: isize = 3;

#[derive(Default)]
pub struct Scroller {
    /// The first line in view.
    first: usize,
    /// The greatest `first` and the height at the last frame, which bound the next move.
    last: usize,
    height: usize,
}

impl Scroller {
    pub fn at(first: usize) -> Scroller {
        Scroller { first, ..Scroller::default() }
    }

    pub fn scroll(&mut self, lines: isize) {
        self.first = self.first.saturating_add_signed(lines).min(self.last);
    }

    pub fn act(&mut self, action: Action) {
        self.first = action.moved(self.first, self.last, self.height.saturating_sub(1)).unwrap_or(self.first);
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, mut panel: Panel, lines: &[Phrase], theme: &Theme) {
        self.height = Panel::inside(area).height.into();
        self.last = lines.len().saturating_sub(self.height);
        self.first = self.first.min(self.last);
        if let below @ 1.. = self.last - self.first {
            panel.note = Phrase::join([panel.note, Tone::Dim.of(format_args!("↓ {below} more"))], " · ");
        }
        let inside = panel.draw(frame, area, theme);
        Phrase::draw_all(&lines[self.first..], frame, inside, theme);
        Panel::scrollbar(frame, area, self.first, lines.len(), theme);
    }
}
