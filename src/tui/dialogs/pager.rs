//! A text to read, and one to agree to.

use color_eyre::Result;
use ratatui::Frame;
use ratatui::layout::Rect;

use crate::model::{Doc, Phrase, Place, Tone};
use crate::sys::{limits, text_file};
use crate::tui::action::Action;
use crate::tui::context::{Callback, Context, Dialog, Flow};
use crate::tui::events::Input;
use crate::tui::widgets::{Panel, Scroller, WHEEL_LINES, centred};

const NOTICE_WIDTH: u16 = 88;
/// Lines shown above the one that a finding points at.
const LEAD_IN: usize = 3;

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
}

impl Pager {
    pub fn new(title: impl Into<Phrase>, doc: Doc) -> Pager {
        let (page, laid_out) = Default::default();
        Pager { title: title.into(), doc, boxed: false, skipped: None, page, laid_out }
    }

    pub fn notice(title: impl Into<Phrase>, doc: Doc) -> Pager {
        Pager { boxed: true, ..Pager::new(title, doc) }
    }

    /// A file with its line numbers, opened at the line of `place`.
    pub fn file(place: &Place, cx: &Context) -> Result<Pager> {
        let file = text_file::read(&cx.locate(place), limits::TEXT_BYTES)?;
        let digits = file.text.lines().count().to_string().len();
        let (mut doc, mut skipped) = (Doc::new(), None);
        for (line, number) in file.text.lines().zip(1..) {
            if place.line == Some(number + LEAD_IN) {
                skipped = Some(doc.clone());
            }
            let (pointer, margin) =
                if place.line == Some(number) { ('›', Tone::Key) } else { (' ', Tone::Dim) };
            let tone = if line.starts_with('#') { Tone::Heading } else { Tone::Plain };
            let margin = margin.of(format_args!("{number:>digits$}{pointer} "));
            doc.hanging(margin, tone.of(line.replace('\t', "    ")));
        }
        Ok(Pager { skipped, ..Pager::new(Tone::Heading.of(place), doc) })
    }

    /// Takes moves, and hands back any of `others`.
    fn scroll(&mut self, input: &Input, others: &[Action], cx: &Context) -> Option<Action> {
        match input {
            Input::Key(key) => match cx.keymap.action(*key, &[others, Action::MOVES].concat())? {
                action if others.contains(&action) => return Some(action),
                action => self.page.act(action),
            },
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
        actions.map(|action| (action, action.hint())).into()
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
