//! Asks for one out of many, narrowed by typing.

use color_eyre::Result;
use crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};

use crate::model::{Phrase, Tone};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::{Context, Dialog, Flow, Handler};
use crate::tui::events::Input;
use crate::tui::frame::Frame;
use crate::tui::keymap::Keymap;
use crate::tui::theme::Theme;
use crate::tui::widgets::{Browse, Editor, Item, List, ListRow, Panel, centred};

const WIDTH: u16 = 100;
const ROWS: usize = 14;
const PREVIEW_LINES: u16 = 4;

pub(super) const ACTIONS: &[Action] =
    &[Action::Open, Action::Back, Action::Down, Action::Up, Action::PageDown, Action::PageUp];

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
                match keymap.action_while_typing(*key, ACTIONS).filter(|_| !edits) {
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
        let rows = self.list.items().len().clamp(1, ROWS);
        let area = centred(area, WIDTH, 5 + rows + usize::from(preview_height));
        let [top, bottom] = [3, preview_height].map(Constraint::Length);
        let [query, list, preview] = Layout::vertical([top, Constraint::Fill(1), bottom]).areas(area);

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

/// A `Chooser` as a dialog of its own.
pub struct Picker<T> {
    chooser: Chooser<T>,
    picked: Handler<T>,
}

impl<T> Picker<T> {
    /// Enter picks, so `picked` must decide nothing: it changes a view, or opens the next dialog.
    pub fn new(
        title: impl Into<String>,
        choices: Vec<Choice<T>>,
        picked: impl FnMut(&T, &mut Context) -> Result<()> + 'static,
    ) -> Picker<T> {
        Picker { chooser: Chooser::new(title, choices), picked: Box::new(picked) }
    }
}

impl<T> Dialog for Picker<T> {
    fn handle(&mut self, input: &Input, cx: &mut Context) -> Result<Flow> {
        match (self.chooser.handle(input, &cx.keymap), self.chooser.selected()) {
            (Some(Action::Open), Some(value)) => (self.picked)(value, cx).map(|()| Flow::after_callback(cx)),
            (Some(Action::Back), _) => Ok(Flow::Back),
            _ => Ok(Flow::Stay),
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        self.chooser.draw(frame, area, &cx.theme);
    }

    fn hints(&self) -> Vec<(Action, String)> {
        hints()
    }
}

pub(super) fn hints() -> Vec<(Action, String)> {
    vec![(Action::Open, "pick".into()), (Action::Back, "back · type to narrow, arrows to move".into())]
}
