//! The store in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;
use strum::VariantArray;

use super::entry::{Entry, Key, List, Record};
use super::layout::{Sequence, Style, Written};
use super::plan::current;
use super::tree::Node;
use super::{Change, Plan, Problem, StoreError, file, shape, view};
use crate::model::{Acceptance, BacklogEntry, Dismissal, Pair, Row, Severity, Version};
use crate::sys::{Encoding, text_file};

/// Each list is left open, so that one branch's first row and another's first dismissal change no
/// neighbouring lines, which git would take for a conflict.
const EMPTY: &str = "{\n  \"schema\": 1,\n  \"rows\": [\n  ],\n  \"dismissals\": [\n  ]\n}\n";
/// For the same reason, each list is started in a gap of its own. Any other key goes last.
const KEY_ORDER: [&str; 7] = [
    "accepted",
    "extended_accepted",
    SETTLED_BY,
    "extended_rows",
    "rows",
    "extended_dismissals",
    "dismissals",
];
pub(super) const SETTLED_BY: &str = "settled_by";
/// An entry is inside a list, inside the top level.
const ENTRY_DEPTH: usize = 2;

pub(super) type Entries = Sequence<Arc<Entry>>;

/// The value of a top-level key.
#[derive(Clone, Debug)]
pub(super) enum Member {
    List(List, Arc<Entries>),
    Other(String),
}

impl Written for Member {
    fn write_to(&self, out: &mut String) {
        match self {
            Member::List(_, entries) => entries.write_to(out),
            Member::Other(text) => out.push_str(text),
        }
    }
}

/// Cheap to clone, so edit a clone and keep it once its plan is committed.
#[derive(Clone, Debug)]
pub struct Store {
    path: PathBuf,
    /// The file that this stands for; `None` before there is one.
    bytes: Option<Arc<Vec<u8>>>,
    encoding: Encoding,
    style: Style,
    pub(super) root: Sequence<Member>,
    pub(super) top_level_problems: Vec<Problem>,
    /// How many errors `bytes` has.
    errors_on_disk: usize,
    by_pair: Arc<FxHashMap<Pair, Arc<Entry>>>,
}

impl Store {
    /// `None` when there is no such file. A store with an entry too malformed to read is an error;
    /// one that only breaks a rule loads, and has `problems`.
    pub fn load(path: &Path) -> Result<Option<Store>, StoreError> {
        current(path)?.map(|bytes| Store::parse(path, bytes)).transpose()
    }

    /// A store that has no file yet.
    pub fn empty(path: &Path) -> Store {
        Store { bytes: None, ..Store::parse(path, EMPTY.into()).expect("the empty store is valid") }
    }

    /// The store that a file at `path` with these bytes would load as.
    pub fn parse(path: &Path, bytes: Vec<u8>) -> Result<Store, StoreError> {
        let decoded = text_file::decode(&bytes);
        let text = decoded.exact(path)?;
        let root = file::top_level(path, text)?;
        let members = root.items.iter().map(|item| read_member(&item.key, item.value));
        let members = members.collect::<Result<_, _>>().map_err(|_| file::unreadable(path, text))?;
        let mut store = Store {
            path: path.to_owned(),
            bytes: Some(Arc::new(bytes)),
            encoding: decoded.encoding,
            style: Style::of(text),
            top_level_problems: file::top_level_problems(path, text, &top_level_flaws(&root)),
            root: root.with_values(members),
            errors_on_disk: 0,
            by_pair: Arc::default(),
        };
        let errors = store.errors();
        let top_level_sound =
            store.top_level_problems.iter().all(|it| it.finding.severity != Severity::Error);
        if !top_level_sound || store.entries().any(|entry| entry.record.is_none()) {
            return Err(StoreError::Invalid { path: store.path, problems: errors });
        }
        store.errors_on_disk = errors.len();
        let pairs = store.entries().filter_map(|entry| Some((entry.record.as_ref()?.pair()?, entry.clone())));
        store.by_pair = Arc::new(pairs.collect());
        Ok(store)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the file still is what was read, or last saved.
    pub fn is_current(&self) -> bool {
        current(&self.path).is_ok_and(|now| now.as_ref() == self.bytes.as_deref())
    }

    /// In the order of the file, retired rows included.
    pub fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.list(List::Rows).chain(self.list(List::ExtendedRows)).filter_map(|entry| entry.row())
    }

