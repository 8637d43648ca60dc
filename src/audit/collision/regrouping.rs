//! Lets a ruling on a group of rivals hold for any group of its unchanged members, so that neither a new
//! way to draw groups nor a member that leaves reopens what a person has already looked at.

use std::cell::OnceCell;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::DESCRIPTION_OVERLAP;
use super::{clusters, wording};
use crate::audit::texts;
use crate::host::{Loaded, Loadout};
use crate::model::{Acceptance, Finding, RuledGroup};
use crate::rank;
use crate::sys::text;

/// How many sets of components are tried for a ruling that does not list its members.
const MOST_TRIES: usize = 3000;
/// How many more components than it counts are chosen from: first a few, which is quick and mostly enough.
const SPARE: [usize; 2] = [4, 70];
/// Past this many members that a ruling only counts, looking for them would take too long.
const MOST_UNNAMED: usize = 100;

/// Sets `within` on each finding whose group lies inside one that has a ruling.
pub fn find_wider_rulings(loadout: &Loadout, findings: &mut [Finding], rulings: &[&Acceptance]) {
    let rulings = Vec::from_iter(rulings.iter().filter(|ruling| ruling.rule == DESCRIPTION_OVERLAP.id));
    let mut groups = Vec::from_iter(findings.iter_mut().filter(|one| *one.rule == DESCRIPTION_OVERLAP));
    if rulings.is_empty() || groups.is_empty() {
        return;
    }
    let by_facts: FxHashMap<String, &[String]> =
        groups.par_iter().map(|group| (group.facts.fingerprint(), group.facts.members())).collect();
    let search = Search::new(loadout);
    let with_members = |ruling: &&&Acceptance| {
        let members = match by_facts.get(&ruling.fingerprint) {
            _ if !ruling.members.is_empty() => ruling.members.clone(),
            Some(members) => members.to_vec(),
            None => search.members_of(ruling)?,
        };
        Some(Acceptance { members, ..Acceptance::clone(ruling) })
    };
    let ruled: Vec<Acceptance> = rulings.iter().filter_map(with_members).collect();
    let mut holders: FxHashMap<&str, Vec<&Acceptance>> = FxHashMap::default();
    for ruling in &ruled {
        ruling.members.iter().for_each(|member| holders.entry(member).or_default().push(ruling));
    }
    for group in &mut groups {
        let members = group.facts.members();
        let candidates = members.first().and_then(|first| holders.get(first.as_str())).into_iter().flatten();
        let wider = candidates.filter(|ruling| holds_all(&ruling.members, members));
        // The narrowest ruling is the most particular word on the group.
        let nearest = wider.min_by_key(|ruling| (ruling.members.len(), std::cmp::Reverse(ruling.date)));
        group.within = nearest.copied().map(|Acceptance { name, fingerprint, members, .. }| RuledGroup {
            name: name.clone(),
            fingerprint: fingerprint.clone(),
            members: members.clone(),
        });
    }
}

/// Both are sorted. Copies have one fingerprint, so each needs an entry of its own.
fn holds_all(whole: &[String], part: &[String]) -> bool {
    let mut whole = whole.iter();
    part.iter().all(|member| whole.any(|other| other == member))
}

/// Finds the members of an older ruling, which has only a name such as `a / b / +4` and one fingerprint of all
/// their files. The components that are most like `a` and `b` are tried until that fingerprint comes out.
struct Search<'a> {
    components: &'a [Loaded],
    by_name: OnceCell<FxHashMap<String, Vec<usize>>>,
    stems: OnceCell<Vec<FxHashSet<String>>>,
    digests: Vec<OnceCell<Vec<String>>>,
}

