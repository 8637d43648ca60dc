//! Where several groups of competing descriptions have one cause, there is one warning.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::certainty::Certainty;
use super::rivals::Group;
use super::rules::COPIED_DESCRIPTIONS;
use crate::model::{Facts, Finding};

/// More groups of copies across plugins than this are the repository's way of sharing, and no slip.
const MOST_SLIPS: usize = 3;

/// Marks the groups that only repeat a cause, and gives the finding on a habit of copying, if there is one.
pub fn mark(groups: &mut [Group]) -> Option<Finding> {
    mark_regroupings(groups);
    mark_habit(groups)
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

/// The finding rests on no one group, so that mending one brings up no other.
fn mark_habit(groups: &mut [Group]) -> Option<Finding> {
    let mut copies = Vec::from_iter(groups.iter_mut().filter(|group| is_copied_across_plugins(group)));
    if copies.len() <= MOST_SLIPS {
        return None;
    }
    copies.iter_mut().for_each(|group| group.certainty = Certainty::Repeated);
    copies.sort_by_key(|group| std::cmp::Reverse(group.members.len()));
    let detail = format!(
        "{} components of different plugins have only {} descriptions between them; that of `{}` is in {} plugins. Whoever installs two such plugins gets both copies, and the model picks either. Each group is a `description-overlap` note.",
        copies.iter().map(|group| group.members.len()).sum::<usize>(),
        copies.len(),
        copies[0].members[0].name,
        copies[0].members.len()
    );
    let finding = Finding::new(&COPIED_DESCRIPTIONS, "across plugins", Facts::none(), detail);
    let files = copies.iter().flat_map(|group| &group.members).map(|member| &member.file);
    Some(files.fold(finding, |finding, file| finding.at(&file.path, file.document.line_of("description"))))
}

/// One description, once in each of several plugins.
fn is_copied_across_plugins(group: &Group) -> bool {
    let plugins = FxHashSet::from_iter(group.members.iter().filter_map(|member| member.plugin));
    group.certainty == Certainty::Clear
        && group.pairs.iter().all(|pair| pair.score == 1.0)
        && plugins.len() == group.members.len()
}
