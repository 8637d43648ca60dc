//! Draws a `Doc` as text. Colour is stripped on the way out unless a terminal wants it.

use std::ops::Range;

use anstyle::{AnsiColor, Style};
use textwrap::core::Word;

use crate::model::{Block, Doc, Finding, Phrase, Tone};
use crate::sys::text;

/// Paragraphs wrap at `width`.
pub fn draw(doc: &Doc, width: usize) -> String {
    let mut page = Sheet { out: String::new(), width };
    page.blocks(doc, "");
    page.out.truncate(page.out.trim_end_matches('\n').len());
    if page.out.is_empty() { page.out } else { page.out + "\n" }
}

/// A unified diff with its added and removed lines coloured.
pub fn diff(unified: &str) -> Doc {
    let tone = |line: &str| match line.as_bytes() {
        [b'+', b'+', b'+', b' ', ..] | [b'-', b'-', b'-', b' ', ..] => Tone::Strong,
        [b'+', ..] => Tone::Added,
        [b'-', ..] => Tone::Removed,
        [b'@', ..] => Tone::Ours,
        _ => Tone::Plain,
    };
    let mut doc = Doc::new();
    unified.lines().for_each(|line| _ = doc.line(tone(line).of(line)));
    doc
}

struct Sheet {
    out: String,
    width: usize,
}

impl Sheet {
    fn blocks(&mut self, doc: &Doc, margin: &str) {
        let label_width = doc.label_width();
        for block in doc.blocks() {
            match block {
                Block::Title(title) => {
                    self.line(margin, &Tone::Heading.of(title));
                    self.gap();
                }
                Block::Heading(title) => self.line(margin, &Tone::Heading.of(title)),
                Block::Subheading(title) => self.line(margin, &Tone::Strong.of(title)),
                Block::Hanging(lead, text) => self.wrap(&format!("{margin}{}", painted(lead)), text),
                Block::Item(head, beneath) => {
                    self.wrap(&format!("{margin}- "), head);
                    self.blocks(beneath, &format!("{margin}    "));
                }
                Block::Field(label, value) => {
                    let labels = std::iter::once(format!("{label}:")).chain(std::iter::repeat(String::new()));
                    for (label, line) in labels.zip(value.lines()) {
                        self.wrap(&format!("{margin}{label:label_width$}"), &line);
                    }
                }
                Block::Line(line) => self.line(margin, line),
                Block::Table(table) => self.blocks(&table.aligned(), margin),
                Block::Finding(finding) => self.finding(finding),
                Block::Source(source) => self.out += &text::printable(source),
                Block::Columns(left, right) => {
                    [left, right].into_iter().for_each(|doc| self.blocks(doc, margin))
                }
                Block::Gap => self.gap(),
            }
        }
    }

    fn finding(&mut self, finding: &Finding) {
        let label = Tone::from(finding.severity).of(finding.label());
        self.line("", &(label + ": " + Tone::Strong.of(&finding.name)));
        finding.first_places().for_each(|place| self.line("  ", &Tone::Dim.of(format_args!("--> {place}"))));
        self.wrap("  ", &Phrase::from(&finding.detail));
        finding.quotes().iter().for_each(|quote| self.wrap("  - ", &Phrase::from(quote)));
        self.wrap("  ", &Phrase::from(format!("fix: {}", finding.fix)));
        self.gap();
    }

    fn line(&mut self, margin: &str, line: &Phrase) {
        self.out.extend([margin, &painted(line), "\n"]);
    }

    fn wrap(&mut self, lead: &str, prose: &Phrase) {
        let margin = " ".repeat(textwrap::core::display_width(lead));
        let options = textwrap::Options::new(self.width)
            .initial_indent(lead)
            .subsequent_indent(&margin)
            .break_words(false)
            .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
            .word_separator(textwrap::WordSeparator::Custom(words))
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        self.out.extend([&textwrap::fill(&text::collapse(&painted(prose)), options), "\n"]);
    }

    fn gap(&mut self) {
        if !self.out.is_empty() && !self.out.ends_with("\n\n") {
            self.out.push('\n');
        }
    }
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

fn painted(phrase: &Phrase) -> String {
    let piece =
        |(bytes, tone): (Range<usize>, Tone)| format!("{0}{1}{0:#}", style(tone), &phrase.as_str()[bytes]);
    phrase.pieces().map(piece).collect::<String>().replace('\n', " ")
}

fn style(tone: Tone) -> Style {
    match tone {
        Tone::Plain | Tone::Border | Tone::Focus | Tone::Selected => Style::new(),
        Tone::Heading => Style::new().bold().underline(),
        Tone::Strong | Tone::Key | Tone::Shared => Style::new().bold(),
        Tone::Dim => Style::new().dimmed(),
        Tone::Native | Tone::Ours => AnsiColor::Cyan.on_default(),
        Tone::Good | Tone::Added => AnsiColor::Green.on_default(),
        Tone::Caution => AnsiColor::Yellow.on_default(),
        Tone::Bad | Tone::Removed => AnsiColor::Red.on_default(),
    }
}