    pub fn row(&self, pair: &Pair) -> Option<&Row> {
        self.by_pair.get(pair)?.row()
    }

    pub fn dismissals(&self) -> impl Iterator<Item = &Dismissal> + Clone {
        let entries = self.list(List::Dismissals).chain(self.list(List::ExtendedDismissals));
        entries.filter_map(|entry| entry.dismissal())
    }

    pub fn dismissal(&self, pair: &Pair) -> Option<&Dismissal> {
        self.by_pair.get(pair)?.dismissal()
    }

    pub fn accepted(&self) -> impl Iterator<Item = &Acceptance> + Clone {
        self.list(List::Accepted).chain(self.list(List::ExtendedAccepted)).filter_map(|entry| {
            match &entry.record {
                Some(Record::Acceptance(acceptance)) => Some(acceptance),
                _ => None,
            }
        })
    }

    pub fn backlog(&self) -> impl Iterator<Item = &BacklogEntry> + Clone {
        self.list(List::Backlog).filter_map(|entry| match &entry.record {
            Some(Record::Backlog(waiting)) => Some(waiting),
            _ => None,
        })
    }

    /// Adds or updates a row. A pair has one ruling, so its dismissal goes.
    pub fn put_row(&mut self, row: Row) {
        self.replace_row(&row.pair(), row);
    }

    /// As `put_row`, for a row that was about the pair `old`. Its unknown keys move with it.
    pub fn replace_row(&mut self, old: &Pair, row: Row) {
        self.put(Key::of_pair(old), &Record::Row(Box::new(row)));
    }

    pub fn remove_row(&mut self, pair: &Pair) -> Option<Row> {
        self.row(pair).cloned().inspect(|_| self.remove(Key::of_pair(pair)))
    }

    /// Adds or updates a dismissal, whose reason may be of any length. The pair's row goes.
    pub fn put_dismissal(&mut self, dismissal: Dismissal) {
        self.put(Key::of_pair(&dismissal.pair()), &Record::Dismissal(Box::new(dismissal)));
    }

    pub fn remove_dismissal(&mut self, pair: &Pair) -> Option<Dismissal> {
        self.dismissal(pair).cloned().inspect(|_| self.remove(Key::of_pair(pair)))
    }

    /// Adds or updates an acceptance. Its finding leaves the backlog.
    pub fn put_acceptance(&mut self, acceptance: Acceptance) {
        self.remove(Key::Backlog(&acceptance.rule, &acceptance.name));
        let record = Record::Acceptance(acceptance);
        self.put(record.key(), &record);
    }

    pub fn remove_acceptance(&mut self, acceptance: &Acceptance) {
        self.remove(Key::of_acceptance(acceptance));
    }

    /// The release of skillvet that started this store, or last filled its backlog. 0.1.0 recorded none.
    pub fn settled_by(&self) -> Option<Version> {
        serde_json::from_value(self.section(SETTLED_BY)?).ok()
    }

    pub fn set_settled_by(&mut self, version: Version) {
        self.set_section(SETTLED_BY, version.to_string().into());
    }

    /// Makes the backlog hold exactly these. Entries that it had keep their text.
    pub fn set_backlog(&mut self, backlog: impl IntoIterator<Item = BacklogEntry>) {
        let mut records: Vec<Record> = backlog.into_iter().map(Record::Backlog).collect();
        records.sort_by(|a, b| a.key().cmp(&b.key()));
        records.dedup();
        let had: Vec<Arc<Entry>> = self.list(List::Backlog).cloned().collect();
        if had.iter().filter_map(|entry| entry.record.as_ref()).eq(&records) {
            return;
        }
        let had: FxHashMap<_, _> = had.iter().map(|entry| (entry.key(), entry)).collect();
        let mut entries = Entries::empty_array();
        for record in &records {
            let entry = match had.get(&Some(record.key())) {
                Some(&entry) => entry.clone(),
                None => written(List::Backlog, self.style.write(&record.to_json(), ENTRY_DEPTH)),
            };
            entries.insert(entries.items.len(), "", entry, &self.style, 1);
        }
        self.edit_list(List::Backlog, |list, _| *list = entries);
    }

