//! A few options, each on one key.

use color_eyre::Result;
use ratatui::layout::{Constraint, Layout, Rect};

use super::picker::ACTIONS;
use crate::model::{Doc, Phrase, Tone};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::{Context, Dialog, Flow, Handler};
use crate::tui::events::Input;
use crate::tui::frame::Frame;
use crate::tui::widgets::{Browse, Item, List, ListRow, Panel, Scroller};

pub struct Shortcut<T> {
    pub key: char,
    pub label: String,
    pub note: &'static str,
    pub value: T,
}

impl<T> Shortcut<T> {
    /// Options on the keys 1 to 9, and then on capitals, which leaves j and k to move.
    pub fn numbered(options: impl IntoIterator<Item = (impl Into<String>, T)>) -> Vec<Shortcut<T>> {
        let keyed = ('1'..='9').chain('A'..).zip(options);
        keyed.map(|(key, (label, value))| Shortcut { key, label: label.into(), note: "", value }).collect()
    }
}

impl<T> Item for Shortcut<T> {
    fn key(&self) -> String {
        self.key.to_string()
    }

    fn row(&self) -> ListRow {
        let left = Tone::Key.of(self.key) + "  " + text::one_line(&self.label);
        ListRow { left, right: Tone::Dim.of(self.note) }
    }
}

pub struct Menu<T> {
    title: Phrase,
    subject: Doc,
    page: Scroller,
    options: List<Shortcut<T>>,
    picked: Handler<T>,
}

impl<T> Menu<T> {
    /// Enter picks too, so `picked` must decide nothing: it opens the next dialog.
    pub fn new(
        title: Phrase,
        subject: Doc,
        shortcuts: Vec<Shortcut<T>>,
        picked: impl FnMut(&T, &mut Context) -> Result<()> + 'static,
    ) -> Menu<T> {
        let mut options = List::default();
        options.fill(shortcuts);
        Menu { title, subject, page: Scroller::default(), options, picked: Box::new(picked) }
    }
}

impl<T> Dialog for Menu<T> {
    fn handle(&mut self, input: &Input, cx: &mut Context) -> Result<Flow> {
        let action = match input {
            Input::Key(key) if self.options.select(|option| key.character() == Some(option.key)) => {
                Some(Action::Open)
            }
            Input::Key(key) => cx.keymap.action(*key, ACTIONS),
            _ => None,
        };
        match (action, input, self.options.selected()) {
            (Some(Action::Back), ..) => return Ok(Flow::Back),
            (Some(Action::Open), _, Some(option)) => {
                return (self.picked)(&option.value, cx).map(|()| Flow::after_callback(cx));
            }
            (Some(action @ (Action::PageDown | Action::PageUp)), ..) => self.page.act(action),
            (Some(action), ..) => self.options.act(action),
            (None, Input::Click(at), _) => self.options.click(*at),
            (None, Input::Wheel(_, lines), _) => self.page.scroll(*lines),
            _ => {}
        }
        Ok(Flow::Stay)
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let height = (self.options.height() as u16 + 2).min(area.height * 2 / 3);
        let [above, below] = Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]).areas(area);
        let subject = self.subject.lines(Panel::inside(above).width.into());
        self.page.draw(frame, above, Panel::default(), &subject, &cx.theme);
        self.options.draw(frame, below, Panel::focused(self.title.clone()), &cx.theme);
    }

    fn hints(&self) -> Vec<(Action, String)> {
        let hints =
            [(Action::Open, "pick (or press its key)"), (Action::Back, "back"), (Action::PageDown, "scroll")];
        hints.map(|(action, label)| (action, label.to_owned())).into()
    }

    fn covers(&self) -> bool {
        true
    }
}
