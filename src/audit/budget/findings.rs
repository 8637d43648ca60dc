//! What a maintainer should do about a listing.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::measure::Budget;
use super::rules;
use crate::host::claude::listing::Fate;
use crate::host::{Level, Loadout};
use crate::model::{Channel, Facts, Finding, Row, Stake, shell};
use crate::sys::text::{count, thousands};

const LARGEST_NAMED: usize = 3;
/// The name of the finding on a listing that is judged as one.
const WHOLE: &str = "skill listing";

/// On a machine any overflow costs its owner descriptions. An author answers only for a listing that is too large.
pub fn over_budget(budget: &Budget, loadout: &Loadout, is_assumed: bool) -> Vec<Finding> {
    if !loadout.is_repository() {
        return Vec::from_iter((budget.overflow() > 0 && budget.own() > 0).then(|| overflow(budget, None)));
    }
    let finding = |listing: &Budget| {
        let finding = overflow(listing, (!budget.plugins.is_empty()).then_some(&listing.subject))
            .fix("Shorten the largest descriptions, set `disable-model-invocation: true` on skills that only people run, or split the skills into plugins that people install apart.");
        let is_largest = |path: &Path| finding.places.first().is_some_and(|place| place.path == path);
        let largest = loadout.components.iter().find(|one| is_largest(&one.file.path));
        // The installer lets people pick skills one by one, so it never brings the whole listing.
        let finding = match largest.map(|one| one.origin.level) {
            Some(Level::Plugin) => finding.concerning([Channel::Plugins], Stake::Mistake),
            Some(Level::Repository) => finding.concerning([Channel::Copy], Stake::Layout),
            _ => finding,
        };
        let roomy = listing.limits.with_long_window().budget();
        match (is_assumed, listing.demand() <= roomy) {
            (false, _) => finding,
            (true, true) => finding.excused(&format!(
                "It fits the {} characters of a model with a 1M-token window.",
                thousands(roomy)
            )),
            (true, false) => {
                let more = format!(
                    " A 1M-token window, with {} characters, is too small as well.",
                    thousands(roomy)
                );
                Finding { detail: finding.detail.clone() + &more, ..finding }
            }
        }
    };
    budget.judged().iter().filter(|listing| listing.is_too_large()).map(finding).collect()
}

fn overflow(listing: &Budget, plugin: Option<&String>) -> Finding {
    let largest: Vec<_> = listing.ours().into_iter().take(LARGEST_NAMED).map(|(entry, _)| entry).collect();
    let sizes: Vec<String> =
        largest.iter().map(|entry| format!("{} ({})", entry.name, thousands(listing.cost(entry)))).collect();
    let detail = format!(
        "{} needs {} of {} characters, assuming {}, so {}{} would be listed by name only. Built-ins take {} of those. Largest: {}.",
        plugin.map_or("The listing".into(), |name| format!("With only `{name}` installed, the listing")),
        thousands(listing.demand()),
        thousands(listing.limits.budget()),
        listing.limits,
        if listing.is_estimate() { "an estimated " } else { "" },
        count(listing.dropped().len(), "entry"),
        thousands(listing.native()),
        sizes.join(", "),
    );
    let facts = Facts::of([listing.demand(), listing.limits.budget()]);
    let mut finding =
        Finding::new(&rules::LISTING_OVER_BUDGET, plugin.map_or(WHOLE, String::as_str), facts, detail);
    finding.places = largest.iter().filter_map(|entry| entry.place()).collect();
    // A backlog may hold the one finding that there was for all plugins.
    finding.formerly(&rules::LISTING_OVER_BUDGET, WHOLE.to_owned())
}

pub fn over_cap(budget: &Budget) -> impl Iterator<Item = Finding> {
    let cap = budget.limits.cap;
    let too_long =
        budget.with_fates().filter(move |(entry, fate)| entry.length > cap && *fate != Fate::Unlisted);
    too_long.filter_map(move |(entry, _)| {
        let (place, facts) = (entry.place()?, Facts::of([entry.length, cap]));
        let [length, lost] = [entry.length, entry.length - cap].map(thousands);
        let detail =
            format!("Its listing text is {length} characters, and the model never sees the last {lost}.");
        Some(Finding::new(&rules::ENTRY_OVER_CAP, &entry.name, facts, detail).at(place.path, place.line))
    })
}

/// For each row with a baked phrase whose `budget_caveat` is not true of its plugin.
pub fn stale_caveats<'a>(budget: &Budget, rows: impl Iterator<Item = &'a Row>) -> Vec<Finding> {
    let mut by_plugin: FxHashMap<&str, bool> = FxHashMap::default();
    let stale = |row: &'a Row| {
        let plugin = row.component.plugin.as_str();
        let exposed = *by_plugin.entry(plugin).or_insert_with(|| budget.exposes(plugin));
        let detail = if exposed {
            "Its plugin's listing is over budget, so its phrase may never reach the model, and the ruling does not say so."
        } else {
            "Its plugin's listing fits the budget, and the ruling still warns that its phrase may be dropped."
        };
        (row.budget_caveat != exposed).then(|| {
            Finding::new(&rules::STALE_BUDGET_CAVEAT, row.pair().to_string(), Facts::of([exposed]), detail)
                .told_apart_by(row.native.class)
                .fix(format!("Run `{}`.", shell::command("skillvet apply", plugin, &[])))
        })
    };
    rows.filter(|row| row.baked.description_phrase).filter_map(stale).collect()
}
