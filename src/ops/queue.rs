//! What the screen puts before a person.

use rustc_hash::FxHashSet;

use super::Workspace;
use crate::audit::overlap::rules::NEW_OVERLAP;
use crate::audit::overlap::{Candidate, Ranking, Scored};

#[derive(Clone, Debug, Default)]
pub struct Queue {
    /// Each has a component and no row.
    pub candidates: Vec<Candidate>,
    /// Unruled pairs at or over the threshold that only `top_k` left out.
    pub beyond_top_k: usize,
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
        let mut detection = workspace.detect(scored, ranking);
        detection.candidates.retain(Candidate::is_open);
        let mut queue = Queue { candidates: detection.candidates, beyond_top_k: detection.beyond_top_k };
        let rules = workspace.settings.gate;
        let covers_gate = scored.scorer == gate.scorer
            && ranking.threshold <= rules.threshold
            && ranking.top_k > 0
            && queue.beyond_top_k == 0;
        let Some(store) = workspace.store.as_ref().filter(|_| !covers_gate) else { return queue };

        let overlaps = store.backlog().filter(|entry| entry.rule == NEW_OVERLAP.id);
        let backlog: FxHashSet<&str> = overlaps.map(|entry| entry.name.as_str()).collect();
        let listed: FxHashSet<_> = queue.candidates.iter().map(|one| (one.surface, one.component)).collect();
        for failing in workspace.detect(gate, rules).candidates.into_iter().filter(Candidate::is_open) {
            if listed.contains(&(failing.surface, failing.component))
                || failing.pair.finding_names().iter().any(|name| backlog.contains(name.as_str()))
            {
                continue;
            }
            let sides = failing.surface.zip(failing.component);
            let score = sides.and_then(|(surface, component)| scored.score(surface, component));
            let in_cut = score.is_some_and(|score| score >= ranking.threshold);
            queue.beyond_top_k = queue.beyond_top_k.saturating_sub(usize::from(in_cut));
            queue.candidates.push(Candidate { score, in_cut, ..failing });
        }
        queue
    }
}
