//! From scores, seeds and rulings to the list of candidates.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::candidate::{Candidate, Resurfaced};
use super::recheck;
use super::resolver::{PairResolver, PairSide};
use super::scored::Scored;
use crate::model::{Dismissal, Pair, ScorerChoice, Verdict};
use crate::store::Store;
use crate::store::pairs::Seed;

/// How candidates are found and cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ranking {
    pub scorer: ScorerChoice,
    pub threshold: f64,
    /// The most unruled pairs for one surface. 0 turns discovery off.
    pub top_k: usize,
    /// Under this score, a pair that nothing else speaks for fails no gate.
    pub fail_threshold: Option<f64>,
}

/// A pair that detection would have proposed, had it no row.
#[derive(Clone, Debug, PartialEq)]
pub struct Existing {
    pub pair: Pair,
    pub surface: usize,
    pub score: Option<f64>,
    pub verdict: Verdict,
}

/// A dismissal whose surface or component is gone.
#[derive(Clone, Debug, PartialEq)]
pub struct Orphan {
    pub dismissal: Dismissal,
    pub missing: Vec<PairSide>,
}

#[derive(Clone, Debug, Default)]
pub struct Detection {
    /// Seeds in file order, discovered pairs by surface and score, then other resurfaced dismissals.
    pub candidates: Vec<Candidate>,
    pub existing: Vec<Existing>,
    /// Dismissals that still hold.
    pub suppressed: Vec<Dismissal>,
    pub orphaned: Vec<Orphan>,
    /// Unruled pairs at or over the threshold that only `top_k` left out.
    pub beyond_top_k: usize,
    /// Unruled pairs that are left out because their built-in is ignored.
    pub ignored: usize,
}

/// What the store and the seeds say of each pair, under the name that the pair has today.
#[derive(Default)]
struct Ruled {
    rows: FxHashMap<Pair, Verdict>,
    dismissed: FxHashSet<Pair>,
    seeded: FxHashSet<Pair>,
    resurfaced: FxHashMap<Pair, Box<Resurfaced>>,
    /// The indices of every ruled or seeded pair, so that a pair past `top_k` is skipped without building a `Pair`.
    known: FxHashSet<(usize, usize)>,
}

impl Detection {
    pub fn find(
        resolver: &PairResolver,
        scored: &Scored,
        store: Option<&Store>,
        seeds: &[Seed],
        ranking: Ranking,
    ) -> Detection {
        let mut detection = Detection::default();
        let seeded = seeds.iter().map(|seed| resolver.current(&seed.pair)).collect();
        let mut ruled = Ruled { seeded, ..Ruled::default() };
        if let Some(store) = store {
            detection.sort_rulings(resolver, store, &mut ruled);
        }
        let Ruled { rows, dismissed, seeded, resurfaced, .. } = &ruled;
        let named = rows.keys().chain(dismissed).chain(resurfaced.keys()).chain(seeded);
        let positions = named.map(|pair| resolver.positions(pair));
        ruled.known = positions.filter_map(|(surface, component)| surface.zip(component)).collect();
        let mut discovered = Vec::new();
        if ranking.top_k > 0 {
            discovered = detection.discover(resolver, scored, &ruled, ranking);
        }
        let seeds_found = discovered.extract_if(.., |found| ruled.seeded.contains(&found.pair));
        let mut also_found: FxHashMap<_, _> = seeds_found.map(|found| (found.pair.clone(), found)).collect();
        let mut listed = FxHashSet::default();
        for seed in seeds {
            let named = Candidate::of(resolver, scored, &seed.pair);
            if !ruled.dismissed.contains(&named.pair) && listed.insert(named.pair.clone()) {
                detection.candidates.push(Candidate {
                    store_verdict: ruled.rows.get(&named.pair).copied(),
                    seed: Some(Box::new(seed.clone())),
                    ..also_found.remove(&named.pair).unwrap_or(named)
                });
            }
        }
        detection.candidates.append(&mut discovered);

        if !ruled.resurfaced.is_empty() {
            for candidate in &mut detection.candidates {
                candidate.resurfaced = ruled.resurfaced.remove(&candidate.pair);
            }
        }
        // These missed the cut.
        for (pair, resurfaced) in BTreeMap::from_iter(ruled.resurfaced) {
            let candidate = Candidate::of(resolver, scored, &pair);
            detection.candidates.push(Candidate { resurfaced: Some(resurfaced), ..candidate });
        }
        let ignored = detection.candidates.extract_if(.., |one| resolver.ignores(&one.pair.native));
        detection.ignored = ignored.filter(Candidate::is_open).count();
        detection
    }

