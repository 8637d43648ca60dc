//! Finds a store's entries by what they are about, without a walk through its lists.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::entry::StoreEntry;
use super::record::EntryKey;
use crate::model::{ComponentId, Dismissal, Pair, Row};

/// Entries by the hash of their key's topic, so that a look-up allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct StoreIndex(FxHashMap<u64, Vec<Arc<StoreEntry>>>);

impl StoreIndex {
    pub fn row(&self, pair: &Pair) -> Option<&Row> {
        self.with_key(EntryKey::of_pair(pair)).next_back()?.row()
    }

    pub fn dismissal(&self, pair: &Pair) -> Option<&Dismissal> {
        self.with_key(EntryKey::of_pair(pair)).next_back()?.dismissal()
    }

    /// Whether the pair has a row or a dismissal.
    pub fn is_ruled(&self, pair: &Pair) -> bool {
        self.with_key(EntryKey::of_pair(pair)).next().is_some()
    }

    /// The ruled pairs of every component that has this plugin and name, of whatever kind.
    pub fn pairs_named<'a>(&'a self, id: &'a ComponentId) -> impl Iterator<Item = Pair> {
        let pairs =
            self.near([&id.plugin, &id.name]).iter().filter_map(|entry| entry.record.as_ref()?.pair());
        pairs.filter(|pair| pair.component.plugin == id.plugin && pair.component.name == id.name)
    }

    /// Only an invalid store has more than one.
    pub(super) fn with_key(&self, key: EntryKey) -> impl DoubleEndedIterator<Item = &Arc<StoreEntry>> {
        self.near(key.topic()).iter().filter(move |entry| entry.key() == Some(key))
    }

    /// Every entry on this topic, and now and then one on another with the same hash.
    pub(super) fn near(&self, topic: [&str; 2]) -> &[Arc<StoreEntry>] {
        self.0.get(&FxBuildHasher.hash_one(topic)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn insert(&mut self, entry: &Arc<StoreEntry>) {
        if let Some(key) = entry.key() {
            self.0.entry(FxBuildHasher.hash_one(key.topic())).or_default().push(Arc::clone(entry));
        }
    }

    pub(super) fn take(&mut self, key: EntryKey) -> impl Iterator<Item = Arc<StoreEntry>> {
        let near = self.0.entry(FxBuildHasher.hash_one(key.topic())).or_default();
        near.extract_if(.., move |entry| entry.key() == Some(key))
    }
}
