//! Joins what a machine knows to what the pin had. A name leaves the pin only when the source that
//! saw it has looked at a later build and missed it, and then it is kept as retired.

use serde_json::Map;

use super::data::{InventoryData, Retired};
use super::entry::LaneEntry;
use super::{Integrity, Lane, ReadStatus};
use crate::model::Source;

pub fn join(pin: Option<&InventoryData>, fresh: &InventoryData) -> InventoryData {
    // Another tool's extra keys describe the machine that it ran on, which is nobody else's business.
    let first = || InventoryData { rest: Map::new(), ..fresh.clone() };
    let mut joined = pin.map_or_else(first, |pin| update(pin, fresh));
    joined.integrity = integrity(&joined, pin, fresh);
    joined
}

fn update(pin: &InventoryData, fresh: &InventoryData) -> InventoryData {
    let mut joined = pin.clone();
    let gone = pin.entries().filter(|&(lane, name, entry)| is_gone(pin, fresh, lane, name, entry));
    for (lane, name, entry) in gone {
        joined.take(lane, name);
        let (last_seen, gone_in) = (entry.last_seen, fresh.version_of(entry.witness()));
        if fresh.find(lane, name).is_none_or(|(_, now)| now.last_seen < gone_in) {
            let retired = Retired { lane, first_seen: entry.first_seen(), last_seen, gone_in };
            joined.retired.insert(name.to_owned(), retired);
        }
    }
    for (lane, name, entry) in fresh.entries().filter(|&(lane, ..)| !fresh.integrity.is_broken(lane)) {
        // Another tool may list one name in two lanes, and then neither has moved.
        let earlier =
            joined.find(lane, name).filter(|&(found, _)| found == lane || fresh.get(found, name).is_none());
        let wins = match earlier {
            Some((_, earlier)) => replaces(entry, earlier, pin, fresh),
            None => is_news(&joined, lane, name, entry),
        };
        if wins {
            let replaced = earlier.is_some().then(|| joined.take(lane, name)).flatten();
            let summary = entry.summary.clone().or_else(|| summary_beside(entry, replaced?));
            joined.insert(lane, name, LaneEntry { summary, ..entry.clone() });
        }
    }
    for (name, retired) in &fresh.retired {
        if joined.find(retired.lane, name).is_none() {
            joined.retired.entry(name.clone()).or_insert_with(|| retired.clone());
        }
    }
    joined.listing =
        [&pin.listing, &fresh.listing].into_iter().flatten().max_by_key(|it| it.version).cloned();
    joined.plugin_backed.extend(fresh.plugin_backed.clone());
    joined.plugin_backed.retain(|name, _| !joined.retired.contains_key(name));
    for (&source, &version) in &fresh.seen_by {
        joined.seen_by.insert(source, version.max(pin.version_of(source)));
    }
    joined
}

fn is_gone(pin: &InventoryData, fresh: &InventoryData, lane: Lane, name: &str, entry: &LaneEntry) -> bool {
    let witness = entry.witness();
    let looked_later = witness == Source::Docs || fresh.version_of(witness) > pin.version_of(witness);
    // The catalogue may simply be older than the build that dropped it; any other source is a sighting.
    let is_sighting = |now: &LaneEntry| witness == Source::Catalogue || now.witness() != Source::Catalogue;
    let still_seen = fresh.find(lane, name).is_some_and(|(_, now)| is_sighting(now));
    let had_arrived = entry.first_seen() <= fresh.integrity.cli_version || witness != Source::Catalogue;
    looked_later && had_arrived && fresh.looked(witness, lane) && !still_seen
}

/// A build's own account beats the catalogue's, which beats the docs'; then the later one wins.
fn replaces(entry: &LaneEntry, earlier: &LaneEntry, pin: &InventoryData, fresh: &InventoryData) -> bool {
    let standing =
        |entry: &LaneEntry| (matches!(entry.witness(), Source::Capture | Source::Imported), entry.last_seen);
    let older_catalogue = entry.witness() == Source::Catalogue
        && fresh.version_of(Source::Catalogue) < pin.version_of(Source::Catalogue);
    // Names alone, as a capture gives for tools, do not replace Claude Code's own words.
    let loses_words = earlier.source == Source::Imported && entry.source == Source::Catalogue;
    standing(entry) >= standing(earlier) && !older_catalogue && !loses_words
}

/// Whether a name that the pin lacks is new to it, and not one that it knows to be gone or renamed.
pub fn is_news(pin: &InventoryData, lane: Lane, name: &str, entry: &LaneEntry) -> bool {
    match pin.retirement(lane, name) {
        Some(Retired { gone_in: Some(gone_in), .. }) => entry.last_seen >= Some(*gone_in),
        Some(retired) => {
            entry.last_seen > retired.last_seen
                || (entry.source == Source::Docs && retired.last_seen.is_none())
        }
        None => {
            let renamed = pin.alias_target(lane, name).and_then(|target| pin.find(lane, target));
            let outdated =
                entry.witness() != Source::Catalogue && entry.last_seen < pin.version_of(entry.witness());
            !outdated && renamed.is_none_or(|(_, target)| entry.last_seen >= target.last_seen)
        }
    }
}

fn summary_beside(entry: &LaneEntry, replaced: LaneEntry) -> Option<String> {
    match (entry.source, replaced.source) {
        (Source::Catalogue, _) => None,
        (_, Source::Catalogue) => replaced.description().map(str::to_owned),
        _ => replaced.summary,
    }
}

/// A failed capture is a fact about one machine on one day, so it is not pinned: everybody else
/// would be degraded until the next pin. A lane that no source has read stays broken.
fn integrity(joined: &InventoryData, pin: Option<&InventoryData>, fresh: &InventoryData) -> Integrity {
    if pin.is_none() && !fresh.integrity.partial {
        return fresh.integrity.clone();
    }
    let of_a_build = joined.version_of(Source::Capture).max(joined.version_of(Source::Imported));
    let catalogue = joined.version_of(Source::Catalogue);
    let mut integrity = Integrity::of_partial_sources(of_a_build.or(catalogue), joined.lanes_read());
    integrity.validated_against = catalogue.or(fresh.integrity.validated_against);
    let is_partial = |each: &InventoryData| each.integrity.partial || each.integrity.status != ReadStatus::Ok;
    integrity.partial = is_partial(fresh) || pin.is_some_and(is_partial);
    let never_read = |&lane: &Lane| pin.is_none_or(|pin| pin.integrity.is_broken(lane));
    for lane in fresh.integrity.broken_lanes().filter(never_read) {
        integrity.break_lane(lane, "no source of this pin could read it".into());
    }
    integrity
}
