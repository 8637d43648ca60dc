//! Shows what is about to happen, and asks. Only `y` agrees.

use color_eyre::Result;
use ratatui::Frame;
use ratatui::layout::Rect;

use super::Pager;
use crate::model::{Doc, Tone};
use crate::tui::action::Action;
use crate::tui::context::{Callback, Context, Dialog, Flow};
use crate::tui::events::Input;

pub struct Confirm {
    pager: Pager,
    verb: String,
    agreed: Option<Callback>,
}

impl Confirm {
    /// A short question in a box. `verb` says what agreeing does, as in "fetch it".
    pub fn ask(
        title: &str,
        doc: Doc,
        verb: &str,
        agreed: impl FnOnce(&mut Context) -> Result<()> + 'static,
    ) -> Confirm {
        let review = Confirm::review(title, doc, verb, agreed);
        Confirm { pager: review.pager.boxed(), ..review }
    }

    /// The same on the whole screen, for a diff.
    pub fn review(
        title: &str,
        doc: Doc,
        verb: &str,
        agreed: impl FnOnce(&mut Context) -> Result<()> + 'static,
    ) -> Confirm {
        Confirm {
            pager: Pager::new(Tone::Heading.of(title), doc),
            verb: verb.to_owned(),
            agreed: Some(Box::new(agreed)),
        }
    }
}

impl Dialog for Confirm {
    fn handle(&mut self, input: &Input, cx: &mut Context) -> Result<Flow> {
        match self.pager.scroll(input, &[Action::Yes, Action::No, Action::Back, Action::Quit], cx) {
            Some(Action::Yes) => self.agreed.take().map_or(Ok(()), |agreed| agreed(cx)).map(|()| Flow::Done),
            Some(_) => Ok(Flow::Back),
            None => Ok(Flow::Stay),
        }
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        self.pager.draw_with(Tone::Dim.of("nothing is done yet"), frame, area, cx);
    }

    fn hints(&self) -> Vec<(Action, String)> {
        [(Action::Yes, self.verb.clone())].into_iter().chain(self.pager.hints()).collect()
    }

    fn covers(&self) -> bool {
        self.pager.covers()
    }
}
