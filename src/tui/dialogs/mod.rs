//! What opens above a tab and takes the keys until it closes. Dialogs stack: Escape goes back one.

mod confirm;
mod field;
mod form;
mod help;
mod menu;
mod pager;
mod picker;

use color_eyre::Result;
use ratatui::Frame;
use ratatui::layout::Rect;

pub use confirm::Confirm;
pub use field::{Field, Values};
pub use form::Form;
pub use help::help;
pub use menu::{Menu, Shortcut};
pub use pager::Pager;
pub use picker::Picker;

use super::action::Action;
use super::context::Context;
use super::events::Input;

pub enum Flow {
    Stay,
    /// Close this dialog, and show the one beneath as it was left.
    Back,
    /// The business is done: close this dialog and all beneath it.
    Done,
}

impl Flow {
    /// After a callback: a dialog that it opened is the next step, to come back from; else all is done.
    fn after_callback(cx: &Context) -> Flow {
        if cx.opened.is_empty() { Flow::Done } else { Flow::Stay }
    }
}

pub trait Dialog {
    /// An error closes this dialog alone, and is shown.
    fn handle(&mut self, input: &Input, cx: &mut Context) -> Result<Flow>;

    fn draw(&self, frame: &mut Frame, area: Rect, cx: &Context);

    /// For the foot of the screen, the most needed first.
    fn hints(&self) -> Vec<(Action, String)>;

    /// Whether it hides all of the tab.
    fn covers(&self) -> bool {
        false
    }

    /// Whether keys go into a text field.
    fn takes_text(&self) -> bool {
        false
    }

    /// The text that came back from `Request::EditText`.
    fn edited(&mut self, _text: &str, _cx: &mut Context) {}

    /// It is closing because its business is done.
    fn finish(&mut self, _cx: &mut Context) {}
}
