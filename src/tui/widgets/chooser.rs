//! One out of many, narrowed by typing.

use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use super::{Browse, Editor, Item, List, ListRow, Panel, centred};
use crate::model::{Phrase, Tone};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::events::Input;
use crate::tui::keymap::Keymap;
use crate::tui::theme::Theme;

const WIDTH: u16 = 100;
const ROWS: usize = 14;
const PREVIEW_LINES: u16 = 4;

pub struct Choice<T> {
    pub label: String,
    /// At the right of its row.
    pub note: String,
    /// Shown in full under the list.
    pub about: String,
    pub value: T,
}

impl<T> Choice<T> {
    pub fn new(label: impl Into<String>, value: T) -> Choice<T> {
        Choice { label: label.into(), note: String::new(), about: String::new(), value }
    }

    pub fn note(self, note: impl Into<String>) -> Choice<T> {
        Choice { note: note.into(), ..self }
    }

    pub fn about(self, about: impl Into<String>) -> Choice<T> {
        Choice { about: about.into(), ..self }
    }
}

impl<T> Item for Choice<T> {
    fn key(&self) -> String {
        self.label.clone()
    }

    fn row(&self) -> ListRow {
        ListRow { left: text::one_line(&self.label).into(), right: Tone::Dim.of(&self.note) }
    }
}

pub struct Chooser<T> {
    title: String,
    query: Editor,
    list: List<Choice<T>>,
}

impl<T> Chooser<T> {
    pub const ACTIONS: &[Action] =
        &[Action::Open, Action::Back, Action::Down, Action::Up, Action::PageDown, Action::PageUp];

    pub fn new(title: impl Into<String>, choices: Vec<Choice<T>>) -> Chooser<T> {
        let mut list = List::default();
        list.fill(choices);
        Chooser { title: title.into(), query: Editor::default(), list }
    }

    pub fn selected(&self) -> Option<&T> {
        self.list.selected().map(|choice| &choice.value)
    }

    /// Takes moves and typing, and hands back `Open` and `Back`.
    pub fn handle(&mut self, input: &Input, keymap: &Keymap) -> Option<Action> {
        match input {
            Input::Key(key) => {
                // Ctrl-U and Ctrl-D edit here, as in any text field.
                let edits = matches!(key.code, KeyCode::Char('u' | 'd'));
                match keymap.action_while_typing(*key, Self::ACTIONS).filter(|_| !edits) {
                    Some(action @ (Action::Open | Action::Back)) => return Some(action),
                    Some(action) => self.list.act(action),
                    None => _ = self.query.press(*key),
                }
            }
            Input::Paste(pasted) => self.query.insert(&text::one_line(pasted)),
            Input::Click(at) => self.list.click(*at),
            Input::Wheel(_, rows) => self.list.scroll(*rows),
            Input::Resize => {}
        }
        self.list.filter(&self.query.text());
        None
    }

    pub fn draw(&mut self, frame: &mut Frame, area: Rect, theme: &Theme) {
        let previews = self.list.items().iter().any(|choice| !choice.about.is_empty());
        let preview_height = if previews { PREVIEW_LINES + 2 } else { 0 };
        let area =
            centred(area, WIDTH, 5 + self.list.items().len().clamp(1, ROWS) + usize::from(preview_height));
        let [query, list, preview] = Layout::vertical([
            Constraint::Length(3),
            Constraint::Fill(1),
            Constraint::Length(preview_height),
        ])
        .areas(area);

        let inside = Panel::focused(Tone::Heading.of(&self.title)).draw(frame, query, theme);
        self.query.draw(frame, inside, true, theme);
        self.list.draw(frame, list, Panel::default(), theme);
        if previews {
            let inside = Panel::default().draw(frame, preview, theme);
            let about = self.list.selected().map(|choice| Phrase::from(text::one_line(&choice.about)));
            Phrase::draw_all(&about.unwrap_or_default().wrapped(inside.width.into()), frame, inside, theme);
        }
    }
}
