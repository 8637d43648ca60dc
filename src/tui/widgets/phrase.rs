//! Text in several tones.

use std::fmt::Display;
use std::ops::{Add, AddAssign, Range};

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::wrap;
use crate::model::text;
use crate::tui::{Theme, Tone};

/// Built as in `Tone::Ours.of(name) + " was " + Tone::Bad.of("removed")`. Always safe to show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase {
    text: String,
    /// The byte at which each run of one tone ends.
    runs: Vec<(usize, Tone)>,
}

impl Tone {
    pub fn of(self, content: impl Display) -> Phrase {
        let mut phrase = Phrase::default();
        phrase.push(self, &text::printable(&content.to_string()));
        phrase
    }
}

impl Phrase {
    /// `text` with the bytes in `ranges`, which are in order, in `tone`.
    pub fn marked(text: &str, ranges: &[Range<usize>], tone: Tone) -> Phrase {
        let mut phrase = Phrase::default();
        let mut done = 0;
        for range in ranges {
            if let (Some(before), Some(within)) = (text.get(done..range.start), text.get(range.clone())) {
                phrase += Phrase::from(before) + tone.of(within);
                done = range.end;
            }
        }
        phrase + &text[done..]
    }

    /// The parts that are not empty, with `separator` between them.
    pub fn join(parts: impl IntoIterator<Item = Phrase>, separator: &str) -> Phrase {
        let parts = parts.into_iter().filter(|part| !part.is_empty());
        parts.reduce(|joined, part| joined + Tone::Dim.of(separator) + part).unwrap_or_default()
    }

    /// A bar of `cells`, filled to `fraction`. Filled and empty differ in shape as well as colour.
    pub fn bar(fraction: f64, cells: usize, tone: Tone) -> Phrase {
        let filled = (fraction.clamp(0.0, 1.0) * cells as f64).round() as usize;
        tone.of("█".repeat(filled)) + Tone::Dim.of("░".repeat(cells - filled))
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn width(&self) -> usize {
        wrap::width(&self.text)
    }

    pub fn toned(mut self, tone: Tone) -> Phrase {
        self.runs = vec![(self.text.len(), tone)];
        self
    }

    /// One line of at most `cells`, ending in an ellipsis if anything was cut.
    pub fn clipped(mut self, cells: usize) -> Phrase {
        self.text = self.text.replace('\n', " ");
        match cells {
            _ if wrap::fitting(&self.text, cells) == self.text.len() => self,
            0 => Phrase::default(),
            _ => self.slice(0..wrap::fitting(&self.text, cells - 1)) + Tone::Dim.of('…'),
        }
    }

    /// Leaves out whole parts of a line joined by `separator`, from its end, until it fits.
    pub fn shortened(self, separator: &str, cells: usize) -> Phrase {
        let fits = wrap::fitting(&self.text, cells);
        let breaks = self.text.match_indices(separator).map(|(at, _)| at);
        match breaks.take_while(|&at| at <= fits).last().filter(|_| fits < self.text.len()) {
            Some(end) => self.slice(0..end),
            None => self,
        }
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
            |line: Range<usize>| line.start..line.start + self.text[line].trim_end_matches(' ').len();
        wrap::lines(&self.text, cells).into_iter().map(|line| self.slice(trimmed(line))).collect()
    }

    pub fn line(&self, theme: &Theme) -> Line<'_> {
        self.pieces().map(|(bytes, tone)| Span::styled(&self.text[bytes], theme.style(tone))).collect()
    }

    /// Draws `lines` down from the top of `area`, as many as fit.
    pub fn draw_all<'a>(
        lines: impl IntoIterator<Item = &'a Phrase>,
        frame: &mut Frame,
        area: Rect,
        theme: &Theme,
    ) {
        let area = area.intersection(frame.area());
        for (line, row) in lines.into_iter().zip(area.rows()) {
            frame.buffer_mut().set_line(row.x, row.y, &line.line(theme), row.width);
        }
    }

    pub fn draw(self, frame: &mut Frame, area: Rect, theme: &Theme) {
        Phrase::draw_all([&self.clipped(area.width.into())], frame, area, theme);
    }

    fn push(&mut self, tone: Tone, safe: &str) {
        self.text.push_str(safe);
        self.runs.push((self.text.len(), tone));
    }

    fn pieces(&self) -> impl Iterator<Item = (Range<usize>, Tone)> {
        self.runs.iter().scan(0, |start, &(end, tone)| Some((std::mem::replace(start, end)..end, tone)))
    }

    fn slice(&self, bytes: Range<usize>) -> Phrase {
        let mut slice = Phrase::default();
        for (piece, tone) in self.pieces() {
            let common = piece.start.max(bytes.start)..piece.end.min(bytes.end);
            if !common.is_empty() {
                slice.push(tone, &self.text[common]);
            }
        }
        slice
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Phrase {
        Tone::Plain.of(text)
    }
}

impl From<&String> for Phrase {
    fn from(text: &String) -> Phrase {
        Tone::Plain.of(text)
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Phrase {
        Tone::Plain.of(text)
    }
}

impl<T: Into<Phrase>> AddAssign<T> for Phrase {
    fn add_assign(&mut self, more: T) {
        let more: Phrase = more.into();
        more.pieces().for_each(|(bytes, tone)| self.push(tone, &more.text[bytes]));
    }
}

impl<T: Into<Phrase>> Add<T> for Phrase {
    type Output = Phrase;

    fn add(mut self, more: T) -> Phrase {
        self += more;
        self
    }
}
