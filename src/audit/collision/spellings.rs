//! Components that all load, and share a spelling that can run only one of them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::rules;
use super::wording::{self, Likeness};
use crate::host::claude::Claims;
use crate::host::{LoadStatus, Loaded, Origin};
use crate::model::{Finding, Kind, Severity};
use crate::sys::text;

/// When the same sources share more copies than this, the cause is one install too many.
const COPIES_LISTED: usize = 3;

pub fn findings(roster: &Claims) -> Vec<Finding> {
    let mut findings = frontmatter_names(roster);
    let mut copies: BTreeMap<Vec<&Origin>, Vec<(&str, Vec<&Loaded>)>> = BTreeMap::new();
    for (name, sides) in short_names(roster) {
        if sides[1..].iter().all(|side| Likeness::of(sides[0], side) != Likeness::Unrelated) {
            copies.entry(sides.iter().map(|side| &side.origin).collect()).or_default().push((name, sides));
        } else {
            findings.push(shared_short_name(name, &sides, roster));
        }
    }
    for (origins, shared) in copies {
        if shared.len() > COPIES_LISTED {
            findings.push(installed_twice(&origins, &shared));
        } else {
            findings.extend(shared.iter().map(|(name, sides)| shared_short_name(name, sides, roster)));
        }
    }
    findings
}

/// Clashes outside plugins, and within one plugin.
fn frontmatter_names(roster: &Claims) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut reported = FxHashSet::default();
    for (spelling, claims) in roster.contested() {
        let claimants = || claims.iter().filter_map(|claim| claim.loaded());
        let Some(first) = claimants().next() else { continue };
        let rivals: Vec<&Loaded> = claimants().filter(|side| side.plugin == first.plugin).collect();
        // Within a plugin, the same two share `name` and `plugin:name`.
        if rivals.len() < 2 || !reported.insert(rivals.iter().map(|side| &side.file.path).collect::<Vec<_>>())
        {
            continue;
        }
        let is_one_folder =
            rivals.iter().all(|side| (&side.origin, side.file.kind) == (&first.origin, first.file.kind));
        let rule = if is_one_folder { &rules::DUPLICATE_IN_FOLDER } else { &rules::SPELLING_TAKEN };
        let winner = claims[0].component().map(|winner| &winner.file.path);
        let others = rivals.iter().filter(|side| winner != Some(&side.file.path));
        let detail = format!(
            "`/{spelling}` runs {}. It is also the frontmatter name of {}, which still loads under its folder's name.",
            wording::claimant(claims[0]),
            wording::listed(others.map(|side| wording::named(side))),
        );
        findings.push(wording::finding(rule, spelling, detail, &rivals).winner(wording::winner(claims[0])));
    }
    findings
}

/// Each short name that a plugin shares with another source, and who has it.
fn short_names<'a>(roster: &Claims<'a>) -> BTreeMap<&'a str, Vec<&'a Loaded>> {
    let mut holders: BTreeMap<&str, Vec<&Loaded>> = BTreeMap::new();
    let would_load = |one: &&Loaded| matches!(one.status, LoadStatus::Loaded | LoadStatus::NotInstalled);
    for one in roster.components.iter().filter(would_load) {
        // A plugin's agents, and its commands with no `name`, are only ever called by their full names.
        let by_folder = (one.file.kind == Kind::Skill || one.is_loose_skill()).then(|| one.short_name());
        let spellings = one.spellings.iter().map(String::as_str);
        let bare = spellings.filter(|name| !name.contains(':') && Some(*name) != by_folder);
        by_folder.into_iter().chain(bare).for_each(|name| holders.entry(name).or_default().push(one));
    }
    let mut reported = FxHashSet::default();
    holders.retain(|_, sides| {
        sides.iter().any(|side| side.plugin.is_some())
            && sides.iter().any(|side| side.origin != sides[0].origin)
            && reported.insert(sides.iter().map(|&side| &side.file.path).collect::<Vec<_>>())
    });
    holders
}

fn shared_short_name(name: &str, sides: &[&Loaded], roster: &Claims) -> Finding {
    let likenesses: Vec<Likeness> = sides[1..].iter().map(|side| Likeness::of(sides[0], side)).collect();
    let is_copy = !likenesses.contains(&Likeness::Unrelated);
    let how = if likenesses.iter().all(|likeness| likeness.is_same()) { "identical" } else { "diverged" };
    let copies = if is_copy {
        format!(" They are {how} copies, and the model is offered each.")
    } else {
        String::new()
    };
    let runs = roster.runs(Kind::Skill, name).map(wording::claimant);
    let runs = runs.map_or_else(|| "runs none of them".to_owned(), |runs| format!("runs {runs}"));
    let would = if sides.iter().any(|side| side.status == LoadStatus::NotInstalled) { "would " } else { "" };
    let detail = format!(
        "{} {would}{} load under their own names. `/{name}` is ambiguous, and {runs}.{copies}",
        text::capitalised(&wording::listed(sides.iter().map(|side| wording::named(side)))),
        if sides.len() == 2 { "both" } else { "all" },
    );
    let finding = wording::finding(&rules::PLUGIN_DUPLICATE, name, detail, sides).winner("both load");
    match is_copy {
        true => finding
            .severity(copy_severity(sides))
            .fix("Keep one install of it: remove the copy, or disable a plugin."),
        false => finding.fix("Type the full name, with the plugin's in front."),
    }
}

fn installed_twice(origins: &[&Origin], shared: &[(&str, Vec<&Loaded>)]) -> Finding {
    let files: Vec<&Loaded> = shared.iter().flat_map(|(_, sides)| sides.iter().copied()).collect();
    let differs = |sides: &[&Loaded]| sides[1..].iter().any(|side| !Likeness::of(sides[0], side).is_same());
    let copies = match shared.iter().filter(|(_, sides)| differs(sides)).count() {
        0 => "The copies are identical".to_owned(),
        diverged => format!("{diverged} of them have diverged"),
    };
    let called = |origin: &&Origin| match origin.is_unlabelled() {
        true => wording::UNLABELLED.to_owned(),
        false => origin.to_string(),
    };
    let detail = format!(
        "{} come from each of {}: {}. {copies}, and the model is offered every copy.",
        text::count(shared.len(), "skill"),
        wording::listed(origins.iter().map(called)),
        wording::quoted(shared.iter().map(|(name, _)| *name)),
    );
    let name = origins.iter().map(|origin| origin.source.as_str()).collect::<Vec<_>>().join(" / ");
    wording::finding(&rules::PLUGIN_DUPLICATE, name, detail, &files)
        .severity(copy_severity(&files))
        .winner("both load")
        .fix("Keep one install of them: remove the copies, or disable a plugin.")
}

/// A loose copy takes the short spelling, and stays behind when the plugin is updated.
fn copy_severity(sides: &[&Loaded]) -> Severity {
    if sides.iter().any(|side| side.origin.is_loose()) { Severity::Warning } else { Severity::Note }
}
