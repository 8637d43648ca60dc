//! One skill's `SKILL.md` while its rows are being baked.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use super::frontmatter;
use super::part::{BakedPart, Edited};
use super::phrase::{self, GatePhrase};
use super::skip::Skip;
use crate::model::{BakedText, Document, Row};
use crate::repo::legacy;
use crate::sys::text;

pub(super) const DESCRIPTION: &str = "description";
pub(super) const HINT: &str = "argument-hint";
/// What 0.1.0 put into the hint of a skill with a Native step or a suggest sentence.
pub(super) const UNATTENDED: &str = "[--unattended]";
/// Keys of `baked_text` for a frontmatter entry as it was before we quoted, extended or added it.
const ORIGINAL_DESCRIPTION: &str = "original_description";
const ORIGINAL_HINT: &str = "original_argument_hint";

#[derive(Clone)]
pub struct SkillDraft {
    /// From the repository's root.
    pub path: PathBuf,
    pub document: Document,
    /// Whether a person's words may be replaced.
    pub overwrite: bool,
    pub edited: Vec<Edited>,
    /// The fingerprints of two frontmatter entries before baking. The last row to be unbaked restores them.
    pub originals: BTreeMap<&'static str, String>,
}

impl SkillDraft {
    pub fn new<'a>(
        path: PathBuf,
        document: Document,
        overwrite: bool,
        records: impl Iterator<Item = &'a BakedText> + Clone,
    ) -> SkillDraft {
        let recorded = |key| Some((key, records.clone().find_map(|record| record.get(key))?.clone()));
        let originals = [ORIGINAL_DESCRIPTION, ORIGINAL_HINT].into_iter().filter_map(recorded).collect();
        SkillDraft { path, document, overwrite, edited: Vec::new(), originals }
    }

    /// Notes that a person's words are in the way, and says whether they may go.
    pub fn may_replace(&mut self, line: usize, what: impl fmt::Display, row: &Row) -> bool {
        self.edited.push(Edited::new(self.path.clone(), line, what, row));
        self.overwrite
    }

    pub fn set_text(&mut self, text: String) {
        self.document = frontmatter::reread(&self.document, text);
    }

    pub fn add_phrase(&mut self, words: &str) -> Result<(), Skip> {
        self.document.fields.text(DESCRIPTION).ok_or(Skip::NoDescription)?;
        // The Python tool has a reader of its own, which has to find the phrase too.
        let legible = |document: &Document| phrase::find(&legacy::description(document)).len();
        // Scores must not move, so the author's words have to be told from ours afterwards.
        let own = |document: &Document| phrase::strip(&document.description()).into_owned();
        let edited = frontmatter::append(&self.document, DESCRIPTION, words)
            .filter(|edited| legible(edited) > legible(&self.document) && own(edited) == own(&self.document))
            .ok_or(Skip::Uneditable)?;
        if frontmatter::style(&edited, DESCRIPTION) != frontmatter::style(&self.document, DESCRIPTION) {
            let original =
                text::fingerprint(frontmatter::entry(&without_phrases(&self.document), DESCRIPTION));
            self.originals.insert(ORIGINAL_DESCRIPTION, original);
        }
        self.document = edited;
        Ok(())
    }

    pub fn remove_phrase(&mut self, phrase: &GatePhrase) -> Result<(), Skip> {
        let words = phrase.as_added(&self.document.description());
        let edited = frontmatter::remove(&self.document, DESCRIPTION, &words);
        self.document = edited.ok_or(Skip::Uneditable)?;
        if phrase::find(&self.document.description()).is_empty() {
            self.restore(DESCRIPTION, ORIGINAL_DESCRIPTION);
        }
        Ok(())
    }

    /// Gives each shared record to the rows that still need it, and restores the entries that none does.
    pub fn finish(&mut self, rows: &mut [Row]) {
        let needs_hint = |row: &Row| {
            [BakedPart::Step, BakedPart::Suggestion]
                .iter()
                .any(|part| row.baked_text.contains_key(part.key()))
        };
        if self.originals.contains_key(ORIGINAL_HINT)
            && !rows.iter().any(needs_hint)
            && let Some(edited) = frontmatter::remove(&self.document, HINT, UNATTENDED)
        {
            self.document = edited;
        }
        self.share(DESCRIPTION, ORIGINAL_DESCRIPTION, rows, |row| row.baked.description_phrase);
        self.share(HINT, ORIGINAL_HINT, rows, needs_hint);
    }

    fn share(&mut self, field: &str, key: &str, rows: &mut [Row], needs: fn(&Row) -> bool) {
        if !rows.iter().any(needs) {
            self.restore(field, key);
        }
        for row in rows.iter_mut() {
            let original = self.originals.get(key).filter(|_| needs(row)).cloned();
            row.baked_text.remove(key);
            row.baked_text.extend(original.map(|original| (key.to_owned(), original)));
        }
    }

    fn restore(&mut self, field: &str, key: &str) {
        let original = self.originals.remove(key);
        if let Some(restored) = original.and_then(|it| frontmatter::restore(&self.document, field, &it)) {
            self.document = restored;
        }
    }
}

/// The document less every gate phrase that can be taken out of its description.
pub fn without_phrases(document: &Document) -> Document {
    let phrases = phrase::find(&document.description());
    phrases.iter().rev().fold(document.clone(), |document, phrase| {
        frontmatter::remove(&document, DESCRIPTION, &phrase.as_added(&document.description()))
            .unwrap_or(document)
    })
}
