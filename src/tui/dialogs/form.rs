//! Fields to fill in, below whatever they are about.

use color_eyre::Result;
use crossterm::event::KeyCode;
use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use super::field::Control;
use super::picker::{self, Choice, Chooser};
use super::{Field, Values};
use crate::model::{Doc, Phrase, Tone};
use crate::tui::action::Action;
use crate::tui::context::{Context, Dialog, Flow, Handler, LoopRequest};
use crate::tui::drafts::FormDraft;
use crate::tui::events::Input;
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
const TALL_LINES: usize = 3;

/// The fewest lines, with its border, in which the subject is worth showing.
const SUBJECT_LINES: usize = 4;

pub struct Form {
    title: Phrase,
    subject: Doc,
    page: Scroller,
    fields: Vec<Field>,
    focus: usize,
    verb: String,
    /// Enter submits.
    prompt: bool,
    objection: Option<String>,
    recall: Option<Chooser<String>>,
    /// The name that its draft is kept under.
    draft: Option<String>,
    submitted: Handler<Values>,
    places: Vec<Rect>,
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
            fields,
            focus: 0,
            verb: Action::Submit.hint(),
            prompt: false,
            objection: None,
            recall: None,
            draft: None,
            submitted: Box::new(submitted),
            places: Vec::new(),
        }
    }

    /// Keeps `subject` in view above the fields.
    pub fn about(self, subject: Doc) -> Form {
        Form { subject, ..self }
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
        let draft = cx.drafts.get(&name);
        for field in &mut self.fields {
            draft.get(field.id.label()).into_iter().for_each(|value| field.set(value));
        }
        Form { draft: Some(name), ..self }
    }

    fn keep_draft(&mut self, cx: &mut Context) {
        let changed = self.fields.iter().filter(|field| field.value() != field.initial);
        let draft: FormDraft = changed.map(|field| (field.id.label().to_owned(), field.value())).collect();
        if let Some(Err(cause)) = self.draft.as_ref().map(|name| cx.drafts.put(name, &draft)) {
            let folder = cx.workspace.settings.folders.data.display();
            cx.say(Tone::Caution.of(format_args!("No draft is being kept: {cause} in {folder}")));
        }
    }

    fn press(&mut self, key: Key, cx: &mut Context) -> Flow {
        let count = self.fields.len();
        let field = &mut self.fields[self.focus];
        match cx.keymap.action_while_typing(key, ACTIONS) {
            _ if key.code == KeyCode::Enter && self.prompt => return self.submit(cx),
            _ if key.code == KeyCode::Enter && field.multiline => field.insert("\n"),
            Some(Action::Back) => return Flow::Back,
            Some(Action::Submit) => return self.submit(cx),
            Some(Action::NextField) => self.focus = (self.focus + 1) % count,
            Some(Action::PreviousField) => self.focus = (self.focus + count - 1) % count,
            Some(Action::Recall) if field.earlier.is_empty() => {
                cx.say("There is nothing to recall for this field yet.")
            }
            Some(Action::Recall) => {
                let choices = field.earlier.iter().map(|text| Choice::new(text, text.clone()).about(text));
                self.recall = Some(Chooser::new(format!("Recall: {}", field.id), choices.collect()));
            }
            Some(_) if matches!(field.control, Control::Text(_)) => {
                cx.request(LoopRequest::EditText(field.value()))
            }
            Some(_) => {}
            None => match key.code {
                KeyCode::PageDown => self.page.act(Action::PageDown),
                KeyCode::PageUp => self.page.act(Action::PageUp),
                _ if field.press(key) => self.objection = None,
                KeyCode::Up => self.focus = self.focus.saturating_sub(1),
                _ => self.focus = (self.focus + 1).min(count - 1),
            },
        }
        Flow::Stay
    }

    fn submit(&mut self, cx: &mut Context) -> Flow {
        let refused =
            self.fields.iter().enumerate().find_map(|(index, field)| Some((index, field.objection()?)));
        if let Some((index, objection)) = refused {
            (self.focus, self.objection) = (index, Some(objection));
            return Flow::Stay;
        }
        let values = Values(self.fields.iter().map(|field| (field.id, field.value())).collect());
        self.objection = (self.submitted)(&values, cx).err().map(|error| format!("{error:#}"));
        if self.objection.is_some() { Flow::Stay } else { Flow::after_callback(cx) }
    }

    /// The lines of each field within `room`. The tallest gives way first, and the focused one last.
    fn heights(&self, width: u16, room: usize) -> Vec<usize> {
        let wanted =
            |field: &Field| field.height(width).max(if field.tall { (room / 5).max(TALL_LINES) } else { 1 });
        let mut heights: Vec<usize> =
            self.fields.iter().map(|field| wanted(field).min(room.max(1))).collect();
        while heights.iter().sum::<usize>() > room {
            let spare = (0..heights.len()).filter(|&index| heights[index] > 1);
            let readiness = |&index: &usize| (index != self.focus && heights[index] > 2, heights[index]);
            let Some(index) = spare.max_by_key(readiness) else { break };
            heights[index] -= 1;
        }
        heights
    }

    fn draw_fields(&mut self, frame: &mut Frame, inside: Rect, heights: &[usize], gap: u16, cx: &Context) {
        // On a very small terminal, the fields above the focused one scroll away.
        let first = (self.focus + 1).saturating_sub(inside.height.into());
        let mut places = vec![Rect::default(); first];
        let (mut y, label_cells) = (inside.y, self.label_cells());
        for (index, (field, &height)) in self.fields.iter_mut().zip(heights).enumerate().skip(first) {
            let row = Rect { y, height: height as u16, ..inside }.intersection(inside);
            let [label, control] =
                Layout::horizontal([Constraint::Length(label_cells), Constraint::Fill(1)]).areas(row);
            let focused = index == self.focus;
            let (tone, pointer) = if focused { (Tone::Key, '›') } else { (Tone::Plain, ' ') };
            tone.of(format_args!("{pointer} {}", field.id)).draw(frame, label, &cx.theme);
            field.draw(frame, control, focused && self.recall.is_none(), &cx.theme);
            places.push(row);
            y += height as u16 + gap;
        }
        self.places = places;
    }

    fn label_cells(&self) -> u16 {
        self.fields.iter().map(|field| field.id.label().len() + 4).max().unwrap_or(0) as u16
    }
}

