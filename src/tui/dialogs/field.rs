//! One field of a form.

use crossterm::event::KeyCode;
use ratatui::layout::Rect;
use rustc_hash::FxHashSet;
use strum::Display;

use crate::model::{Phrase, Tone};
use crate::tui::frame::Frame;
use crate::tui::keymap::Key;
use crate::tui::theme::Theme;
use crate::tui::widgets::Editor;

type FieldCheck = Box<dyn Fn(&str) -> Result<(), String>>;

/// What a field asks for. A draft is saved under these names, so a new name drops old drafts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
pub enum FieldId {
    Reason,
    Trigger,
    Integration,
    Evidence,
    Markers,
    Observed,
    Name,
    Request,
    Message,
    Folder,
    Sentence,
    #[strum(to_string = "Theirs is for")]
    Theirs,
    #[strum(to_string = "Ours is for")]
    Ours,
    #[strum(to_string = "Theirs writes")]
    Writes,
    #[strum(to_string = "Read at commit")]
    Commit,
    #[strum(to_string = "Observed on")]
    ObservedOn,
    #[strum(to_string = "Verified on")]
    VerifiedOn,
    #[strum(to_string = "Budget caveat")]
    Caveat,
    #[strum(to_string = "Docs page")]
    Page,
    #[strum(to_string = "Words to find")]
    Words,
    #[strum(to_string = "Why dismissed")]
    WhyDismissed,
    /// What becomes of one built-in of a case, by its place there.
    BuiltIn(usize),
}

impl FieldId {
    fn label(self) -> String {
        match self {
            FieldId::Trigger => "Look again when".into(),
            FieldId::Integration => "In your skill".into(),
            FieldId::Theirs => "Built-in is for".into(),
            FieldId::Ours => "Yours is for".into(),
            FieldId::Writes => "Built-in writes".into(),
            other => other.to_string(),
        }
    }
}

/// One option of a field.
pub struct Answer {
    /// What the form gives back, and a draft keeps.
    pub value: String,
    pub label: String,
    pub meaning: &'static str,
}

impl Answer {
    pub fn new(value: impl ToString, meaning: &'static str) -> Answer {
        Answer { value: value.to_string(), label: value.to_string(), meaning }
    }
}

pub(super) enum Control {
    Text(Box<Editor>),
    /// With which one is chosen.
    Options(Vec<Answer>, usize),
}

pub struct Field {
    pub(super) id: FieldId,
    pub(super) label: Phrase,
    pub(super) draft_key: String,
    /// Whether it is shown, by what all the fields hold.
    pub(super) applies: Box<dyn Fn(&Values) -> bool>,
    pub(super) control: Control,
    pub(super) initial: String,
    /// Earlier texts, the likeliest first.
    pub(super) earlier: Vec<String>,
    /// Has a spare line, and a count of its characters.
    pub(super) tall: bool,
    /// Enter starts a new line, and does not move on.
    pub(super) multiline: bool,
    hint: String,
    checks: Vec<FieldCheck>,
}

impl Field {
    pub fn text(id: FieldId, initial: &str) -> Field {
        Field::new(id, Control::Text(Box::new(Editor::new(initial))))
    }

    /// The reason for a ruling, which cannot be blank.
    pub fn reason(initial: &str, earlier: Vec<String>) -> Field {
        let field = Field::text(FieldId::Reason, initial).tall().recall(earlier);
        field.required().hint("Why, for whoever reads this next")
    }

    /// One of `options`. Starts on `initial`, else on the first.
    pub fn options(id: FieldId, options: Vec<Answer>, initial: &str) -> Field {
        let chosen = options.iter().position(|answer| answer.value == initial).unwrap_or(0);
        Field::new(id, Control::Options(options, chosen))
    }

    fn new(id: FieldId, control: Control) -> Field {
        let (initial, earlier, hint, checks) = Default::default();
        let (label, draft_key, applies) = (id.label().into(), id.to_string(), Box::new(|_: &Values| true));
        let field = Field {
            id,
            label,
            draft_key,
            applies,
            control,
            initial,
            earlier,
            tall: false,
            multiline: false,
            hint,
            checks,
        };
        Field { initial: field.value(), ..field }
    }

    /// Shown while the field is empty.
    pub fn hint(self, hint: impl Into<String>) -> Field {
        Field { hint: hint.into(), ..self }
    }

    /// For one of several fields of a kind. `key` names it in a draft.
    pub fn labelled(self, label: Phrase, key: String) -> Field {
        Field { label, draft_key: key, ..self }
    }

    /// Shows it only while `applies`. Otherwise the form's values leave it out.
    pub fn when(self, applies: impl Fn(&Values) -> bool + 'static) -> Field {
        Field { applies: Box::new(applies), ..self }
    }

