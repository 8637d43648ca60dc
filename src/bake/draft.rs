//! One skill's `SKILL.md` while its rows are being baked.

use std::ops::Range;
use std::path::PathBuf;

use super::body::{self, Body};
use super::marks::{Gate, Marks};
use super::{Edited, Piece, Skip, frontmatter, wording};
use crate::model::{BakedText, Document, Row, text};

const DESCRIPTION: &str = "description";
const HINT: &str = "argument-hint";
/// Keys of `baked_text` for a frontmatter entry as it was before we quoted, extended or added it.
const ORIGINAL_DESCRIPTION: &str = "original_description";
const ORIGINAL_HINT: &str = "original_argument_hint";

#[derive(Clone)]
pub struct Draft {
    /// From the repository's root.
    pub path: PathBuf,
    pub document: Document,
    /// Whether a person's words may be replaced.
    pub overwrite: bool,
    pub edited: Vec<Edited>,
    /// Shared by the rows: the last one to leave restores the entry.
    original_description: Option<String>,
    original_hint: Option<String>,
}

/// A piece as it stands in the file.
pub struct Found {
    text: String,
    line: usize,
    /// `None` for a phrase.
    span: Option<Range<usize>>,
    /// Whether we wrote it, even if it has been edited since.
    pub ours: bool,
}

/// What a row ends up with.
pub enum Outcome {
    Absent,
    /// With the fingerprint of the text that we wrote.
    Ours(String),
    Theirs,
}

