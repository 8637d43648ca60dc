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

/// The most that dismissals can take from a score, for the purpose of ordering, and that verdicts can add.
const SINK: f64 = 0.2;
const RISE: f64 = 0.05;
/// Finding a pair's word takes reading both texts. Past this many of the latest rulings, and of the strongest
/// candidates, only the job counts.
const MOST_READ: usize = 300;

/// How the rulings on some pairs went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct RulingCounts {
    verdicts: usize,
    /// The verdicts on pairs that score no more than the candidate. One on a stronger pair says nothing for it.
    lifting: usize,
    dismissals: usize,
}

/// Rulings on pairs that are alike.
#[derive(Default)]
struct AlikeRulings {
    /// The score of each pair with a verdict, the lowest first.
    verdicts: Vec<f64>,
    dismissals: usize,
}

impl AlikeRulings {
    fn tally(&self, score: f64) -> RulingCounts {
        let lifting = self.verdicts.partition_point(|&ruled| ruled <= score);
        RulingCounts { verdicts: self.verdicts.len(), lifting, dismissals: self.dismissals }
    }
}

impl RulingCounts {
    /// Between `-SINK` and `RISE`. One ruling counts for half of what many that agree do.
    fn lean(self) -> f64 {
        (RISE * self.lifting as f64 - SINK * self.dismissals as f64)
            / (self.verdicts + self.dismissals + 1) as f64
    }
}

/// The rulings that bear on one candidate.
#[derive(Clone, Debug, PartialEq)]
pub struct Precedent {
    on_job: RulingCounts,
    /// Those of `on_job` that were matched on `word` too.
    on_word: RulingCounts,
    word: String,
}

impl Precedent {
    /// What to add to the candidate's score when ordering.
    pub fn shift(&self) -> f64 {
        (self.on_job.lean() + self.on_word.lean()) / 2.0
    }
}

impl fmt::Display for Precedent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rises = self.shift() > 0.0;
        let is_by_word = self.on_word.lean() * self.shift() > 0.0;
        let RulingCounts { verdicts, dismissals, .. } = if is_by_word { self.on_word } else { self.on_job };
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
        let verdicts = verdicts.map(|row| (&row.recheck.verified, row.pair(), Some(row.verdict)));
        let dismissals = store.dismissals().map(|it| (&it.date, it.pair(), None));
        let mut rulings = Vec::from_iter(verdicts.chain(dismissals).filter_map(|(date, pair, verdict)| {
            let pair = resolver.current(&pair);
            Some((date, job(&pair).filter(|job| asked.contains(job))?, pair, verdict))
        }));
        rulings.sort_by_key(|&(date, ..)| Reverse(date));
        let read = |(place, (_, job, pair, verdict)): (usize, (_, _, Pair, Option<Verdict>))| {
            let score = verdict.map(|_| Candidate::of(resolver, scored, &pair).score.unwrap_or(0.0));
            (job, word(place, &pair).map(|word| rank::stems(&word)), score)
        };
        let rulings: Vec<_> = rulings.into_par_iter().enumerate().map(read).collect();
        // By job alone, and by job and word.
        let mut alike: FxHashMap<(&str, Option<Vec<String>>), AlikeRulings> = FxHashMap::default();
        for (job, stems, score_of_verdict) in rulings {
            for stems in [None].into_iter().chain(stems.map(Some)) {
                let rulings = alike.entry((job, stems)).or_default();
                rulings.verdicts.extend(score_of_verdict);
                rulings.dismissals += usize::from(score_of_verdict.is_none());
            }
        }
        alike.values_mut().for_each(|rulings| rulings.verdicts.sort_by(f64::total_cmp));

        open.retain(|one| job(&one.pair).is_some_and(|job| alike.contains_key(&(job, None))));
        open.sort_by(|a, b| b.score.unwrap_or(0.0).total_cmp(&a.score.unwrap_or(0.0)));
        let precedent = |(place, candidate): (usize, &Candidate)| {
            let job = job(&candidate.pair)?;
            let tally = |stems| Some(alike.get(&(job, stems))?.tally(candidate.score.unwrap_or(0.0)));
            let (on_job, word) = (tally(None)?, word(place, &candidate.pair).unwrap_or_default());
            let on_word = tally(Some(rank::stems(&word))).unwrap_or_default();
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
