//! Where the two JavaScript parsers part from YAML 1.2 as our parser has it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::sys::limits;

/// Whose YAML parser is replayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Installer,
    Claude,
}

/// `source` with what the dialect tolerates written in a way that our parser does too. No line moves.
pub fn respell(source: &str, dialect: Dialect) -> Cow<'_, str> {
    let mut source = Cow::Borrowed(source.trim_start_matches('\u{feff}'));
    if source.contains('\u{feff}') {
        // The word joiner took over this character's job in the middle of a text.
        source = source.replace('\u{feff}', "\u{2060}").into();
    }
    if source.contains("\\ud") || source.contains("\\uD") {
        source = join_surrogates(&source).into();
    }
    if dialect == Dialect::Installer && has_stray_controls(&source) {
        source = source.replace("\r\n", "\n").replace(['\0', '\r'], "\u{1}").into();
    }
    source
}

/// To the installer a NUL, or a CR on its own, is one more character of a value.
pub fn has_stray_controls(source: &str) -> bool {
    let is_alone = |(at, _): (usize, &str)| !matches!(source.as_bytes().get(at + 1), None | Some(b'\n'));
    source.contains('\0') || source.match_indices('\r').any(is_alone)
}

/// JSON writers escape an emoji as two halves, and JavaScript puts them together again.
fn join_surrogates(source: &str) -> String {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\\\|(?:\\u[dD][89a-fA-F][0-9a-fA-F]{2})+").expect("the pattern is fixed")
    });
    let join = |found: &Captures| {
        let halves: Vec<u16> =
            found[0].split("\\u").filter_map(|hex| u16::from_str_radix(hex, 16).ok()).collect();
        if halves.is_empty() { found[0].to_owned() } else { String::from_utf16_lossy(&halves) }
    };
    ESCAPES.replace_all(source, join).into_owned()
}

/// Claude Code lets the bracket that closes a list or map stand at any column.
pub fn indent_closers(source: &str) -> Option<String> {
    let closes = |line: &str| line.trim_start().starts_with([']', '}']);
    let margin = " ".repeat(2 * limits::YAML_DEPTH);
    let indented =
        source.split_inclusive('\n').flat_map(|line| [if closes(line) { margin.as_str() } else { "" }, line]);
    source.lines().any(closes).then(|| indented.collect())
}

/// The line, from 1, of anything but comments after a `...` line: a second document, even if the first is empty.
pub fn after_document_end(source: &str) -> Option<usize> {
    let is_end = |line: &str| {
        line.strip_prefix("...").is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
    };
    let mut after = (1..).zip(source.lines()).skip_while(|(_, line)| !is_end(line)).skip(1);
    let is_content = |line: &str| !matches!(line.trim_start().chars().next(), None | Some('#'));
    after.find_map(|(number, line)| is_content(line).then_some(number))
}
