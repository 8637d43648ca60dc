//! The one reader of baked text: gate phrases, Boundary sections, Native steps and suggest sentences.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::body::{self, Body, BodySection};
use super::part::BakedPart;
pub use super::phrase::{GatePhrase, PhraseGate};
use super::wording::{self, Frame};
use super::{list, phrase, record};
use crate::model::{Class, Document, Row};
use crate::repo::legacy;
use crate::sys::text;

/// What one skill carries. Lines count from 1.
#[derive(Clone, Debug, Default)]
pub struct BakedContent {
    /// All on the line of `description`.
    pub phrases: Vec<GatePhrase>,
    pub boundaries: Vec<Boundary>,
    pub steps: Vec<NativeStep>,
    pub suggestions: Vec<Suggestion>,
}

#[derive(Clone, Debug)]
pub struct Boundary {
    pub line: usize,
    /// With its heading.
    pub text: String,
    pub(super) span: Range<usize>,
    /// `text` less its code blocks and comments.
    prose: String,
}

#[derive(Clone, Debug)]
pub struct NativeStep {
    pub line: usize,
    pub name: String,
    /// What the heading has in parentheses.
    pub label: String,
    pub(super) span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Suggestion {
    pub line: usize,
    pub name: String,
    pub(super) start: usize,
    /// The section that 0.1.0 wrote around the sentence, if there is one.
    pub(super) section: Option<Range<usize>>,
}

static STEP: LazyLock<Regex> = LazyLock::new(|| pattern(r"^## Native step: (.+) \(([^)]+)\)\s*$"));
static LITERAL_SUGGESTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"If /([A-Za-z0-9][A-Za-z0-9-]*) is available in your session \("));
/// A space may be a line break, in a block quote too.
static SUGGESTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&r"If `?/([^`\n]+?)`? is available in your session \(".replace(' ', r"[ \t\r\n>]+"))
});

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is fixed")
}

/// As the model reads the skill: examples and comments do not count, and wrapped lines do.
pub fn parse(document: &Document) -> BakedContent {
    parse_with(document, &document.description(), Body::prose, &SUGGESTION)
}

/// As the Python tool reads it: exact text anywhere, code fences included.
pub fn parse_literal(document: &Document) -> BakedContent {
    parse_with(document, &legacy::description(document), Body::literal, &LITERAL_SUGGESTION)
}

/// Few skills have any baked text, and the rest need no closer look.
pub(super) fn may_be_in(document: &Document) -> bool {
    may_have_sections(document) || !phrase::find(&document.description()).is_empty()
}

fn may_have_sections(document: &Document) -> bool {
    let body = document.body();
    let words_at = |at: usize| body[at..].split([' ', '\t', '\r', '\n', '>']).filter(|word| !word.is_empty());
    let suggests = |at| words_at(at).take(4).eq(["available", "in", "your", "session"]);
    text::holds(body, "## Boundary")
        || text::holds(body, "## Native step")
        || memchr::memmem::find_iter(body.as_bytes(), "available").any(suggests)
}

fn parse_with(
    document: &Document,
    description: &str,
    body: fn(&Document) -> Body,
    suggestion: &LazyLock<Regex>,
) -> BakedContent {
    let mut content = BakedContent { phrases: phrase::find(description), ..BakedContent::default() };
    if !may_have_sections(document) {
        return content;
    }
    let body = body(document);
    let sections = body.sections();
    let line_starts: Vec<usize> = document.text.match_indices('\n').map(|(at, _)| at + 1).collect();
    let line_at = |offset| 1 + line_starts.partition_point(|&start| start <= offset);
    for BodySection { heading, span } in sections.iter().cloned() {
        let line = line_at(span.start);
        if heading.starts_with("## Boundary") {
            let (text, prose) = (document.text[span.clone()].to_owned(), body.visible(span.clone()));
            content.boundaries.push(Boundary { line, text, span, prose });
        } else if let Some((_, [name, label])) = STEP.captures(heading).map(|found| found.extract()) {
            content.steps.push(NativeStep { line, name: name.to_owned(), label: label.to_owned(), span });
        }
    }
    for found in suggestion.captures_iter(document.body()) {
        let (start, name) = (document.body_start + found.get_match().start(), found[1].to_owned());
        if body.hides(start) {
            continue;
        }
        let ours = format!("## Native suggestion: {name} (");
        let section = (sections.get(sections.partition_point(|one| one.span.end <= start)))
            .filter(|one| one.span.contains(&start) && one.heading.starts_with(&ours))
            .map(|one| one.span.clone());
        content.suggestions.push(Suggestion { line: line_at(start), name, start, section });
    }
    content
}