    pub fn tall(self) -> Field {
        Field { tall: true, ..self }
    }

    pub fn multiline(self) -> Field {
        Field { multiline: true, ..self }
    }

    pub fn starting_on_first_line(mut self) -> Field {
        if let Control::Text(editor) = &mut self.control {
            editor.go_to_end_of_first_line();
        }
        self
    }

    pub fn recall(self, earlier: Vec<String>) -> Field {
        Field { earlier, ..self }
    }

    /// Refuses the form, in place, while `check` gives an objection.
    pub fn check(mut self, check: impl Fn(&str) -> Result<(), String> + 'static) -> Field {
        self.checks.push(Box::new(check));
        self
    }

    pub fn required(self) -> Field {
        let objection = format!("{} cannot be blank.", self.label.as_str());
        self.check(move |text| if text.is_empty() { Err(objection.clone()) } else { Ok(()) })
    }

    pub(super) fn value(&self) -> String {
        match &self.control {
            Control::Text(editor) => editor.text(),
            Control::Options(options, chosen) => {
                options.get(*chosen).map(|answer| answer.value.clone()).unwrap_or_default()
            }
        }
    }

    pub(super) fn set(&mut self, value: &str) {
        match &mut self.control {
            Control::Text(editor) => editor.replace(value),
            Control::Options(options, chosen) => {
                *chosen = options.iter().position(|answer| answer.value == value).unwrap_or(*chosen);
            }
        }
    }

    pub(super) fn insert(&mut self, text: &str) {
        if let Control::Text(editor) = &mut self.control {
            editor.insert(text);
        }
    }

    pub(super) fn objection(&self) -> Option<String> {
        self.checks.iter().find_map(|check| check(self.value().trim()).err())
    }

    /// False for a move up or down that leaves the field.
    pub(super) fn press(&mut self, key: Key) -> bool {
        let (options, chosen) = match &mut self.control {
            Control::Text(editor) => return editor.press(key),
            Control::Options(options, chosen) => (options, chosen),
        };
        let count = options.len().max(1);
        *chosen = match key.code {
            KeyCode::Up | KeyCode::Down => return false,
            KeyCode::Right | KeyCode::Char(' ' | 'l') => (*chosen + 1) % count,
            KeyCode::Left | KeyCode::Char('h') => (*chosen + count - 1) % count,
            KeyCode::Char(letter) => {
                options.iter().position(|answer| answer.label.starts_with(letter)).unwrap_or(*chosen)
            }
            _ => *chosen,
        };
        true
    }

    pub(super) fn height(&self, width: u16) -> usize {
        match &self.control {
            Control::Text(editor) => editor.height(width),
            Control::Options(..) => 1,
        }
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, area: Rect, focused: bool, theme: &Theme) {
        match &mut self.control {
            Control::Text(editor) => {
                if editor.text().is_empty() {
                    Tone::Dim.of(&self.hint).draw(frame, area, theme);
                }
                editor.draw(frame, area, focused, theme);
            }
            Control::Options(options, chosen) => {
                let tone = if focused { Tone::Selected } else { Tone::Strong };
                let names = options.iter().enumerate().map(|(index, Answer { label: name, .. })| {
                    if index == *chosen {
                        tone.of(format_args!("(•) {name}"))
                    } else {
                        format!("( ) {name}").into()
                    }
                });
                let meaning = options.get(*chosen).map(|answer| Tone::Dim.of(answer.meaning));
                Phrase::join(names.chain(meaning), "  ").draw(frame, area, theme);
            }
        }
    }
}

/// What a form holds, trimmed.
#[derive(Clone, PartialEq)]
pub struct Values(pub(super) Vec<(FieldId, String)>);

impl Values {
    /// Empty for a field that the form does not have.
    pub fn text(&self, id: FieldId) -> &str {
        self.0.iter().find(|(field, _)| *field == id).map_or("", |(_, value)| value.trim())
    }

    pub fn has(&self, id: FieldId) -> bool {
        self.0.iter().any(|(field, _)| *field == id)
    }

    pub fn optional(&self, id: FieldId) -> Option<String> {
        Some(self.text(id).to_owned()).filter(|text| !text.is_empty())
    }
}

/// Texts to recall, each once, the one with the greatest key first.
pub fn recent<'a, K: Ord>(texts: impl Iterator<Item = (K, &'a String)>) -> Vec<String> {
    const MOST: usize = 200;
    let mut texts: Vec<_> = texts.collect();
    texts.sort_by(|a, b| b.0.cmp(&a.0));
    let mut seen = FxHashSet::default();
    texts.into_iter().map(|(_, text)| text).filter(|&text| seen.insert(text)).take(MOST).cloned().collect()
}
