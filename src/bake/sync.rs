//! Makes one skill's files follow its rows.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::draft::{PartRecord, SkillDraft};
use super::part::{BakedPart, Edited};
use super::reference::{self, References};
use super::settings::BakeSettings;
use super::skip::{Skip, Skipped};
use super::wording;
use crate::host::claude::listing;
use crate::model::{Baked, BakedText, Component, Kind, Pair, Row};
use crate::repo::frontmatter;
use crate::store::Change;
use crate::sys::{ReadError, limits, text, text_file};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BakeScope<'a> {
    /// Rows that changed get their Boundary section, and whatever else they had baked follows.
    Ruling,
    /// The rows of these pairs also get all the text that they may have.
    Apply(&'a FxHashSet<Pair>),
}

impl BakeScope<'_> {
    fn applies(self, row: &Row) -> bool {
        matches!(self, BakeScope::Apply(pairs) if pairs.contains(&row.pair()))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Baking {
    /// The edits to files, by absolute path.
    pub changes: Vec<Change>,
    /// A person's words that were in the way: replaced with `overwrite`, and left alone without.
    pub edited: Vec<Edited>,
    pub skipped: Vec<Skipped>,
}

#[derive(Debug, thiserror::Error)]
pub enum BakeError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}: a link that leads out of the repository, where skillvet never writes; copy the skill in", .0.display())]
    Outside(PathBuf),
    #[error("{}: would grow past the limit of {} MiB and could not be read again; move some of it into other files", .0.display(), limits::TEXT_BYTES >> 20)]
    TooLarge(PathBuf),
    #[error("{}: its baked text cannot follow the ruling, as {why}", path.display())]
    Stuck { path: PathBuf, why: Skip },
}

/// Plans the edits that take a component from its rows `before` to those `after`, and sets `baked`
/// and `baked_text` in `after`. The files are read afresh, so an edit made since the scan is kept.
///
/// A row that is only in `after` brings its own record, which is how the text of a re-pointed row
/// is known again in a skill that was renamed.
pub fn sync(
    root: &Path,
    component: &Component,
    before: &[Row],
    after: &mut [Row],
    scope: BakeScope,
    overwrite: bool,
    _settings: &BakeSettings,
) -> Result<Baking, BakeError> {
    let skip_of = |row: &Row| Some(Skipped { pair: row.pair(), why: Skip::of(row)? });
    let skipped = after.iter().filter(|row| scope.applies(row)).filter_map(skip_of).collect();
    let has_text = |row: &Row| row.baked.any() || Skip::of(row).is_none();
    if component.id.kind != Kind::Skill || !before.iter().chain(&*after).any(has_text) {
        after.iter_mut().for_each(unbake);
        return Ok(Baking { skipped, ..Baking::default() });
    }

    let file = real_path(root, &component.file.path)?;
    let bytes = text_file::read_bytes(&file, limits::TEXT_BYTES)?;
    let original = frontmatter::parse(text_file::decode(&bytes));
    let records = before.iter().chain(&*after).map(|row| &row.baked_text);
    let mut skill = SkillSync {
        draft: SkillDraft::new(component.file.path.clone(), original.clone(), overwrite, records),
        references: References::new(file.parent().unwrap_or(root)),
        skipped,
    };
    for old in before.iter().filter(|old| !after.iter().any(|new| same_surface(old, new))) {
        skill.follow(old, None, false)?;
    }
    for new in after.iter_mut() {
        let old = before.iter().find(|old| same_surface(old, new));
        if scope.applies(new) || old != Some(new) {
            let was = old.unwrap_or(new);
            let old = Row { routing: new.routing.clone(), ..was.clone() };
            let changed = (was.verdict, &was.routing) != (new.verdict, &new.routing);
            let applied = scope.applies(new) || was_applied(was);
            skill.follow(&old, Some(new), applied)?;
            skill.note_foreign_text(new, changed);
        }
    }
    skill.draft.finish(after);

    let SkillSync { draft, references, skipped } = skill;
    let mut changes = Vec::new();
    for copy in real_copies(root, component, file, &bytes) {
        if draft.document.text != original.text {
            let encoded = text_file::encode(&draft.document.text, original.encoding);
            let encoded = encoded.ok_or_else(|| ReadError::new(&copy, text_file::Cause::Undecodable))?;
            if encoded.len() as u64 > limits::TEXT_BYTES {
                return Err(BakeError::TooLarge(component.file.path.clone()));
            }
            changes.push(Change { path: copy.clone(), before: Some(bytes.clone()), after: Some(encoded) });
        }
        for (name, after) in &references.planned {
            let path = copy.with_file_name(name);
            let before = reference::read(&path)?;
            changes.extend((before != *after).then(|| Change { path, before, after: after.clone() }));
        }
    }
    Ok(Baking { changes, edited: draft.edited, skipped })
}

struct SkillSync {
    draft: SkillDraft,
    references: References,
    skipped: Vec<Skipped>,
}

