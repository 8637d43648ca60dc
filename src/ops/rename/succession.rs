//! Which component, and which finding, after a rename is which one before it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::mentions::is_in_name;
use super::moves;
use crate::audit::{collision, overlap};
use crate::model::{Component, ComponentId, Finding, Pair};
use crate::repo::Fleet;
use crate::store::Relocation;
use crate::sys::text;

pub struct Succession<'a> {
    /// `None` where the files moved in a way that cannot be played back.
    pub before: Option<&'a Fleet>,
    pub after: &'a Fleet,
    pub relocation: &'a Relocation,
    pub old: &'a ComponentId,
    pub new: &'a ComponentId,
    /// Each id that changes. A linked skill has one for each plugin, and a namesake may lose its path.
    ids: BTreeMap<ComponentId, ComponentId>,
}

impl<'a> Succession<'a> {
    pub fn new(
        before: Option<&'a Fleet>,
        after: &'a Fleet,
        relocation: &'a Relocation,
        [old, new]: [&'a ComponentId; 2],
    ) -> Succession<'a> {
        let mut ids = BTreeMap::from([(old.clone(), new.clone())]);
        for (fleet, one) in
            before.into_iter().flat_map(|fleet| fleet.components.iter().map(move |one| (fleet, one)))
        {
            if after.component(&one.id).is_none_or(|now| now.id != one.id) {
                ids.extend(heir(fleet, after, relocation, one).map(|heir| (one.id.clone(), heir.id.clone())));
            }
        }
        Succession { before, after, relocation, old, new, ids }
    }

    /// The new id of a component as the store names it, where that changes.
    pub fn id(&self, stored: &ComponentId) -> Option<&ComponentId> {
        let then = self.before.and_then(|fleet| fleet.component(stored));
        let is_gone = then.is_none() && self.after.component(stored).is_none();
        let is_old =
            (&stored.plugin, &stored.name, stored.kind) == (&self.old.plugin, &self.old.name, self.old.kind);
        if is_gone && is_old { Some(self.new) } else { self.ids.get(&then?.id) }
    }

    pub fn pair(&self, stored: &Pair) -> Pair {
        Pair { component: self.id(&stored.component).unwrap_or(&stored.component).clone(), ..stored.clone() }
    }

    /// The name of a finding, with each id and path in it that has changed.
    pub fn name(&self, name: &str) -> String {
        let is_of_a_pair = name.contains(" -> ");
        let labels = self.ids.iter().map(|(old, new)| (old.label(), new.label()));
        let ids = self.ids.iter().map(|(old, new)| (old.to_string(), new.to_string()));
        let paths =
            self.relocation.moves.iter().map(|one| (text::slashed(&one.from), text::slashed(&one.to)));
        let paths = paths.filter(|(from, _)| from.contains('/'));
        let others = ids.chain(paths).filter(|_| !is_of_a_pair);
        labels.chain(others).fold(name.to_owned(), |name, (old, new)| replace_name(&name, &old, &new))
    }

    /// For each of `earlier`, the index of the same finding among `later`: one of its rule on the same files.
    pub fn counterparts(&self, earlier: &[Finding], later: &[Finding]) -> Vec<Option<usize>> {
        let Some(before) = self.before else { return vec![None; earlier.len()] };
        let mut groups: BTreeMap<(&str, BTreeSet<PathBuf>), [Vec<usize>; 2]> = BTreeMap::new();
        for (index, finding) in earlier.iter().enumerate() {
            let files = files_of(before, finding).map(|file| self.relocation.destination(&file));
            groups.entry((finding.rule.id, files.collect())).or_default()[0].push(index);
        }
        for (index, finding) in later.iter().enumerate() {
            groups.entry((finding.rule.id, files_of(self.after, finding).collect())).or_default()[1]
                .push(index);
        }
        let mut counterparts = vec![None; earlier.len()];
        for [then, now] in groups.values() {
            for &index in then {
                let Finding { rule, name, .. } = &earlier[index];
                // These are about one built-in, and meeting another is news.
                let is_on_a_built_in = overlap::rules::ALL.contains(rule)
                    || [&collision::rules::BUILTIN_NAME, &collision::rules::SHORT_NAME].contains(rule);
                let named = |name: &str| now.iter().copied().find(|&other| later[other].name == name);
                let loosely = || {
                    let only = now.first().copied().filter(|_| then.len() == 1 && now.len() == 1);
                    named(&replace_name(name, &self.old.name, &self.new.name))
                        .or(only)
                        .filter(|_| !is_on_a_built_in)
                };
                counterparts[index] = named(&self.name(name)).or_else(|| named(name)).or_else(loosely);
            }
        }
        counterparts
    }
}

/// What has become of `component`: the one with its file, in its own plugin if there is a choice.
pub fn heir<'a>(
    before: &Fleet,
    after: &'a Fleet,
    relocation: &Relocation,
    component: &Component,
) -> Option<&'a Component> {
    let real = after.root.join(relocation.destination(component.file.real.strip_prefix(&before.root).ok()?));
    let has_its_file = |one: &&Component| one.id.kind == component.id.kind && one.file.real == real;
    after.components.iter().filter(has_its_file).min_by_key(|one| one.id.plugin != component.id.plugin)
}

fn files_of<'a>(fleet: &'a Fleet, finding: &'a Finding) -> impl Iterator<Item = PathBuf> {
    let real = |path: &Path| moves::real(fleet, path).unwrap_or_else(|| path.to_owned());
    finding.places.iter().map(move |place| real(&place.path))
}

/// `text` with `new` wherever `old` stands as a whole name.
fn replace_name(text: &str, old: &str, new: &str) -> String {
    let (mut replaced, mut copied) = (String::new(), 0);
    for (start, _) in text.match_indices(old) {
        let rest = &text[start + old.len()..];
        // A skill's label is the start of the label of a command or an agent that has its name.
        let is_other_kind =
            text.contains(" -> ") && [" (agent)", " (command)"].iter().any(|kind| rest.starts_with(kind));
        if !text[..start].ends_with(is_in_name) && !rest.starts_with(is_in_name) && !is_other_kind {
            replaced.extend([&text[copied..start], new]);
            copied = start + old.len();
        }
    }
    replaced + &text[copied..]
}
