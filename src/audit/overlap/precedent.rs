//! Orders open candidates by what this repository has ruled on pairs like them. No score changes, and no gate looks here.
//!
//! A ruling bears on a candidate if their built-ins do one job, and twice over if the two pairs also share their
//! most telling word. `reference/triage.md` has the measurements.

use std::fmt;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::Candidate;
use super::resolver::PairResolver;
use super::scored::Scored;
use crate::model::{Pair, Verdict};
use crate::rank;
use crate::store::Store;
use crate::sys::text;

/// The most that rulings can add to a score, or take from it, for the purpose of ordering.
const WEIGHT: f64 = 0.2;

/// How the rulings on some pairs went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Tally {
    verdicts: usize,
    dismissals: usize,
}

impl Tally {
    /// Between -1 and 1. One ruling counts for half of what many that agree do.
    fn lean(self) -> f64 {
        (self.verdicts as f64 - self.dismissals as f64) / (self.verdicts + self.dismissals + 1) as f64
    }
}

/// The rulings that bear on one candidate.
#[derive(Clone, Debug, PartialEq)]
pub struct Precedent {
    on_job: Tally,
    /// Those of `on_job` that were matched on `word` too.
    on_word: Tally,
    word: String,
}

impl Precedent {
    /// What to add to the candidate's score when ordering.
    pub fn shift(&self) -> f64 {
        WEIGHT * (self.on_job.lean() + self.on_word.lean()) / 2.0
    }
}

impl fmt::Display for Precedent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rises = self.shift() > 0.0;
        let is_by_word = self.on_word.lean() * self.shift() > 0.0;
        let Tally { verdicts, dismissals } = if is_by_word { self.on_word } else { self.on_job };
        let (way, did, count) =
            if rises { ("up", "gave a verdict on", verdicts) } else { ("down", "dismissed", dismissals) };
        let of = if count < verdicts + dismissals { format!("{count} of ") } else { String::new() };
        write!(f, "Moved {way}: you {did} {of}{} for this job", text::count(verdicts + dismissals, "pair"))?;
        if is_by_word { write!(f, ", also matched on “{}”", self.word) } else { Ok(()) }
    }
}

/// The precedent of each candidate that rulings move.
#[derive(Clone, Debug, Default)]
pub struct Precedents(FxHashMap<Pair, Precedent>);

impl Precedents {
    pub fn find(
        resolver: &PairResolver,
        scored: &Scored,
        store: Option<&Store>,
        candidates: &[Candidate],
    ) -> Self {
        let Some(store) = store else { return Precedents::default() };
        // A dismissal that came back has its own history, which says more than that of others.
        let open = Vec::from_iter(candidates.iter().filter(|one| one.is_open() && one.resurfaced.is_none()));
        let names: FxHashSet<&str> =
            resolver.inventory.surfaces.iter().map(|one| one.name.as_str()).collect();
        let jobs: FxHashMap<&str, &str> =
            names.iter().map(|&name| (name, rank::job(name).unwrap_or(name))).collect();
        let job = |pair: &Pair| jobs.get(pair.native.as_str()).copied();
        let asked: FxHashSet<&str> = open.iter().filter_map(|one| job(&one.pair)).collect();
        let word = |pair: &Pair| {
            let (surface, component) = resolver.positions(pair);
            scored.why(surface?, component?).words.into_iter().next()
        };

        let verdicts = store.rows().filter(|row| row.verdict != Verdict::Defer);
        let rulings = (verdicts.map(|row| (row.pair(), Tally { verdicts: 1, dismissals: 0 })))
            .chain(store.dismissals().map(|it| (it.pair(), Tally { verdicts: 0, dismissals: 1 })));
        let read = |(pair, tally): (Pair, Tally)| {
            let pair = resolver.current(&pair);
            let job = job(&pair).filter(|job| asked.contains(job))?;
            Some((job, word(&pair).map(|word| rank::stems(&word)), tally))
        };
        let rulings: Vec<_> = Vec::from_iter(rulings).into_par_iter().filter_map(read).collect();
        // By job alone, and by job and word.
        let mut tallies: FxHashMap<(&str, Option<Vec<String>>), Tally> = FxHashMap::default();
        for (job, stems, ruling) in rulings {
            for stems in [None].into_iter().chain(stems.map(Some)) {
                let tally = tallies.entry((job, stems)).or_default();
                tally.verdicts += ruling.verdicts;
                tally.dismissals += ruling.dismissals;
            }
        }

        let precedent = |candidate: &Candidate| {
            let job = job(&candidate.pair)?;
            let (on_job, word) = (*tallies.get(&(job, None))?, word(&candidate.pair).unwrap_or_default());
            let on_word = tallies.get(&(job, Some(rank::stems(&word)))).copied().unwrap_or_default();
            let precedent = Precedent { on_job, on_word, word };
            (precedent.shift() != 0.0).then(|| (candidate.pair.clone(), precedent))
        };
        Precedents(open.into_par_iter().filter_map(precedent).collect())
    }

    pub fn of(&self, pair: &Pair) -> Option<&Precedent> {
        self.0.get(pair)
    }

    /// What candidates are ordered by, the highest first.
    pub fn priority(&self, candidate: &Candidate) -> f64 {
        candidate.score.unwrap_or(0.0) + self.of(&candidate.pair).map_or(0.0, Precedent::shift)
    }
}
