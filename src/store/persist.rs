//! A store from the bytes of its file, and back to them.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use strum::VariantArray;

use super::entry::StoreEntry;
use super::error::StoreError;
use super::index::StoreIndex;
use super::layout::{JsonSequence, JsonStyle};
use super::plan::{Change, Plan, current};
use super::problem::EntryFlaw;
use super::record::StoreList;
use super::rulings::{Store, TopLevelValue};
use super::tree::JsonNode;
use super::{file, shape, view};
use crate::model::Severity;
use crate::sys::text_file;

/// Each list closes on a line of its own. Otherwise one branch's first row and another's first
/// dismissal would change neighbouring lines, which git takes for a conflict.
const EMPTY: &str = "{\n  \"schema\": 1,\n  \"rows\": [\n  ],\n  \"dismissals\": [\n  ]\n}\n";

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
            style: JsonStyle::of(text),
            top_level_problems: file::top_level_problems(path, text, &top_level_flaws(&root)),
            root: root.with_values(members),
            errors_on_disk: 0,
            index: Arc::default(),
        };
        let errors = store.errors();
        let top_level_sound =
            store.top_level_problems.iter().all(|it| it.finding.severity != Severity::Error);
        if !top_level_sound || store.entries().any(|entry| entry.record.is_none()) {
            return Err(StoreError::Invalid { path: store.path, problems: errors });
        }
        store.errors_on_disk = errors.len();
        let mut index = StoreIndex::default();
        store.entries().for_each(|entry| index.insert(entry));
        store.index = Arc::new(index);
        Ok(store)
    }

    /// Whether the file still is what was read, or last saved.
    pub fn is_current(&self) -> bool {
        current(&self.path).is_ok_and(|now| now.as_ref() == self.bytes.as_deref())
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
        let change = Change { path: self.path.clone(), before, after: Some(after) };
        Ok([change].into_iter().chain(view).collect())
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut text = String::with_capacity(self.bytes.as_ref().map_or(0, |bytes| bytes.len() + 8192));
        let _ = write!(text, "{}", self.root);
        file::encode(text, self.encoding)
    }
}

fn read_member(key: &str, text: &str) -> serde_json::Result<TopLevelValue> {
    let Some(list) = key.parse::<StoreList>().ok().filter(|_| text.starts_with('[')) else {
        return serde_json::from_str::<JsonNode>(text).map(|_| TopLevelValue::Other(text.to_owned()));
    };
    let array = JsonSequence::array(text)?;
    let entries =
        array.items.par_iter().map(|item| StoreEntry::read(list, item.value.to_owned()).map(Arc::new));
    let entries = entries.collect::<Result<_, _>>()?;
    Ok(TopLevelValue::List(Arc::new(array.with_values(entries))))
}

fn top_level_flaws(root: &JsonSequence<&str>) -> Vec<EntryFlaw> {
    let optional: Vec<&str> = StoreList::VARIANTS[1..].iter().map(|list| list.key()).collect();
    let keys = root.items.iter().map(|item| item.key.as_str());
    let unknown: Vec<&str> = keys.filter(|key| key.parse::<StoreList>().is_err()).collect();
    let mut flaws = file::top_level_flaws(root, StoreList::Rows.key(), &optional);
    flaws.extend(optional.iter().filter_map(|key| shape::misspelling(key, &unknown, &[])));
    flaws
}
