//! What installing an extra folder would overwrite or hide.

use std::collections::BTreeMap;

use super::wording::{self, Likeness};
use crate::audit::collision::rules;
use crate::host::claude::Inspection;
use crate::host::{Level, LoadStatus, Loaded, Loadout};
use crate::model::{Finding, Kind};
use crate::sys::text;

pub fn findings(loadout: &Loadout, inspection: &Inspection) -> Vec<Finding> {
    let candidates = loadout.components.iter().filter(|one| one.status == LoadStatus::NotInstalled);
    let mut by_name: BTreeMap<(bool, &str), Vec<&Loaded>> = BTreeMap::new();
    for one in candidates {
        // The `skills` installer names the folder after the frontmatter; `cp` keeps the folder's name.
        for name in one.names() {
            by_name.entry((one.is_agent(), name)).or_default().push(one);
        }
    }
    if by_name.is_empty() {
        return Vec::new();
    }

    let mut present: BTreeMap<(bool, &str), &Loaded> = BTreeMap::new();
    for one in loadout.components.iter().filter(|one| one.origin.is_loose()).chain(&inspection.shared) {
        present.entry((one.is_agent(), &one.name)).or_insert(one);
    }

    let mut findings = Vec::new();
    for (key @ (_, name), candidates) in by_name {
        let differs = |one: &&&Loaded, other: &Loaded| !Likeness::of(one, other).is_same();
        findings.extend(match present.get(&key) {
            Some(&there) => candidates
                .iter()
                .find(|one| differs(one, there))
                .map(|one| clash(name, one, there, inspection)),
            None => candidates
                .iter()
                .find(|one| differs(one, candidates[0]))
                .map(|one| rivals(name, candidates[0], one)),
        });
    }
    findings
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
        .winner(wording::placed(there))
}

/// Two that are both yet to be loadout.
fn rivals(name: &str, first: &Loaded, second: &Loaded) -> Finding {
    let rule =
        if first.origin == second.origin { &rules::DUPLICATE_IN_FOLDER } else { &rules::INSTALL_CLASH };
    let detail = format!(
        "{} and {} differ, and both install as `{name}`. Only one of them would survive.",
        text::capitalised(&wording::named(first)),
        wording::named(second)
    );
    wording::finding(rule, wording::subject(name, first), detail, &[first, second]).winner("unclear")
}
