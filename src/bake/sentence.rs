//! Adds a person's own sentence to a description. It is theirs from then on, and no ruling keeps a record of it.

use super::description::{self, LIMIT};
use super::draft::DESCRIPTION;
use super::{clause, frontmatter, phrase};
use crate::host::claude::listing;
use crate::model::{Document, Kind};
use crate::sys::text;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SentenceError {
    #[error("it has no `description` that Claude Code can read; add or repair one first")]
    NoDescription,
    #[error("Claude Code takes `---` for the end of the frontmatter; write it another way")]
    EndsFrontmatter,
    #[error("these words would be taken for text that skillvet wrote about a built-in; put it another way")]
    LooksBaked,
    #[error(
        "its `description` is written in a way that cannot be edited safely; make it one plain or quoted string"
    )]
    Uneditable,
}

/// `document` with `typed`, on one line and otherwise as it was typed, at the end of its description.
pub fn add(document: &Document, typed: &str) -> Result<Document, SentenceError> {
    let (sentence, before) = (text::one_line(typed), frontmatter::value(document, DESCRIPTION));
    document.fields.text(DESCRIPTION).ok_or(SentenceError::NoDescription)?;
    if sentence.contains("---") {
        return Err(SentenceError::EndsFrontmatter);
    }
    let phrases = |document: &Document| {
        Vec::from_iter(phrase::find(&document.description()).iter().map(phrase::GatePhrase::fingerprint))
    };
    let stop = match before.chars().last() {
        _ if clause::ends_sentence(&before) => "",
        // After kana or a Chinese character. A baked phrase ends only at a full stop, whatever its last word.
        Some('\u{3040}'..='\u{9fff}') if phrases(document).is_empty() => "。",
        _ => ".",
    };
    let edited =
        frontmatter::extend(document, DESCRIPTION, stop, &sentence).ok_or(SentenceError::Uneditable)?;
    if phrases(&edited) == phrases(document) { Ok(edited) } else { Err(SentenceError::LooksBaked) }
}

/// Whether the description takes a sentence at all, which is worth knowing before one is typed.
pub fn check(document: &Document) -> Result<(), SentenceError> {
    add(document, "More.").map(drop)
}

/// A text's length in characters, beside the most that it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length {
    /// What is measured.
    pub of: &'static str,
    pub characters: usize,
    /// `None` for an agent, whose description nothing cuts.
    pub limit: Option<usize>,
}

impl Length {
    /// By whichever limit leaves it the least room.
    pub fn of(document: &Document, kind: Kind) -> Length {
        let own = Length { of: "description", characters: description::length(document), limit: Some(LIMIT) };
        let of = if document.when_to_use().is_some() { "description with `when_to_use`" } else { own.of };
        let listed =
            Length { of, characters: listing::entry_length(document), limit: Some(listing::ENTRY_CAP) };
        match kind {
            Kind::Agent => Length { limit: None, ..own },
            Kind::Skill if own.characters + listing::ENTRY_CAP >= listed.characters + LIMIT => own,
            Kind::Skill | Kind::Command => listed,
        }
    }

    pub fn is_over(self) -> bool {
        self.limit.is_some_and(|limit| self.characters > limit)
    }
}
