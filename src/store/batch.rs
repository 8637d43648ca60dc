//! Edits to a store's entries. Each edit changes only the index, and the lists follow in one pass
//! when the batch is dropped, so any number of edits costs one walk through the store.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::ops::Deref;
use std::sync::Arc;

use super::entry::StoreEntry;
use super::index::StoreIndex;
use super::layout::JsonStyle;
use super::python::{self, to_json};
use super::record::{EntryKey, StoreList, StoreRecord};
use super::rulings::{Entries, Store};
use crate::model::{Acceptance, BacklogEntry, Dismissal, Pair, Row};

/// An entry is inside a list, inside the top level.
const ENTRY_DEPTH: usize = 2;

pub struct StoreBatch<'a> {
    store: &'a mut Store,
    /// Every entry that has entered or left the index.
    changed: Vec<Arc<StoreEntry>>,
}

impl Store {
    /// Hold one batch across a loop of edits: each batch walks the lists that it changed.
    pub fn edit(&mut self) -> StoreBatch<'_> {
        StoreBatch { store: self, changed: Vec::new() }
    }

    /// Makes the backlog hold exactly these. Entries that it had keep their text.
    pub fn set_backlog(&mut self, backlog: impl IntoIterator<Item = BacklogEntry>) {
        let [had, wanted]: [Vec<StoreRecord>; 2] = [
            self.backlog().cloned().map(StoreRecord::Backlog).collect(),
            backlog.into_iter().map(StoreRecord::Backlog).collect(),
        ];
        let (kept, mut batch) = (wanted.iter().map(StoreRecord::key).collect::<BTreeSet<_>>(), self.edit());
        had.iter().map(StoreRecord::key).filter(|key| !kept.contains(key)).for_each(|key| batch.remove(key));
        wanted.iter().for_each(|record| batch.put(record.key(), record));
    }
}

impl StoreBatch<'_> {
    /// Adds or updates a row. A pair has one ruling, so its dismissal goes.
    pub fn put_row(&mut self, row: Row) {
        self.replace_row(&row.pair(), row);
    }

    /// As `put_row`, for a row that was about the pair `old`. Its unknown keys move with it.
    pub fn replace_row(&mut self, old: &Pair, row: Row) {
        self.put(EntryKey::of_pair(old), &StoreRecord::Row(Box::new(row)));
    }

    /// Adds or updates a dismissal, whose reason may be of any length. The pair's row goes.
    pub fn put_dismissal(&mut self, dismissal: Dismissal) {
        self.replace_dismissal(&dismissal.pair(), dismissal);
    }

    /// As `put_dismissal`, for one that was about the pair `old`. Its unknown keys move with it.
    pub fn replace_dismissal(&mut self, old: &Pair, dismissal: Dismissal) {
        self.put(EntryKey::of_pair(old), &StoreRecord::Dismissal(Box::new(dismissal)));
    }

    /// Removes the pair's row or dismissal.
    pub fn remove_ruling(&mut self, pair: &Pair) {
        self.remove(EntryKey::of_pair(pair));
    }

    /// Adds or updates an acceptance. Its finding leaves the backlog.
    pub fn put_acceptance(&mut self, acceptance: Acceptance) {
        self.remove(EntryKey::Backlog(&acceptance.rule, &acceptance.name));
        let record = StoreRecord::Acceptance(acceptance);
        self.put(record.key(), &record);
    }

    /// Puts `acceptance` in the place of `old`, whose unknown keys move with it.
    pub fn replace_acceptance(&mut self, old: &Acceptance, acceptance: Acceptance) {
        self.put(EntryKey::of_acceptance(old), &StoreRecord::Acceptance(acceptance));
    }

    /// Files a backlog entry under another name. Its unknown keys move with it.
    pub fn rename_in_backlog(&mut self, old: &BacklogEntry, name: String) {
        let renamed = StoreRecord::Backlog(BacklogEntry { name, ..old.clone() });
        self.put(EntryKey::Backlog(&old.rule, &old.name), &renamed);
    }

    pub fn remove_acceptance(&mut self, acceptance: &Acceptance) {
        self.remove(EntryKey::of_acceptance(acceptance));
    }

    /// Takes over an entry of another store, with its text as it is but for line ends.
    pub(super) fn adopt(&mut self, entry: &StoreEntry) {
        if let Some(record) = &entry.record {
            self.place(record, self.store.style.with_own_newlines(&entry.text));
        }
    }

    pub(super) fn remove(&mut self, key: EntryKey) {
        self.changed.extend(Arc::make_mut(&mut self.store.index).take(key));
    }

    /// Writes `record` over the entry that has the key `old`, keeping what can be kept of its text.
    fn put(&mut self, old: EntryKey, record: &StoreRecord) {
        let (style, earlier) = (&self.store.style, self.with_key(old).next());
        let text = match earlier.and_then(|entry| Some((&entry.text, entry.record.as_ref()?))) {
            Some((_, had)) if had == record && self.with_key(old).count() == 1 => return,
            Some((text, had)) if discriminant(had) == discriminant(record) => {
                style.patch(text, &to_json(had), &to_json(record), ENTRY_DEPTH)
            }
            _ => style.write(&to_json(record), ENTRY_DEPTH),
        };
        self.remove(old);
        self.place(record, text);
    }

    /// Makes `text`, which says `record`, the one entry with its key.
    fn place(&mut self, record: &StoreRecord, text: String) {
        let key = record.key();
        self.remove(key);
        let key_taken = self.near(key.topic()).iter().any(|other| {
            matches!(other.list, StoreList::Rows | StoreList::Dismissals | StoreList::Accepted)
                && other.key().is_some_and(|other| other.looks_like(key))
        });
        let entry = StoreEntry::read(python::list_for(record, key_taken), text);
        let entry = Arc::new(entry.expect("the text was made here, or has been read once already"));
        Arc::make_mut(&mut self.store.index).insert(&entry);
        self.changed.push(entry);
    }
}

