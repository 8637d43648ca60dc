//! Joins what a machine knows to what the pin had. A name leaves the pin only when the source that
//! saw it has looked at a later build and missed it, and then it is kept as retired.

use serde_json::Map;

use super::entry::Entry;
use super::listing::{Listing, Retired};
use super::{Integrity, Lane, Status};
use crate::model::Source;

pub fn join(pin: Option<&Listing>, fresh: &Listing) -> Listing {
    // Another tool's extra keys describe the machine that it ran on, which is nobody else's business.
    let first = || Listing { rest: Map::new(), ..fresh.clone() };
    let mut joined = pin.map_or_else(first, |pin| update(pin, fresh));
    joined.integrity = integrity(&joined, pin, fresh);
    joined
}

fn update(pin: &Listing, fresh: &Listing) -> Listing {
    let mut joined = pin.clone();
    for (lane, name, entry) in
        pin.entries().filter(|&(lane, name, entry)| is_gone(pin, fresh, lane, name, entry))
    {
        joined.take(lane, name);
        if fresh.find(lane, name).is_none_or(|(_, now)| now.last_seen < fresh.version_of(entry.witness())) {
            let gone_in = fresh.version_of(entry.witness());
            let retired =
                Retired { lane, first_seen: entry.first_seen(), last_seen: entry.last_seen, gone_in };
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
            joined.insert(lane, name, Entry { summary, ..entry.clone() });
        }
    }
    for (name, retired) in &fresh.retired {
        if joined.find(retired.lane, name).is_none() {
            joined.retired.entry(name.clone()).or_insert_with(|| retired.clone());
        }
    }
    joined.plugin_backed.extend(fresh.plugin_backed.clone());
    joined.plugin_backed.retain(|name, _| !joined.retired.contains_key(name));
    for (&source, &version) in &fresh.seen_by {
        joined.seen_by.insert(source, version.max(pin.version_of(source)));
    }
    joined
}

fn is_gone(pin: &Listing, fresh: &Listing, lane: Lane, name: &str, entry: &Entry) -> bool {
    let witness = entry.witness();
    let looked_later = witness == Source::Docs || fresh.version_of(witness) > pin.version_of(witness);
    // The catalogue may simply be older than the build that dropped it; any other source is a sighting.
    let still_seen = fresh
        .find(lane, name)
        .is_some_and(|(_, now)| witness == Source::Catalogue || now.witness() != Source::Catalogue);
    looked_later && fresh.looked(witness, lane) && !still_seen
}

/// A build's own account beats the catalogue's, which beats the docs'; then the later one wins.
fn replaces(entry: &Entry, earlier: &Entry, pin: &Listing, fresh: &Listing) -> bool {
    let standing =
        |entry: &Entry| (matches!(entry.witness(), Source::Capture | Source::Imported), entry.last_seen);
    let older_catalogue = entry.witness() == Source::Catalogue
        && fresh.version_of(Source::Catalogue) < pin.version_of(Source::Catalogue);
    // Names alone, as a capture gives for tools, do not replace Claude Code's own words.
    let loses_words = earlier.source == Source::Imported && entry.source == Source::Catalogue;
    standing(entry) >= standing(earlier) && !older_catalogue && !loses_words
}

/// Whether a name that the pin lacks is new to it, and not one that it knows to be gone or renamed.
pub fn is_news(pin: &Listing, lane: Lane, name: &str, entry: &Entry) -> bool {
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

fn summary_beside(entry: &Entry, replaced: Entry) -> Option<String> {
    match (entry.source, replaced.source) {
        (Source::Catalogue, _) => None,
        (_, Source::Catalogue) => replaced.description().map(str::to_owned),
        _ => replaced.summary,
    }
}

/// A failed capture is a fact about one machine on one day, so it is not pinned: everybody else
/// would be degraded until the next pin. A lane that no source has read stays broken.
fn integrity(joined: &Listing, pin: Option<&Listing>, fresh: &Listing) -> Integrity {
    if pin.is_none() && !fresh.integrity.partial {
        return fresh.integrity.clone();
    }
    let of_a_build = joined.version_of(Source::Capture).max(joined.version_of(Source::Imported));
    let catalogue = joined.version_of(Source::Catalogue);
    let mut integrity = Integrity::of_partial_sources(of_a_build.or(catalogue), joined.lanes_read());
    integrity.validated_against = catalogue.or(fresh.integrity.validated_against);
    integrity.partial = std::iter::once(fresh)
        .chain(pin)
        .any(|each| each.integrity.partial || each.integrity.status != Status::Ok);
    for lane in
        fresh.integrity.broken_lanes().filter(|&lane| pin.is_none_or(|pin| pin.integrity.is_broken(lane)))
    {
        integrity.break_lane(lane, "no source of this pin could read it".into());
    }
    integrity
}
