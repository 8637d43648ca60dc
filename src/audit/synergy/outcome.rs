//! What the synergy audit learnt, and how a person's decisions sort it.

use rustc_hash::FxHashMap;

use super::pair::{Chain, Standing};
use super::rules;
use super::scan::Scan;
use super::transplant::{Track, Transplant};
use crate::audit::Settled;
use crate::model::{Acceptance, Decision, Finding};

pub enum Pairing {
    Run(Box<Scan>),
    /// What is installed could not be read, so no pair was looked for.
    HarnessError(String),
    /// Only the tracks were asked for.
    NotAsked,
}

pub struct Synergy {
    pub pairing: Pairing,
    /// Empty with fewer than two to compare.
    pub tracks: Vec<Track>,
    pub transplants: Vec<Transplant>,
    /// The most pairs that a report proposes.
    pub top: usize,
    /// What stands between the names of a pair. `ScanRecord` looks for `↔` in Markdown.
    pub arrow: &'static str,
}

/// A scan's pairs by what has been decided about them.
#[derive(Default)]
pub struct SortedPairs<'a> {
    /// No more than `Synergy::top`: the discovered ones, then the wired.
    pub proposed: Vec<&'a Chain>,
    /// How many more there are to propose.
    pub beyond_top: usize,
    pub decided: Vec<(&'a Chain, &'a Acceptance)>,
    /// How many undecided pairs are not proposed, because nothing in them is new.
    pub held_back: usize,
}

impl SortedPairs<'_> {
    pub fn standing(&self, standing: Standing) -> impl Iterator<Item = &Chain> {
        self.proposed.iter().copied().filter(move |pair| pair.standing == standing)
    }

    pub fn kept(&self) -> impl Iterator<Item = &Chain> {
        self.decided.iter().filter(|(_, ruling)| ruling.decision != Decision::Rejected).map(|&(pair, _)| pair)
    }
}

impl Synergy {
    pub fn scan(&self) -> Option<&Scan> {
        if let Pairing::Run(scan) = &self.pairing { Some(scan) } else { None }
    }

    /// Whether `check` reports it too. A ruling on it then belongs in the repository's store.
    pub fn is_in_check(&self, finding: &Finding) -> bool {
        self.scan().is_some_and(|scan| scan.in_check.contains(&finding.subject))
    }

    /// Why no pair could be looked for.
    pub fn failure(&self) -> Option<String> {
        let Pairing::HarnessError(cause) = &self.pairing else { return None };
        Some(format!("harness-error: {cause}"))
    }

    pub fn sorted<'a>(&'a self, findings: &'a Settled) -> SortedPairs<'a> {
        let mut sorted = SortedPairs::default();
        let Some(scan) = self.scan() else { return sorted };
        let on_pairs = findings.accepted.iter().filter(|(finding, _)| is_pair(finding));
        let ruled: FxHashMap<&String, &Acceptance> =
            on_pairs.map(|(finding, ruling)| (&finding.subject, ruling)).collect();
        for pair in &scan.pairs {
            match ruled.get(&pair.name()) {
                Some(ruling) => sorted.decided.push((pair, ruling)),
                None if pair.standing == Standing::Clashing => {}
                None if scan.not_new.contains(&pair.name()) => sorted.held_back += 1,
                None if sorted.proposed.len() == self.top => sorted.beyond_top += 1,
                None => sorted.proposed.push(pair),
            }
        }
        sorted
    }

    /// `findings` less the pairs themselves.
    pub fn risks(findings: &Settled) -> Settled {
        let mut risks = findings.clone();
        risks.retain(|finding| !is_pair(finding));
        risks
    }

    /// For formats that hold only findings: the open risks, then each proposed pair as a note.
    pub fn open_findings(&self, findings: &Settled) -> Vec<Finding> {
        let proposed = self.sorted(findings).proposed.into_iter().map(Chain::finding);
        Synergy::risks(findings).open.into_iter().chain(proposed).collect()
    }

    pub fn transplant_status(&self) -> String {
        match self.tracks.len() {
            0 => "skipped (fewer than 2 tracks)".to_owned(),
            _ => format!("run ({} pairs)", self.transplants.len()),
        }
    }
}

fn is_pair(finding: &Finding) -> bool {
    *finding.rule == rules::PAIR
}
