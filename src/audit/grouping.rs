//! Gathers what shares a cause, so that it can share a finding.

use std::collections::BTreeMap;

use crate::model::Finding;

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

/// More than this many with one fault show a habit, which is one finding.
pub const MOST_SINGLY: usize = 3;

/// One finding for each of a few `items`, under its own `name`, or one for many, under the `habit`'s.
pub fn singly_or_together<T>(
    items: &[T],
    habit: &str,
    name: impl Fn(&T) -> String,
    finding: impl Fn(String, &[T]) -> Finding,
) -> Vec<Finding> {
    if items.len() > MOST_SINGLY {
        return vec![finding(habit.to_owned(), items)];
    }
    let single = |one: &[T]| Finding { shared_name: Some(habit.to_owned()), ..finding(name(&one[0]), one) };
    items.chunks(1).map(single).collect()
}
