//! The dated list of what Claude Code ships, built into the binary.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Value, json};

use super::data::InventoryData;
use super::entry::LaneEntry;
use super::{Integrity, Lane, read};
use crate::host::claude::listing::BuildListing;
use crate::model::{Source, Version};

const SHIPPED: &str = include_str!("../../assets/native-catalogue.json");

fn document() -> Value {
    serde_json::from_str(SHIPPED).expect("the shipped catalogue is JSON")
}

pub fn shipped() -> InventoryData {
    let mut data = read::data(document(), Source::Catalogue).expect("the shipped catalogue is an inventory");
    // The file calls itself degraded, as schema 1 has no other way to say that its counts are floors.
    data.integrity = Integrity::of_partial_sources(data.integrity.cli_version, data.lanes_read());
    // Its note would be untrue of the entries that a capture rewrites.
    data.rest.clear();
    // A pin keeps only a listing that was captured, so that a newer catalogue's can reach it.
    data.listing = None;
    data
}

pub fn listing() -> &'static BuildListing {
    #[derive(Deserialize)]
    struct Catalogue {
        listing: BuildListing,
    }
    static CATALOGUE: LazyLock<Catalogue> =
        LazyLock::new(|| serde_json::from_str(SHIPPED).expect("the shipped catalogue has a listing"));
    &CATALOGUE.listing
}

/// The first build known to have `name`, if the catalogue has seen an older one without it.
pub fn arrival(name: &str) -> Option<Version> {
    static ARRIVALS: LazyLock<FxHashMap<String, Version>> = LazyLock::new(|| {
        let (data, mut arrivals) = (shipped(), FxHashMap::<String, Version>::default());
        for (name, first) in data.entries().filter_map(|(_, name, entry)| Some((name, entry.first_seen()?))) {
            arrivals.entry(name.to_owned()).and_modify(|known| *known = first.min(*known)).or_insert(first);
        }
        let oldest_build = arrivals.values().min().copied();
        arrivals.retain(|_, first| Some(*first) > oldest_build);
        arrivals
    });
    ARRIVALS.get(name).copied()
}

/// Takes out what only the catalogue lists, and dates after the build that `data` describes.
pub fn drop_later_arrivals(data: &mut InventoryData) {
    let Some(build) = data.integrity.cli_version else { return };
    for entries in data.lanes.values_mut() {
        entries.retain(|name, entry| {
            let is_later = entry.witness() == Source::Catalogue
                && entry.first_seen() > Some(build)
                && arrival(name) > Some(build);
            if is_later {
                data.plugin_backed.remove(name);
            }
            !is_later
        });
    }
}

/// Credits the catalogue with its own words where a file holds them without saying so, as a copy
/// of it does. They would otherwise be compared with Claude Code's.
pub fn recognise(data: &mut InventoryData) {
    if data.seen_by.contains_key(&Source::Catalogue) {
        return;
    }
    let catalogue = shipped();
    for (&lane, entries) in &mut data.lanes {
        for (name, entry) in entries {
            if catalogue.get(lane, name).is_some_and(|own| own.description() == entry.description()) {
                entry.source = Source::Catalogue;
                data.seen_by.insert(Source::Catalogue, data.integrity.cli_version);
            }
        }
    }
}

/// The next catalogue: this one with the names, flags and dates of `data`, and no words but ours.
pub fn next(data: &InventoryData) -> Value {
    let mut document = document();
    for (lane, entries) in data.lanes.iter().filter(|&(&lane, _)| lane != Lane::BuiltinPlugins) {
        let seen_in_a_build = entries.iter().filter(|(_, entry)| entry.source != Source::Docs);
        document[lane.to_string()] =
            seen_in_a_build.map(|(name, entry)| (name.as_str(), in_our_words(entry))).collect();
    }
    document["retired"] = json!(data.retired);
    document["listing"] = json!(data.listing.as_ref().unwrap_or(listing()));
    for key in ["cli_version", "validated_against"] {
        document["integrity"][key] = json!(data.integrity.cli_version);
    }
    document
}

/// A new name has an empty description, for a maintainer to write.
fn in_our_words(entry: &LaneEntry) -> Value {
    const FACTS: [&str; 8] =
        ["aliases", "first_seen", "gated", "hidden", "internal", "model_invocable", "type", "user_invocable"];
    let summary =
        if entry.source == Source::Catalogue { entry.description() } else { entry.summary.as_deref() };
    let mut record = json!({ "description": summary.unwrap_or_default(), "first_seen": entry.last_seen, "last_seen": entry.last_seen });
    let known = entry.registrations.iter().take(1).flat_map(|registration| &registration.0);
    for (key, value) in known.filter(|(key, _)| FACTS.contains(&key.as_str())) {
        record[key] = value.clone();
    }
    record
}
