//! Carries an acceptance of 0.1.0 over a change to baked text.
//!
//! That release hashed a collision's files whole, with whatever was baked into them then. Once that
//! text changes, nothing can tell that the rest has not, so the change itself has to put the facts in.

use crate::audit::{Settled, collision};
use crate::model::{Acceptance, Place};
use crate::ops::{Workspace, collisions, ranking};
use crate::store::{Plan, Store};

impl Workspace {
    /// Rests on today's facts each acceptance in `store` that holds, and is about a file that `baking` changes.
    pub(in crate::ops) fn restate_acceptances(&self, store: &mut Store, baking: &Plan) {
        let Workspace { settings, fleet, inventory, .. } = self;
        let is_on_a_collision =
            |ruling: &Acceptance| collision::rules::ALL.iter().any(|rule| rule.id == ruling.rule);
        if baking.is_empty() || !store.accepted().any(is_on_a_collision) {
            return;
        }
        // A missing model is no reason to refuse a ruling, and `check` reports it.
        let Ok(findings) = ranking::ranker(settings, settings.gate.scorer)
            .and_then(|(ranker, _)| collisions::repository_findings(settings, fleet, inventory, &ranker))
        else {
            return;
        };
        let changes = |place: &Place| {
            let file = settings.repo.join(&place.path);
            baking.changes.iter().any(|change| settings.repo.join(&change.path) == file)
        };
        for (finding, ruling) in Settled::new(findings, store.accepted(), []).accepted {
            let fingerprint = finding.facts.fingerprint();
            if fingerprint != ruling.fingerprint && finding.places.iter().any(changes) {
                store.put_acceptance(Acceptance { fingerprint, ..ruling });
            }
        }
    }
}
