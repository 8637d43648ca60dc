//! How far a long text is scrolled.

use std::cell::Cell;

use ratatui::Frame;
use ratatui::layout::Rect;

use super::Panel;
use crate::model::{Phrase, Tone};
use crate::tui::action::Action;
use crate::tui::theme::Theme;

#[derive(Default)]
pub struct Page {
    first: usize,
    /// Lines in view and in all at the last frame, which bound the next move.
    seen: Cell<(usize, usize)>,
}

impl Page {
    pub fn at(first: usize) -> Page {
        Page { first, ..Page::default() }
    }

    pub fn scroll(&mut self, lines: isize) {
        self.first = self.first().saturating_add_signed(lines).min(self.last());
    }

    pub fn act(&mut self, action: Action) {
        let page = self.seen.get().0.saturating_sub(1);
        self.first = action.moved(self.first(), self.last(), page).unwrap_or(self.first);
    }

    pub fn draw(&self, frame: &mut Frame, area: Rect, mut panel: Panel, lines: &[Phrase], theme: &Theme) {
        self.seen.set((Panel::inside(area).height.into(), lines.len()));
        let below = self.last() - self.first();
        if below > 0 {
            panel.note = Phrase::join([panel.note, Tone::Dim.of(format_args!("↓ {below} more"))], " · ");
        }
        let inside = panel.draw(frame, area, theme);
        Phrase::draw_all(&lines[self.first()..], frame, inside, theme);
        Panel::scrollbar(frame, area, self.first(), lines.len(), theme);
    }

    fn first(&self) -> usize {
        self.first.min(self.last())
    }

    fn last(&self) -> usize {
        let (in_view, total) = self.seen.get();
        total.saturating_sub(in_view)
    }
}
