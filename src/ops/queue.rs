//! What the screen puts before a person.

use rustc_hash::FxHashSet;

use super::Workspace;
use crate::audit::overlap::recheck::RulingStatus;
use crate::audit::overlap::rules::{NEW_OVERLAP, RECHECK_DUE};
use crate::audit::overlap::{Candidate, Detection, Precedents, Ranking, Scored};
use crate::store::Store;

#[derive(Clone, Debug, Default)]
pub struct Queue {
    /// Each has a component and no row.
    pub candidates: Vec<Candidate>,
    /// The rows whose two sides are no longer what was ruled on.
    pub due: Vec<RulingStatus>,
    /// Unruled pairs at or over the threshold that only `top_k` left out.
    pub beyond_top_k: usize,
    /// What orders the candidates, beside their scores.
    pub precedents: Precedents,
}

impl Ranking {
    /// Goes down to two thirds of the threshold, with no cut for each surface.
    pub fn with_long_tail(self) -> Ranking {
        Ranking { threshold: self.threshold * (2.0 / 3.0), top_k: usize::MAX, ..self }
    }
}

impl Queue {
    /// The candidates by `scored` and `ranking`, and whatever else would fail the gate.
    /// `gate` holds the scores by the gate's scorer; it may be `scored` itself.
    pub fn of(workspace: &Workspace, scored: &Scored, ranking: Ranking, gate: &Scored) -> Queue {
        let Detection { mut candidates, beyond_top_k, .. } = workspace.detect(scored, ranking);
        candidates.retain(Candidate::is_open);
        let severities = &workspace.settings.severities;
        let mut due = if severities.is_off(&RECHECK_DUE) { Vec::new() } else { workspace.standings() };
        due.retain(RulingStatus::is_due);
        let mut queue = Queue { candidates, due, beyond_top_k, precedents: Precedents::default() };
        queue.add_failing(workspace, scored, ranking, gate);
        if queue.beyond_top_k > 0 {
            queue.complete_cases(workspace, scored, ranking);
        }
        queue.candidates.retain(|one| !severities.is_off(one.rule()));
        if severities.is_off(&NEW_OVERLAP) {
            queue.beyond_top_k = 0;
        }
        queue.precedents =
            Precedents::find(&workspace.resolver(), scored, workspace.store.as_ref(), &queue.candidates);
        queue
    }

    /// With no store yet too, unless a cut was asked for: the first ruling should not make the queue longer.
    fn add_failing(&mut self, workspace: &Workspace, scored: &Scored, ranking: Ranking, gate: &Scored) {
        let Workspace { settings, store, .. } = workspace;
        let covers_gate = scored.scorer == gate.scorer
            && ranking.threshold <= settings.gate.threshold
            && ranking.top_k > 0
            && self.beyond_top_k == 0;
        if covers_gate || (store.is_none() && settings.flags.top_k.is_some()) {
            return;
        }
        let overlaps = store.iter().flat_map(Store::backlog).filter(|entry| entry.rule == NEW_OVERLAP.id);
        let backlog: FxHashSet<&str> = overlaps.map(|entry| entry.name.as_str()).collect();
        let is_put_off =
            |one: &Candidate| one.pair.finding_names().iter().any(|name| backlog.contains(&**name));
        let is_excused = |one: &Candidate| {
            settings.severities.is_lenient(one.rule())
                || settings.gate.fail_threshold.is_some_and(|limit| one.is_weaker_than(limit))
        };
        let found = workspace.detect(gate, settings.gate).candidates.into_iter();
        self.add(found.filter(|one| !is_excused(one) && !is_put_off(one)), scored, ranking);
    }

    /// A component that is listed at all is listed with every built-in that it meets.
    fn complete_cases(&mut self, workspace: &Workspace, scored: &Scored, ranking: Ranking) {
        let due = self.due.iter().map(|standing| workspace.fleet.position(&standing.pair.component));
        let listed: FxHashSet<_> = self.candidates.iter().map(|one| one.component).chain(due).collect();
        let all = workspace.detect(scored, Ranking { top_k: usize::MAX, ..ranking }).candidates;
        self.add(all.into_iter().filter(|one| listed.contains(&one.component)), scored, ranking);
    }

    /// Those of `more` that are open and not listed yet, as `scored` has them.
    fn add(&mut self, more: impl Iterator<Item = Candidate>, scored: &Scored, ranking: Ranking) {
        let listed: FxHashSet<_> = self.candidates.iter().map(|one| (one.surface, one.component)).collect();
        for found in more.filter(|one| one.is_open() && !listed.contains(&(one.surface, one.component))) {
            let sides = found.surface.zip(found.component);
            let score = sides.and_then(|(surface, component)| scored.score(surface, component));
            let in_cut = score.is_some_and(|score| score >= ranking.threshold);
            self.beyond_top_k = self.beyond_top_k.saturating_sub(usize::from(in_cut));
            self.candidates.push(Candidate { score, in_cut, ..found });
        }
    }
}
