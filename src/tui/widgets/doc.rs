//! Prose for a pane, laid out for whatever width the pane turns out to have.

use super::Phrase;
use crate::tui::Tone;

/// Two columns narrower than this read worse than one above the other.
const NARROWEST_COLUMN: usize = 28;
const GUTTER: &str = " │ ";

#[derive(Clone, Debug)]
enum Block {
    /// Text that wraps under itself, after a lead that does not repeat.
    Hanging(Phrase, Phrase),
    Field(String, Phrase),
    Heading(String),
    Clipped(Phrase),
    Columns(Doc, Doc),
    Gap,
}

#[derive(Clone, Debug, Default)]
pub struct Doc(Vec<Block>);

impl Doc {
    pub fn new() -> Doc {
        Doc::default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A paragraph.
    pub fn text(&mut self, text: impl Into<Phrase>) -> &mut Doc {
        self.hanging("", text)
    }

    pub fn bullet(&mut self, text: impl Into<Phrase>) -> &mut Doc {
        self.hanging(Tone::Dim.of("• "), text)
    }

    pub fn hanging(&mut self, lead: impl Into<Phrase>, text: impl Into<Phrase>) -> &mut Doc {
        self.with(Block::Hanging(lead.into(), text.into()))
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

    pub fn heading(&mut self, title: impl Into<String>) -> &mut Doc {
        self.gap().with(Block::Heading(title.into()))
    }

    /// A line that is cut rather than wrapped, for tables and bars.
    pub fn line(&mut self, line: impl Into<Phrase>) -> &mut Doc {
        self.with(Block::Clipped(line.into()))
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

    /// A unified diff, with a heading for each file.
    pub fn diff(&mut self, unified: &str) -> &mut Doc {
        let mut lines = unified.lines().peekable();
        while let Some(line) = lines.next() {
            let old = line.strip_prefix("--- ");
            if let Some((old, new)) =
                old.and_then(|old| Some((old, lines.next_if(|next| next.starts_with("+++ "))?)))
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

    pub fn lines(&self, cells: usize) -> Vec<Phrase> {
        let labels = self.0.iter().filter_map(|block| match block {
            Block::Field(label, _) => Some(label.chars().count() + 2),
            _ => None,
        });
        let label_cells = labels.max().unwrap_or(0).min(cells / 2);
        let lay_out = |block: &Block| match block {
            Block::Hanging(lead, text) => hang(lead.clone(), text, cells),
            Block::Field(label, value) => hang(Tone::Dim.of(label).padded(label_cells), value, cells),
            Block::Heading(title) => {
                let title = Tone::Heading.of(title) + " ";
                let rule = Tone::Border.of("─".repeat(cells.saturating_sub(title.width())));
                (title + rule).wrapped(cells)
            }
            Block::Clipped(line) => vec![line.clone().clipped(cells)],
            Block::Columns(left, right) => side_by_side(left, right, cells),
            Block::Gap => vec![Phrase::default()],
        };
        self.0.iter().flat_map(lay_out).collect()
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
    left.into_iter()
        .zip(right)
        .map(|(left, right)| left.padded(both / 2) + Tone::Border.of(GUTTER) + right)
        .collect()
}
