//! What a maintainer should do about a listing.

use std::path::Path;

use super::measure::Budget;
use super::rules;
use crate::audit::grouping::group;
use crate::host::claude::listing::Fate;
use crate::host::{Level, Loadout};
use crate::model::{Channel, Facts, Finding, Row, Stake};
use crate::sys::text::{self, count, thousands};

const LARGEST_NAMED: usize = 3;
/// The name of the finding on a listing that is judged as one.
const WHOLE: &str = "skill listing";

/// On a machine any overflow costs its owner descriptions. An author answers only for a listing that is too large.
pub fn over_budget(budget: &Budget, loadout: &Loadout) -> Vec<Finding> {
    if !loadout.is_repository() {
        return Vec::from_iter((budget.overflow() > 0 && budget.own() > 0).then(|| overflow(budget, None)));
    }
    let finding = |listing: &Budget| {
        let finding = overflow(listing, (!budget.plugins.is_empty()).then_some(&listing.subject))
            .fix("Shorten the largest descriptions, set `disable-model-invocation: true` on skills that only people run, or split the skills into plugins that people install apart.");
        let is_largest = |path: &Path| finding.places.first().is_some_and(|place| place.path == path);
        let largest = loadout.components.iter().find(|one| is_largest(&one.file.path));
        // The installer lets people pick skills one by one, so it never brings the whole listing.
        match largest.map(|one| one.origin.level) {
            Some(Level::Plugin) => finding.concerning([Channel::Plugins], Stake::Mistake),
            Some(Level::Repository) => finding.concerning([Channel::Copy], Stake::Layout),
            _ => finding,
        }
    };
    budget.judged().iter().filter(|listing| listing.is_too_large()).map(finding).collect()
}

/// One note on all the listings that fit today, and would not with a smaller window.
pub fn on_an_older_model(budget: &Budget) -> Option<Finding> {
    let fitting = budget.judged().iter().filter(|listing| listing.overflow() == 0);
    let older: Vec<Budget> =
        fitting.map(Budget::on_an_older_model).filter(|it| !it.dropped().is_empty()).collect();
    let size = older.first()?.limits.budget();
    let lost: Vec<&str> = older.iter().flat_map(Budget::dropped).collect();
    let alone = match budget.plugins.is_empty() {
        true => String::new(),
        false => format!(" in {}, each installed alone", count(older.len(), "plugin")),
    };
    let detail = format!(
        "A model with a 200k-token window (Claude 3 to 4.6) has a budget of {} characters. On it, the description is dropped from {}{alone}: {}.",
        thousands(size),
        count(lost.len(), "entry"),
        text::list_first(LARGEST_NAMED, &lost),
    );
    let finding = Finding::new(&rules::SMALL_WINDOW, WHOLE, Facts::of([size]), detail);
    let place = older[0].ours().first().and_then(|(entry, _)| entry.place());
    Some(Finding { places: Vec::from_iter(place), ..finding })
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

/// For the rows of the `store` whose `budget_caveat` is wrong: those that have it, and those that lack it.
pub fn stale_caveats(stale: &[&Row], store: &Path) -> Vec<Finding> {
    let finding = |(has_caveat, rows): (bool, Vec<&&Row>)| {
        let pairs: Vec<String> = rows.iter().map(|row| row.pair().to_string()).collect();
        let (rulings, named) = (count(rows.len(), "ruling"), text::quoted(&pairs));
        let (name, detail) = match has_caveat {
            true => (
                "false caveats",
                format!(
                    "The store warns on {rulings} that the model may never see the phrase, although the plugin's listing fits the budget: {named}."
                ),
            ),
            false => (
                "missing caveats",
                format!(
                    "The store does not warn on {rulings} that the model may never see the phrase, although the plugin's listing is over budget: {named}."
                ),
            ),
        };
        let name = if let [only] = &pairs[..] { only } else { name };
        Finding::new(&rules::STALE_BUDGET_CAVEAT, name, Facts::of([!has_caveat]), detail).at(store, None)
    };
    group(stale, |row| Some(row.budget_caveat)).into_iter().map(finding).collect()
}
