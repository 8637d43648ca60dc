//! The sections of a skill's body, and edits to them that a later removal undoes to the byte.
//!
//! A block goes in, with a blank line before it, at the end of a line of text. Removing it takes
//! the same bytes out again, so the file's own blank lines and its last line end are never touched.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::model::Document;
use crate::sys::text_file::line_end;

pub struct Body<'a> {
    document: &'a Document,
    /// Code blocks and comments, in order.
    hidden: Vec<Range<usize>>,
    /// The end of the text, or the start of a code fence or comment that is never closed.
    end: usize,
    /// The starts of the lines that end a section.
    breaks: &'static [&'static str],
}

#[derive(Clone)]
pub struct BodySection<'a> {
    pub heading: &'a str,
    /// From the heading to the end of the last line that is not blank.
    pub span: Range<usize>,
}

impl<'a> Body<'a> {
    pub fn prose(document: &Document) -> Body<'_> {
        // Only a block that is never closed takes in the extra heading.
        let probe = format!("{}\n\n#", document.body());
        let hidden = Parser::new(&probe).into_offset_iter().filter(|(event, span)| match event {
            Event::Start(Tag::CodeBlock(_)) => true,
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                probe[span.clone()].trim_start().starts_with("<!--")
            }
            _ => false,
        });
        let (text, start) = (&document.text, document.body_start);
        let hidden: Vec<_> = hidden.map(|(_, span)| start + span.start..start + span.end).collect();
        let unclosed = hidden.last().filter(|span| span.end == start + probe.len());
        let end = unclosed.map_or(text.len(), |span| start_of_line(text, span.start));
        Body { document, hidden, end, breaks: &["## ", "# "] }
    }

    pub fn literal(document: &Document) -> Body<'_> {
        Body { document, hidden: Vec::new(), end: document.text.len(), breaks: &["## "] }
    }

    pub fn hides(&self, offset: usize) -> bool {
        let next = self.hidden.partition_point(|span| span.end <= offset);
        self.hidden.get(next).is_some_and(|span| span.contains(&offset))
    }

    pub fn visible(&self, span: Range<usize>) -> String {
        let (mut visible, mut at) = (String::new(), span.start);
        let first = self.hidden.partition_point(|hidden| hidden.start < span.start);
        for hidden in self.hidden[first..].iter().take_while(|hidden| hidden.start < span.end) {
            visible += &self.document.text[at..hidden.start];
            at = hidden.end.min(span.end);
        }
        visible + &self.document.text[at..span.end]
    }

    pub fn sections(&self) -> Vec<BodySection<'a>> {
        let text = &self.document.text;
        let mut headings = Vec::new();
        let mut start = self.document.body_start;
        for line in self.document.body().split_inclusive('\n') {
            if self.breaks.iter().any(|mark| line.starts_with(mark)) && start < self.end && !self.hides(start)
            {
                headings.push((start, line.trim_end()));
            }
            start += line.len();
        }
        let ends = headings.iter().skip(1).map(|&(next, _)| next).chain([self.end]);
        let section =
            |(&(start, heading), end)| BodySection { heading, span: start..end_of_text_before(text, end) };
        headings.iter().zip(ends).map(section).collect()
    }

    /// The offset after the introduction, where the model reads it before it starts on the work.
    fn opening(&self) -> usize {
        let text = &self.document.text;
        let first = self.sections().into_iter().find(|section| section.heading.starts_with("## "));
        let at = first.map(|section| end_of_text_before(text, section.span.start));
        // With no description, the body's first line stands in for one and has to stay first.
        let described = self.document.fields.text("description").is_some();
        at.filter(|&at| described || at > self.document.body_start)
            .unwrap_or_else(|| end_of_text_before(text, self.end))
    }

    /// Where a code fence or a comment starts that is never closed.
    pub fn unclosed(&self) -> Option<usize> {
        (self.end < self.document.text.len()).then_some(self.end)
    }

    /// The offset after all text, unless a fence that is never closed would swallow it there.
    pub fn closing(&self) -> usize {
        if self.unclosed().is_some() {
            self.opening()
        } else {
            end_of_text_before(&self.document.text, self.end)
        }
    }
}

/// The sentence that starts here: to a full stop outside parentheses, or the end of its paragraph.
pub fn sentence(text: &str, start: usize) -> Range<usize> {
    let rest = &text[start..];
    let mut depth = 0_usize;
    for (at, c) in rest.char_indices() {
        let after = &rest[at + c.len_utf8()..];
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '.' if depth == 0 && after.chars().next().is_none_or(char::is_whitespace) => {
                return start..start + at + 1;
            }
            '\n' if after.lines().next().is_none_or(|line| line.trim().is_empty()) => {
                return start..start + rest[..at].trim_end().len();
            }
            _ => {}
        }
    }
    start..text.len()
}

pub fn start_of_line(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// Where the line that holds `offset` ends, before its line end.
pub fn end_of_line(text: &str, offset: usize) -> usize {
    let line = text[offset..].split('\n').next().unwrap_or_default();
    offset + line.strip_suffix('\r').unwrap_or(line).len()
}

pub fn end_of_text_before(text: &str, offset: usize) -> usize {
    match text[..offset].trim_end().len() {
        0 => 0,
        last => end_of_line(text, last),
    }
}

pub fn splice(text: &str, span: Range<usize>, new: &str) -> String {
    [&text[..span.start], new, &text[span.end..]].concat()
}

pub fn insert(text: &str, at: usize, block: &str) -> String {
    replace(text, at..at, &format!("\n\n{block}"))
}

pub fn replace(text: &str, span: Range<usize>, block: &str) -> String {
    splice(text, span, &block.replace('\n', line_end(text)))
}

/// Takes out a block with the blank lines before it, or a sentence from among others.
pub fn remove(text: &str, span: Range<usize>) -> String {
    let line = start_of_line(text, span.start)..end_of_line(text, span.end);
    let (before, after) = (&text[line.start..span.start], &text[span.end..line.end]);
    let span = match (before.trim_matches([' ', '>', '-', '*']).is_empty(), after.trim().is_empty()) {
        (true, true) => end_of_text_before(text, line.start)..line.end,
        (false, true) => line.start + before.trim_end().len()..span.end,
        (_, false) => span.start..line.end - after.trim_start().len(),
    };
    splice(text, span, "")
}
