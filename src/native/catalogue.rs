//! The dated list of what Claude Code ships, built into the binary.

use super::listing::Listing;
use super::{Integrity, read};
use crate::model::Source;

const SHIPPED: &str = include_str!("../../assets/native-catalogue.json");

pub fn shipped() -> Listing {
    let document = serde_json::from_str(SHIPPED).expect("the shipped catalogue is JSON");
    let mut listing =
        read::listing(document, Source::Catalogue).expect("the shipped catalogue is an inventory");
    // The file calls itself degraded, as schema 1 has no other way to say that its counts are floors.
    listing.integrity = Integrity::of_partial_sources(listing.integrity.cli_version, listing.lanes_read());
    listing
}

/// Credits the catalogue with its own words where a file holds them without saying so, as a copy
/// of it does. They would otherwise be compared with Claude Code's.
pub fn recognise(listing: &mut Listing) {
    if listing.seen_by.contains_key(&Source::Catalogue) {
        return;
    }
    let catalogue = shipped();
    for (&lane, entries) in &mut listing.lanes {
        for (name, entry) in entries {
            if catalogue.get(lane, name).is_some_and(|own| own.description() == entry.description()) {
                entry.source = Source::Catalogue;
                listing.seen_by.insert(Source::Catalogue, listing.integrity.cli_version);
            }
        }
    }
}
