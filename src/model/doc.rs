//! A report or a pane, worded once. `report` draws it as text or Markdown, and `tui` on the screen.

use unicode_width::UnicodeWidthStr;

use super::channel::OPT_OUT;
use super::finding::Finding;
use super::phrase::{Phrase, Tone};

#[derive(Clone, Debug)]
pub enum Block {
    Title(String),
    Heading(String),
    Subheading(String),
    /// Text that wraps under itself, after a lead that does not repeat.
    Hanging(Phrase, Phrase),
    /// An entry of a list, with whatever stands beneath it.
    Item(Phrase, Doc),
    Field(String, Phrase),
    /// A line that is never wrapped: a bar, a diff's context, a command to paste.
    Line(Phrase),
    Table(Table),
    Finding(Box<Finding>),
    /// Markdown for a person to paste, shown as it is.
    Source(String),
    Columns(Doc, Doc),
    Gap,
}

const WIDEST_ABOVE_PROSE: usize = 60;

#[derive(Clone, Debug)]
pub struct Table {
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<Phrase>>,
    /// How many of the last columns hold prose. In a terminal those stand beneath the rest of their row.
    prose_columns: usize,
}

impl Table {
    /// The table for a medium with cells of one width: lines whose columns are padded to match.
    pub fn aligned(&self) -> Doc {
        let short = self.columns.len() - self.prose_columns;
        let head: Vec<Phrase> = self.columns.iter().map(|column| Tone::Dim.of(column)).collect();
        let rows = || (self.prose_columns == 0).then_some(&head).into_iter().chain(&self.rows);
        let widest = |column: usize| rows().map(|row| row[column].as_str().width()).max().unwrap_or(0);
        // With prose between the rows, a wide column only pushes the next one out of sight.
        let most = if self.prose_columns == 0 { usize::MAX } else { WIDEST_ABOVE_PROSE };
        let widths: Vec<usize> = (0..short - 1).map(|column| widest(column).min(most)).collect();
        let mut doc = Doc::new();
        for row in rows() {
            let padded = |(cell, width): (&Phrase, &usize)| {
                cell.clone() + " ".repeat(width.saturating_sub(cell.as_str().width()) + 2)
            };
            let line = row.iter().zip(&widths).map(padded).fold(Phrase::default(), |line, cell| line + cell);
            doc.line(line + row[short - 1].clone());
            for line in row[short..].iter().flat_map(Phrase::lines) {
                doc.hanging("    ", line);
            }
        }
        doc
    }
}

#[derive(Clone, Debug, Default)]
pub struct Doc(Vec<Block>);

impl Doc {
    pub fn new() -> Doc {
        Doc::default()
    }

    pub fn titled(title: impl Into<String>) -> Doc {
        Doc(vec![Block::Title(title.into())])
    }

    pub fn blocks(&self) -> &[Block] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn heading(&mut self, title: impl Into<String>) -> &mut Doc {
        self.gap().with(Block::Heading(title.into()))
    }

    pub fn subheading(&mut self, title: impl Into<String>) -> &mut Doc {
        self.gap().with(Block::Subheading(title.into()))
    }

    /// A paragraph.
    pub fn text(&mut self, text: impl Into<Phrase>) -> &mut Doc {
        self.hanging("", text)
    }

    pub fn paragraphs<T: Into<Phrase>>(&mut self, texts: impl IntoIterator<Item = T>) -> &mut Doc {
        texts.into_iter().fold(self, Doc::text)
    }

    pub fn hanging(&mut self, lead: impl Into<Phrase>, text: impl Into<Phrase>) -> &mut Doc {
        self.with(Block::Hanging(lead.into(), text.into()))
    }

    pub fn bullet(&mut self, text: impl Into<Phrase>) -> &mut Doc {
        self.with(Block::Item(text.into(), Doc::new()))
    }

    /// A bullet with lines beneath it.
    pub fn item<T: Into<Phrase>>(
        &mut self,
        head: impl Into<Phrase>,
        lines: impl IntoIterator<Item = T>,
    ) -> &mut Doc {
        let mut beneath = Doc::new();
        beneath.paragraphs(lines);
        self.with(Block::Item(head.into(), beneath))
    }

    /// A value beside its label; all the values of a doc line up. An empty one is left out.
    pub fn field(&mut self, label: &str, value: impl Into<Phrase>) -> &mut Doc {
        let value = value.into();
        if value.is_empty() { self } else { self.with(Block::Field(label.to_owned(), value)) }
    }

    /// Several values under one label, each on its own line.
    pub fn fields<T: Into<Phrase>>(&mut self, label: &str, values: impl IntoIterator<Item = T>) -> &mut Doc {
        self.field(label, Phrase::join(values.into_iter().map(Into::into), "\n"))
    }

    /// The width of the longest label, with the gap after it.
    pub fn label_width(&self) -> usize {
        let width = |block: &Block| if let Block::Field(label, _) = block { label.width() + 2 } else { 0 };
        self.0.iter().map(width).max().unwrap_or(0)
    }

    pub fn line(&mut self, line: impl Into<Phrase>) -> &mut Doc {
        self.with(Block::Line(line.into()))
    }

    /// A table with no rows is left out.
    pub fn table<const N: usize>(
        &mut self,
        columns: [&'static str; N],
        prose_columns: usize,
        rows: impl IntoIterator<Item = [Phrase; N]>,
    ) -> &mut Doc {
        let rows: Vec<Vec<Phrase>> = rows.into_iter().map(Vec::from).collect();
        let table = Table { columns: columns.into(), rows, prose_columns };
        if table.rows.is_empty() { self } else { self.with(Block::Table(table)) }
    }

    pub fn findings<'a>(&mut self, findings: impl IntoIterator<Item = &'a Finding>) -> &mut Doc {
        findings.into_iter().fold(self, |doc, finding| doc.with(Block::Finding(finding.clone().into())))
    }

    /// Says once how to rule out the channel that some of `findings` concern, on a line to paste.
    pub fn opt_out<'a>(&mut self, findings: impl IntoIterator<Item = &'a Finding>) -> &mut Doc {
        match findings.into_iter().find_map(Finding::opt_out) {
            Some(line) => self.gap().text(OPT_OUT).line(Phrase::from("  ") + Tone::Ours.of(line)).gap(),
            None => self,
        }
    }

    pub fn source(&mut self, markdown: impl Into<String>) -> &mut Doc {
        self.with(Block::Source(markdown.into()))
    }

    pub fn columns(&mut self, left: Doc, right: Doc) -> &mut Doc {
        self.with(Block::Columns(left, right))
    }

    /// One blank line, unless there is one already or nothing yet.
    pub fn gap(&mut self) -> &mut Doc {
        if matches!(self.0.last(), None | Some(Block::Gap)) { self } else { self.with(Block::Gap) }
    }

    pub fn append(&mut self, more: Doc) -> &mut Doc {
        self.0.extend(more.0);
        self
    }

    /// `body` under a heading, unless it is empty.
    pub fn section(&mut self, title: impl Into<String>, body: impl FnOnce(&mut Doc) -> &mut Doc) -> &mut Doc {
        let mut section = Doc::new();
        if body(&mut section).is_empty() { self } else { self.heading(title).append(section) }
    }

    fn with(&mut self, block: Block) -> &mut Doc {
        self.0.push(block);
        self
    }
}

impl<T: Into<Phrase>> From<T> for Doc {
    fn from(text: T) -> Doc {
        Doc(vec![Block::Hanging(Phrase::default(), text.into())])
    }
}
