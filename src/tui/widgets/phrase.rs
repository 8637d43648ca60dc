//! Fits a `Phrase` to the cells of a line, and draws it.

use std::ops::Range;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::wrap;
use crate::model::{Phrase, Tone};
use crate::tui::frame::Frame;
use crate::tui::theme::Theme;

impl Phrase {
    pub fn width(&self) -> usize {
        wrap::width(self.as_str())
    }

    /// One line of at most `cells`, ending in an ellipsis if anything was cut.
    pub fn clipped(mut self, cells: usize) -> Phrase {
        if self.as_str().contains('\n') {
            self = self.pieces().fold(Phrase::default(), |line, (bytes, tone)| {
                line + tone.of(self.as_str()[bytes].replace('\n', " "))
            });
        }
        match cells {
            _ if wrap::fitting(self.as_str(), cells) == self.as_str().len() => self,
            0 => Phrase::default(),
            _ => self.slice(0..wrap::fitting(self.as_str(), cells - 1)) + Tone::Dim.of('…'),
        }
    }

    /// Leaves out whole parts of a line joined by `separator`, from its end, until it fits.
    pub fn shortened(self, separator: &str, cells: usize) -> Phrase {
        let fits = wrap::fitting(self.as_str(), cells);
        let breaks = self.as_str().match_indices(separator).map(|(at, _)| at);
        match breaks.take_while(|&at| at <= fits).last().filter(|_| fits < self.as_str().len()) {
            Some(end) => self.slice(0..end),
            None => self,
        }
    }

    /// Clips the first part of a line joined by `separator`, so that the short parts after it stay.
    pub fn squeezed(self, separator: &str, cells: usize) -> Phrase {
        let (at, end) = (self.as_str().find(separator), self.as_str().len());
        let (first, rest) = (self.slice(0..at.unwrap_or(end)), self.slice(at.unwrap_or(end)..end));
        first.clipped(cells.saturating_sub(rest.width()).max(cells / 3)) + rest
    }

    /// One line of exactly `cells`.
    pub fn padded(self, cells: usize) -> Phrase {
        let clipped = self.clipped(cells);
        let spare = cells.saturating_sub(clipped.width());
        clipped + " ".repeat(spare)
    }

    /// One line of exactly `cells`, with `right` at its far end.
    pub fn spread(self, right: Phrase, cells: usize) -> Phrase {
        let right = if right.is_empty() { right } else { (Phrase::from(" ") + right).clipped(cells) };
        self.padded(cells.saturating_sub(right.width())) + right
    }

    pub fn wrapped(&self, cells: usize) -> Vec<Phrase> {
        let trimmed =
            |line: Range<usize>| line.start..line.start + self.as_str()[line].trim_end_matches(' ').len();
        wrap::lines(self.as_str(), cells).into_iter().map(|line| self.slice(trimmed(line))).collect()
    }

    /// Draws `lines` down from the top of `area`, as many as fit.
    pub fn draw_all(lines: &[Phrase], frame: &mut Frame, area: Rect, theme: &Theme) {
        let area = area.intersection(frame.area());
        for (line, row) in lines.iter().zip(area.rows()) {
            let spans =
                line.pieces().map(|(bytes, tone)| Span::styled(&line.as_str()[bytes], theme.style(tone)));
            frame.buffer_mut().set_line(row.x, row.y, &spans.collect::<Line>(), row.width);
        }
    }

    pub fn draw(self, frame: &mut Frame, area: Rect, theme: &Theme) {
        Phrase::draw_all(&[self.clipped(area.width.into())], frame, area, theme);
    }
}
