//! Decides how much text each row of a skill is to have, and turns the edits into changes to files.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::destination::Destination;
use super::draft::SkillDraft;
use super::part::{BakedPart, Edited};
use super::reference::{self, References};
use super::settings::{BakePolicy, BakeSettings};
use super::skill::{self, SkillError};
use super::skill_source::{BakeError, SkillSource};
use super::skip::{Skip, Skipped};
use super::task::{self, Extent, Renewal, RowTask};
use super::{inherited, record};
use crate::model::{Baked, BakedText, Component, Kind, Pair, Row};
use crate::store::Change;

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

    let source = SkillSource::read(root, component, settings)?;
    let (SkillSource { destination, path, document: original, own_file, .. }, skill_path) =
        (&source, &component.file.path);
    let records = before.iter().chain(&*after).map(|row| &row.baked_text);
    let mut draft = SkillDraft::new(path.clone(), original.clone(), overwrite, records);
    let mut tasks = tasks(before, after, scope, settings.policy, &draft);

    if let Destination::Nowhere(sign) = destination {
        let why = Skip::Generated { path: skill_path.clone(), sign: sign.clone() };
        // One telling is enough for a skill, and a re-verification needs none.
        let told = tasks.iter().find(|it| it.wants(BakedPart::Boundary) && it.renewal > Renewal::Missing);
        skipped.extend(told.map(|task| Skipped { pair: task.new.pair(), why }));
        after.iter_mut().for_each(|row| skill::keep_what_is_there(original, row));
        return Ok(Baking { skipped, ..Baking::default() });
    }

    let mut references = References::new(own_file.parent().unwrap_or(root), skill_path);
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

    let mut changes = Vec::new();
    if draft.document.text != original.text {
        changes = source.changes(&draft.document.text)?;
        skipped.extend(source.notes().filter_map(|why| Some(Skipped { pair: cause.clone()?, why })));
    }
    for copy in source.copies() {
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
