//! Markdown cut into excerpts that keep their line numbers, so that all evidence can cite one.
//!
//! This goes line by line and not through a CommonMark parser: components are prompts, full of
//! nested fences and indented prose that a strict reader would take for code.

use std::ops::Range;

use super::asides::{self, Asides};
use super::words;
use crate::model::Document;
use crate::rank::{ends_sentence, sentences};
use crate::sys::text;

/// How far a sentence is followed either way from a word, in bytes.
const REACH: usize = 240;
/// How much of a heading or a lead-in is kept, in bytes. Each is read again for every name under it.
const CONTEXT: usize = 4 * REACH;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone<'a> {
    /// The frontmatter field with this key.
    Field(&'a str),
    Heading,
    Prose,
    /// One line of a fenced block in this language.
    Code(&'a str),
}

impl Zone<'_> {
    /// Whether its text is sentences, and not code or a setting.
    pub fn is_english(self) -> bool {
        matches!(self, Zone::Prose | Zone::Heading | Zone::Field("description" | "when_to_use"))
    }
}

/// A paragraph, list item, table row, heading, field or line of code.
#[derive(Clone, Copy, Debug)]
pub struct Excerpt<'a> {
    pub text: &'a str,
    pub line: usize,
    pub zone: Zone<'a>,
    pub heading: &'a str,
    /// For a list item or a heading, the text that ends in a colon and introduces it and its siblings.
    pub lead_in: &'a str,
}

/// A run of characters that may be a name or a path.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub excerpt: &'a Excerpt<'a>,
    pub line: usize,
    start: usize,
}

pub fn excerpts(document: &Document) -> Vec<Excerpt<'_>> {
    let source = document.text.as_str();
    let mut excerpts: Vec<Excerpt> = Vec::new();
    let (mut heading, mut leads) = ("", Leads::default());
    let mut fence: Option<(&str, &str)> = None;
    let mut open: Option<usize> = None;
    let mut end = 0;
    for (index, whole) in source.split_inclusive('\n').enumerate() {
        let start = end;
        end += whole.len();
        let line = whole.trim();
        let zone = if start < document.body_start {
            let key = line.split_once(':').map(|(key, _)| key);
            key.filter(|_| whole.starts_with(char::is_alphabetic)).map(Zone::Field)
        } else if let Some((marks, language)) = fence_of(line) {
            fence = match fence {
                None => Some((marks, language)),
                Some((opening, _)) if marks.starts_with(opening) && language.is_empty() => None,
                inside => inside,
            };
            open = None;
            continue;
        } else if let Some((_, language)) = fence {
            Some(Zone::Code(language))
        } else if line.starts_with('#') {
            heading = &line[..line.floor_char_boundary(CONTEXT)];
            Some(Zone::Heading)
        } else {
            (open.is_none() || is_item(line) || line.starts_with('|')).then_some(Zone::Prose)
        };
        match (zone, open, excerpts.last_mut()) {
            _ if line.is_empty() || line == "---" => open = None,
            (None, Some(from), Some(last)) => last.text = source[from..end].trim_end(),
            (None, ..) => {}
            (Some(zone), _, last) => {
                let lead_in = leads.advance(zone, line, last.map(|last| last.text));
                excerpts.push(Excerpt { text: whole.trim_end(), line: index + 1, zone, heading, lead_in });
                open = matches!(zone, Zone::Prose | Zone::Field(_)).then_some(start);
            }
        }
    }
    excerpts
}

/// The excerpts that tell the model what to do: all but the examples and what it is not for.
pub fn instructions(document: &Document) -> Vec<Excerpt<'_>> {
    let (mut asides, mut excerpts) = (Asides::default(), excerpts(document));
    excerpts.retain_mut(|excerpt| {
        let start = excerpt.text.trim_start();
        !match excerpt.zone {
            Zone::Field(_) => {
                excerpt.text = asides::before_examples(excerpt.text);
                false
            }
            Zone::Heading => asides.heading(start),
            Zone::Code(language) => asides.code(language),
            Zone::Prose => asides.prose(excerpt.text, is_item(start) || start.starts_with('|')),
        }
    });
    excerpts
}

/// The text that introduces the current list, and that which introduces the headings of one depth.
#[derive(Default)]
struct Leads<'a> {
    list: &'a str,
    headings: (&'a str, usize),
}

impl<'a> Leads<'a> {
    /// Moves on to the excerpt that starts with `line`, and returns what introduces it.
    fn advance(&mut self, zone: Zone, line: &str, previous: Option<&'a str>) -> &'a str {
        let colon = previous.filter(|text| text.trim_end_matches('*').ends_with(':'));
        let colon = colon.map(|text| &text[text.ceil_char_boundary(text.len().saturating_sub(CONTEXT))..]);
        self.list = if is_item(line) { colon.unwrap_or(self.list) } else { "" };
        if zone != Zone::Heading {
            return self.list;
        }
        let depth = line.len() - line.trim_start_matches('#').len();
        if depth != self.headings.1 {
            self.headings = (colon.unwrap_or_default(), depth);
        }
        self.headings.0
    }
}

/// The marks of a fence line, and its language.
fn fence_of(line: &str) -> Option<(&str, &str)> {
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (marks, language) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && !language.contains(mark)).then_some((marks, language.trim()))
}

