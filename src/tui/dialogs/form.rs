//! Fields to fill in, below whatever they are about.

use color_eyre::Result;
use crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};

use super::field::Control;
use super::fields::Fields;
use super::picker::{self, Choice, Chooser};
use super::{Field, Values};
use crate::model::{Doc, Phrase, Tone};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::{Context, Dialog, Flow, Handler, LoopRequest};
use crate::tui::events::Input;
use crate::tui::frame::Frame;
use crate::tui::keymap::Key;
use crate::tui::widgets::{Panel, Scroller, centred};

const ACTIONS: &[Action] = &[
    Action::Submit,
    Action::NextField,
    Action::PreviousField,
    Action::Recall,
    Action::EditText,
    Action::Back,
];
const BOX_WIDTH: u16 = 100;

/// The fewest lines, with its border, in which the subject is worth showing.
const SUBJECT_LINES: usize = 4;

/// What a form would do with its values as they are.
type Outlook = Box<dyn Fn(&Values, &Context) -> Doc>;

pub struct Form {
    title: Phrase,
    subject: Doc,
    page: Scroller,
    fields: Fields,
    outlook: Option<Outlook>,
    /// The outlook leads even where the subject would fit above it.
    is_outlook_first: bool,
    /// What `outlook` last gave, and for which values.
    foreseen: Option<(Values, Doc)>,
    verb: String,
    /// Enter submits.
    prompt: bool,
    objection: Option<String>,
    recall: Option<Chooser<String>>,
    /// The name that its draft is kept under.
    draft: Option<String>,
    submitted: Handler<Values>,
}

impl Form {
    /// `submitted` usually opens a `Confirm`. If it fails, the form stays and shows why.
    pub fn new(
        title: impl Into<Phrase>,
        fields: Vec<Field>,
        submitted: impl FnMut(&Values, &mut Context) -> Result<()> + 'static,
    ) -> Form {
        Form {
            title: title.into(),
            subject: Doc::new(),
            page: Scroller::default(),
            fields: Fields::new(fields),
            outlook: None,
            is_outlook_first: false,
            foreseen: None,
            verb: Action::Submit.hint(),
            prompt: false,
            objection: None,
            recall: None,
            draft: None,
            submitted: Box::new(submitted),
        }
    }

    /// Keeps `subject` in view above the fields.
    pub fn about(self, subject: Doc) -> Form {
        Form { subject, ..self }
    }

    /// Shows above the fields, at every key, what their values would lead to.
    pub fn foreseeing(self, outlook: impl Fn(&Values, &Context) -> Doc + 'static) -> Form {
        Form { outlook: Some(Box::new(outlook)), ..self }
    }

    /// For an outlook that grows and shrinks, and would otherwise change places with the subject as one types.
    pub fn outlook_first(self) -> Form {
        Form { is_outlook_first: true, ..self }
    }

    /// What submitting does, if it is not to show a diff.
    pub fn verb(self, verb: &str) -> Form {
        Form { verb: verb.to_owned(), ..self }
    }

    /// Lets Enter submit. Only for a question whose answer decides nothing.
    pub fn prompt(self) -> Form {
        Form { prompt: true, ..self.verb("go on") }
    }

    /// Saves what is typed under `name` until the form is done, and starts from what was saved.
    pub fn drafted(mut self, name: String, cx: &Context) -> Form {
        self.fields.restore(&cx.drafts.get(&name));
        Form { draft: Some(name), ..self }
    }

    fn keep_draft(&mut self, cx: &mut Context) {
        self.fields.refresh();
        let draft = self.fields.draft();
        if let Some(Err(cause)) = self.draft.as_ref().map(|name| cx.drafts.put(name, &draft)) {
            let folder = cx.workspace.settings.folders.data.display();
            cx.say(Tone::Caution.of(format_args!("No draft is being kept: {cause} in {folder}")));
        }
    }

    fn press(&mut self, key: Key, cx: &mut Context) -> Flow {
        let field = self.fields.focused_mut();
        match cx.keymap.action_while_typing(key, ACTIONS) {
            _ if key.code == KeyCode::Enter && self.prompt => return self.submit(cx),
            _ if key.code == KeyCode::Enter && field.multiline => field.insert("\n"),
            Some(Action::Back) => return Flow::Back,
            Some(Action::Submit) => return self.submit(cx),
            Some(Action::NextField) => self.fields.move_focus(1),
            Some(Action::PreviousField) => self.fields.move_focus(-1),
            Some(Action::Recall) if field.earlier.is_empty() => {
                cx.say("There is nothing to recall for this field yet.")
            }
            Some(Action::Recall) => {
                let choices = field.earlier.iter().map(|text| Choice::new(text, text.clone()).about(text));
                self.recall =
                    Some(Chooser::new(format!("Recall: {}", field.label.as_str()), choices.collect()));
            }
            Some(_) if matches!(field.control, Control::Text(_)) => {
                cx.request(LoopRequest::EditText(field.value()))
            }
            Some(_) => {}
            None => match key.code {
                KeyCode::PageDown => self.page.act(Action::PageDown),
                KeyCode::PageUp => self.page.act(Action::PageUp),
                _ if field.press(key) => self.objection = None,
                KeyCode::Up => self.fields.move_focus(-1),
                _ => self.fields.move_focus(1),
            },
        }
        Flow::Stay
    }

