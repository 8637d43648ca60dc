//! The markers that git leaves in a file that it could not merge.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use super::text::holds;

const OPENING: &str = "<<<<<<<";
const CLOSING: &str = ">>>>>>>";

pub struct Conflict<'a> {
    /// Of the first marker, from 1.
    pub line: usize,
    /// From the first marker through the last.
    pub text: &'a str,
}

/// Markers in a code block are an example, and do not count, where the text speaks of conflicts.
pub fn find(text: &str) -> Option<Conflict<'_>> {
    if !holds(text, OPENING) && !holds(text, CLOSING) {
        return None;
    }
    let examples = if text.to_lowercase().contains("conflict") { code_blocks(text) } else { Vec::new() };
    let is_example = |at: usize| {
        let next = examples.partition_point(|block| block.end <= at);
        examples.get(next).is_some_and(|block| block.contains(&at))
    };
    let lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len()..*end, line))
    });
    let mut markers = lines.zip(1..).filter(|((span, line), _)| is_marker(line) && !is_example(span.start));
    let ((first, _), line) = markers.next()?;
    let end = markers.last().map_or(first.end, |((last, _), _)| last.end);
    Some(Conflict { line, text: &text[first.start..end] })
}

/// Git always puts a label after the marker, which tells it from a row of arrows.
fn is_marker(line: &str) -> bool {
    [(OPENING, '<'), (CLOSING, '>')].iter().any(|&(marker, sign)| {
        let label = line.trim_start_matches(sign).trim_end();
        line.starts_with(marker) && label.starts_with(' ') && !label.ends_with(['<', '>'])
    })
}

fn code_blocks(text: &str) -> Vec<Range<usize>> {
    let events = Parser::new(text).into_offset_iter();
    let starts = events.filter(|(event, _)| matches!(event, Event::Start(Tag::CodeBlock(_))));
    starts.map(|(_, span)| span).collect()
}