impl BakedContent {
    pub fn phrase(&self, row: &Row) -> Option<&GatePhrase> {
        self.phrases.iter().find(|phrase| phrase.is_for(row))
    }

    /// Whether the row's part is among these.
    pub(super) fn holds(&self, part: BakedPart, row: &Row) -> bool {
        let name = &row.native.name;
        match part {
            BakedPart::Phrase => self.phrases.iter().any(|it| it.gate == PhraseGate::of(row.native.class)),
            BakedPart::Boundary => self.boundary(name).is_some(),
            BakedPart::Step => self.step(name).is_some(),
            BakedPart::Suggestion => self.suggestion(name).is_some(),
        }
    }

    pub fn boundary(&self, surface: &str) -> Option<&Boundary> {
        self.boundaries.iter().find(|boundary| boundary.names(surface))
    }

    pub fn step(&self, surface: &str) -> Option<&NativeStep> {
        self.steps.iter().find(|step| step.name == surface)
    }

    pub fn suggestion(&self, surface: &str) -> Option<&Suggestion> {
        self.suggestions.iter().find(|suggestion| suggestion.name == surface)
    }
}

impl Boundary {
    /// Whether it has the name as a code span.
    pub fn names(&self, surface: &str) -> bool {
        has_code_span(&self.prose, surface)
    }

    pub(super) fn heading(&self) -> &str {
        self.text.lines().next().unwrap_or_default().trim_end()
    }

    /// Whether its heading can be about where the skill ends, as "Boundary conditions" cannot.
    pub(super) fn is_about_rivals(&self) -> bool {
        let rest = self.heading().trim_start_matches("## Boundary").trim_start();
        let next = rest.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        ["", "with", "against", "between", "to", "vs"].contains(&next.to_lowercase().as_str())
    }

    pub(super) fn is_by_0_1_0(&self) -> bool {
        self.heading().starts_with("## Boundary, the ")
    }

    /// Whether it has the shape of our section, in any wording that a template can give it.
    pub(super) fn looks_baked(&self) -> bool {
        let is_gated_list = || {
            let first = list::item_spans(&self.text).into_iter().next();
            first.is_some_and(|first| {
                text::collapse(&self.text[..first.start]).contains(PhraseGate::Session.token())
            })
        };
        self.heading().strip_prefix("## ") == Some(Frame::TITLE) || is_gated_list()
    }

    /// The reference file that it links, from the skill's folder.
    pub(super) fn reference(&self) -> Option<&str> {
        let words = self.text.rsplit(|c: char| !c.is_ascii_alphanumeric() && !"/.-".contains(c));
        words.map(|word| word.trim_matches(['.', '/'])).find(|word| record::is_named_as_a_reference(word))
    }

    /// Through its link, or else its list. What follows those at the end of a file was put there by someone else.
    pub(super) fn listed_span(&self) -> Range<usize> {
        let link = self.reference().and_then(|path| self.text.rfind(path));
        let after_link = link.map(|at| {
            let lines = self.text[at..].split_inclusive('\n').take_while(|line| !line.trim().is_empty());
            body::end_of_text_before(&self.text, at + lines.map(str::len).sum::<usize>())
        });
        let items = list::item_spans(&self.text[..after_link.unwrap_or(self.text.len())]);
        let end = match after_link {
            Some(end) if !items.is_empty() => end,
            _ => list::item_spans(&self.text).pop().map_or(self.text.len(), |last| last.end),
        };
        self.span.start..self.span.start + end
    }

    pub(super) fn is_titled_for(&self, surface: &str) -> bool {
        has_code_span(self.heading(), surface)
    }
}

/// Whether `words` hold the suggest sentence for this built-in.
pub(super) fn suggests(words: &str, surface: &str) -> bool {
    SUGGESTION.captures_iter(words).any(|found| &found[1] == surface)
}

fn has_code_span(text: &str, name: &str) -> bool {
    text.contains(&format!("`{name}`")) || text.contains(&format!("`/{name}`"))
}

impl Suggestion {
    /// Its section, or else the sentence alone. Found on request, as a sentence may run over many others.
    pub(super) fn span(&self, text: &str) -> Range<usize> {
        self.section.clone().unwrap_or_else(|| body::sentence(text, self.start))
    }
}

impl NativeStep {
    /// Whether the label is a way to write this class: `bundled`, `bundled skill` or `bundled-skill`.
    pub fn fits(&self, class: Class) -> bool {
        [wording::provenance(class), class.noun(), &class.to_string()].contains(&self.label.as_str())
    }
}