impl Draft {
    pub fn new<'a>(
        path: PathBuf,
        document: Document,
        overwrite: bool,
        records: impl Iterator<Item = &'a BakedText> + Clone,
    ) -> Draft {
        let recorded = |key| records.clone().find_map(|record| record.get(key).cloned());
        let (original_description, original_hint) = (recorded(ORIGINAL_DESCRIPTION), recorded(ORIGINAL_HINT));
        Draft { path, document, overwrite, edited: Vec::new(), original_description, original_hint }
    }

    pub fn find(&self, piece: Piece, row: &Row) -> Option<Found> {
        let (marks, name) = (Marks::read(&self.document), &row.native.name);
        let record = row.baked_text.get(piece.key());
        let in_body = |span: &Range<usize>, ours| Found {
            text: self.document.text[span.clone()].to_owned(),
            line: self.document.line_at(span.start),
            span: Some(span.clone()),
            ours,
        };
        match piece {
            Piece::Phrase => {
                let intact =
                    marks.phrases.iter().find(|phrase| record == Some(&text::fingerprint(&phrase.text)));
                let mut named = marks
                    .phrases
                    .iter()
                    .filter(|one| one.gate == Gate::of(row.native.class) && one.names(name));
                let phrase =
                    intact.or_else(|| named.find(|one| !wording::is_of_another_class(&one.text, row)))?;
                let line = self.document.line_of(DESCRIPTION);
                Some(Found { text: phrase.text.clone(), line, span: None, ours: record.is_some() })
            }
            Piece::Boundary => {
                let heading = wording::boundary_heading(row);
                let mut named = marks
                    .boundaries
                    .iter()
                    .filter(|one| one.names(name) && !wording::is_of_another_class(one.heading(), row));
                let intact = named.clone().find(|one| record == Some(&text::fingerprint(&one.text)));
                match intact.or_else(|| named.clone().find(|one| one.heading() == heading)) {
                    Some(section) => Some(in_body(&section.span, record.is_some())),
                    // A passing mention does not carry the split that the person has just given.
                    None => named
                        .find(|one| {
                            one.is_titled_for(name) || row.routing.is_empty() || row.baked.boundary_section
                        })
                        .map(|section| in_body(&section.span, false)),
                }
            }
            Piece::Step => marks.step(name).map(|step| in_body(&step.span, record.is_some())),
            Piece::Suggestion => marks.suggestion(name).map(|one| in_body(&one.span, record.is_some())),
        }
    }

    /// Makes one piece read `wanted`, or go. `old` is the row as it was baked; `new` is `None` once it is deleted.
    pub fn settle(
        &mut self,
        piece: Piece,
        old: &Row,
        new: Option<&Row>,
        wanted: Option<&str>,
    ) -> Result<Outcome, Skip> {
        let written = wanted.map(text::fingerprint);
        let Some(found) = self.find(piece, old) else {
            if let Some((words, row)) = wanted.zip(new) {
                self.add(piece, row, words)?;
            }
            return Ok(written.map_or(Outcome::Absent, Outcome::Ours));
        };
        let (present, record) =
            (Some(text::fingerprint(&found.text)), old.baked_text.get(piece.key()).cloned());
        let claimed = piece.is_in(old.baked);
        if !found.ours && present != written {
            if new.is_some_and(|row| piece.suits(row)) {
                return Ok(if claimed || wanted.is_some() { Outcome::Theirs } else { Outcome::Absent });
            }
            // Without its row a Boundary section is still legal; the others would break the self-check.
            if piece == Piece::Boundary || !claimed {
                return Ok(Outcome::Absent);
            }
        }
        // An edit stands for as long as the ruling says the same.
        if present == written || (written.is_some() && written == record) {
            return Ok(written.map_or(Outcome::Absent, Outcome::Ours));
        }
        if present != record {
            self.edited.push(Edited::new(self.path.clone(), found.line, piece, old));
            if !self.overwrite {
                return Ok(record.filter(|_| wanted.is_some()).map_or(Outcome::Absent, Outcome::Ours));
            }
        }
        let moves = piece == Piece::Suggestion
            && new.is_some_and(|new| wording::covers_all(new) != wording::covers_all(old));
        self.rewrite(&found, wanted.filter(|_| !moves))?;
        if let Some((words, row)) = wanted.zip(new).filter(|_| moves) {
            self.add(piece, row, words)?;
        }
        Ok(written.map_or(Outcome::Absent, Outcome::Ours))
    }

    fn add(&mut self, piece: Piece, row: &Row, words: &str) -> Result<(), Skip> {
        let body = Body::prose(&self.document);
        let marks = Marks::read(&self.document);
        let after_boundary = marks.boundaries.last().map(|section| section.span.end.min(body.closing()));
        let at = match piece {
            Piece::Phrase => return self.add_phrase(words),
            Piece::Suggestion if !wording::covers_all(row) => body.closing(),
            _ => after_boundary.unwrap_or_else(|| body.opening()),
        };
        self.set_text(body::insert(&self.document.text, at, words));
        Ok(())
    }

    fn add_phrase(&mut self, words: &str) -> Result<(), Skip> {
        self.document.fields.text(DESCRIPTION).ok_or(Skip::NoDescription)?;
        let edited = frontmatter::prepend(&self.document, DESCRIPTION, words);
        // The Python tool has a reader of its own, which has to find the phrase too.
        let legible = |edited: &Document| {
            Marks::literal(edited).phrases.len() > Marks::literal(&self.document).phrases.len()
        };
        self.set_description(edited.filter(legible))
    }

    fn rewrite(&mut self, found: &Found, wanted: Option<&str>) -> Result<(), Skip> {
        let (document, old) = (&self.document, &found.text);
        match (found.span.clone(), wanted) {
            (Some(span), Some(words)) => self.set_text(body::replace(&document.text, span, words)),
            (Some(span), None) => self.set_text(body::remove(&document.text, span)),
            (None, Some(words)) => {
                self.set_description(frontmatter::replace(document, DESCRIPTION, old, words))?
            }
            (None, None) => self.set_description(frontmatter::remove(document, DESCRIPTION, old))?,
        }
        Ok(())
    }

    fn set_text(&mut self, text: String) {
        self.document = frontmatter::reread(&self.document, text);
    }

    fn set_description(&mut self, edited: Option<Document>) -> Result<(), Skip> {
        let edited = edited.ok_or(Skip::Uneditable(DESCRIPTION))?;
        if frontmatter::style(&edited, DESCRIPTION) != frontmatter::style(&self.document, DESCRIPTION) {
            let unbaked =
                Marks::read(&self.document).phrases.iter().fold(self.document.clone(), |document, phrase| {
                    frontmatter::remove(&document, DESCRIPTION, &phrase.text).unwrap_or(document)
                });
            self.original_description = Some(text::fingerprint(frontmatter::entry(&unbaked, DESCRIPTION)));
        }
        self.document = edited;
        Ok(())
    }

    /// Declares `--unattended` in the argument hint, unless it is there.
    pub fn declare_unattended(&mut self) -> Result<(), Skip> {
        if !frontmatter::value(&self.document, HINT).contains("unattended") {
            let edited = frontmatter::append(&self.document, HINT, wording::UNATTENDED)
                .ok_or(Skip::Uneditable(HINT))?;
            self.original_hint = Some(text::fingerprint(frontmatter::entry(&self.document, HINT)));
            self.document = edited;
        }
        Ok(())
    }

    /// Gives each shared record to the rows that still need it, and restores the entries that none does.
    pub fn finish(&mut self, rows: &mut [Row]) {
        let needs_hint = |row: &Row| row.baked.native_step || row.baked.suggest_sentence;
        if self.original_hint.is_some()
            && !rows.iter().any(needs_hint)
            && let Some(edited) = frontmatter::remove(&self.document, HINT, wording::UNATTENDED)
        {
            self.document = edited;
        }
        let (description, hint) = (self.original_description.take(), self.original_hint.take());
        self.share(DESCRIPTION, ORIGINAL_DESCRIPTION, description, rows, |row| row.baked.description_phrase);
        self.share(HINT, ORIGINAL_HINT, hint, rows, needs_hint);
    }

    fn share(
        &mut self,
        field: &str,
        key: &str,
        original: Option<String>,
        rows: &mut [Row],
        needs: fn(&Row) -> bool,
    ) {
        let Some(original) = original else { return };
        for row in rows.iter_mut() {
            row.baked_text.remove(key);
            row.baked_text.extend(needs(row).then(|| (key.to_owned(), original.clone())));
        }
        if !rows.iter().any(needs)
            && let Some(restored) = frontmatter::restore(&self.document, field, &original)
        {
            self.document = restored;
        }
    }
}
