//! One skill's `SKILL.md` while its rows are being baked.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use super::body::{self, Body};
use super::part::{BakedPart, Edited};
use super::phrase::{self, PhraseGate};
use super::skip::Skip;
use super::{baked_text, frontmatter, wording};
use crate::model::{BakedText, Document, Row};
use crate::repo::legacy;
use crate::sys::text;

pub(super) const DESCRIPTION: &str = "description";
pub(super) const HINT: &str = "argument-hint";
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
    originals: BTreeMap<&'static str, String>,
}

/// A part as it stands in the file.
pub struct FoundPart {
    text: String,
    line: usize,
    /// `None` for a phrase.
    span: Option<Range<usize>>,
    /// Whether we wrote it, even if it has been edited since.
    pub ours: bool,
}

/// How a part in the file compares with what its row wants there.
enum PartState {
    Missing,
    /// It has the wanted text, or a person's edit of that same text.
    Current,
    /// Someone else wrote it, and it can stay.
    Foreign,
    /// It has to change or go, and holds a person's words.
    Edited(FoundPart),
    /// It has to change or go, and is as we wrote it.
    Outdated(FoundPart),
}

/// What a row records of a part after baking.
pub enum PartRecord {
    Absent,
    /// With the fingerprint of the text that we wrote.
    Ours(String),
    Theirs,
}

impl PartRecord {
    fn of(fingerprint: Option<String>) -> PartRecord {
        fingerprint.map_or(PartRecord::Absent, PartRecord::Ours)
    }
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

    pub fn find(&self, part: BakedPart, row: &Row) -> Option<FoundPart> {
        let (name, ours) = (&row.native.name, row.baked_text.contains_key(part.key()));
        let content = || baked_text::parse(&self.document);
        match part {
            BakedPart::Phrase => self.find_phrase(row),
            BakedPart::Boundary => self.find_boundary(row),
            BakedPart::Step => Some(self.found(&content().step(name)?.span, ours)),
            BakedPart::Suggestion => {
                Some(self.found(&content().suggestion(name)?.span(&self.document.text), ours))
            }
        }
    }

    fn find_phrase(&self, row: &Row) -> Option<FoundPart> {
        let record = row.baked_text.get(BakedPart::Phrase.key());
        let phrases = phrase::find(&self.document.description());
        let intact = phrases.iter().find(|one| record == Some(&text::fingerprint(&one.text)));
        let gate = PhraseGate::of(row.native.class);
        let mut named = phrases.iter().filter(|one| one.gate == gate && one.names(&row.native.name));
        let text =
            intact.or_else(|| named.find(|one| !wording::is_of_another_class(&one.text, row)))?.text.clone();
        Some(FoundPart { text, line: self.document.line_of(DESCRIPTION), span: None, ours: record.is_some() })
    }

    fn find_boundary(&self, row: &Row) -> Option<FoundPart> {
        let (record, name) = (row.baked_text.get(BakedPart::Boundary.key()), &row.native.name);
        let (content, heading) = (baked_text::parse(&self.document), wording::boundary_heading(row));
        let naming = content.boundaries.iter().filter(|one| one.names(name));
        let mut named = naming.filter(|one| !wording::is_of_another_class(one.heading(), row));
        let intact = named.clone().find(|one| record == Some(&text::fingerprint(&one.text)));
        if let Some(section) = intact.or_else(|| named.clone().find(|one| one.heading() == heading)) {
            return Some(self.found(&section.span, record.is_some()));
        }
        // A passing mention does not carry the split that the person has just given.
        let will_do = row.routing.is_empty() || row.baked.boundary_section;
        named.find(|one| will_do || one.is_titled_for(name)).map(|section| self.found(&section.span, false))
    }

    /// Whether someone else's part is there only by the Python tool's reading, in which a phrase need
    /// not name its surface and a code block counts. Its flag has to stay, or the self-check would fail.
    fn is_loosely_present(&self, part: BakedPart, row: &Row) -> bool {
        if !part.is_in(row.baked) || row.baked_text.contains_key(part.key()) {
            return false;
        }
        let (content, name) = (baked_text::parse_literal(&self.document), &row.native.name);
        match part {
            BakedPart::Phrase => !content.phrases.is_empty(),
            BakedPart::Boundary => content.boundary(name).is_some(),
            BakedPart::Step => content.step(name).is_some(),
            BakedPart::Suggestion => content.suggestion(name).is_some(),
        }
    }

    fn found(&self, span: &Range<usize>, ours: bool) -> FoundPart {
        let text = self.document.text[span.clone()].to_owned();
        FoundPart { text, line: self.document.line_at(span.start), span: Some(span.clone()), ours }
    }

