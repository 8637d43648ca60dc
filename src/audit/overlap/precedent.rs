//! Orders open candidates by what this repository has ruled on pairs like them. No score changes, and no gate looks here.
//!
//! A ruling bears on a candidate if their built-ins do one job, and twice over if the two pairs also share their
//! most telling word. `reference/triage.md` has the measurements.

use std::cmp::Reverse;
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
/// Finding a pair's word takes reading both texts. Past this many of the latest rulings, and of the strongest
/// candidates, only the job counts.
const MOST_READ: usize = 300;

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
        let mut open =
            Vec::from_iter(candidates.iter().filter(|one| one.is_open() && one.resurfaced.is_none()));
        let names: FxHashSet<&str> =
            resolver.inventory.surfaces.iter().map(|one| one.name.as_str()).collect();
        let jobs: FxHashMap<&str, &str> =
            names.iter().map(|&name| (name, rank::job(name).unwrap_or(name))).collect();
        let job = |pair: &Pair| jobs.get(pair.native.as_str()).copied();
        let asked: FxHashSet<&str> = open.iter().filter_map(|one| job(&one.pair)).collect();
        let word = |place: usize, pair: &Pair| {
            let (surface, component) = (place < MOST_READ).then(|| resolver.positions(pair))?;
            scored.why(surface?, component?).words.into_iter().next()
        };

        let verdicts = store.rows().filter(|row| row.verdict != Verdict::Defer);
        let verdicts =
            verdicts.map(|row| (&row.recheck.verified, row.pair(), Tally { verdicts: 1, dismissals: 0 }));
        let dismissals =
            store.dismissals().map(|it| (&it.date, it.pair(), Tally { verdicts: 0, dismissals: 1 }));
        let mut rulings = Vec::from_iter(verdicts.chain(dismissals).filter_map(|(date, pair, tally)| {
            let pair = resolver.current(&pair);
            Some((date, job(&pair).filter(|job| asked.contains(job))?, pair, tally))
        }));
        rulings.sort_by_key(|&(date, ..)| Reverse(date));
        let read =
            |(place, (_, job, pair, tally))| (job, word(place, &pair).map(|word| rank::stems(&word)), tally);
        let rulings: Vec<_> = rulings.into_par_iter().enumerate().map(read).collect();
        // By job alone, and by job and word.
        let mut tallies: FxHashMap<(&str, Option<Vec<String>>), Tally> = FxHashMap::default();
        for (job, stems, ruling) in rulings {
            for stems in [None].into_iter().chain(stems.map(Some)) {
                let tally = tallies.entry((job, stems)).or_default();
                tally.verdicts += ruling.verdicts;
                tally.dismissals += ruling.dismissals;
            }
        }

        open.retain(|one| job(&one.pair).is_some_and(|job| tallies.contains_key(&(job, None))));
        open.sort_by(|a, b| b.score.unwrap_or(0.0).total_cmp(&a.score.unwrap_or(0.0)));
        let precedent = |(place, candidate): (usize, &Candidate)| {
            let job = job(&candidate.pair)?;
            let (on_job, word) =
                (*tallies.get(&(job, None))?, word(place, &candidate.pair).unwrap_or_default());
            let on_word = tallies.get(&(job, Some(rank::stems(&word)))).copied().unwrap_or_default();
            let precedent = Precedent { on_job, on_word, word };
            (precedent.shift() != 0.0).then(|| (candidate.pair.clone(), precedent))
        };
        Precedents(open.into_par_iter().enumerate().filter_map(precedent).collect())
    }

    pub fn of(&self, pair: &Pair) -> Option<&Precedent> {
        self.0.get(pair)
    }

    /// What candidates are ordered by, the highest first.
    pub fn priority(&self, candidate: &Candidate) -> f64 {
        candidate.score.unwrap_or(0.0) + self.of(&candidate.pair).map_or(0.0, Precedent::shift)
    }
}