    /// The candidates that wait for a person.
    pub fn open(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|candidate| candidate.is_open())
    }

    fn sort_rulings(&mut self, resolver: &PairResolver, store: &Store, ruled: &mut Ruled) {
        ruled.rows = store.rows().map(|row| (resolver.current(&row.pair()), row.verdict)).collect();
        for dismissal in store.dismissals() {
            let pair = resolver.current(&dismissal.pair());
            if ruled.rows.contains_key(&pair) || resolver.is_dormant(&pair) {
                continue;
            }
            let (surface, component) = (resolver.surface(&pair), resolver.component(&pair));
            let absent = [(PairSide::Native, surface.is_none()), (PairSide::Component, component.is_none())];
            let missing: Vec<PairSide> =
                absent.into_iter().filter_map(|(side, absent)| absent.then_some(side)).collect();
            let changes = recheck::of_dismissal(dismissal, surface, component);
            let is_too_new = surface.is_none() && resolver.inventory.is_older_than(&pair.native);
            if !missing.is_empty() && !ruled.seeded.contains(&pair) && !is_too_new {
                self.orphaned.push(Orphan { dismissal: dismissal.clone(), missing });
            } else if changes.is_empty() || resolver.ignores(&pair.native) {
                self.suppressed.push(dismissal.clone());
                ruled.dismissed.insert(pair);
            } else {
                ruled.resurfaced.insert(pair, Box::new(Resurfaced { dismissal: dismissal.clone(), changes }));
            }
        }
    }

    fn discover(
        &mut self,
        resolver: &PairResolver,
        scored: &Scored,
        ruled: &Ruled,
        ranking: Ranking,
    ) -> Vec<Candidate> {
        let by_name = components_by_name(resolver);
        let mut surfaces: Vec<_> = resolver.inventory.surfaces.iter().enumerate().collect();
        surfaces.sort_by_key(|(_, surface)| &surface.name);

        let mut discovered = Vec::new();
        for (index, surface) in surfaces {
            let spellings = surface.spellings().filter_map(|name| by_name.get(&name.to_lowercase()));
            let mut namesakes: Vec<usize> = spellings.flatten().copied().collect();
            namesakes.sort_unstable();
            namesakes.dedup();
            let above = scored.above(index, ranking.threshold);
            let mut below: Vec<_> = namesakes.iter().map(|&one| (one, scored.score(index, one))).collect();
            below.retain(|&(_, score)| score < Some(ranking.threshold));
            below.sort_by_key(|(_, score)| Reverse(score.map(f64::to_bits)));

            // An ignored built-in has no cut, so that all its pairs are counted.
            let mut room = if resolver.ignores(&surface.name) { usize::MAX } else { ranking.top_k };
            for (component, score) in
                above.iter().map(|&(component, score)| (component, Some(score))).chain(below)
            {
                let shared_name = namesakes.binary_search(&component).is_ok();
                if room == 0 && !shared_name && !ruled.known.contains(&(index, component)) {
                    self.beyond_top_k += 1;
                    continue;
                }
                let id = resolver.fleet.components[component].id.clone();
                let pair = Pair { native: surface.name.clone(), component: id, class: surface.class };
                if let Some(&verdict) = ruled.rows.get(&pair) {
                    if !ruled.seeded.contains(&pair) {
                        self.existing.push(Existing { pair, surface: index, score, verdict });
                    }
                    continue;
                }
                if ruled.dismissed.contains(&pair) {
                    continue;
                }
                let in_cut = room > 0 && score.is_some_and(|score| score >= ranking.threshold);
                room -= usize::from(in_cut);
                if in_cut || shared_name {
                    let candidate = Candidate::new(pair, Some(index), Some(component), score);
                    discovered.push(Candidate { in_cut, shared_name, ..candidate });
                }
            }
        }
        discovered
    }
}

/// Each component under its own name and its frontmatter name, in lower case.
fn components_by_name(resolver: &PairResolver) -> FxHashMap<String, Vec<usize>> {
    let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (index, component) in resolver.fleet.components.iter().enumerate() {
        for name in component.file.document.fields.text("name").iter().chain([&component.id.name]) {
            by_name.entry(name.to_lowercase()).or_default().push(index);
        }
    }
    by_name
}
