//! Gathers what shares a cause, so that it can share a finding.

use std::collections::BTreeMap;

/// Groups items by a key, keeping their order. Those with no key are left out.
pub fn group<K: Ord, T>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> Option<K>,
) -> BTreeMap<K, Vec<T>> {
    group_pairs(items.into_iter().filter_map(|item| Some((key(&item)?, item))))
}

/// The same for items that come with their keys.
pub fn group_pairs<K: Ord, T>(pairs: impl IntoIterator<Item = (K, T)>) -> BTreeMap<K, Vec<T>> {
    let mut groups: BTreeMap<K, Vec<T>> = BTreeMap::new();
    for (key, item) in pairs {
        groups.entry(key).or_default().push(item);
    }
    groups
}
