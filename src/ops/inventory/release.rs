//! What a release of Claude Code means for one repository.

use std::sync::Arc;

use crate::model::{ComponentId, Pair, Scorer, Surface, Verdict};
use crate::native::{self, Diff, Inventory};
use crate::ops::Workspace;
use crate::rank::RankError;
use crate::repo::Fleet;

/// What ties one of our components to a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tie {
    Row(Verdict),
    Dismissal,
    /// Nobody has ruled on it. There is no score where the two only share a name.
    Candidate(Option<f64>),
}

#[derive(Clone, Debug)]
pub struct Touch {
    /// As the store or the detection names it.
    pub pair: Pair,
    pub tie: Tie,
}

#[derive(Clone, Debug)]
pub struct Release {
    pub old: Inventory,
    pub new: Inventory,
    pub diff: Diff,
    pub fleet: Arc<Fleet>,
    pub scorer: Scorer,
    /// Every ruling, then every candidate under the new inventory.
    ties: Vec<Touch>,
}

impl Release {
    /// Candidates are found as the gate finds them, so these are the ones that it will ask about.
    pub fn between(workspace: &Workspace, old: Inventory, new: Inventory) -> Result<Release, RankError> {
        let after = Workspace { inventory: Arc::new(new.clone()), ..workspace.clone() };
        let (scored, _) = after.score(after.settings.gate.scorer)?;
        let detection = after.detect(&scored, after.settings.gate);

        let mut ties = Vec::new();
        if let Some(store) = &workspace.store {
            ties.extend(store.rows().map(|row| Touch { pair: row.pair(), tie: Tie::Row(row.verdict) }));
            ties.extend(
                store.dismissals().map(|dismissal| Touch { pair: dismissal.pair(), tie: Tie::Dismissal }),
            );
        }
        let unruled = detection
            .open()
            .filter(|candidate| candidate.resurfaced.is_none() && candidate.surface.is_some());
        ties.extend(
            unruled.map(|candidate| Touch {
                pair: candidate.pair.clone(),
                tie: Tie::Candidate(candidate.score),
            }),
        );
        Ok(Release {
            diff: native::diff(&old, &new),
            fleet: Arc::clone(&workspace.fleet),
            scorer: scored.scorer,
            old,
            new,
            ties,
        })
    }

    /// Our components that a change from `old` to `new` bears on. An added surface has no `old`,
    /// and a removed one no `new`.
    pub fn touches<'a>(
        &'a self,
        old: Option<&'a Surface>,
        new: Option<&'a Surface>,
    ) -> impl Iterator<Item = &'a Touch> {
        self.ties.iter().filter(move |Touch { pair, tie }| {
            let names = |surface: &Surface| {
                surface.class == pair.class && surface.spellings().any(|name| name == pair.native)
            };
            new.is_some_and(names) || (!matches!(tie, Tie::Candidate(_)) && old.is_some_and(names))
        })
    }

    /// Each component that anything added, removed or changed bears on.
    pub fn touched(&self) -> Vec<&ComponentId> {
        let added = self.diff.added.iter().flat_map(|new| self.touches(None, Some(new)));
        let removed = self.diff.removed.iter().flat_map(|old| self.touches(Some(old), None));
        let changed =
            self.diff.changed.iter().flat_map(|change| self.touches(Some(&change.old), Some(&change.new)));
        let mut touched: Vec<_> =
            added.chain(removed).chain(changed).map(|touch| &touch.pair.component).collect();
        touched.sort();
        touched.dedup();
        touched
    }
}
