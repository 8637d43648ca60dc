//! The store's own rules, with the line of each failure.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::entry::StoreEntry;
use super::error::StoreError;
use super::file;
use super::layout::{self, line_breaks};
use super::problem::Problem;
use super::record::{EntryKey, StoreRecord};
use super::rulings::{Store, TopLevelValue};
use super::shape::EntryFlaw;
use crate::model::{Finding, Pair, Row, Severity};
use crate::store::rules;

/// A row and where it is written.
#[derive(Clone, Copy, Debug)]
pub struct PlacedRow<'a> {
    pub row: &'a Row,
    placed: PlacedEntry<'a>,
}

impl PlacedRow<'_> {
    /// `row 3 (prune -> garden:prune-branches)`.
    pub fn name(&self) -> String {
        self.placed.name()
    }

    /// The line of a field such as `baked.native_step`.
    pub fn line_of(&self, field: &str) -> usize {
        self.placed.line_of(field)
    }

    /// `finding`, with a way back to this row.
    pub fn problem(&self, finding: Finding) -> Problem {
        Problem { finding, pair: Some(self.row.pair()) }
    }

    /// Whether it was written before rows had an `integration`, under laxer rules.
    pub fn is_older(&self) -> bool {
        self.placed.entry.older
    }
}

#[derive(Clone, Copy, Debug)]
struct PlacedEntry<'a> {
    index: usize,
    line: usize,
    entry: &'a StoreEntry,
}

impl PlacedEntry<'_> {
    fn name(&self) -> String {
        format!("{} {} ({})", self.entry.list.noun(), self.index, self.entry.subject)
    }

    fn line_of(&self, field: &str) -> usize {
        self.line + layout::lines_to(&self.entry.text, field)
    }

    fn pair(&self) -> Option<Pair> {
        self.entry.record.as_ref().and_then(StoreRecord::pair)
    }

    fn problem(&self, flaw: &EntryFlaw, path: &Path) -> Problem {
        Problem { pair: self.pair(), ..Problem::of(flaw, &self.name(), path, self.line_of(&flaw.field)) }
    }

    /// The flaw of an entry that has the same key as the earlier entry `first`.
    fn repeats(&self, first: &PlacedEntry) -> EntryFlaw {
        let (noun, index, line) = (first.entry.list.noun(), first.index, first.line);
        let (rule, said) = match self.entry.row().is_some() == first.entry.row().is_some() {
            true => (&rules::DUPLICATE_RULING, "It duplicates"),
            false => (&rules::RULED_AND_DISMISSED, "The pair has both a verdict and a dismissal; see"),
        };
        EntryFlaw::new(rule, "", format!("{said} {noun} {index} at line {line}."))
    }
}

impl Store {
    /// Every rule of the store that it breaks. Warnings are for what the Python tool lets pass.
    pub fn problems(&self) -> Vec<Problem> {
        self.problems_where(|_| true)
    }

    /// Fails if any of `problems` is an error.
    pub fn validate(&self) -> Result<(), StoreError> {
        match self.errors() {
            problems if problems.is_empty() => Ok(()),
            problems => Err(StoreError::Invalid { path: self.path().to_owned(), problems }),
        }
    }

    pub fn placed_rows(&self) -> Vec<PlacedRow<'_>> {
        self.placed()
            .into_iter()
            .filter_map(|placed| Some(PlacedRow { row: placed.entry.row()?, placed }))
            .collect()
    }

    pub(super) fn errors(&self) -> Vec<Problem> {
        file::errors(self.problems_where(|flaw| flaw.severity == Severity::Error))
    }

    fn problems_where(&self, wanted: impl Fn(&&EntryFlaw) -> bool) -> Vec<Problem> {
        let mut problems = self.top_level_problems.clone();
        let mut by_key: FxHashMap<EntryKey, PlacedEntry> = FxHashMap::default();
        let mut by_python_key: FxHashMap<[&str; 4], PlacedEntry> = FxHashMap::default();
        for placed in self.placed() {
            problems.extend(
                placed.entry.flaws.iter().filter(&wanted).map(|flaw| placed.problem(flaw, self.path())),
            );
            let Some(key) = placed.entry.key() else { continue };
            let python_key = key.in_python().filter(|_| placed.entry.list.is_shared_with_python());
            let same_to_python = python_key.and_then(|key| by_python_key.insert(key, placed));
            if let Some(first) = by_key.insert(key, placed).or(same_to_python) {
                problems.push(placed.problem(&placed.repeats(&first), self.path()));
            }
        }
        problems
    }

    fn placed(&self) -> Vec<PlacedEntry<'_>> {
        let mut all = Vec::new();
        self.root.walk(1, |member, line| match &member.value {
            TopLevelValue::Other(text) => line + line_breaks(text),
            TopLevelValue::List(entries) => {
                let start = all.len();
                entries.walk(line, |item, line| {
                    all.push(PlacedEntry { index: all.len() - start, line, entry: &item.value });
                    line + item.value.line_breaks
                })
            }
        });
        all
    }
}
