//! What installing an extra folder would overwrite or hide.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::sides::{self, Likeness};
use crate::audit::collision::rules;
use crate::host::claude::folders::{Misplacement, Stray};
use crate::host::claude::machine::Installed;
use crate::host::loaded::{InstalledComponent, Level, Origin, Status};
use crate::model::{Finding, Kind};
use crate::repo::frontmatter;

type Side<'a> = &'a InstalledComponent;

pub fn findings(installed: &Installed) -> Vec<Finding> {
    let candidates = installed.components.iter().filter(|one| one.status == Status::NotInstalled);
    let mut by_name: BTreeMap<(bool, &str), Vec<Side>> = BTreeMap::new();
    for one in candidates {
        // The `skills` installer names the folder after the frontmatter; `cp` keeps the folder's name.
        for name in one.names() {
            by_name.entry((one.is_agent(), name)).or_default().push(one);
        }
    }
    if by_name.is_empty() {
        return Vec::new();
    }
    let shared: Vec<InstalledComponent> = installed.strays.iter().filter_map(in_agents_folder).collect();
    let mut present: BTreeMap<(bool, &str), Side> = BTreeMap::new();
    for one in installed.components.iter().filter(|one| one.origin.is_loose()).chain(&shared) {
        present.entry((one.is_agent(), &one.name)).or_insert(one);
    }

    let mut findings = Vec::new();
    for (key @ (_, name), candidates) in by_name {
        let differs = |one: &&Side, other: Side| !Likeness::of(one, other).is_same();
        findings.extend(match present.get(&key) {
            Some(&there) => candidates
                .iter()
                .find(|one| differs(one, there))
                .map(|one| clash(name, one, there, installed)),
            None => candidates
                .iter()
                .find(|one| differs(one, candidates[0]))
                .map(|one| rivals(name, candidates[0], one)),
        });
    }
    findings
}

/// A skill that the installer keeps for other agents is overwritten just the same.
fn in_agents_folder(stray: &Stray) -> Option<InstalledComponent> {
    let stray = Some(stray).filter(|stray| stray.why == Misplacement::AgentsFolder)?;
    Some(InstalledComponent {
        kind: Kind::Skill,
        origin: Origin::of(stray.level),
        name: stray.name.clone(),
        spellings: Vec::new(),
        path: stray.path.clone(),
        real: dunce::canonicalize(&stray.path).ok()?,
        document: Arc::new(frontmatter::read(&stray.path).ok()?),
        plugin: None,
        status: Status::NotInstalled,
    })
}

fn clash(name: &str, candidate: Side, there: Side, installed: &Installed) -> Finding {
    let source = installed.provenance(there.origin.level, &there.name);
    let theirs = sides::named(there) + &source.map(|source| format!(" from {source}")).unwrap_or_default();
    let outcome = match (candidate.kind, there.kind) {
        (Kind::Skill, Kind::Command) => format!("would hide {theirs}"),
        (Kind::Command, Kind::Skill) => format!("would never run, as {theirs} has its name"),
        _ if there.origin.level == Level::Managed => format!("would never load, as {theirs} has its name"),
        _ => format!("would replace {theirs}, or at another level leave one of the two hidden"),
    };
    let likeness = match Likeness::of(candidate, there) {
        Likeness::Diverged => "It is a diverged copy, so this may be an update.",
        _ => "The two have little in common but the name.",
    };
    let detail = format!("Installed by copy, {} {outcome}. {likeness}", sides::named(candidate));
    sides::finding(&rules::INSTALL_CLASH, sides::subject(name, there), detail, &[there, candidate])
        .winner(sides::placed(there))
}

/// Two that are both yet to be installed.
fn rivals(name: &str, first: Side, second: Side) -> Finding {
    let rule =
        if first.origin == second.origin { &rules::DUPLICATE_IN_FOLDER } else { &rules::INSTALL_CLASH };
    let detail = format!(
        "{} and {} differ, and both install as `{name}`. Only one of them would survive.",
        sides::opening(&sides::named(first)),
        sides::named(second)
    );
    sides::finding(rule, sides::subject(name, first), detail, &[first, second]).winner("unclear")
}
