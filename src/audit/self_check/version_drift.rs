//! Whether what the rows were ruled on is still what is out there.

use std::collections::BTreeSet;

use super::SelfCheckInput;
use crate::audit::overlap::{PairResolver, recheck};
use crate::audit::self_check::rules;
use crate::model::{Facts, Finding, ObservationClass, Rule, Version};
use crate::native::Inventory;
use crate::store::{PlacedRow, Problem, commit_in};
use crate::sys::text;

pub fn advisories(input: &SelfCheckInput, rows: &[PlacedRow]) -> Vec<Problem> {
    let observed = |class| -> Vec<&PlacedRow> {
        rows.iter().filter(|it| it.row.observation.class == class && it.row.retired.is_none()).collect()
    };
    let version = version_advisory(input, &observed(ObservationClass::Extraction));
    let upstream = upstream_advisories(input, &observed(ObservationClass::UpstreamSource));
    version.into_iter().chain(upstream).collect()
}

/// One advisory for all of `rows`, which leads to the first.
fn advisory(
    input: &SelfCheckInput,
    rule: &'static Rule,
    name: &str,
    detail: String,
    rows: &[&PlacedRow],
) -> Problem {
    let path = input.store.path();
    let finding = Finding::new(rule, name, Facts::of(rows.iter().map(|placed| placed.row.pair())), detail);
    let Some(first) = rows.first() else { return finding.at(path, None).into() };
    first.problem(rows.iter().fold(finding, |it, row| it.at(path, row.line_of("observation.detail"))))
}

fn version_advisory(input: &SelfCheckInput, rows: &[&PlacedRow]) -> Option<Problem> {
    let advise = |rule, detail, rows| Some(advisory(input, rule, "version", detail, rows));
    let current = match &input.current.version {
        Ok(version) => *version,
        Err(why) => {
            let detail = format!("The current Claude Code version is unknown: {why}.");
            return advise(&rules::VERSION_UNKNOWN, detail, &[]);
        }
    };
    let pin = input.inventory.filter(|inventory| inventory.version() == Some(current));
    let pin = pin.map(|inventory| PairResolver { fleet: input.fleet, inventory, ignored: &[] });
    let recorded = |placed: &PlacedRow| Version::find(&placed.row.observation.detail);
    let vouched_for =
        |placed: &PlacedRow| pin.as_ref().is_some_and(|pin| recheck::is_surface_unchanged(pin, placed.row));
    if !rows.is_empty() && rows.iter().all(|placed| recorded(placed).is_none() && !vouched_for(placed)) {
        let detail = "No ruling records the version it was observed in.";
        return advise(&rules::VERSION_UNRECORDED, detail.into(), rows);
    }

    let is_stale =
        |placed: &&PlacedRow| recorded(placed).is_some_and(|then| then != current) && !vouched_for(placed);
    let stale: Vec<&PlacedRow> = rows.iter().copied().filter(is_stale).collect();
    if stale.is_empty() {
        return None;
    }
    let versions: BTreeSet<Version> = stale.iter().filter_map(|placed| recorded(placed)).collect();
    let versions = versions.iter().map(Version::to_string).collect::<Vec<_>>().join(", ");
    let because = match (&pin, input.inventory.and_then(Inventory::version)) {
        (Some(_), _) => "the list of built-ins does not show theirs unchanged".to_owned(),
        (None, Some(pinned)) => format!("the inventory is of {pinned}"),
        (None, None) => "no list of built-ins is saved".to_owned(),
    };
    let count = text::count(stale.len(), "ruling");
    let detail = format!("Claude Code is at {current}, with {count} observed in {versions}, and {because}.");
    let mut drift = advisory(input, &rules::VERSION_DRIFT, "version", detail, &stale);
    if pin.is_some() {
        // A ruling whose built-in could not be compared is not listed for recheck, so it has to be named.
        drift.finding.fix = "Re-verify what `skillvet review` lists for recheck, and any ruling that is left with `skillvet reverify --native NAME --component PLUGIN:NAME`.".to_owned();
    }
    Some(drift)
}

fn upstream_advisories(input: &SelfCheckInput, rows: &[&PlacedRow]) -> Vec<Problem> {
    let commit = |placed: &PlacedRow<'_>| commit_in(&placed.row.observation.detail).map(str::to_owned);
    if !rows.iter().any(|placed| commit(placed).is_some()) {
        return Vec::new();
    }
    let advise = |rule, detail, rows| advisory(input, rule, "upstream", detail, rows);
    if input.current.upstream.is_empty() {
        let count = text::count(rows.len(), "`upstream-source` ruling");
        let detail = format!("With no --upstream-sha, {count} went unchecked.");
        return vec![advise(&rules::UPSTREAM_UNCHECKED, detail, rows)];
    }
    let is_commit =
        |typed: &String| (8..=40).contains(&typed.len()) && typed.chars().all(|c| c.is_ascii_hexdigit());
    let (heads, malformed): (Vec<String>, Vec<String>) =
        input.current.upstream.iter().map(|typed| typed.trim().to_lowercase()).partition(is_commit);
    let unusable = |typed| {
        let detail = format!("--upstream-sha `{typed}` is not 8 to 40 hex digits.");
        advise(&rules::UPSTREAM_UNCHECKED, detail, &[])
    };
    let mut advisories: Vec<Problem> = malformed.iter().map(unusable).collect();

    let is_head =
        |commit: String| heads.iter().any(|head| head.starts_with(&commit) || commit.starts_with(head));
    let behind: Vec<&PlacedRow> =
        rows.iter().copied().filter(|placed| !commit(placed).is_none_or(is_head)).collect();
    if !heads.is_empty() && !behind.is_empty() {
        let commits: BTreeSet<String> = behind.iter().filter_map(|placed| commit(placed)).collect();
        let detail =
            format!("No --upstream-sha matches the recorded {}.", Vec::from_iter(commits).join(", "));
        advisories.push(advise(&rules::UPSTREAM_DRIFT, detail, &behind));
    }
    advisories
}
