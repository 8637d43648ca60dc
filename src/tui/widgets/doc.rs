//! Lays a `Doc` out for whatever width its pane turns out to have.

use std::ops::Range;

use crate::model::{Block, Doc, Finding, Phrase, Tone};

/// Two columns narrower than this read worse than one above the other.
const NARROWEST_COLUMN: usize = 28;
const GUTTER: &str = " │ ";
/// Lines of a file shown above the one that a finding points at.
pub const LEAD_IN: usize = 3;

impl Doc {
    /// A unified diff, with a heading for each file.
    pub fn diff(&mut self, unified: &str) -> &mut Doc {
        let mut lines = unified.lines().peekable();
        while let Some(line) = lines.next() {
            if let Some(old) = line.strip_prefix("--- ")
                && let Some(new) = lines.next_if(|next| next.starts_with("+++ "))
            {
                self.heading(file_heading(old, &new[4..]));
                continue;
            }
            let (sign, rest) = line.split_at_checked(1).unwrap_or((" ", line));
            match sign {
                "+" => self.hanging(Tone::Added.of("+ "), Tone::Added.of(rest)),
                "-" => self.hanging(Tone::Removed.of("- "), Tone::Removed.of(rest)),
                " " => self.line(Tone::Dim.of(format_args!("  {rest}"))),
                _ => self.line(Tone::Dim.of(line)),
            };
        }
        self
    }

    /// The lines of a file in `shown`, counted from 0, with their numbers and a pointer at one.
    pub fn numbered(&mut self, file: &str, shown: Range<usize>, pointed_at: Option<usize>) -> &mut Doc {
        let digits = file.lines().count().to_string().len();
        for (line, number) in file.lines().zip(1..).take(shown.end).skip(shown.start) {
            let (pointer, margin) =
                if pointed_at == Some(number) { ('›', Tone::Key) } else { (' ', Tone::Dim) };
            let tone = if line.starts_with('#') { Tone::Heading } else { Tone::Plain };
            let margin = margin.of(format_args!("{number:>digits$}{pointer} "));
            self.hanging(margin, tone.of(line.replace('\t', "    ")));
        }
        self
    }

    pub fn lines(&self, cells: usize) -> Vec<Phrase> {
        let label_cells = self.label_width().min(cells / 2);
        let lay_out = |block: &Block| match block {
            Block::Title(title) | Block::Heading(title) => {
                let title = Tone::Heading.of(title) + " ";
                let rule = Tone::Border.of("─".repeat(cells.saturating_sub(title.width())));
                (title + rule).wrapped(cells)
            }
            Block::Subheading(title) => Tone::Strong.of(title).wrapped(cells),
            Block::Hanging(lead, text) => hang(lead.clone(), text, cells),
            Block::Item(head, beneath) => {
                let beneath =
                    beneath.lines(cells.saturating_sub(2)).into_iter().map(|line| Phrase::from("  ") + line);
                hang(Tone::Dim.of("• "), head, cells).into_iter().chain(beneath).collect()
            }
            Block::Field(label, value) => hang(Tone::Dim.of(label).padded(label_cells), value, cells),
            Block::Line(line) => vec![line.clone().clipped(cells)],
            Block::Table(table) => table.aligned().lines(cells),
            Block::Finding(finding) => in_full(finding).lines(cells),
            Block::Source(source) => Phrase::from(source.trim_end()).wrapped(cells),
            Block::Columns(left, right) => side_by_side(left, right, cells),
            Block::Gap => vec![Phrase::default()],
        };
        self.blocks().iter().flat_map(lay_out).collect()
    }
}

/// A pane has room for every place, and for what the rule is about.
pub fn in_full(finding: &Finding) -> Doc {
    let kind = Tone::from(finding.severity).of(finding.label());
    let mut doc = Doc::from(kind + " " + Tone::Strong.of(&finding.name));
    doc.text(Tone::Dim.of(finding.rule.summary)).gap().text(&finding.detail);
    finding.quotes().iter().fold(&mut doc, Doc::bullet).gap();
    doc.field("Fix", &finding.fix)
        .field("Winner", finding.winner.clone().filter(|it| it != Finding::NO_WINNER).unwrap_or_default());
    doc.fields("Where", finding.places.iter().map(ToString::to_string));
    doc.field("Confirmed", finding.rule.confirmed_on.unwrap_or_default()).opt_out([finding]);
    doc
}

fn file_heading(old: &str, new: &str) -> String {
    match (old.strip_prefix("a/").unwrap_or(old), new.strip_prefix("b/").unwrap_or(new)) {
        ("/dev/null", new) => format!("{new} (new)"),
        (old, "/dev/null") => format!("{old} (removed)"),
        (_, new) => new.to_owned(),
    }
}

fn hang(lead: Phrase, text: &Phrase, cells: usize) -> Vec<Phrase> {
    let indent = lead.width();
    let leads = std::iter::once(lead).chain(std::iter::repeat(" ".repeat(indent).into()));
    leads.zip(text.wrapped(cells.saturating_sub(indent))).map(|(lead, line)| lead + line).collect()
}

fn side_by_side(left: &Doc, right: &Doc, cells: usize) -> Vec<Phrase> {
    let both = cells.saturating_sub(GUTTER.chars().count());
    if both / 2 < NARROWEST_COLUMN {
        return [left.lines(cells), vec![Phrase::default()], right.lines(cells)].concat();
    }
    let (mut left, mut right) = (left.lines(both / 2), right.lines(both - both / 2));
    let height = left.len().max(right.len());
    left.resize(height, Phrase::default());
    right.resize(height, Phrase::default());
    let joined = |(left, right): (Phrase, Phrase)| left.padded(both / 2) + Tone::Border.of(GUTTER) + right;
    left.into_iter().zip(right).map(joined).collect()
}