    /// Writes `wanted` as one part, or with `None` removes it. `old` is the row as it was baked; `new` is `None` once it is deleted.
    pub fn update_part(
        &mut self,
        part: BakedPart,
        old: &Row,
        new: Option<&Row>,
        wanted: Option<&str>,
    ) -> Result<PartRecord, Skip> {
        let (written, record) = (wanted.map(text::fingerprint), old.baked_text.get(part.key()));
        let suits = new.is_some_and(|row| part.suits(row));
        let found = match self.state(part, old, written.as_ref(), suits) {
            PartState::Missing if wanted.is_none() && suits && self.is_loosely_present(part, old) => {
                return Ok(PartRecord::Theirs);
            }
            PartState::Missing => None,
            PartState::Current => return Ok(PartRecord::of(written)),
            PartState::Foreign => {
                let counts = suits && (part.is_in(old.baked) || wanted.is_some());
                return Ok(if counts { PartRecord::Theirs } else { PartRecord::Absent });
            }
            PartState::Edited(found) => {
                self.edited.push(Edited::new(self.path.clone(), found.line, part, old));
                if !self.overwrite {
                    return Ok(PartRecord::of(wanted.and(record).cloned()));
                }
                Some(found)
            }
            PartState::Outdated(found) => Some(found),
        };
        // A suggestion opens or closes the run, so a new verdict can move it.
        let moves = part == BakedPart::Suggestion
            && new.is_some_and(|new| wording::covers_all(new) != wording::covers_all(old));
        if let Some(found) = &found {
            self.rewrite(found, wanted.filter(|_| !moves))?;
        }
        if let Some((words, row)) = wanted.zip(new).filter(|_| found.is_none() || moves) {
            self.add(part, row, words)?;
        }
        Ok(PartRecord::of(written))
    }

    /// `wanted` is the fingerprint that the part should have, and `suits` whether the new row may carry it.
    fn state(&self, part: BakedPart, old: &Row, wanted: Option<&String>, suits: bool) -> PartState {
        let Some(found) = self.find(part, old) else { return PartState::Missing };
        let (present, record) = (text::fingerprint(&found.text), old.baked_text.get(part.key()));
        // A Boundary section is legal without a row. Any other part that a row claimed would fail the self-check.
        let may_stay = suits || part == BakedPart::Boundary || !part.is_in(old.baked);
        match wanted {
            Some(wanted) if *wanted == present => PartState::Current,
            _ if !found.ours && may_stay => PartState::Foreign,
            Some(_) if wanted == record => PartState::Current,
            _ if record == Some(&present) => PartState::Outdated(found),
            _ => PartState::Edited(found),
        }
    }

    fn add(&mut self, part: BakedPart, row: &Row, words: &str) -> Result<(), Skip> {
        let body = || Body::prose(&self.document);
        let last_boundary = || baked_text::parse(&self.document).boundaries.pop();
        let at = match part {
            BakedPart::Phrase => return self.add_phrase(words),
            BakedPart::Suggestion if !wording::covers_all(row) => body().closing(),
            _ => last_boundary().map_or_else(|| body().opening(), |last| last.span.end),
        };
        self.set_text(body::insert(&self.document.text, at, words));
        Ok(())
    }

    fn add_phrase(&mut self, words: &str) -> Result<(), Skip> {
        self.document.fields.text(DESCRIPTION).ok_or(Skip::NoDescription)?;
        let edited = frontmatter::prepend(&self.document, DESCRIPTION, words);
        // The Python tool has a reader of its own, which has to find the phrase too.
        let legible = |document: &Document| phrase::find(&legacy::description(document)).len();
        self.set_description(edited.filter(|edited| legible(edited) > legible(&self.document)))
    }

    fn rewrite(&mut self, found: &FoundPart, wanted: Option<&str>) -> Result<(), Skip> {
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
            let mut unbaked = self.document.clone();
            for phrase in phrase::find(&self.document.description()) {
                unbaked = frontmatter::remove(&unbaked, DESCRIPTION, &phrase.text).unwrap_or(unbaked);
            }
            let original = text::fingerprint(frontmatter::entry(&unbaked, DESCRIPTION));
            self.originals.insert(ORIGINAL_DESCRIPTION, original);
        }
        self.document = edited;
        Ok(())
    }

    /// Declares `--unattended` in the argument hint, unless it is there.
    pub fn declare_unattended(&mut self) -> Result<(), Skip> {
        if !frontmatter::value(&self.document, HINT).contains("unattended") {
            let edited = frontmatter::append(&self.document, HINT, wording::UNATTENDED)
                .ok_or(Skip::Uneditable(HINT))?;
            self.originals.insert(ORIGINAL_HINT, text::fingerprint(frontmatter::entry(&self.document, HINT)));
            self.document = edited;
        }
        Ok(())
    }

    /// Gives each shared record to the rows that still need it, and restores the entries that none does.
    pub fn finish(&mut self, rows: &mut [Row]) {
        let needs_hint = |row: &Row| row.baked.native_step || row.baked.suggest_sentence;
        if self.originals.contains_key(ORIGINAL_HINT)
            && !rows.iter().any(needs_hint)
            && let Some(edited) = frontmatter::remove(&self.document, HINT, wording::UNATTENDED)
        {
            self.document = edited;
        }
        self.share(DESCRIPTION, ORIGINAL_DESCRIPTION, rows, |row| row.baked.description_phrase);
        self.share(HINT, ORIGINAL_HINT, rows, needs_hint);
    }

    fn share(&mut self, field: &str, key: &str, rows: &mut [Row], needs: fn(&Row) -> bool) {
        let Some(original) = self.originals.remove(key) else { return };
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