impl Dialog for Form {
    fn handle(&mut self, input: &Input, cx: &mut Context) -> Result<Flow> {
        let mut flow = Flow::Stay;
        match (&mut self.recall, input) {
            (Some(recall), _) => {
                let Some(action) = recall.handle(input, &cx.keymap) else { return Ok(flow) };
                if let Some(text) = recall.selected().filter(|_| action == Action::Open) {
                    self.fields[self.focus].set(text);
                }
                (self.recall, self.objection) = (None, None);
            }
            (None, Input::Key(key)) => flow = self.press(*key, cx),
            (None, Input::Paste(pasted)) => {
                self.fields[self.focus].insert(pasted);
                self.objection = None;
            }
            (None, Input::Click(at)) => {
                self.focus = self.places.iter().position(|place| place.contains(*at)).unwrap_or(self.focus);
                if let Control::Text(editor) = &mut self.fields[self.focus].control {
                    editor.click(*at);
                }
            }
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
        let subject = self.subject.lines(inside.width.into());

        let room = usize::from(inside.height).saturating_sub(objection.len());
        let for_subject = (subject.len() + 2).min(room.saturating_sub(self.fields.len()) / 2);
        let kept = if self.covers() && for_subject >= SUBJECT_LINES { for_subject } else { 0 };
        let heights = self.heights(inside.width.saturating_sub(self.label_cells()), room - kept);
        let tight = heights.iter().sum::<usize>() + objection.len() + 2;
        let gaps = self.fields.len() - 1;
        let airy = tight + gaps + subject.len() + 2 <= outer.height.into();
        let height = tight + if airy { gaps } else { 0 };

        let [above, below] = if self.covers() {
            Layout::vertical([Constraint::Fill(1), Constraint::Length(height as u16)]).areas(area)
        } else {
            [Rect::default(), centred(area, BOX_WIDTH, height)]
        };
        if above.height > 2 {
            self.page.draw(frame, above, Panel::default(), &subject, &cx.theme);
        }
        let typed = self.fields[self.focus].value().chars().count();
        let note =
            if self.fields[self.focus].tall && typed > 0 { Tone::Dim.of(typed) } else { Phrase::default() };
        let inside = Panel { note, ..Panel::focused(self.title.clone()) }.draw(frame, below, &cx.theme);
        let [fields, last] =
            Layout::vertical([Constraint::Fill(1), Constraint::Length(objection.len() as u16)]).areas(inside);
        self.draw_fields(frame, fields, &heights, airy.into(), cx);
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
        let field = &self.fields[self.focus];
        let others = [
            (Action::NextField, self.fields.len() > 1),
            (Action::Back, true),
            (Action::Recall, !field.earlier.is_empty()),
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
        self.recall.is_none() && matches!(self.fields[self.focus].control, Control::Text(_))
    }

    fn edited(&mut self, text: &str, cx: &mut Context) {
        self.fields[self.focus].set(text);
        self.objection = None;
        self.keep_draft(cx);
    }

    fn finish(&mut self, cx: &mut Context) {
        self.draft.iter().for_each(|name| cx.drafts.discard(name));
    }
}
