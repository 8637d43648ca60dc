//! Colour and wrapping for text reports. Colour is stripped on the way out unless a terminal wants it.

use std::fmt::Display;
use std::io::{IsTerminal, stdout};
use std::sync::LazyLock;

use anstyle::{AnsiColor, Style};
use textwrap::core::Word;

use crate::model::Severity;
use crate::sys::text;

pub const HEADING: Style = Style::new().bold().underline();
pub const STRONG: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const NAME: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();

/// A pipe gets whole sentences, which grep can find.
static WIDTH: LazyLock<usize> = LazyLock::new(|| {
    let size = stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    size.map_or(usize::MAX, |(columns, _)| usize::from(columns).clamp(40, 110))
});

/// `content` in a style, with any control characters of its own disarmed.
pub fn paint(style: Style, content: impl Display) -> String {
    format!("{style}{}{style:#}", text::printable(&content.to_string()).replace('\n', " "))
}

pub fn of(severity: Severity) -> Style {
    match severity {
        Severity::Error => BAD.bold(),
        Severity::Warning => CAUTION.bold(),
        Severity::Note => NAME.bold(),
    }
}

/// Untrusted prose as an indented paragraph, with its final line feed.
pub fn paragraph(indent: usize, prose: &str) -> String {
    let margin = " ".repeat(indent);
    let options = textwrap::Options::new(*WIDTH)
        .initial_indent(&margin)
        .subsequent_indent(&margin)
        .break_words(false)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .word_separator(textwrap::WordSeparator::Custom(words))
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&text::one_line(prose), options) + "\n"
}

/// A code span counts as one word: a command with a line break in it would not survive pasting.
fn words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut in_code = false;
    let is_gap = move |c| {
        in_code ^= c == '`';
        c == ' ' && !in_code
    };
    Box::new(line.split_inclusive(is_gap).map(Word::from))
}

/// A unified diff with its added and removed lines coloured.
pub fn diff(unified: &str) -> String {
    let styled = |line: &str| match line.as_bytes() {
        [b'+', b'+', b'+', b' ', ..] | [b'-', b'-', b'-', b' ', ..] => paint(STRONG, line),
        [b'+', ..] => paint(GOOD, line),
        [b'-', ..] => paint(BAD, line),
        [b'@', ..] => paint(NAME, line),
        _ => paint(Style::new(), line),
    };
    unified.lines().map(|line| styled(line) + "\n").collect()
}
