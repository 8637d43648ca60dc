//! Decides how much text each row of a skill is to have, and turns the edits into changes to files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::destination::Destination;
use super::draft::SkillDraft;
use super::part::{BakedPart, Edited};
use super::reference::{self, References};
use super::settings::{BakePolicy, BakeSettings};
use super::skill::{self, SkillError};
use super::skip::{Skip, Skipped};
use super::task::{self, Extent, Renewal, RowTask};
use super::{inherited, mirrors, record};
use crate::model::{Baked, BakedText, Component, Kind, Pair, Row};
use crate::repo::frontmatter;
use crate::store::Change;
use crate::sys::{Disk, ReadError, limits, text_file};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BakeScope<'a> {
    /// Rows that changed get their line if the policy says so, and whatever they had baked follows.
    Ruling,
    /// The rows of these pairs also get all the text that they may have.
    Apply(&'a FxHashSet<Pair>),
    /// As `Apply`, and their text by 0.1.0 is put into today's words.
    Rewrite(&'a FxHashSet<Pair>),
}

impl BakeScope<'_> {
    fn applies(self, row: &Row) -> bool {
        matches!(self, BakeScope::Apply(pairs) | BakeScope::Rewrite(pairs) if pairs.contains(&row.pair()))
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
    settings: &BakeSettings,
) -> Result<Baking, BakeError> {
    let refusal = |row: &Row| Skip::of(row).or((settings.policy == BakePolicy::Never).then_some(Skip::Never));
    let skip_of = |row: &Row| Some(Skipped { pair: row.pair(), why: refusal(row)? });
    let mut skipped: Vec<Skipped> =
        after.iter().filter(|row| scope.applies(row)).filter_map(skip_of).collect();
    let has_text = |row: &Row| row.baked.any() || refusal(row).is_none();
    if component.id.kind != Kind::Skill || !before.iter().chain(&*after).any(has_text) {
        after.iter_mut().for_each(unbake);
        return Ok(Baking { skipped, ..Baking::default() });
    }

    let (disk, skill_path) = (Disk::default(), &component.file.path);
    let destination = Destination::of(&disk, root, component, settings);
    let path = if let Destination::Source(source, _) = &destination { source } else { skill_path };
    let (skill_file, file) = (real_path(root, skill_path)?, real_path(root, path)?);
    let bytes = text_file::read_bytes(&file, limits::TEXT_BYTES)?;
    let original = frontmatter::parse(text_file::decode(&bytes));
    let records = before.iter().chain(&*after).map(|row| &row.baked_text);
    let mut draft = SkillDraft::new(path.clone(), original.clone(), overwrite, records);
    let mut tasks = tasks(before, after, scope, settings.policy, &draft);

    if let Destination::Nowhere(sign) = &destination {
        let why = Skip::Generated { path: skill_path.clone(), sign: sign.clone() };
        // One telling is enough for a skill, and a re-verification needs none.
        let told = tasks.iter().find(|it| it.wants(BakedPart::Boundary) && it.renewal > Renewal::Missing);
        skipped.extend(told.map(|task| Skipped { pair: task.new.pair(), why }));
        after.iter_mut().for_each(|row| skill::keep_what_is_there(&original, row));
        return Ok(Baking { skipped, ..Baking::default() });
    }

    let mut references = References::new(skill_file.parent().unwrap_or(root), skill_path);
    match skill::follow(&mut draft, &mut references, &mut tasks, &settings.templates) {
        Ok(more) => skipped.extend(more),
        Err(SkillError::Read(error)) => return Err(error.into()),
        Err(SkillError::Stuck(why)) => return Err(BakeError::Stuck { path: path.clone(), why }),
    }
    let cause = tasks.iter().find(|task| task.extent != Extent::AsItIs).map(|task| task.new.pair());
    for (row, task) in after.iter_mut().zip(tasks) {
        *row = task.new;
        if task.extent == Extent::AsItIs && scope.applies(row) {
            skill::keep_what_is_there(&draft.document, row);
        }
        // The caveat is about a phrase, and goes with it.
        row.budget_caveat &= row.baked.description_phrase || !task.old.baked.description_phrase;
    }
    draft.finish(after);

    let is_source = matches!(destination, Destination::Source(..));
    let copies =
        if is_source { [skill_file].into() } else { real_copies(root, component, skill_file, &bytes) };
    let mut changes = Vec::new();
    if draft.document.text != original.text {
        let encoded = text_file::encode(&draft.document.text, original.encoding);
        let encoded = encoded.ok_or_else(|| ReadError::new(&file, text_file::Cause::Undecodable))?;
        if encoded.len() as u64 > limits::TEXT_BYTES {
            return Err(BakeError::TooLarge(path.clone()));
        }
        let change = |path: &PathBuf| Change {
            path: path.clone(),
            before: Some(bytes.clone()),
            after: Some(encoded.clone()),
        };
        changes = if is_source { vec![change(&file)] } else { copies.iter().map(change).collect() };

        let regenerate =
            is_source.then(|| Skip::Regenerate { from: path.clone(), skill: skill_path.clone() });
        let mirrors = Some(mirrors::find(&disk, root, component)).filter(|found| !found.is_empty());
        let notes = regenerate.into_iter().chain(mirrors.map(Skip::Mirrors));
        skipped.extend(notes.filter_map(|why| Some(Skipped { pair: cause.clone()?, why })));
    }
    for copy in &copies {
        for (name, after) in &references.planned {
            let path = copy.with_file_name(name);
            let before = reference::read(&path)?;
            changes.extend((before != *after).then(|| Change { path, before, after: after.clone() }));
        }
    }
    Ok(Baking { changes, edited: draft.edited, skipped })
}

/// One for each row of `after`, in its order, and then one for each deleted row.
fn tasks(
    before: &[Row],
    after: &[Row],
    scope: BakeScope,
    policy: BakePolicy,
    draft: &SkillDraft,
) -> Vec<RowTask> {
    let kept = after.iter().map(|new| {
        let earlier = before.iter().find(|old| same_surface(old, new));
        let (old, is_applied) = (earlier.unwrap_or(new), scope.applies(new));
        let is_rewritten = is_applied && matches!(scope, BakeScope::Rewrite(_));
        let renewal = match earlier {
            _ if is_rewritten || !task::say_the_same(old, new) => Renewal::All,
            _ if is_applied && inherited::contradicts(draft, new) => Renewal::All,
            Some(_) if !is_applied => Renewal::Missing,
            _ => Renewal::Outdated,
        };
        let is_recorded = |key| old.baked_text.contains_key(key);
        let applied_parts = [BakedPart::Phrase, BakedPart::Step, BakedPart::Suggestion].map(BakedPart::key);
        let was_applied = applied_parts.into_iter().chain([record::PHRASE, record::STEP]).any(is_recorded);
        let extent = match policy {
            _ if !is_applied && earlier == Some(new) => Extent::AsItIs,
            _ if Skip::of(new).is_some() => Extent::Nothing,
            // What was written before the policy changed stays for as long as it is true.
            BakePolicy::Never if renewal < Renewal::All => Extent::AsItIs,
            BakePolicy::Never => Extent::Nothing,
            _ if is_applied || was_applied => Extent::Everything,
            BakePolicy::OnApply if old.baked_text.is_empty() => Extent::Nothing,
            _ => Extent::Line,
        };
        let renewal = if extent == Extent::AsItIs { Renewal::Missing } else { renewal };
        RowTask { old: old.clone(), new: new.clone(), is_deleted: false, extent, renewal }
    });
    let deleted = before.iter().filter(|old| !after.iter().any(|new| same_surface(old, new))).map(|old| {
        let (extent, renewal) = (Extent::Nothing, Renewal::Missing);
        RowTask { old: old.clone(), new: old.clone(), is_deleted: true, extent, renewal }
    });
    let mut tasks: Vec<RowTask> = kept.chain(deleted).collect();
    tasks.iter_mut().filter(|task| task.extent != Extent::AsItIs).for_each(|task| unbake(&mut task.new));
    tasks
}

fn same_surface(a: &Row, b: &Row) -> bool {
    (&a.native.name, a.native.class) == (&b.native.name, b.native.class)
}

fn unbake(row: &mut Row) {
    (row.baked, row.baked_text) = (Baked::default(), BakedText::new());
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
