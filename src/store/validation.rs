//! The store's own rules, with the line of each failure.

use rustc_hash::FxHashMap;

use super::entry::StoreEntry;
use super::error::StoreError;
use super::file;
use super::layout::{self, JsonItem, line_breaks};
use super::problem::{EntryFlaw, Problem};
use super::record::{EntryKey, StoreRecord};
use super::rulings::{Store, TopLevelValue};
use crate::model::{Finding, Row, Severity};
use crate::store::rules;

/// An entry and where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a, R> {
    pub row: R,
    index: usize,
    line: usize,
    entry: &'a StoreEntry,
}

pub type PlacedRow<'a> = Placed<'a, &'a Row>;
type PlacedEntry<'a> = Placed<'a, Option<&'a Row>>;

impl<R> Placed<'_, R> {
    /// `row 3 (prune -> garden:prune-branches)`.
    pub fn name(&self) -> String {
        format!("{} {} ({})", self.entry.list.noun(), self.index, self.entry.subject)
    }

    /// The line of a field such as `baked.native_step`.
    pub fn line_of(&self, field: &str) -> usize {
        self.line + layout::lines_to(&self.entry.text, field)
    }

    /// `finding`, with a way back to this ruling.
    pub fn problem(&self, finding: Finding) -> Problem {
        Problem { finding, pair: self.entry.record.as_ref().and_then(StoreRecord::pair) }
    }

    /// Whether it was written before rows had an `integration`, under laxer rules.
    pub fn is_older(&self) -> bool {
        self.entry.older
    }
}

impl PlacedEntry<'_> {
    /// The flaw of an entry that has the same key as the earlier entry `first`.
    fn repeats(&self, first: &PlacedEntry) -> EntryFlaw {
        let (noun, index, line) = (first.entry.list.noun(), first.index, first.line);
        let (rule, said) = match self.row.is_some() == first.row.is_some() {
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
        let of_row = |PlacedEntry { row, index, line, entry }| Some(Placed { row: row?, index, line, entry });
        self.placed().into_iter().filter_map(of_row).collect()
    }

    pub fn errors(&self) -> Vec<Problem> {
        file::errors(self.problems_where(|flaw| flaw.severity == Severity::Error))
    }

    fn problems_where(&self, wanted: impl Fn(&&EntryFlaw) -> bool) -> Vec<Problem> {
        let mut problems = self.top_level_problems.clone();
        let mut by_key: FxHashMap<EntryKey, PlacedEntry> = FxHashMap::default();
        let mut by_python_key: FxHashMap<[&str; 4], PlacedEntry> = FxHashMap::default();
        for placed in self.placed() {
            let problem = |flaw: &EntryFlaw| {
                placed.problem(flaw.finding(&placed.name(), self.path(), placed.line_of(&flaw.field)))
            };
            problems.extend(placed.entry.flaws.iter().filter(&wanted).map(problem));
            let Some(key) = placed.entry.key() else { continue };
            let python_key = key.in_python().filter(|_| placed.entry.list.is_shared_with_python());
            let same_to_python = python_key.and_then(|key| by_python_key.insert(key, placed));
            if let Some(first) = by_key.insert(key, placed).or(same_to_python) {
                problems.push(problem(&placed.repeats(&first)));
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
                entries.walk(line, |JsonItem { value: entry, .. }, line| {
                    all.push(Placed { row: entry.row(), index: all.len() - start, line, entry });
                    line + entry.line_breaks
                })
            }
        });
        all
    }
}