impl Deref for StoreBatch<'_> {
    type Target = StoreIndex;

    fn deref(&self) -> &StoreIndex {
        &self.store.index
    }
}

/// For each changed key of one list, the entry that the list now has for it.
type ListEdits<'a> = BTreeMap<EntryKey<'a>, Option<Arc<StoreEntry>>>;

impl Drop for StoreBatch<'_> {
    fn drop(&mut self) {
        let mut by_list: BTreeMap<StoreList, ListEdits> = BTreeMap::new();
        for (list, key) in self.changed.iter().filter_map(|entry| Some((entry.list, entry.key()?))) {
            let now = self.store.with_key(key).find(|entry| entry.list == list);
            by_list.entry(list).or_default().insert(key, now.cloned());
        }
        for (list, edits) in by_list {
            self.store.edit_list(list, |entries, style| apply(edits, entries, style));
        }
    }
}

/// An updated entry keeps its place. A new one goes just after the nearest smaller key, which is also
/// a good place in a list that was never sorted.
fn apply(edits: ListEdits, entries: &mut Entries, style: &JsonStyle) {
    let mut placed = BTreeSet::new();
    entries.retain(|item| match item.value.key().and_then(|key| edits.get(&key).cloned()) {
        None => true,
        Some(None) => false,
        Some(Some(now)) => {
            item.value = now;
            placed.insert(Arc::as_ptr(&item.value))
        }
    });
    let mut sorted: Vec<_> = entries.values().map(|entry| entry.key()).zip(1..).collect();
    sorted.sort();
    let with_position = |new: &Arc<StoreEntry>| {
        let smaller = &sorted[..sorted.partition_point(|&(key, _)| key < new.key())];
        (smaller.last().map_or(0, |&(_, after)| after), "", Arc::clone(new))
    };
    let added =
        edits.values().flatten().filter(|entry| !placed.contains(&Arc::as_ptr(entry))).map(with_position);
    entries.insert_all(added.collect(), style, 1);
}
