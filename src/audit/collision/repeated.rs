//! Where several groups of competing descriptions have one cause, one of them is the warning.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::certainty::Certainty;
use super::rivals::Group;

/// More groups of copies across plugins than this are the repository's way of sharing, and no slip.
const MOST_SLIPS: usize = 3;

pub fn mark(groups: &mut [Group]) {
    mark_regroupings(groups);
    mark_habit(groups);
}

/// A group repeats an earlier warning that has more than half of its members.
fn mark_regroupings(groups: &mut [Group]) {
    let mut warned: FxHashMap<&Path, Vec<usize>> = FxHashMap::default();
    let clear = groups.iter_mut().filter(|group| group.certainty == Certainty::Clear);
    for (index, group) in clear.enumerate() {
        let files = group.members.iter().map(|member| member.file.path.as_path());
        let mut in_common = FxHashMap::<usize, usize>::default();
        for &earlier in files.clone().filter_map(|file| warned.get(file)).flatten() {
            *in_common.entry(earlier).or_default() += 1;
        }
        if in_common.into_values().any(|members| 2 * members > group.members.len()) {
            group.certainty = Certainty::Repeated;
        } else {
            files.for_each(|file| warned.entry(file).or_default().push(index));
        }
    }
}

/// Of many groups that are copies across plugins, the largest stands for the rest.
fn mark_habit(groups: &mut [Group]) {
    let mut copies = Vec::from_iter(groups.iter_mut().filter(|group| is_copied_across_plugins(group)));
    copies.sort_by_key(|group| std::cmp::Reverse(group.members.len()));
    if let [largest, others @ ..] = &mut copies[..]
        && others.len() >= MOST_SLIPS
    {
        largest.stands_for = others.len();
        others.iter_mut().for_each(|group| group.certainty = Certainty::Repeated);
    }
}

/// One description, once in each of several plugins.
fn is_copied_across_plugins(group: &Group) -> bool {
    let plugins = FxHashSet::from_iter(group.members.iter().filter_map(|member| member.plugin));
    group.certainty == Certainty::Clear
        && group.pairs.iter().all(|pair| pair.score == 1.0)
        && plugins.len() == group.members.len()
}