fn is_item(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[&str] = if after_number.len() < line.len() { &[". ", ") "] } else { &["- ", "* ", "+ "] };
    marks.iter().any(|mark| after_number.starts_with(mark))
}

impl<'a> Excerpt<'a> {
    /// The tokens, less the punctuation around them.
    pub fn tokens(&'a self) -> impl Iterator<Item = Token<'a>> {
        let inside = |c: char| c.is_alphanumeric() || "-_:/.@<>{}$*~".contains(c);
        let (mut next, mut next_line) = (0, self.line);
        self.text.split_inclusive(move |c| !inside(c)).filter_map(move |piece| {
            let (start, line) = (next, next_line);
            next += piece.len();
            next_line += usize::from(piece.ends_with('\n'));
            let from_start = piece.trim_start_matches(['*', ':', '-', '_']);
            let text = from_start.trim_end_matches(|c| !inside(c) || matches!(c, '.' | ':' | '*' | '-'));
            let start = start + piece.len() - from_start.len();
            (text.len() > 1).then_some(Token { text, excerpt: self, start, line })
        })
    }

    /// Each sentence, with the line that it starts on.
    pub fn sentences(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let mut line = self.line;
        sentences(self.text).filter_map(move |whole| {
            let blank = &whole[..whole.len() - whole.trim_start().len()];
            let first_line = line + blank.matches('\n').count();
            line += whole.matches('\n').count();
            (!whole.trim().is_empty()).then_some((first_line, whole.trim()))
        })
    }
}

impl<'a> Token<'a> {
    /// Its sentence up to it.
    pub fn text_before(&self) -> &'a str {
        &self.excerpt.text[self.sentence().start..self.start]
    }

    /// The token as the name of a component, less what marks it as one.
    pub fn name(&self) -> &'a str {
        let written = self.text.trim_start_matches("@agent-").trim_start_matches(['/', '@']);
        let keyed =
            written.split_once(':').filter(|(key, _)| ["subagent_type", "skill", "agent"].contains(key));
        keyed.map_or(written, |(_, name)| name)
    }

    /// The words of its clause or table cell that come before it, in lower case, nearest first. Other
    /// names in code are left out, so that a verb reaches every name of a list.
    pub fn before(&self) -> Vec<String> {
        let clause = self.text_before().rsplit([';', '|']).next().unwrap_or_default();
        let mut words: Vec<String> = clause.split('`').step_by(2).flat_map(words::lowered).collect();
        words.reverse();
        words
    }

    /// Whether it is ruled out or given as an example: by its sentence, by the one before, as in "Not for
    /// mugs. Use `pour`.", or by a label on its paragraph.
    pub fn is_aside(&self) -> bool {
        let earlier = &self.excerpt.text[..self.sentence().start];
        let previous = sentences(&earlier[earlier.ceil_char_boundary(earlier.len().saturating_sub(REACH))..]);
        let opening = &earlier[..earlier.floor_char_boundary(REACH)];
        asides::is_led_aside(self.text_before())
            || previous.last().into_iter().chain([opening]).any(asides::has_aside_opening)
    }

    /// Whether it is an argument of some command line, as in `npm run test:unit`.
    pub fn is_argument(&self) -> bool {
        let spans: Vec<&str> = self.text_before().split('`').collect();
        spans.len().is_multiple_of(2) && spans.last().is_some_and(|span| span.trim_start().contains(' '))
    }

    /// The rest of its sentence.
    pub fn text_after(&self) -> &'a str {
        &self.excerpt.text[self.start + self.text.len()..self.sentence().end]
    }

    pub fn after(&self) -> Vec<String> {
        words::lowered(self.text_after().split([';', '|']).next().unwrap_or_default())
    }

    /// Whether it is set in code, quotes or bold, as a name is and a phrase is not.
    pub fn is_marked(&self) -> bool {
        self.excerpt.text[..self.start].ends_with(['`', '"', '\'', '*', '['])
    }

    pub fn quote(&self) -> String {
        quote(&self.excerpt.text[self.sentence()])
    }

    fn sentence(&self) -> Range<usize> {
        let (text, after) = (self.excerpt.text, self.start + self.text.len());
        let from = text.ceil_char_boundary(self.start.saturating_sub(REACH));
        let to = text.floor_char_boundary(after + REACH);
        let start = (from..self.start).rfind(|&at| ends_sentence(text, at)).map_or(from, |at| at + 1);
        start..(after..to).find(|&at| ends_sentence(text, at)).map_or(to, |at| at + 1)
    }
}

/// A sentence as a report shows it: on one line, without its list mark, and of bounded length.
pub fn quote(sentence: &str) -> String {
    let kept = &sentence[..sentence.floor_char_boundary(3 * REACH)];
    let line = text::one_line(kept);
    let line = if is_item(&line) { line.split_once(' ').map_or("", |(_, rest)| rest) } else { &line };
    format!("{line}{}", if kept.len() < sentence.len() { "…" } else { "" })
}
