//! The report's content, written once and drawn as text or as Markdown.

use std::fmt::Write;

use crate::model::markdown;
use crate::report::style::{DIM, HEADING, NAME, STRONG, paint, paragraph};

pub enum Block {
    Section(&'static str),
    Subsection(String),
    Prose(String),
    /// A pair, a few words on it, and lines under it.
    Item {
        name: String,
        aside: String,
        lines: Vec<String>,
    },
    /// A part that another report draws.
    Drawn {
        text: String,
        markdown: String,
    },
}

pub struct Outline {
    pub title: String,
    pub blocks: Vec<Block>,
}

impl Outline {
    pub fn text(&self) -> String {
        let mut out = paint(STRONG, &self.title) + "\n";
        for block in &self.blocks {
            match block {
                Block::Section(title) => out += &format!("\n{}\n", paint(HEADING, title)),
                Block::Subsection(title) => out += &format!("\n  {}\n", paint(STRONG, title)),
                Block::Prose(prose) => out += &paragraph(2, prose),
                Block::Item { name, aside, lines } => {
                    let _ = writeln!(out, "    {}  {}", paint(NAME, name), paint(DIM, aside));
                    out.extend(lines.iter().map(|line| paragraph(6, line)));
                }
                Block::Drawn { text, .. } => out += text,
            }
        }
        out
    }

    pub fn markdown(&self) -> String {
        let mut out = format!("# {}\n", markdown::prose(&self.title));
        let mut in_list = false;
        for block in &self.blocks {
            let is_item = matches!(block, Block::Item { .. });
            if !(is_item && in_list) {
                out.push('\n');
            }
            in_list = is_item;
            match block {
                Block::Section(title) => out += &format!("## {title}\n"),
                Block::Subsection(title) => out += &format!("### {}\n", markdown::prose(title)),
                Block::Prose(prose) => out += &(markdown::prose(prose) + "\n"),
                Block::Item { name, aside, lines } => {
                    let _ = writeln!(out, "- {}: {}", markdown::code(name), markdown::prose(aside));
                    out.extend(lines.iter().map(|line| format!("  - {}\n", markdown::prose(line))));
                }
                Block::Drawn { markdown, .. } => out += markdown,
            }
        }
        out
    }
}
