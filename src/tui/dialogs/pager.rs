//! A text to read.

use color_eyre::Result;
use ratatui::Frame;
use ratatui::layout::Rect;

use crate::model::{Doc, Phrase, Place, Tone};
use crate::sys::{limits, text_file};
use crate::tui::action::Action;
use crate::tui::context::{Context, Dialog, Flow};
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
        Pager::new(title, doc).boxed()
    }

    pub(super) fn boxed(self) -> Pager {
        Pager { boxed: true, ..self }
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
            doc.hanging(
                margin.of(format_args!("{number:>digits$}{pointer} ")),
                tone.of(line.replace('\t', "    ")),
            );
        }
        Ok(Pager { skipped, ..Pager::new(Tone::Heading.of(place), doc) })
    }

    /// Takes moves, and hands back any of `others`.
    pub(super) fn scroll(&mut self, input: &Input, others: &[Action], cx: &Context) -> Option<Action> {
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

    pub(super) fn draw_with(&mut self, footer: Phrase, frame: &mut Frame, area: Rect, cx: &Context) {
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
        [Action::Back, Action::Down, Action::Up, Action::PageDown, Action::Bottom]
            .map(|a| (a, a.hint()))
            .into()
    }

    fn covers(&self) -> bool {
        !self.boxed
    }
}
