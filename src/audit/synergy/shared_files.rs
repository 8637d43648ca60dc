//! Files that components of several plugins change. One file is one risk, however many change it.

use rustc_hash::FxHashSet;

use super::files::{Access, MOST_AT_A_PLACE, Places, Touch};
use super::pair::{self, Basis, Callee, Evidence, Link};
use super::pool::Pool;
use super::rules;
use crate::audit::grouping::group_pairs;
use crate::model::{Facts, Finding, Kind, Severity};
use crate::sys::text;

/// The files that one set of members all change.
pub struct SharedFiles {
    /// At least two, of two plugins.
    pub members: Vec<usize>,
    pub places: Vec<String>,
    pub evidence: Vec<Evidence>,
    /// Two plugins each write one of them whole, with no look at what is there.
    pub overwrites: bool,
}

pub fn find(pool: &Pool, places: &Places, links: &[Link]) -> Vec<SharedFiles> {
    let to_agent = |link: &&Link| pool.members[link.to].callee == Callee::Component(Kind::Agent);
    let calls = links.iter().filter(|link| link.basis == Basis::Call).filter(to_agent);
    let delegations: FxHashSet<(usize, usize)> = calls.map(|link| (link.from, link.to)).collect();
    let spans_plugins =
        |members: &[usize]| members.iter().any(|&other| pool.are_strangers(members[0], other));
    // Two components can each keep their own files in one folder.
    let files = places.iter().filter(|(place, _)| !place.ends_with('/'));
    let shared = files.filter_map(|(&place, here)| {
        let changes = here
            .iter()
            .filter(|&&(index, touch)| touch.access != Access::Read && pool.original(index) == index);
        let mut changes: Vec<(usize, &Touch)> = changes.copied().collect();
        changes.dedup_by_key(|&mut (index, _)| index);
        // A caller's "write" may be only the prompt for the agent that does the writing.
        let others: Vec<usize> = changes.iter().map(|&(index, _)| index).take(MOST_AT_A_PLACE).collect();
        changes.retain(|&(index, _)| !others.iter().any(|&other| delegations.contains(&(index, other))));
        let members: Vec<usize> = changes.iter().map(|&(index, _)| index).collect();
        let careful = here.iter().filter(|(_, touch)| touch.access != Access::Write);
        let careful: FxHashSet<usize> = careful.map(|&(index, _)| index).collect();
        let blind: Vec<usize> = members.iter().copied().filter(|index| !careful.contains(index)).collect();
        spans_plugins(&members).then(|| (members, (place, changes, spans_plugins(&blind))))
    });
    let merged = group_pairs(shared).into_iter().map(|(members, files)| {
        let changes = files.iter().flat_map(|(_, changes, _)| changes);
        SharedFiles {
            members,
            places: files.iter().map(|(place, ..)| (*place).to_owned()).collect(),
            evidence: changes
                .map(|&(index, touch)| touch.cite(&pool.members[index], Basis::SharedWrite))
                .collect(),
            overwrites: files.iter().any(|&(.., overwrites)| overwrites),
        }
    });
    merged.collect()
}

impl SharedFiles {
    pub fn avoid(&self) -> String {
        let places = text::quoted(&self.places);
        let lead = if self.overwrites { "Tell" } else { "If they do not agree, tell" };
        format!("{lead} all but one of them to use another path than {places}, or commit between them.")
    }

    /// Its members two by two, where they are of different plugins.
    pub fn pairs(&self, pool: &Pool) -> impl Iterator<Item = (usize, usize)> {
        let members = &self.members[..self.members.len().min(MOST_AT_A_PLACE)];
        let later = move |(at, &a): (usize, &usize)| members[at + 1..].iter().map(move |&b| (a, b));
        members.iter().enumerate().flat_map(later).filter(|&(a, b)| pool.are_strangers(a, b))
    }

    /// `all` is this and every other set of the scan.
    pub fn finding(&self, pool: &Pool, all: &[SharedFiles]) -> Finding {
        let mut names: Vec<String> = self.members.iter().map(|&index| pool.members[index].label()).collect();
        names.sort();
        let (count, places) = (names.len(), text::quoted(&self.places));
        let who = if count == 2 { "Both".to_owned() } else { format!("All {count}") };
        let verb = if count == 2 { "write" } else { "change" };
        let (severity, detail) = match self.overwrites {
            true => (
                Severity::Warning,
                format!("{who} {verb} {places}, so the last to write it whole overwrites the others' work."),
            ),
            false => (
                Severity::Note,
                format!("{who} change {places}. That is fine if they agree on what it holds."),
            ),
        };
        // 0.1.0 had a finding for each two, on all the files that those two share. The first stands for them.
        let (a, b) = self.pairs(pool).next().unwrap_or((self.members[0], self.members[1]));
        let has_both = |other: &&SharedFiles| [a, b].iter().all(|one| other.members.contains(one));
        let mut between: Vec<&String> = all.iter().filter(has_both).flat_map(|other| &other.places).collect();
        between.sort();
        let facts = Facts::of(self.places.iter().chain(names.iter().filter(|_| count > 2)));
        let former = pair::name_of(&pool.members[a].former_label, &pool.members[b].former_label);
        let facts = between.into_iter().fold(facts, Facts::beside);
        let mut finding = Finding::new(&rules::SHARED_WRITE, names.join(" + "), facts, detail)
            .formerly(&rules::SHARED_WRITE, former)
            .fix(self.avoid())
            .severity(severity);
        finding.places = self.evidence.iter().map(|evidence| evidence.place.clone()).collect();
        finding
    }
}