impl SkillSync {
    fn follow(&mut self, old: &Row, new: Option<&mut Row>, applied: bool) -> Result<(), BakeError> {
        let path = self.draft.path.clone();
        let stuck = |why| BakeError::Stuck { path: path.clone(), why };
        let bakeable = new.as_deref().filter(|row| Skip::of(row).is_none());

        let named = Row { baked_text: old.baked_text.clone(), ..new.as_deref().unwrap_or(old).clone() };
        let reference = self.references.path_for(&named);
        let section = bakeable.map(|row| wording::boundary(row, &reference));
        let boundary = self.draft.update_part(BakedPart::Boundary, old, new.as_deref(), section.as_deref());
        let boundary = boundary.map_err(stuck)?;
        let detailed = bakeable.filter(|_| matches!(boundary, PartRecord::Ours(_)));
        let detail = match detailed.is_some() || reference::recorded(old).is_some() {
            true => self.references.update_file(&mut self.draft, &reference, old, detailed)?,
            false => None,
        };

        let attempt = bakeable.filter(|_| applied).and_then(|row| {
            self.apply(old, row).map_err(|why| self.skipped.push(Skipped { pair: row.pair(), why })).ok()
        });
        let withdraw =
            |part| self.draft.update_part(part, old, new.as_deref(), None).map(|record| (part, record));
        let records = match attempt {
            Some(records) => records,
            None => BakedPart::APPLIED.into_iter().map(withdraw).collect::<Result<_, _>>().map_err(stuck)?,
        };

        let Some(row) = new else { return Ok(()) };
        unbake(row);
        row.baked_text.extend(detail.map(|fingerprint| (reference, fingerprint)));
        for (part, record) in records.into_iter().chain([(BakedPart::Boundary, boundary)]) {
            *part.flag(&mut row.baked) = !matches!(record, PartRecord::Absent);
            if let PartRecord::Ours(fingerprint) = record {
                row.baked_text.insert(part.key().to_owned(), fingerprint);
            }
        }
        // The caveat is about a phrase, and goes with it.
        row.budget_caveat &= row.baked.description_phrase || !old.baked.description_phrase;
        Ok(())
    }

    /// Bakes all that `apply` adds for one row, or none of it.
    fn apply(&mut self, old: &Row, new: &Row) -> Result<Vec<(BakedPart, PartRecord)>, Skip> {
        let mut draft = self.draft.clone();
        let mut records = Vec::new();
        for part in BakedPart::APPLIED {
            let words = match part {
                _ if !part.suits(new) => None,
                BakedPart::Phrase => wording::phrase(new),
                BakedPart::Step => wording::step(new),
                _ if !is_suggestable(&new.native.name) => return Err(Skip::UnsuggestableName),
                _ => wording::suggestion(new),
            };
            let foreign = draft.find(part, old).is_some_and(|found| !found.ours);
            if part.suits(new) && words.is_none() && !(foreign && part.is_in(old.baked)) {
                return Err(Skip::NoSplit);
            }
            let record = draft.update_part(part, old, Some(new), words.as_deref())?;
            if part != BakedPart::Phrase && matches!(record, PartRecord::Ours(_)) {
                draft.declare_unattended()?;
            }
            records.push((part, record));
        }
        let [was, length] = [&self.draft, &draft].map(|draft| listing::entry_length(&draft.document));
        if length > listing::ENTRY_CAP && length > was {
            return Err(Skip::OverCap { length, cap: listing::ENTRY_CAP });
        }
        self.draft = draft;
        Ok(records)
    }

    /// Text that we did not write cannot follow a ruling that has changed.
    fn note_foreign_text(&mut self, row: &Row, changed: bool) {
        let foreign =
            |part: &BakedPart| changed && part.is_in(row.baked) && !row.baked_text.contains_key(part.key());
        let note = |part| Skipped { pair: row.pair(), why: Skip::NotOurs(part) };
        self.skipped.extend(BakedPart::ALL.into_iter().filter(foreign).map(note));
    }
}

fn same_surface(a: &Row, b: &Row) -> bool {
    (&a.native.name, a.native.class) == (&b.native.name, b.native.class)
}

fn was_applied(row: &Row) -> bool {
    BakedPart::APPLIED.iter().any(|part| row.baked_text.contains_key(part.key()))
}

fn unbake(row: &mut Row) {
    (row.baked, row.baked_text) = (Baked::default(), BakedText::new());
}

/// The Python tool finds a suggest sentence for no other name.
fn is_suggestable(name: &str) -> bool {
    text::is_segment(name) && !name.contains(['.', '_'])
}

fn real_path(root: &Path, path: &Path) -> Result<PathBuf, BakeError> {
    let whole = root.join(path);
    let real = dunce::canonicalize(&whole).map_err(|error| ReadError::io(&whole, error))?;
    if real.starts_with(root) { Ok(real) } else { Err(BakeError::Outside(path.to_owned())) }
}

/// The file and its identical copies, which would become components of their own if left behind.
fn real_copies(root: &Path, component: &Component, file: PathBuf, bytes: &[u8]) -> BTreeSet<PathBuf> {
    let copies = component.copies.iter().filter_map(|copy| real_path(root, copy).ok());
    let identical =
        |copy: &PathBuf| text_file::read_bytes(copy, limits::TEXT_BYTES).is_ok_and(|read| read == bytes);
    copies.filter(identical).chain([file]).collect()
}
