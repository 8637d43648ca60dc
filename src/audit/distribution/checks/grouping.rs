//! How one finding speaks of all the files that share its cause.

use std::collections::BTreeMap;

use crate::audit::distribution::delivery::Delivery;
use crate::model::{Facts, Finding};
use crate::sys::text;

/// Groups items by a key, keeping their order. Those with no key are left out.
pub fn group<K: Ord, T>(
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

pub fn names_of(skills: &[&Delivery]) -> String {
    text::quoted(skills.iter().map(|skill| &skill.name))
}

/// The facts of a finding on which a ruling lasts while it is about the same files.
pub fn files_of(skills: &[&Delivery]) -> Facts {
    Facts::of(skills.iter().map(|skill| text::slashed(&skill.path)))
}

/// Adds the files of `skills` to a finding's places, each at its frontmatter `key`.
pub fn about(finding: Finding, skills: &[&Delivery], key: &str) -> Finding {
    skills.iter().fold(finding, |finding, skill| finding.at(&skill.path, skill.line_of(key)))
}
