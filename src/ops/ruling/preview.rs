//! The text that a half-written verdict would put into its skill.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use similar::{ChangeTag, TextDiff};

use super::draft::RulingDraft;
use super::error::EditError;
use crate::bake::{self, BakeScope, Baking, Skipped};
use crate::model::{Pair, Row};
use crate::ops::Workspace;
use crate::store::{Change, check_trigger};
use crate::sys::text_file;

/// Stands for what has not been typed yet.
const BLANK: &str = "…";
const QUOTES: [char; 2] = ['"', '\''];

#[derive(Debug, Default)]
pub struct TextPreview {
    /// What lands with the ruling.
    pub now: Vec<AddedText>,
    /// What `apply` would add to that.
    pub later: Vec<AddedText>,
    pub skipped: Vec<Skipped>,
}

#[derive(Debug)]
pub struct AddedText {
    /// From the repository's root.
    pub path: PathBuf,
    pub lines: Vec<String>,
}

impl Workspace {
    /// For the component of the first draft. It is planned as the ruling will be, so the two cannot differ.
    pub fn preview(&self, drafts: &[RulingDraft]) -> Result<TextPreview, EditError> {
        let (resolver, settings) = (self.resolver(), &self.settings);
        let first = drafts.first().filter(|_| self.installed.is_none());
        let Some(component) = first.and_then(|draft| resolver.component(&draft.pair)) else {
            return Ok(TextPreview::default());
        };
        let is_own = |pair: &Pair| resolver.component(pair).is_some_and(|it| it.id == component.id);
        let stored = self.store.iter().flat_map(|store| {
            store.pairs_named(&component.id).filter(is_own).filter_map(|pair| store.row(&pair).cloned())
        });
        let before: Vec<Row> = stored.collect();
        let (mut after, mut pairs) = (before.clone(), FxHashSet::default());
        for draft in drafts.iter().filter(|draft| is_own(&draft.pair)) {
            let pair = resolver.current(&draft.pair);
            let earlier = after.extract_if(.., |row| resolver.current(&row.pair()) == pair).next();
            let reason = if draft.reason.trim().is_empty() { BLANK } else { &draft.reason }.to_owned();
            let trigger = check_trigger(&draft.trigger).map_or(BLANK, |()| &draft.trigger).to_owned();
            let filled = RulingDraft { reason, trigger, ..draft.clone() };
            after.push(filled.row(&resolver, earlier.as_ref(), settings.today)?);
            pairs.insert(pair);
        }
        let plan = |scope| -> Result<Baking, EditError> {
            Ok(bake::sync(
                &self.fleet.root,
                component,
                &before,
                &mut after.clone(),
                scope,
                false,
                &settings.bake,
            )?)
        };
        let (ruled, applied) = (plan(BakeScope::Ruling)?, plan(BakeScope::Apply(&pairs))?);
        let text = |path: &PathBuf, old: &Option<Vec<u8>>, new: &Option<Vec<u8>>| {
            let added = AddedText { path: settings.shown(path).to_owned(), lines: added_lines(old, new) };
            (!added.lines.is_empty()).then_some(added)
        };
        let on_top = |change: &Change| {
            let first = ruled.changes.iter().find(|first| first.path == change.path);
            text(&change.path, first.map_or(&change.before, |first| &first.after), &change.after)
        };
        Ok(TextPreview {
            now: ruled.changes.iter().filter_map(|it| text(&it.path, &it.before, &it.after)).collect(),
            later: applied.changes.iter().filter_map(on_top).collect(),
            skipped: ruled.skipped,
        })
    }
}

/// Without blank lines. The one line that ever grows is the description's, and of that it gives just the new end.
fn added_lines(old: &Option<Vec<u8>>, new: &Option<Vec<u8>>) -> Vec<String> {
    let [old, new] = [old, new].map(|bytes| text_file::decode(bytes.as_deref().unwrap_or_default()).text);
    let [old, new] = [&old, &new].map(|text| text.lines().collect::<Vec<_>>());
    let (diff, mut replaced, mut lines) = (TextDiff::from_slices(&old, &new), "", Vec::new());
    for change in diff.iter_all_changes() {
        let line: &str = change.value();
        match change.tag() {
            ChangeTag::Delete => replaced = line.trim_end_matches(QUOTES),
            ChangeTag::Insert if !line.trim().is_empty() => {
                let end = line.strip_prefix(replaced).filter(|_| !replaced.is_empty());
                lines.push(end.map_or_else(
                    || line.to_owned(),
                    |end| format!("description: {BLANK}{}", end.trim_end_matches(QUOTES)),
                ));
            }
            _ => replaced = "",
        }
    }
    lines
}
