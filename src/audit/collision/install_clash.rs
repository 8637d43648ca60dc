//! What installing an extra folder would overwrite or hide.

use super::rules;
use super::wording::{self, Likeness};
use crate::audit::grouping::{group, group_pairs};
use crate::host::claude::Inspection;
use crate::host::{Level, LoadStatus, Loaded, Loadout};
use crate::model::{Finding, Kind};
use crate::sys::text;

pub fn findings(loadout: &Loadout, inspection: &Inspection) -> Vec<Finding> {
    let candidates = loadout.components.iter().filter(|one| one.status == LoadStatus::NotInstalled);
    // The `skills` installer names the folder after the frontmatter; `cp` keeps the folder's name.
    let by_name =
        group_pairs(candidates.flat_map(|one| one.names().map(move |name| ((one.is_agent(), name), one))));
    let loose = loadout.components.iter().filter(|one| one.origin.is_loose());
    let present = group(loose.chain(&inspection.shared), |&one| Some((one.is_agent(), one.name.as_str())));
    let findings = by_name.iter().filter_map(|(key @ (_, name), candidates)| {
        let unlike = |other: &Loaded| candidates.iter().find(|one| !Likeness::of(one, other).is_same());
        Some(match present.get(key) {
            Some(there) => clash(name, unlike(there[0])?, there[0], inspection),
            None => between_candidates(name, candidates[0], unlike(candidates[0])?),
        })
    });
    findings.collect()
}

fn clash(name: &str, candidate: &Loaded, there: &Loaded, inspection: &Inspection) -> Finding {
    let source = inspection.installed_from.get(&(there.origin.level, there.name.clone()));
    let theirs = wording::named(there) + &source.map(|source| format!(" from {source}")).unwrap_or_default();
    let outcome = match (candidate.file.kind, there.file.kind) {
        (Kind::Skill, Kind::Command) => format!("would hide {theirs}"),
        (Kind::Command, Kind::Skill) => format!("would never run, as {theirs} has its name"),
        _ if there.origin.level == Level::Managed => format!("would never load, as {theirs} has its name"),
        _ => format!("would replace {theirs}, or at another level leave one of the two hidden"),
    };
    let likeness = match Likeness::of(candidate, there) {
        Likeness::Diverged => "It is a diverged copy, so this may be an update.",
        _ => "The two have little in common but the name.",
    };
    let detail = format!("Installed by copy, {} {outcome}. {likeness}", wording::named(candidate));
    wording::finding(&rules::INSTALL_CLASH, wording::subject(name, there), detail, &[there, candidate])
}

/// Two that are both yet to be installed.
fn between_candidates(name: &str, first: &Loaded, second: &Loaded) -> Finding {
    let rule =
        if first.origin == second.origin { &rules::DUPLICATE_IN_FOLDER } else { &rules::INSTALL_CLASH };
    let both = text::capitalised(&wording::listed([first, second].map(wording::named)));
    let detail = format!("{both} differ, and both install as `{name}`. Only one of them would survive.");
    wording::finding(rule, wording::subject(name, first), detail, &[first, second]).winner("unclear")
}
