//! Where one frontmatter value is written, and in which style.
//!
//! This only has to be right for YAML that people write: `frontmatter` reads every edit back.

use std::ops::Range;

use super::body::{end_of_line, splice};
use crate::model::{Document, Reading};
use crate::repo::frontmatter::Fences;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarStyle {
    /// Also a flow list such as `[file]`, which its author meant as text.
    Plain,
    Single,
    Double,
    /// Literal or folded.
    Block,
}

impl ScalarStyle {
    pub fn escape(self, text: &str) -> String {
        match self {
            ScalarStyle::Plain | ScalarStyle::Block => text.to_owned(),
            ScalarStyle::Single => text.replace('\'', "''"),
            ScalarStyle::Double => text.replace('\\', "\\\\").replace('"', "\\\""),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Scalar {
    pub style: ScalarStyle,
    /// From the start of the key's line to the end of the value's last line.
    pub entry: Range<usize>,
    /// Inside the quotes, or below a block's header. With no value, empty and just after the colon.
    pub content: Range<usize>,
}

impl Scalar {
    pub fn find(document: &Document, key: &str) -> Option<Scalar> {
        let text = &document.text[..Fences::lenient(&document.text)?.yaml.end];
        let line = document.fields.field(key)?.line;
        let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let colon = start + text[start..].find(':')? + 1;
        let end = end_of_indented(text, start);
        let at = skip_to_value(text.get(..end.max(colon))?, colon);

        let (style, content) = match text.get(at..end)?.chars().next() {
            None => (ScalarStyle::Plain, colon..colon),
            Some('"') => (ScalarStyle::Double, at + 1..closing_quote(text, at + 1, b'"')?),
            Some('\'') => (ScalarStyle::Single, at + 1..closing_quote(text, at + 1, b'\'')?),
            Some('|' | '>') => (ScalarStyle::Block, trimmed(text, end_of_line(text, at).min(end)..end)),
            // Claude Code's second try takes the whole line as the value.
            Some(_) if document.reading == Reading::Recovered => (ScalarStyle::Plain, trimmed(text, at..end)),
            Some(_) => {
                (ScalarStyle::Plain, trimmed(text, at..comment(&text[at..end]).map_or(end, |hash| at + hash)))
            }
        };
        Some(Scalar { style, entry: start..end_of_line(text, content.end), content })
    }

    /// All that follows the key on the line at `start`, as text. For frontmatter that no parser takes.
    pub fn as_typed(yaml: &str, start: usize) -> Option<Scalar> {
        let (colon, end) = (start + yaml[start..].find(':')? + 1, end_of_indented(yaml, start));
        (colon <= end).then(|| Scalar {
            style: ScalarStyle::Plain,
            entry: start..end,
            content: trimmed(yaml, colon..end),
        })
    }

    /// The file with this plain value in quotes of the kind that need fewer escapes.
    pub fn quoted(&self, text: &str) -> Option<String> {
        let value = &text[self.content.clone()];
        let quoted = match self.style {
            ScalarStyle::Plain if value.is_empty() => " \"\"".to_owned(),
            ScalarStyle::Plain if value.contains(['"', '\\']) => {
                format!("'{}'", ScalarStyle::Single.escape(value))
            }
            ScalarStyle::Plain => format!("\"{value}\""),
            _ => return None,
        };
        Some(splice(text, self.content.clone(), &quoted))
    }

    /// The inverse of `quoted`.
    pub fn unquoted(&self, text: &str) -> Option<String> {
        let value = &text[self.content.clone()];
        let plain = match self.style {
            ScalarStyle::Single => value.replace("''", "'"),
            ScalarStyle::Double => value.to_owned(),
            _ => return None,
        };
        let before = &text[..self.content.start - 1];
        let start = before.strip_suffix(' ').filter(|_| value.is_empty()).unwrap_or(before).len();
        Some(splice(text, start..self.content.end + 1, &plain))
    }
}

pub fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let rest = text[span.clone()].trim_start();
    let start = span.end - rest.len();
    start..start + rest.trim_end().len()
}

/// The end of the last line that is indented further than the line at `start`.
fn end_of_indented(text: &str, start: usize) -> usize {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let own = indent(&text[start..]);
    let (mut at, mut end) = (start, start);
    for line in text[start..].split_inclusive('\n') {
        if !line.trim().is_empty() {
            if at > start && indent(line) <= own {
                break;
            }
            end = end_of_line(text, at);
        }
        at += line.len();
    }
    end
}

/// Past space, comments, an anchor and a tag.
fn skip_to_value(text: &str, colon: usize) -> usize {
    let mut rest = text[colon..].trim_start();
    while rest.starts_with(['#', '&', '!']) {
        let end = if rest.starts_with('#') { rest.find('\n') } else { rest.find(char::is_whitespace) };
        rest = end.map_or("", |end| rest[end..].trim_start());
    }
    text.len() - rest.len()
}

fn closing_quote(text: &str, mut at: usize, quote: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    loop {
        at += match (*bytes.get(at)?, quote) {
            (b'\\', b'"') => 2,
            (b'\'', b'\'') if bytes.get(at + 1) == Some(&quote) => 2,
            (byte, _) if byte == quote => return Some(at),
            _ => 1,
        };
    }
}

fn comment(plain: &str) -> Option<usize> {
    plain.match_indices('#').map(|(at, _)| at).find(|&at| plain[..at].ends_with([' ', '\t', '\n']))
}