    /// A top-level value that is none of the store's lists, such as the sweep.
    pub fn section(&self, key: &str) -> Option<Value> {
        serde_json::from_str(&self.root.get(key)?.text()).ok()
    }

    /// Sets what `section` returns; `Null` removes it.
    pub fn set_section(&mut self, key: &str, value: Value) {
        let old = self.section(key).unwrap_or_default();
        match self.root.get_mut(key) {
            _ if value.is_null() => self.root.retain(|item| item.key != key),
            Some(member) => *member = Member::Other(self.style.patch(&member.text(), &old, &value, 1)),
            None => self.add_member(key, Member::Other(self.style.write(&value, 1))),
        }
    }

    /// The changes that put this store, and its view if one is named, on disk. From then on the
    /// store stands for the new bytes. An invalid store is refused, unless the edit repairs some of it.
    pub fn save(&mut self, view: Option<&Path>) -> Result<Plan, StoreError> {
        let render = || view.map(|path| view::refresh(self, path)).transpose();
        let ((problems, after), view) = rayon::join(|| (self.errors(), self.to_bytes()), render);
        let repairs = problems.len() < self.errors_on_disk && self.entries().all(|it| it.record.is_some());
        if !problems.is_empty() && !repairs {
            let path = self.path.clone();
            return Err(match self.errors_on_disk {
                0 => StoreError::Refused { path, problems },
                _ => StoreError::Invalid { path, problems },
            });
        }
        let view = view?;
        self.errors_on_disk = problems.len();
        let before = self.bytes.replace(Arc::new(after.clone())).map(Arc::unwrap_or_clone);
        Ok(std::iter::once(Change { path: self.path.clone(), before, after: Some(after) })
            .chain(view)
            .collect())
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut text = String::with_capacity(self.bytes.as_ref().map_or(0, |bytes| bytes.len() + 8192));
        self.root.write_to(&mut text);
        file::encode(text, self.encoding)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> {
        List::VARIANTS.iter().flat_map(|&list| self.list(list))
    }

    fn list(&self, list: List) -> impl Iterator<Item = &Arc<Entry>> + Clone {
        let items = match self.root.get(list.key()) {
            Some(Member::List(_, entries)) => entries.items.as_slice(),
            _ => &[],
        };
        items.iter().map(|item| &item.value)
    }

    /// Writes `record` over the entry that has the key `old`, keeping what can be kept of its text.
    fn put(&mut self, old: Key, record: &Record) {
        let same_kind = |had: &Record| std::mem::discriminant(had) == std::mem::discriminant(record);
        let earlier = self.entries().find(|entry| entry.key() == Some(old));
        let text = match earlier.and_then(|entry| Some((&entry.text, entry.record.as_ref()?))) {
            Some((_, had)) if had == record => return,
            Some((text, had)) if same_kind(had) => {
                self.style.patch(text, &had.to_json(), &record.to_json(), ENTRY_DEPTH)
            }
            _ => self.style.write(&record.to_json(), ENTRY_DEPTH),
        };
        if old != record.key() {
            self.remove(old);
        }
        self.place(record, text);
    }

    /// Takes over an entry of another store, with its text as it is but for line ends.
    pub(super) fn adopt(&mut self, entry: &Entry) {
        if let Some(record) = &entry.record {
            self.place(record, self.style.with_own_newlines(&entry.text));
        }
    }

    /// Makes `text`, which says `record`, the one entry with its key.
    fn place(&mut self, record: &Record, text: String) {
        let key = record.key();
        let usual =
            [List::Rows, List::Dismissals, List::Accepted].into_iter().flat_map(|list| self.list(list));
        let home = record
            .home(usual.filter_map(|entry| entry.key()).any(|other| other != key && other.looks_like(key)));
        let entry = written(home, text);
        self.edit_list(home, |entries, style| {
            match entries.items.iter_mut().find(|item| item.value.key() == Some(key)) {
                Some(item) => item.value = entry.clone(),
                None => entries.insert(sorted_position(entries, key), "", entry.clone(), style, 1),
            }
        });
        self.remove_where(|other| other.key() == Some(key) && !Arc::ptr_eq(other, &entry));
        if let Some(pair) = record.pair() {
            Arc::make_mut(&mut self.by_pair).insert(pair, entry);
        }
    }

    pub(super) fn remove(&mut self, key: Key) {
        self.remove_where(|entry| entry.key() == Some(key));
    }

    fn remove_where(&mut self, goes: impl Fn(&Arc<Entry>) -> bool) {
        for &list in List::VARIANTS {
            let pairs: FxHashSet<Option<Pair>> =
                self.list(list).filter(|entry| goes(entry)).map(|it| it.record.as_ref()?.pair()).collect();
            if !pairs.is_empty() {
                self.edit_list(list, |entries, _| entries.retain(|item| !goes(&item.value)));
            }
            for pair in pairs.iter().flatten() {
                Arc::make_mut(&mut self.by_pair).remove(pair);
            }
        }
    }

    /// A list that only skillvet knows is in the file only while it has entries.
    fn edit_list(&mut self, list: List, edit: impl FnOnce(&mut Entries, &Style)) {
        if self.root.get(list.key()).is_none() {
            self.add_member(list.key(), Member::List(list, Arc::new(Entries::empty_array())));
        }
        if let Some(Member::List(_, entries)) = self.root.get_mut(list.key()) {
            edit(Arc::make_mut(entries), &self.style);
            if entries.items.is_empty() && !list.is_shared_with_python() {
                self.root.retain(|item| item.key != list.key());
            }
        }
    }

    fn add_member(&mut self, key: &str, member: Member) {
        let mut later = KEY_ORDER.iter().skip_while(|&&known| known != key);
        let next = later.find_map(|later| self.root.items.iter().position(|item| item.key == *later));
        self.root.insert(next.unwrap_or(self.root.items.len()), key, member, &self.style, 0);
    }
}

fn read_member(key: &str, text: &str) -> serde_json::Result<Member> {
    let Some(list) = key.parse::<List>().ok().filter(|_| text.starts_with('[')) else {
        return serde_json::from_str::<Node>(text).map(|_| Member::Other(text.to_owned()));
    };
    let array = Sequence::array(text)?;
    let entries = array.items.par_iter().map(|item| Entry::read(list, item.value.to_owned()).map(Arc::new));
    let entries = entries.collect::<Result<_, _>>()?;
    Ok(Member::List(list, Arc::new(array.with_values(entries))))
}

fn top_level_flaws(root: &Sequence<&str>) -> Vec<shape::Flaw> {
    let optional: Vec<&str> = List::VARIANTS[1..].iter().map(|list| list.key()).collect();
    let keys = root.items.iter().map(|item| item.key.as_str());
    let unknown: Vec<&str> = keys.filter(|key| key.parse::<List>().is_err()).collect();
    let mut flaws = file::top_level_flaws(root, List::Rows.key(), &optional);
    flaws.extend(optional.iter().filter_map(|key| shape::misspelling(key, &unknown, &[])));
    flaws
}

/// An entry from text that was made here, or has been read once already.
fn written(list: List, text: String) -> Arc<Entry> {
    Arc::new(Entry::read(list, text).expect("no key is written twice"))
}

/// Just after the nearest smaller key, which is also a good place in a list that was never sorted.
fn sorted_position(entries: &Entries, key: Key) -> usize {
    let keys = entries.values().enumerate().filter_map(|(index, entry)| Some((entry.key()?, index)));
    keys.filter(|&(other, _)| other < key).max().map_or(0, |(_, index)| index + 1)
}