    fn submit(&mut self, cx: &mut Context) -> Flow {
        let refusal = |error| format!("{error:#}");
        self.objection = self.fields.objection();
        if self.objection.is_none() {
            self.objection = (self.submitted)(&self.fields.values(), cx).err().map(refusal);
        }
        if self.objection.is_some() { Flow::Stay } else { Flow::after_callback(cx) }
    }

    /// The subject and the outlook, in that order where both fit in `height`. Else the outlook leads,
    /// as it changes with every key.
    fn above(&mut self, cells: usize, height: usize, cx: &Context) -> Vec<Phrase> {
        let values = self.fields.values();
        if let Some(outlook) = &self.outlook
            && self.foreseen.as_ref().is_none_or(|(earlier, _)| *earlier != values)
        {
            self.foreseen = Some((values.clone(), outlook(&values, cx)));
        }
        let subject = self.subject.lines(cells);
        let outlook = self.foreseen.as_ref().map(|(_, doc)| doc.lines(cells)).unwrap_or_default();
        let gap = vec![Phrase::default(); usize::from(!outlook.is_empty())];
        match !self.is_outlook_first && subject.len() + gap.len() + outlook.len() <= height {
            true => [subject, gap, outlook].concat(),
            false => [outlook, gap, subject].concat(),
        }
    }
}

impl Dialog for Form {
    fn handle(&mut self, input: &Input, cx: &mut Context) -> Result<Flow> {
        let mut flow = Flow::Stay;
        match (&mut self.recall, input) {
            (Some(recall), _) => {
                let Some(action) = recall.handle(input, &cx.keymap) else { return Ok(flow) };
                if let Some(text) = recall.selected().filter(|_| action == Action::Open) {
                    self.fields.focused_mut().set(text);
                }
                (self.recall, self.objection) = (None, None);
            }
            (None, Input::Key(key)) => flow = self.press(*key, cx),
            (None, Input::Paste(pasted)) => {
                self.fields.focused_mut().insert(pasted);
                self.objection = None;
            }
            (None, Input::Click(at)) => self.fields.click(*at),
            (None, Input::Wheel(_, lines)) => self.page.scroll(*lines),
            (None, Input::Resize) => {}
        }
        self.keep_draft(cx);
        Ok(flow)
    }

    fn draw(&mut self, frame: &mut Frame, area: Rect, cx: &Context) {
        let outer = if self.covers() { area } else { centred(area, BOX_WIDTH, usize::MAX) };
        let inside = Panel::inside(outer);
        let mut objection = Doc::new();
        self.objection.iter().for_each(|text| _ = objection.hanging(Tone::Bad.of("✗ "), Tone::Bad.of(text)));
        let objection = objection.lines(inside.width.into());
        let room = usize::from(inside.height).saturating_sub(objection.len());
        let for_subject = room.saturating_sub(self.fields.len()) * 2 / 3;
        let kept = if self.covers() && for_subject >= SUBJECT_LINES { for_subject } else { 0 };
        let heights = self.fields.heights(inside.width, room - kept);
        let height = heights.iter().sum::<usize>() + objection.len() + 2;
        let [above, below] = if self.covers() {
            Layout::vertical([Constraint::Fill(1), Constraint::Length(height as u16)]).areas(area)
        } else {
            [Rect::default(), centred(area, BOX_WIDTH, height)]
        };
        if above.height > 2 {
            let lines = self.above(inside.width.into(), Panel::inside(above).height.into(), cx);
            self.page.draw(frame, above, Panel::default(), &lines, &cx.theme);
        }
        let typed = self.fields.focused().value().chars().count();
        let note = if self.fields.focused().tall && typed > 0 {
            Tone::Dim.of(text::count(typed, "character"))
        } else {
            Phrase::default()
        };
        let inside = Panel { note, ..Panel::focused(self.title.clone()) }.draw(frame, below, &cx.theme);
        let [fields, last] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(objection.len() as u16)]).areas(inside);
        self.fields.draw(frame, fields, &heights, self.recall.is_none(), &cx.theme);
        Phrase::draw_all(&objection, frame, last, &cx.theme);
        if let Some(recall) = &mut self.recall {
            frame.buffer_mut().set_style(area, cx.theme.style(Tone::Dim));
            recall.draw(frame, area, &cx.theme);
        }
    }

    fn hints(&self) -> Vec<(Action, String)> {
        if self.recall.is_some() {
            return picker::hints();
        }
        let field = self.fields.focused();
        let others = [
            (Action::NextField, self.fields.len() > 1),
            (Action::Back, true),
            (Action::Recall, !field.earlier.is_empty()),
            (Action::PageDown, self.covers()),
            (Action::EditText, matches!(field.control, Control::Text(_))),
        ];
        let others =
            others.into_iter().filter(|&(_, applies)| applies).map(|(action, _)| (action, action.hint()));
        let submit = if self.prompt { Action::Open } else { Action::Submit };
        [(submit, self.verb.clone())].into_iter().chain(others).collect()
    }

    fn covers(&self) -> bool {
        !self.subject.is_empty()
    }

    fn takes_text(&self) -> bool {
        self.recall.is_none() && matches!(self.fields.focused().control, Control::Text(_))
    }

    fn edited(&mut self, text: &str, cx: &mut Context) {
        self.fields.focused_mut().set(text);
        self.objection = None;
        self.keep_draft(cx);
    }

    fn finish(&mut self, cx: &mut Context) {
        self.draft.iter().for_each(|name| cx.drafts.spend(name, cx.history.last_step()));
    }
}
