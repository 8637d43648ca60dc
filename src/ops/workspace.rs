//! One repository as read at one moment: its fleet, its rulings and the native side.

use std::sync::Arc;

use super::inventory::{self, Capture};
use super::{Ranking, Settings, ranking, seeds};
use crate::audit::Settled;
use crate::audit::overlap::{Cut, Detection, Scored, Sides, gate, recheck};
use crate::fleet::{Fleet, ReadError, ScanError};
use crate::model::{Finding, ScorerChoice};
use crate::native::Inventory;
use crate::rank::{self, RankError};
use crate::store::pairs::Seed;
use crate::store::{Store, StoreError};

#[derive(Debug, thiserror::Error)]
pub enum WorkspaceError {
    #[error(transparent)]
    Scan(#[from] ScanError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// Cheap to clone, so that slow work can take a copy to another thread.
#[derive(Clone, Debug)]
pub struct Workspace {
    pub settings: Arc<Settings>,
    pub fleet: Arc<Fleet>,
    pub inventory: Arc<Inventory>,
    /// `None` where the repository has none: everything then works report-only.
    pub store: Option<Store>,
    pub seeds: Arc<[Seed]>,
}

impl Workspace {
    pub fn open(settings: impl Into<Arc<Settings>>, capture: Capture) -> Result<Workspace, WorkspaceError> {
        let settings = settings.into();
        let (fleet, (inventory, store)) = rayon::join(
            || Fleet::scan(&settings.repo, &settings.ignore),
            || {
                // Finding the files keeps only one core busy.
                rank::warm_up();
                (inventory::load(&settings, capture), Store::load(&settings.store))
            },
        );
        let (store, inventory, fleet) = (store?, Arc::new(inventory?), Arc::new(fleet?));
        Ok(Workspace { seeds: seeds::load(&settings, &fleet)?.into(), settings, fleet, inventory, store })
    }

    /// Everything read again. Scores from before no longer fit it.
    pub fn reopened(&self, capture: Capture) -> Result<Workspace, WorkspaceError> {
        Workspace::open(Arc::clone(&self.settings), capture)
    }

    pub fn sides(&self) -> Sides<'_> {
        Sides { fleet: &self.fleet, inventory: &self.inventory }
    }

    /// The scores, and a line for the user where `auto` had to do without the model.
    pub fn score(&self, choice: ScorerChoice) -> Result<(Scored, Option<String>), RankError> {
        let (ranker, hint) = ranking::ranker(&self.settings, choice)?;
        Ok((Scored::new(&self.fleet, &self.inventory, &ranker)?, hint))
    }

    pub fn detect(&self, scored: &Scored, Ranking { threshold, top_k, .. }: Ranking) -> Detection {
        Detection::find(&self.sides(), scored, self.store.as_ref(), &self.seeds, Cut { threshold, top_k })
    }

    /// How every row stands against today's fleet and inventory, in store order.
    pub fn standings(&self) -> Vec<recheck::Standing> {
        self.store.as_ref().map_or_else(Vec::new, |store| recheck::all(&self.sides(), store))
    }

    /// Unruled candidates, resurfaced dismissals and rows due for recheck. `scored` is by `settings.gate`.
    pub fn gate(&self, scored: &Scored) -> Vec<Finding> {
        self.waiting(&self.detect(scored, self.settings.gate))
    }

    /// What waits for a person in `detection` and in the store, as findings.
    pub fn waiting(&self, detection: &Detection) -> Vec<Finding> {
        let settings = &self.settings;
        let files =
            gate::Files { store: settings.shown(&settings.store), pairs: settings.shown(&settings.pairs) };
        gate::findings(&self.sides(), detection, &self.standings(), &files)
    }

    /// Sorts findings by this repository's acceptances and backlog.
    pub fn settle(&self, findings: Vec<Finding>) -> Settled {
        let store = self.store.iter();
        Settled::new(findings, store.clone().flat_map(Store::accepted), store.flat_map(Store::backlog))
    }
}