impl<'a> Search<'a> {
    fn new(Loadout { components, .. }: &'a Loadout) -> Search<'a> {
        let digests = components.iter().map(|_| OnceCell::new()).collect();
        Search { components, by_name: OnceCell::new(), stems: OnceCell::new(), digests }
    }

    fn members_of(&self, ruling: &Acceptance) -> Option<Vec<String>> {
        let (names, unnamed) = clusters::named_in(&ruling.name);
        if names.len() < 2 || unnamed > MOST_UNNAMED {
            return None;
        }
        let mut starts = vec![Vec::new()];
        for name in names {
            let namesakes = self.by_name().get(name)?;
            let longer = |start: &Vec<usize>| {
                Vec::from_iter(namesakes.iter().map(|&one| [&start[..], &[one]].concat()))
            };
            starts = starts.iter().flat_map(longer).take(MOST_TRIES.isqrt()).collect();
        }
        let among = |named: &[usize], spare: usize| {
            let pool = if unnamed == 0 { Vec::new() } else { self.nearest(named, unnamed + spare) };
            let tried = choices(pool.len(), unnamed).take(MOST_TRIES / starts.len());
            tried
                .map(|choice| Vec::from_iter(named.iter().copied().chain(choice.iter().map(|&at| pool[at]))))
                .find(|members| self.was_ruled_on(members, ruling))
        };
        let members = SPARE.iter().find_map(|&spare| starts.iter().find_map(|named| among(named, spare)))?;
        let sides = Vec::from_iter(members.iter().map(|&one| &self.components[one]));
        Some(wording::facts(&DESCRIPTION_OVERLAP, &sides).members().to_vec())
    }

    fn was_ruled_on(&self, members: &[usize], ruling: &Acceptance) -> bool {
        let digests = |&one: &usize| {
            self.digests[one].get_or_init(|| wording::every_digest(&self.components[one].file.document))
        };
        let files: Vec<&Vec<String>> = members.iter().map(digests).collect();
        let mut forms = Vec::from_iter(
            (0..files[0].len()).map(|form| Vec::from_iter(files.iter().map(|file| &*file[form]))),
        );
        // For most files the first few forms are one text.
        forms.dedup();
        forms.into_iter().any(|mut digests| {
            digests.sort_unstable();
            let fingerprint = text::fingerprint(&digests.join(" "));
            fingerprint == ruling.fingerprint || Some(fingerprint) == ruling.gist
        })
    }

    fn by_name(&self) -> &FxHashMap<String, Vec<usize>> {
        self.by_name.get_or_init(|| {
            let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
            for (index, one) in self.components.iter().enumerate() {
                for name in FxHashSet::from_iter([one.name.clone(), wording::former_name(one)]) {
                    by_name.entry(name).or_default().push(index);
                }
            }
            by_name
        })
    }

    /// Up to `count` other components, each the closest to `named` or to one before it, as groups once grew.
    fn nearest(&self, named: &[usize], count: usize) -> Vec<usize> {
        let stems = self.stems.get_or_init(|| {
            let words = |one: &Loaded| {
                let text = texts::of_document("", one.short_name(), &one.file.document);
                format!("{} {} {}", text.name, text.description, text.wordings.join(" "))
            };
            self.components.par_iter().map(|one| rank::stems(&words(one)).into_iter().collect()).collect()
        });
        let likeness = |a: usize, b: usize| {
            let shared = stems[a].intersection(&stems[b]).count() as f64;
            shared / ((stems[a].len() * stems[b].len()) as f64).sqrt().max(1.0)
        };
        let is_agent = self.components[named[0]].is_agent();
        let is_possible = |one: &usize| !named.contains(one) && self.components[*one].is_agent() == is_agent;
        let closeness = |one| named.iter().map(|&member| likeness(one, member)).fold(0.0, f64::max);
        let mut rest: Vec<(f64, usize)> =
            (0..self.components.len()).filter(is_possible).map(|one| (closeness(one), one)).collect();
        rest.sort_by(|a, b| b.0.total_cmp(&a.0));
        rest.truncate(4 * count);
        let mut found = Vec::new();
        while found.len() < count
            && let Some(best) = (0..rest.len()).min_by(|&a, &b| rest[b].0.total_cmp(&rest[a].0))
        {
            let (_, next) = rest.remove(best);
            rest.iter_mut().for_each(|(closest, one)| *closest = closest.max(likeness(*one, next)));
            found.push(next);
        }
        found
    }
}

/// Every way to choose `size` of the first `count` numbers, those with the lowest numbers first.
fn choices(count: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors((size <= count).then(|| Vec::from_iter(0..size)), move |last| {
        let has_room = |&at: &usize| last[at] + 1 < last.get(at + 1).copied().unwrap_or(count);
        let at = (0..size).find(has_room)?;
        Some((0..at).chain([last[at] + 1]).chain(last[at + 1..].iter().copied()).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn choices_reach_further_only_once_the_nearer_ones_are_spent() {
        assert_eq!(Vec::from_iter(choices(4, 2)), [[0, 1], [0, 2], [1, 2], [0, 3], [1, 3], [2, 3]]);
        assert_eq!((choices(0, 0).count(), choices(1, 2).count()), (1, 0));
    }
}
