//! The store in memory.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use strum::VariantArray;

use super::entry::StoreEntry;
use super::index::StoreIndex;
use super::layout::{JsonSequence, JsonStyle};
use super::problem::Problem;
use super::record::StoreList;
use crate::model::{Acceptance, BacklogEntry, Dismissal, Row, Version};
use crate::sys::Encoding;

/// Where a new top-level key goes. Two branches that each add one should not touch neighbouring lines,
/// which git takes for a conflict. Any other key goes last.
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

pub(super) type Entries = JsonSequence<Arc<StoreEntry>>;

/// The value of a top-level key.
#[derive(Clone, Debug, strum::Display)]
pub(super) enum TopLevelValue {
    #[strum(to_string = "{0}")]
    List(Arc<Entries>),
    #[strum(to_string = "{0}")]
    Other(String),
}

/// Cheap to clone, so edit a clone and keep it once its plan is committed.
#[derive(Clone, Debug)]
pub struct Store {
    pub(super) path: PathBuf,
    /// The file as it was last read or saved; `None` before there is one.
    pub(super) bytes: Option<Arc<Vec<u8>>>,
    pub(super) encoding: Encoding,
    pub(super) style: JsonStyle,
    pub(super) root: JsonSequence<TopLevelValue>,
    pub(super) top_level_problems: Vec<Problem>,
    /// How many errors `bytes` has.
    pub(super) errors_on_disk: usize,
    pub(super) index: Arc<StoreIndex>,
}

impl Store {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// In the order of the file, retired rows included.
    pub fn rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.list(StoreList::Rows).chain(self.list(StoreList::ExtendedRows)).filter_map(|entry| entry.row())
    }

    pub fn dismissals(&self) -> impl Iterator<Item = &Dismissal> + Clone {
        let entries = self.list(StoreList::Dismissals).chain(self.list(StoreList::ExtendedDismissals));
        entries.filter_map(|entry| entry.dismissal())
    }

    pub fn accepted(&self) -> impl Iterator<Item = &Acceptance> + Clone {
        let entries = self.list(StoreList::Accepted).chain(self.list(StoreList::ExtendedAccepted));
        entries.filter_map(|entry| entry.record.as_ref()?.try_as_acceptance_ref())
    }

    pub fn backlog(&self) -> impl Iterator<Item = &BacklogEntry> + Clone {
        self.list(StoreList::Backlog).filter_map(|entry| entry.record.as_ref()?.try_as_backlog_ref())
    }

    /// The release of skillvet that started this store, or last filled its backlog. 0.1.0 recorded none.
    pub fn settled_by(&self) -> Option<Version> {
        serde_json::from_value(self.section(SETTLED_BY)?).ok()
    }

    pub fn set_settled_by(&mut self, version: Version) {
        self.set_section(SETTLED_BY, version.to_string().into());
    }

    /// A top-level value that is none of the store's lists, such as the sweep.
    pub fn section(&self, key: &str) -> Option<Value> {
        serde_json::from_str(&self.root.get(key)?.to_string()).ok()
    }

    /// Sets what `section` returns; `Null` removes it.
    pub fn set_section(&mut self, key: &str, value: Value) {
        let old = self.section(key).unwrap_or_default();
        match self.root.get_mut(key) {
            _ if value.is_null() => self.root.retain(|item| item.key != key),
            Some(member) => {
                *member = TopLevelValue::Other(self.style.patch(&member.to_string(), &old, &value, 1))
            }
            None => self.add_member(key, TopLevelValue::Other(self.style.write(&value, 1))),
        }
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Arc<StoreEntry>> {
        StoreList::VARIANTS.iter().flat_map(|&list| self.list(list))
    }

    fn list(&self, list: StoreList) -> impl Iterator<Item = &Arc<StoreEntry>> + Clone {
        let items = match self.root.get(list.key()) {
            Some(TopLevelValue::List(entries)) => entries.items.as_slice(),
            _ => &[],
        };
        items.iter().map(|item| &item.value)
    }

    /// A list that only skillvet knows is in the file only while it has entries.
    pub(super) fn edit_list(&mut self, list: StoreList, edit: impl FnOnce(&mut Entries, &JsonStyle)) {
        if self.root.get(list.key()).is_none() {
            self.add_member(list.key(), TopLevelValue::List(Arc::new(Entries::empty_array())));
        }
        if let Some(TopLevelValue::List(entries)) = self.root.get_mut(list.key()) {
            edit(Arc::make_mut(entries), &self.style);
            if entries.items.is_empty() && !list.is_shared_with_python() {
                self.root.retain(|item| item.key != list.key());
            }
        }
    }

    fn add_member(&mut self, key: &str, member: TopLevelValue) {
        let mut later = KEY_ORDER.iter().skip_while(|&&known| known != key);
        let next = later.find_map(|later| self.root.items.iter().position(|item| item.key == *later));
        self.root.insert(next.unwrap_or(self.root.items.len()), key, member, &self.style, 0);
    }
}

impl Deref for Store {
    type Target = StoreIndex;

    fn deref(&self) -> &StoreIndex {
        &self.index
    }
}
