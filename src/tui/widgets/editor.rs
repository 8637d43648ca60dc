//! A text field. `tui-textarea` keeps the text and its history; it cannot wrap, so this draws it.

use std::ops::Range;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::{Position, Rect};
use tui_textarea::{CursorMove, TextArea};
use unicode_segmentation::UnicodeSegmentation;

use super::wrap;
use crate::model::Phrase;
use crate::sys::text;
use crate::tui::frame::Frame;
use crate::tui::keymap::Key;
use crate::tui::theme::Theme;

#[derive(Default)]
pub struct Editor {
    area: TextArea<'static>,
    /// Where it was last drawn, for moves up and down and for clicks.
    drawn: Rect,
    first_shown: usize,
}

impl Editor {
    pub fn new(text: &str) -> Editor {
        let mut editor = Editor::default();
        editor.insert(text);
        // The text that it starts with is not an edit to undo.
        editor.area.set_max_histories(editor.area.max_histories());
        editor
    }

    pub fn text(&self) -> String {
        self.area.lines().join("\n")
    }

    pub fn insert(&mut self, text: &str) {
        self.area.insert_str(text::printable(&text.replace("\r\n", "\n").replace('\r', "\n")));
    }

    pub fn go_to_end_of_first_line(&mut self) {
        self.area.move_cursor(CursorMove::Jump(0, u16::MAX));
    }

    pub fn replace(&mut self, text: &str) {
        self.area.select_all();
        self.area.cut();
        self.insert(text);
    }

    /// Edits as a shell does. Returns false for a move up or down that would leave the field.
    pub fn press(&mut self, key: Key) -> bool {
        let (text, cursor) = (self.text(), self.cursor());
        // A letter and its combining marks are one step.
        let before = text[..cursor].graphemes(true).next_back().unwrap_or_default();
        let after = text[cursor..].graphemes(true).next().unwrap_or_default();
        match (key.character(), key.modifiers, key.code) {
            (Some(c), ..) => self.insert(&c.to_string()),
            (_, _, KeyCode::Up) => return self.step(-1),
            (_, _, KeyCode::Down) => return self.step(1),
            (_, KeyModifiers::NONE, KeyCode::Left) => self.jump(cursor - before.len()),
            (_, KeyModifiers::NONE, KeyCode::Right) => self.jump(cursor + after.len()),
            (_, KeyModifiers::NONE, KeyCode::Backspace) => self.delete(cursor - before.len()..cursor),
            (_, KeyModifiers::NONE, KeyCode::Delete) => self.delete(cursor..cursor + after.len()),
            (_, KeyModifiers::CONTROL, KeyCode::Char('w')) => {
                let start = text[..cursor].trim_end().trim_end_matches(|c: char| !c.is_whitespace()).len();
                self.delete(start..cursor)
            }
            (_, KeyModifiers::CONTROL, KeyCode::Char('u')) => _ = self.area.delete_line_by_head(),
            (_, KeyModifiers::CONTROL, KeyCode::Char('7' | '_' | '/')) => _ = self.area.undo(),
            (_, KeyModifiers::CONTROL, KeyCode::Char('j')) => self.insert("\n"),
            (_, _, KeyCode::Tab | KeyCode::PageUp | KeyCode::PageDown) => {}
            // Without Shift, which would start a selection that is never drawn.
            (_, modifiers, code) => _ = self.area.input(KeyEvent::new(code, modifiers - KeyModifiers::SHIFT)),
        }
        true
    }

    /// Puts the cursor under the pointer, if that is in the field.
    pub fn click(&mut self, at: Position) {
        let (area, first) = (self.drawn, self.first_shown);
        if area.contains(at) {
            self.go(first + usize::from(at.y - area.y), usize::from(at.x - area.x));
        }
    }

    /// The lines that it takes at this width.
    pub fn height(&self, width: u16) -> usize {
        lines(&self.text(), width).len()
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, focused: bool, theme: &Theme) {
        let text = self.text();
        let lines = lines(&text, area.width);
        let (row, column) = place(&text, &lines, self.cursor());
        let height = usize::from(area.height).max(1);
        let kept = self.first_shown.min(lines.len().saturating_sub(height));
        let first = if focused { kept.clamp((row + 1).saturating_sub(height), row) } else { 0 };
        (self.drawn, self.first_shown) = (area, first);
        let shown: Vec<Phrase> =
            lines[first..].iter().take(height).map(|line| text[line.clone()].into()).collect();
        Phrase::draw_all(&shown, frame, area, theme);
        if focused && !area.is_empty() {
            let column = (column as u16).min(area.width - 1);
            frame.set_cursor_position((area.x + column, area.y + (row - first) as u16));
        }
    }

    /// The cursor as a byte offset into `text`.
    fn cursor(&self) -> usize {
        let ((row, column), lines) = (self.area.cursor(), self.area.lines());
        let above: usize = lines[..row].iter().map(|line| line.len() + 1).sum();
        above + lines[row].chars().take(column).map(char::len_utf8).sum::<usize>()
    }

    fn jump(&mut self, byte: usize) {
        let text = self.text();
        let row = text[..byte].matches('\n').count();
        let column = text[..byte].chars().rev().take_while(|&c| c != '\n').count();
        let [row, column] = [row, column].map(|n| u16::try_from(n).unwrap_or(u16::MAX));
        self.area.move_cursor(CursorMove::Jump(row, column));
    }

    fn delete(&mut self, bytes: Range<usize>) {
        let characters = self.text()[bytes.clone()].chars().count();
        self.jump(bytes.start);
        self.area.delete_str(characters);
    }

    fn step(&mut self, rows: isize) -> bool {
        let text = self.text();
        let (row, column) = place(&text, &lines(&text, self.drawn.width), self.cursor());
        row.checked_add_signed(rows).is_some_and(|row| self.go(row, column))
    }

    fn go(&mut self, row: usize, column: usize) -> bool {
        let text = self.text();
        let lines = lines(&text, self.drawn.width);
        let Some(line) = lines.get(row) else { return false };
        let mut shown = &text[line.clone()];
        if lines.get(row + 1).is_some_and(|next| next.start == line.end) {
            // The end of a wrapped line is the start of the next one.
            shown = &shown[..shown.grapheme_indices(true).next_back().map_or(0, |(last, _)| last)];
        }
        self.jump(line.start + wrap::fitting(shown, column));
        true
    }
}

/// The wrapped lines of `text`. The last cell of each is kept for the cursor.
fn lines(text: &str, width: u16) -> Vec<Range<usize>> {
    wrap::lines(text, usize::from(width).saturating_sub(1))
}

/// The line and cell of a byte.
fn place(text: &str, lines: &[Range<usize>], byte: usize) -> (usize, usize) {
    let row = lines.iter().rposition(|line| line.start <= byte).unwrap_or(0);
    (row, wrap::width(&text[lines[row].start..byte]))
}
