//! The schema 1 document: entries by lane, and who saw them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::entry::LaneEntry;
use super::{Integrity, Lane};
use crate::host::claude::listing::BuildListing;
use crate::model::{Source, Version};

/// A name that a source once saw and no longer does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Retired {
    pub lane: Lane,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_seen: Option<Version>,
    pub last_seen: Option<Version>,
    /// The first build known to lack it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gone_in: Option<Version>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct InventoryData {
    /// Every lane that was read, but `plugin_backed`.
    pub lanes: BTreeMap<Lane, BTreeMap<String, LaneEntry>>,
    /// Names that a plugin stands behind, with that plugin. Their text is in another lane.
    pub plugin_backed: BTreeMap<String, Value>,
    pub retired: BTreeMap<String, Retired>,
    /// Each source that went into it, with the Claude Code version that it looked at.
    pub seen_by: BTreeMap<Source, Option<Version>>,
    pub integrity: Integrity,
    /// The build's own skill listing. Only a document that a capture went into has one.
    pub listing: Option<BuildListing>,
    /// Top-level keys that mean nothing to us.
    pub rest: Map<String, Value>,
}

impl InventoryData {
    pub fn entries(&self) -> impl Iterator<Item = (Lane, &str, &LaneEntry)> {
        self.lanes.iter().flat_map(|(&lane, entries)| {
            entries.iter().map(move |(name, entry)| (lane, name.as_str(), entry))
        })
    }

    pub fn get(&self, lane: Lane, name: &str) -> Option<&LaneEntry> {
        self.lanes.get(&lane)?.get(name)
    }

    /// The entry for `name` in this lane, or in one that it could have moved to.
    pub fn find(&self, lane: Lane, name: &str) -> Option<(Lane, &LaneEntry)> {
        lane.namespace().find_map(|lane| Some((lane, self.get(lane, name)?)))
    }

    /// Takes out what `find` finds.
    pub fn take(&mut self, lane: Lane, name: &str) -> Option<LaneEntry> {
        lane.namespace().find_map(|lane| self.lanes.get_mut(&lane)?.remove(name))
    }

    pub fn insert(&mut self, lane: Lane, name: &str, entry: LaneEntry) {
        if self.retirement(lane, name).is_some() {
            self.retired.remove(name);
        }
        self.lanes.entry(lane).or_default().insert(name.to_owned(), entry);
    }

    pub fn retirement(&self, lane: Lane, name: &str) -> Option<&Retired> {
        self.retired.get(name).filter(|retired| lane.namespace().any(|lane| lane == retired.lane))
    }

    /// The name in this lane's namespace that `alias` stands for.
    pub fn alias_target(&self, lane: Lane, alias: &str) -> Option<&str> {
        let mut entries = lane.namespace().filter_map(|lane| self.lanes.get(&lane)).flatten();
        entries.find(|(_, entry)| entry.aliases().any(|own| own == alias)).map(|(name, _)| name.as_str())
    }

    pub fn lanes_read(&self) -> BTreeSet<Lane> {
        self.lanes.keys().copied().chain([Lane::PluginBacked]).collect()
    }

    pub fn version_of(&self, source: Source) -> Option<Version> {
        *self.seen_by.get(&source)?
    }

    /// Whether `source` went into this document and had a clear view of `lane`.
    pub fn looked(&self, source: Source, lane: Lane) -> bool {
        let read = lane == Lane::PluginBacked || self.lanes.contains_key(&lane);
        read && self.seen_by.contains_key(&source) && !self.integrity.is_broken(lane)
    }

    /// An entry that was last seen in the `implied` version does not say so.
    pub fn to_json(&self, implied: Option<Version>) -> Value {
        let mut top = Value::Object(self.rest.clone());
        for (lane, entries) in &self.lanes {
            let entries = entries.iter().map(|(name, entry)| (name.clone(), entry.to_json(implied)));
            top[lane.to_string()] = entries.collect();
        }
        if let Some(listing) = &self.listing {
            top["listing"] = json!(listing);
        }
        top["schema"] = json!(1);
        top["plugin_backed"] = json!(self.plugin_backed);
        top["retired"] = json!(self.retired);
        top["seen_by"] = json!(self.seen_by);
        top["integrity"] = json!(self.integrity);
        top
    }
}
