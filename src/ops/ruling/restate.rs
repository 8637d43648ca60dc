//! Carries an acceptance of 0.1.0 over a change to baked text.
//!
//! That release hashed a collision's files whole, with whatever was baked into them then. Once that
//! text changes, nothing can tell that the rest has not, so the change itself has to put the facts in.

use rustc_hash::FxHashSet;

use crate::audit::collision;
use crate::host::claude::{Marketplace, repository};
use crate::model::{Acceptance, Place};
use crate::ops::rulings::Rulings;
use crate::ops::{Workspace, collisions};
use crate::store::{Plan, Store};

impl Workspace {
    /// Gives today's fingerprint to each acceptance that still holds and is about a file that `baking` changes,
    /// and its members to a group that lists none. Says whether there was any.
    pub(in crate::ops) fn restate_acceptances(&self, store: &mut Store, baking: &Plan) -> bool {
        let Workspace { settings, fleet, .. } = self;
        let is_on_a_collision =
            |ruling: &Acceptance| collision::rules::ALL.iter().any(|rule| rule.id == ruling.rule);
        if baking.is_empty() || self.installed.is_some() || !store.accepted().any(is_on_a_collision) {
            return false;
        }
        // A missing model is no reason to refuse a ruling, and `check` reports it.
        let Ok(ranker) = self.gate_ranker() else { return false };
        let loadout = repository::load(fleet, &Marketplace::load(fleet), &[]);
        let Ok(findings) = collisions::gate_findings(self, loadout, &ranker) else {
            return false;
        };
        let files: FxHashSet<_> =
            baking.changes.iter().map(|change| settings.repo.join(&change.path)).collect();
        let changes = |place: &Place| files.contains(&fleet.disk.real(&settings.repo.join(&place.path)));
        let accepted = Rulings::of(Some(store)).settle(findings).accepted;
        let (mut batch, mut has_changed) = (store.edit(), false);
        for (finding, ruling) in accepted {
            let (is_its_own, is_touched) = (ruling.covers(&finding), finding.places.iter().any(changes));
            let mut restated = ruling.clone();
            if is_its_own && is_touched {
                restated.fingerprint = finding.facts.fingerprint();
            }
            // In a wider group, the file that changes may be a member that no finding shows any more.
            let group = finding.within.filter(|group| group.fingerprint == ruling.fingerprint);
            if let Some(group) = group.filter(|_| is_touched || !is_its_own) {
                restated.members = group.members;
            }
            if restated != ruling {
                batch.put_acceptance(restated);
                has_changed = true;
            }
        }
        has_changed
    }
}
