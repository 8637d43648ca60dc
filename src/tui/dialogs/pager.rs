//! A text to read, and one to agree to.

use color_eyre::Result;
use ratatui::layout::Rect;

use crate::model::{Doc, Phrase, Place, Tone};
use crate::sys::{limits, text_file};
use crate::tui::action::Action;
use crate::tui::context::{Callback, Context, Dialog, Flow};
use crate::tui::events::Input;
use crate::tui::frame::Frame;
use crate::tui::widgets::{LEAD_IN, Panel, Scroller, WHEEL_LINES, centred};

const NOTICE_WIDTH: u16 = 88;

/// The other side of a page.
struct Reverse {
    action: Action,
    hints: [&'static str; 2],
    make: Box<dyn FnOnce() -> Pager>,
}

pub struct Pager {
    title: Phrase,
    doc: Doc,
    /// A box of the text's own height, not the whole screen.
    boxed: bool,
    /// The part of `doc` to scroll past at the first frame.
    skipped: Option<Doc>,
    page: Scroller,
    /// The width that `doc` was last laid out for, and the result: a file may be long.
    laid_out: (u16, Vec<Phrase>),
    reverse: Option<Reverse>,
}

impl Pager {
    pub fn new(title: impl Into<Phrase>, doc: Doc) -> Pager {
        let (page, laid_out) = Default::default();
        Pager { title: title.into(), doc, boxed: false, skipped: None, page, laid_out, reverse: None }
    }

    pub fn notice(title: impl Into<Phrase>, doc: Doc) -> Pager {
        Pager { boxed: true, ..Pager::new(title, doc) }
    }

    /// A file with its line numbers, opened at the line of `place`.
    pub fn file(place: &Place, cx: &Context) -> Result<Pager> {
        let file = text_file::read(&cx.locate(place), limits::TEXT_BYTES)?;
        let (mut doc, first) = (Doc::new(), place.line.unwrap_or(0).saturating_sub(LEAD_IN + 1));
        let skipped = Some(doc.numbered(&file.text, 0..first, None).clone());
        doc.numbered(&file.text, first..usize::MAX, place.line);
        Ok(Pager { skipped, ..Pager::new(Tone::Heading.of(place), doc) })
    }

    /// Adds a second page, which is made only once `action` turns to it. `hints` name it, and this one.
    pub fn with_reverse(
        self,
        action: Action,
        hints: [&'static str; 2],
        make: impl FnOnce() -> Pager + 'static,
    ) -> Pager {
        Pager { reverse: Some(Reverse { action, hints, make: Box::new(make) }), ..self }
    }

    fn turn(&mut self) {
        if let Some(Reverse { action, hints: [there, back], make }) = self.reverse.take() {
            let front = std::mem::replace(self, make());
            self.reverse = Some(Reverse { action, hints: [back, there], make: Box::new(|| front) });
        }
    }

    /// Takes moves, and hands back any of `others`.
    fn scroll(&mut self, input: &Input, others: &[Action], cx: &Context) -> Option<Action> {
        let turns = self.reverse.as_ref().map(|reverse| reverse.action);
        match input {
            Input::Key(key) => {
                match cx.keymap.action(*key, &[turns.as_slice(), others, Action::MOVES].concat())? {
                    action if Some(action) == turns => self.turn(),
                    action if others.contains(&action) => return Some(action),
                    action => self.page.act(action),
                }
            }
            Input::Wheel(_, lines) => self.page.scroll(lines * WHEEL_LINES),
            _ => {}
        }
        None
    }

    fn draw_with(&mut self, footer: Phrase, frame: &mut Frame, area: Rect, cx: &Context) {
        let outer = if self.boxed { centred(area, NOTICE_WIDTH, usize::MAX) } else { area };
        let width = Panel::inside(outer).width;
        let laid_out = &mut self.laid_out;
        if let Some(skipped) = self.skipped.take() {
            self.page = Scroller::at(skipped.lines(width.into()).len());
        }
        if laid_out.0 != width {
            *laid_out = (width, self.doc.lines(width.into()));
        }
        let outer = if self.boxed { centred(area, NOTICE_WIDTH, laid_out.1.len() + 2) } else { area };
        let panel = Panel { footer, ..Panel::focused(self.title.clone()) };
        self.page.draw(frame, outer, panel, &laid_out.1, &cx.theme);
    }
}

impl Dialog for Pager {
    fn handle(&mut self, input: &Input, cx: &mut Context) -> Result<Flow> {
        let closes = [Action::Back, Action::Quit, Action::Open, Action::Help, Action::ReadFile];
        Ok(self.scroll(input, &closes, cx).map_or(Flow::Stay, |_| Flow::Back))
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        self.draw_with(Phrase::default(), frame, area, cx);
    }

    fn hints(&self) -> Vec<(Action, String)> {
        let actions = [Action::Back, Action::Down, Action::Up, Action::PageDown, Action::Bottom];
        let turn = self.reverse.as_ref().map(|reverse| (reverse.action, reverse.hints[0].to_owned()));
        turn.into_iter().chain(actions.map(|action| (action, action.hint()))).collect()
    }

    fn covers(&self) -> bool {
        !self.boxed
    }
}

/// Shows what is about to happen, and asks. Only `y` agrees.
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
        let pager = Pager::notice(Tone::Heading.of(title), doc);
        Confirm { pager, verb: verb.to_owned(), agreed: Some(Box::new(agreed)) }
    }

    /// For a diff, which a box would not hold.
    pub fn full_screen(self) -> Confirm {
        Confirm { pager: Pager { boxed: false, ..self.pager }, ..self }
    }

    /// Puts what `details` makes one key away.
    pub fn with_details(self, details: impl FnOnce() -> Doc + 'static) -> Confirm {
        let title = self.pager.title.clone();
        let page = move || Pager::new(title, details());
        Confirm {
            pager: self.pager.with_reverse(Action::Evidence, ["details", "hide details"], page),
            ..self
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
