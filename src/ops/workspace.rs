//! One repository as read at one moment: its fleet, its rulings and the native side.

use std::sync::Arc;

use super::inventory::{self, Capture};
use super::{Ranking, Settings, StoreKind, ranking, seeds};
use crate::audit::Settled;
use crate::audit::overlap::{Cut, Detection, PairResolver, Scored, gate, recheck};
use crate::model::{Finding, ScorerChoice};
use crate::native::{Inventory, Origin};
use crate::rank::{self, RankError};
use crate::repo::{Fleet, ScanError};
use crate::store::pairs::Seed;
use crate::store::{Lock, Store, StoreError, TransactionError};
use crate::sys::ReadError;

#[derive(Debug, thiserror::Error)]
pub enum WorkspaceError {
    #[error(transparent)]
    Scan(#[from] ScanError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Busy(#[from] TransactionError),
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
    /// Read only by `read_private_store` and by an edit to it, since no gate may depend on it.
    pub private_store: Option<Store>,
}

impl Workspace {
    pub fn open(settings: impl Into<Arc<Settings>>, capture: Capture) -> Result<Workspace, WorkspaceError> {
        let settings = settings.into();
        let no_writer = Lock::for_reading(&settings.repo)?;
        let at_once = if capture == Capture::Run { Capture::CachedOnly } else { capture };
        let (fleet, (inventory, store)) = rayon::join(
            || Fleet::scan(&settings.repo, &settings.ignore),
            || {
                // Finding the files keeps only one core busy.
                rank::warm_up();
                (inventory::load(&settings, at_once), Store::load(&settings.store))
            },
        );
        let (store, mut inventory, fleet) = (store?, inventory?, Arc::new(fleet?));
        let seeds = seeds::load(&settings, &fleet)?.into();
        // No writer should have to wait for Claude Code.
        drop(no_writer);
        if capture == Capture::Run && inventory.origin == Origin::Catalogue {
            inventory = inventory::fresh(&settings, capture);
        }
        Ok(Workspace { settings, fleet, inventory: Arc::new(inventory), store, seeds, private_store: None })
    }

    /// Notes the private rulings as they are now, so that `prepare` can tell one that is made elsewhere
    /// later. A store that cannot be read is reported by whatever needs it.
    pub fn read_private_store(&mut self) {
        self.private_store = Store::load(&self.settings.folders.private_store()).ok().flatten();
    }

    /// Runs `look`, which reads more of the repository, on a workspace that matches the disk and with no
    /// writer at work.
    pub fn beside_the_disk<T>(&self, look: impl FnOnce(&Workspace) -> T) -> Result<T, WorkspaceError> {
        let _no_writer = Lock::for_reading(&self.settings.repo)?;
        if self.is_current(&StoreKind::Repository) {
            return Ok(look(self));
        }
        Ok(look(&self.reopened(Capture::Never)?))
    }

    /// Everything read again. Scores from before no longer fit it.
    pub fn reopened(&self, capture: Capture) -> Result<Workspace, WorkspaceError> {
        Workspace::open(Arc::clone(&self.settings), capture)
    }

    pub fn resolver(&self) -> PairResolver<'_> {
        PairResolver { fleet: &self.fleet, inventory: &self.inventory }
    }

    /// The scores, and a line for the user where `auto` had to do without the model.
    pub fn score(&self, choice: ScorerChoice) -> Result<(Scored, Option<String>), RankError> {
        let (ranker, hint) = ranking::ranker(&self.settings, choice)?;
        Ok((Scored::new(&self.fleet, &self.inventory, &ranker)?, hint))
    }

    pub fn detect(&self, scored: &Scored, Ranking { threshold, top_k, .. }: Ranking) -> Detection {
        Detection::find(&self.resolver(), scored, self.store.as_ref(), &self.seeds, Cut { threshold, top_k })
    }

    /// How every row stands against today's fleet and inventory, in store order.
    pub fn standings(&self) -> Vec<recheck::RulingStatus> {
        self.store.as_ref().map_or_else(Vec::new, |store| recheck::of_rows(&self.resolver(), store.rows()))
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
        gate::findings(&self.resolver(), detection, &self.standings(), &files)
    }

    /// Sorts findings by this repository's acceptances and backlog.
    pub fn settle(&self, findings: Vec<Finding>) -> Settled {
        let store = self.store.iter();
        Settled::new(findings, store.clone().flat_map(Store::accepted), store.flat_map(Store::backlog))
    }
}
