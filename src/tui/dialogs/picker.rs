//! Asks for one out of a list.

use color_eyre::Result;
use ratatui::Frame;
use ratatui::layout::Rect;

use crate::tui::action::Action;
use crate::tui::context::{Context, Dialog, Flow, Handler};
use crate::tui::events::Input;
use crate::tui::widgets::{Choice, Chooser};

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
