//! A pane: its border, and the text that scrolls in it.

use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::symbols::border;
use ratatui::widgets::{Block, Clear, Scrollbar, ScrollbarState};

use crate::model::{Phrase, Tone};
use crate::tui::action::Action;
use crate::tui::frame::Frame;
use crate::tui::theme::Theme;

pub const WHEEL_LINES: isize = 3;

#[derive(Default)]
pub struct Panel {
    pub title: Phrase,
    /// At the right of the top border.
    pub note: Phrase,
    /// At the left of the bottom border.
    pub footer: Phrase,
    pub focused: bool,
    /// Whether its top border is also the bottom one of the pane above.
    pub hangs: bool,
}

impl Panel {
    pub fn new(title: impl Into<Phrase>) -> Panel {
        Panel { title: title.into(), ..Panel::default() }
    }

    pub fn focused(title: impl Into<Phrase>) -> Panel {
        Panel { focused: true, ..Panel::new(title) }
    }

    /// Where the text of a panel at `area` goes.
    pub fn inside(area: Rect) -> Rect {
        area.inner(Margin::new(2, 1))
    }

    /// Clears `area`, draws the border, and returns the inside.
    pub fn draw(self, frame: &mut Frame, area: Rect, theme: &Theme) -> Rect {
        let room = usize::from(area.width).saturating_sub(4);
        let label = |text: Phrase, room: usize| {
            let is_shown = !text.is_empty() && room > 0;
            if is_shown { Phrase::from(" ") + text.clipped(room) + " " } else { Phrase::default() }
        };
        let note = label(self.note, room / 2);
        let title = label(self.title, room.saturating_sub(note.width()));
        let footer = label(self.footer, room);
        let border = theme.style(if self.focused { Tone::Focus } else { Tone::Border });
        frame.render_widget(Clear, area);
        let joined = border::Set { top_left: "├", top_right: "┤", ..border::ROUNDED };
        let lines = if self.hangs { joined } else { border::ROUNDED };
        frame.render_widget(Block::bordered().border_set(lines).border_style(border), area);

        let edge = area.inner(Margin::new(1, 0));
        let note_x = edge.right().saturating_sub(note.width() as u16);
        let bottom = area.bottom().saturating_sub(1);
        for (label, x, y) in [(title, edge.x, area.y), (note, note_x, area.y), (footer, edge.x, bottom)] {
            let place = Rect::new(x, y, label.width() as u16, 1).intersection(edge);
            frame.render_widget(Clear, place);
            label.draw(frame, place, theme);
        }
        Panel::inside(area)
    }

    /// Shows on the right border of the panel at `area` which of `total` lines are in view.
    pub fn scrollbar(frame: &mut Frame, area: Rect, first: usize, total: usize, theme: &Theme) {
        let track = area.inner(Margin::new(0, 1));
        if let Some(hidden @ 1..) = total.checked_sub(track.height.into()).filter(|_| !track.is_empty()) {
            let bar = Scrollbar::default().begin_symbol(None).end_symbol(None).track_symbol(None);
            let bar = bar.thumb_symbol("┃").thumb_style(Style::reset().patch(theme.style(Tone::Focus)));
            frame.render_stateful_widget(bar, track, &mut ScrollbarState::new(hidden + 1).position(first));
        }
    }
}

/// A box of at most this size in the middle of `area`.
pub fn centred(area: Rect, width: u16, height: usize) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height.into()) as u16);
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// How far a long text is scrolled.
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
