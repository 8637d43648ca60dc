//! One picture of the screen. Unlike ratatui's frame it owns its cells, so it can go to another thread.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::widgets::{StatefulWidget, Widget};
use unicode_width::UnicodeWidthStr;

#[derive(Default)]
pub struct Frame {
    cells: Buffer,
    /// `None` hides the cursor.
    cursor: Option<Position>,
}

impl Frame {
    pub fn blank(area: Rect) -> Frame {
        Frame { cells: Buffer::empty(area), cursor: None }
    }

    pub fn area(&self) -> Rect {
        self.cells.area
    }

    pub fn buffer_mut(&mut self) -> &mut Buffer {
        &mut self.cells
    }

    pub fn render_widget(&mut self, widget: impl Widget, area: Rect) {
        widget.render(area, &mut self.cells);
    }

    pub fn render_stateful_widget<W: StatefulWidget>(&mut self, widget: W, area: Rect, state: &mut W::State) {
        widget.render(area, &mut self.cells, state);
    }

    pub fn set_cursor_position(&mut self, position: impl Into<Position>) {
        self.cursor = Some(position.into());
    }

    /// A copy for a terminal that may have been resized: cut or padded, with the line of keys still at the foot.
    pub fn fitted(&self, area: Rect) -> Frame {
        let (own, mut fitted) = (self.area(), Frame::blank(area));
        let last = |area: Rect| area.height.checked_sub(1);
        let Some((own_foot, foot)) = last(own).zip(last(area)) else { return fitted };
        for (from, to) in (0..own_foot.min(foot)).map(|row| (row, row)).chain([(own_foot, foot)]) {
            for column in 0..own.width.min(area.width) {
                let cell = &self.cells[(column, from)];
                // Half of a wide character would wrap to the next line.
                if column + 1 < area.width || cell.symbol().width() < 2 {
                    fitted.cells[(column, to)] = cell.clone();
                }
            }
        }
        Frame { cursor: self.cursor.filter(|_| own == area), ..fitted }
    }

    /// `target` has the same area.
    pub fn copy_to(self, target: &mut ratatui::Frame) {
        *target.buffer_mut() = self.cells;
        self.cursor.into_iter().for_each(|cursor| target.set_cursor_position(cursor));
    }
}
