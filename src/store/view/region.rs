//! The part of a view that is generated.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::store::layout::newline_of;
use crate::sys::ReadError;
use crate::sys::text::line_at;

const START: &str = "<!-- native-surfaces:start -->";
const END: &str = "<!-- native-surfaces:end -->";
/// The long start marker goes on to name a script, whose path has changed over time.
const LONG_START: &str = "<!-- BEGIN GENERATED: native-surfaces.";
const LONG_END: &str = "<!-- END GENERATED: native-surfaces -->";

#[derive(Debug, thiserror::Error)]
pub enum ViewError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}: {fault}; it needs `{START}` and then `{END}`, once each", path.display())]
    Markers { path: PathBuf, line: usize, fault: &'static str },
}

pub fn new_file() -> String {
    format!(
        "# Native surfaces registry\n\n\
         Where this repository's skills, agents and commands overlap what Claude Code ships, and what\n\
         was ruled in each case. An entry says where and when a surface was seen, not that any session\n\
         has it. `skillvet generate` rewrites the text between the markers; rule with `skillvet`.\n\n\
         {START}\n{END}\n"
    )
}

pub struct Region<'a> {
    /// The text up to and including the start marker.
    head: &'a str,
    block: &'a str,
    /// The end marker and all after it.
    tail: &'a str,
}

impl<'a> Region<'a> {
    pub fn find(path: &Path, text: &'a str) -> Result<Region<'a>, ViewError> {
        let comments: Vec<usize> =
            text.match_indices('<').map(|(at, _)| at).filter(|&at| text[at..].starts_with("<!-- ")).collect();
        let [starts, ends, long_starts, long_ends] = [START, END, LONG_START, LONG_END].map(|marker| {
            comments.iter().copied().filter(|&at| text[at..].starts_with(marker)).collect::<Vec<_>>()
        });
        let (fault, at) = match (&starts[..], &ends[..], &long_starts[..], &long_ends[..]) {
            (&[start], &[end], [], []) | ([], [], &[start], &[end]) => {
                match text.get(start..end).and_then(|between| between.find("-->")) {
                    Some(close) => {
                        let (head, block) = text[..end].split_at(start + close + "-->".len());
                        return Ok(Region { head, block, tail: &text[end..] });
                    }
                    None => ("the end marker comes before the start marker", end),
                }
            }
            ([], [], [], []) => ("the markers are missing", 0),
            ([_, at, ..], ..) | (_, [_, at, ..], ..) | (.., [_, at, ..], _) | (.., [_, at, ..]) => {
                ("a marker is there twice", *at)
            }
            ([at], [], [], []) | ([], [], [at], []) => ("the end marker is missing", *at),
            ([], [at], [], []) | ([], [], [], [at]) => ("the start marker is missing", *at),
            (.., [at], _) | (.., [at]) => ("short and long markers are mixed", *at),
        };
        Err(ViewError::Markers { path: path.to_owned(), line: line_at(text, at), fault })
    }

    /// What is between the markers, with line feeds for line ends.
    pub fn block(&self) -> Cow<'a, str> {
        unix_lines(self.block)
    }

    /// The whole file around another block, in the file's own line ends.
    pub fn with(&self, block: &str) -> String {
        let sample = if self.head.contains(['\r', '\n']) { self.head } else { self.block };
        match newline_of(sample) {
            "\n" => [self.head, block, self.tail].concat(),
            newline => [self.head, &block.replace('\n', newline), self.tail].concat(),
        }
    }
}

pub fn unix_lines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}
