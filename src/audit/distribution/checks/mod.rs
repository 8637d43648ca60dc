//! Findings from the records. Files that share a cause share a finding.

mod curation;
mod descriptions;
mod files;
mod frontmatter;
mod leaks;
mod manifests;
mod names;
mod reach;

use std::collections::BTreeMap;

use super::tree::Tree;
use super::{Distribution, Skill};
use crate::model::{Facts, Finding};
use crate::repo::Fleet;
use crate::sys::text;

/// Past this, a sentence gives a count; the finding's places have them all.
const NAMES_SHOWN: usize = 8;

pub fn run(fleet: &Fleet, tree: &Tree, found: &Distribution) -> Vec<Finding> {
    let skills: Vec<&Skill> = found.skills.iter().filter(|skill| skill.aside.is_none()).collect();
    let strays = reach::strays(&skills);
    let leaked = leaks::leaked(&skills);
    let mut findings = [
        reach::check(&skills, &strays),
        leaks::check(&leaked, &strays, found),
        names::check(&skills),
        descriptions::check(&skills),
        frontmatter::check(fleet, &skills),
        files::check(tree, &skills),
        manifests::check(fleet, &found.marketplace, &found.search, &skills),
        curation::check(&found.marketplace, &skills, &leaked),
    ]
    .concat();
    Finding::sort(&mut findings);
    findings
}

/// Groups items by a key, keeping their order. Those with no key are left out.
fn group<K: Ord, T>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> Option<K>,
) -> BTreeMap<K, Vec<T>> {
    let mut groups: BTreeMap<K, Vec<T>> = BTreeMap::new();
    for item in items {
        if let Some(key) = key(&item) {
            groups.entry(key).or_default().push(item);
        }
    }
    groups
}

/// `` `a`, `b` and 3 more ``.
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<String> =
        names.by_ref().take(NAMES_SHOWN).map(|name| format!("`{}`", name.as_ref())).collect();
    shown.extend(Some(names.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

fn names_of(skills: &[&Skill]) -> String {
    listed(skills.iter().map(|skill| &skill.name))
}

/// The facts of a finding on which a ruling lasts while it is about the same files.
fn files_of(skills: &[&Skill]) -> Facts {
    Facts::of(skills.iter().map(|skill| text::slashed(&skill.path)))
}

/// Adds the files of `skills` to a finding's places, each at its frontmatter `key`.
fn about(finding: Finding, skills: &[&Skill], key: &str) -> Finding {
    skills.iter().fold(finding, |finding, skill| finding.at(&skill.path, skill.line_of(key)))
}
