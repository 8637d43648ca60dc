//! What a release of Claude Code means for one repository.

use std::collections::BTreeSet;
use std::sync::Arc;

use color_eyre::Result;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Capture, plan_pin};
use crate::model::{ComponentId, Pair, Scorer, Surface, Verdict};
use crate::native::{self, Diff, Inventory};
use crate::ops::{Settings, Target, Workspace};
use crate::repo::Fleet;

/// What relates one of our components to a surface.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(tag = "by", rename_all = "lowercase")]
pub enum Relation {
    Row {
        verdict: Verdict,
    },
    Dismissal,
    /// Nobody has ruled on it. There is no score where the two only share a name.
    Candidate {
        score: Option<f64>,
    },
}

impl Relation {
    pub fn is_ruling(self) -> bool {
        !matches!(self, Relation::Candidate { .. })
    }
}

/// A component that a change to a surface bears on.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Affected<'a> {
    pub component: &'a ComponentId,
    #[serde(flatten)]
    pub relation: Relation,
}

pub struct ReleaseImpact {
    pub old: Inventory,
    pub new: Inventory,
    pub diff: Diff,
    pub fleet: Arc<Fleet>,
    pub scorer: Scorer,
    /// Every ruling, then every candidate under the new inventory.
    pairs: Vec<(Pair, Relation)>,
}

impl ReleaseImpact {
    /// From `old` to `found`; or, if `found` is to be pinned, to what the pin will then hold.
    pub fn since(
        settings: &Settings,
        target: &Target,
        old: Inventory,
        found: &Inventory,
        pinning: bool,
    ) -> Result<ReleaseImpact> {
        let new = if pinning { plan_pin(settings, found)?.pinned } else { found.clone() };
        ReleaseImpact::between(&Workspace::open_on(settings.clone(), target, Capture::Never)?, old, new)
    }

    /// Candidates are found as the gate finds them, so these are the ones that it will ask about.
    pub fn between(workspace: &Workspace, old: Inventory, new: Inventory) -> Result<ReleaseImpact> {
        let after = Workspace { inventory: Arc::new(new.clone()), ..workspace.clone() };
        let (scored, _) = after.score(after.settings.gate.scorer)?;
        let detection = after.detect(&scored, after.settings.gate);

        let mut pairs = Vec::new();
        if let Some(store) = &workspace.store {
            pairs.extend(store.rows().map(|row| (row.pair(), Relation::Row { verdict: row.verdict })));
            pairs.extend(store.dismissals().map(|dismissal| (dismissal.pair(), Relation::Dismissal)));
        }
        let unruled = detection.open().filter(|open| open.resurfaced.is_none() && open.surface.is_some());
        pairs.extend(unruled.map(|open| (open.pair.clone(), Relation::Candidate { score: open.score })));
        let (diff, fleet) = (native::diff(&old, &new), Arc::clone(&workspace.fleet));
        Ok(ReleaseImpact { old, new, diff, fleet, scorer: scored.scorer, pairs })
    }

    /// Our components that a change from `old` to `new` bears on, rulings first. An added surface has
    /// no `old`, and a removed one no `new`.
    pub fn touches(&self, old: Option<&Surface>, new: Option<&Surface>) -> Vec<Affected<'_>> {
        let touched = self.pairs.iter().filter(|(pair, relation)| {
            let names = |surface: &Surface| {
                surface.class == pair.class && surface.spellings().any(|name| name == pair.native)
            };
            new.is_some_and(names) || (relation.is_ruling() && old.is_some_and(names))
        });
        touched.map(|&(ref pair, relation)| Affected { component: &pair.component, relation }).collect()
    }

    /// Each component that anything added, removed or changed bears on.
    pub fn touched(&self) -> BTreeSet<&ComponentId> {
        let Diff { added, removed, changed, .. } = &self.diff;
        let added = added.iter().flat_map(|new| self.touches(None, Some(new)));
        let removed = removed.iter().flat_map(|old| self.touches(Some(old), None));
        let changed = changed.iter().flat_map(|change| self.touches(Some(&change.old), Some(&change.new)));
        added.chain(removed).chain(changed).map(|affected| affected.component).collect()
    }
}
