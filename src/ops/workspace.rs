//! One repository as read at one moment: its fleet, its rulings and the native side.

use std::sync::Arc;

use color_eyre::Result;

use super::inventory::{self, Capture};
use super::{Settings, StoreKind, ranking, seeds};
use crate::audit::Audit;
use crate::audit::overlap::{Detection, Overlap, OverlapInput, PairResolver, Ranking, Scored, gate, recheck};
use crate::host::claude;
use crate::model::{Finding, ScorerChoice};
use crate::native::{Inventory, InventoryOrigin};
use crate::rank::{self, RankError, Ranker};
use crate::repo::{Fleet, ScanError};
use crate::store::pairs::Seed;
use crate::store::{FolderLock, Store, StoreError};
use crate::sys::Disk;

/// What a workspace may be opened without, so that a command neither waits for it nor fails on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Fleet,
    Store,
    /// The pinned, named or captured one. Without it, the catalogue stands in.
    Inventory,
    Seeds,
}

/// Tells a fault of the store from one of the pairs file, for the self-check, which reports the first.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct UnreadableStore(pub StoreError);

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

impl Settings {
    /// The repository's components as they are on disk now.
    pub(super) fn scan(&self) -> Result<Fleet, ScanError> {
        Fleet::scan(&Disk::default(), &self.repo, &self.ignore, claude::FOLDER)
    }
}

impl Workspace {
    pub fn open(settings: impl Into<Arc<Settings>>, capture: Capture) -> Result<Workspace> {
        Workspace::open_parts(settings, &[Part::Fleet, Part::Store, Part::Inventory, Part::Seeds], capture)
    }

    /// The parts that are not named stay empty.
    pub fn open_parts(
        settings: impl Into<Arc<Settings>>,
        parts: &[Part],
        capture: Capture,
    ) -> Result<Workspace> {
        let (settings, has) = (settings.into(), |part| parts.contains(&part));
        let no_writer = has(Part::Fleet).then(|| FolderLock::for_reading(&settings.repo)).transpose()?;
        let at_once = if capture == Capture::Run { Capture::CachedOnly } else { capture };
        let scan = || settings.scan();
        let read_the_rest = || {
            // Finding the files keeps only one core busy.
            has(Part::Inventory).then(rank::warm_up);
            let inventory = has(Part::Inventory).then(|| inventory::load(&settings, at_once));
            (inventory, has(Part::Store).then(|| Store::load(&settings.store)))
        };
        let (fleet, (inventory, store)) = rayon::join(|| has(Part::Fleet).then(scan), read_the_rest);
        let store = store.transpose().map_err(UnreadableStore)?.flatten();
        let mut inventory = inventory.transpose()?.unwrap_or_else(Inventory::catalogue);
        let fleet = Arc::new(fleet.transpose()?.unwrap_or_default());
        let seeds = if has(Part::Seeds) { seeds::load(&settings, &fleet)? } else { Vec::new() };
        // No writer should have to wait for Claude Code.
        drop(no_writer);
        if has(Part::Inventory) && capture == Capture::Run && inventory.origin == InventoryOrigin::Catalogue {
            inventory = inventory::fresh(&settings, capture);
        }
        let (inventory, seeds) = (Arc::new(inventory), seeds.into());
        Ok(Workspace { settings, fleet, inventory, store, seeds, private_store: None })
    }

    /// Notes the private rulings as they are now, so that `prepare` can tell one that is made elsewhere
    /// later. A store that cannot be read is reported by whatever needs it.
    pub fn read_private_store(&mut self) {
        self.private_store = Store::load(&self.settings.folders.private_store()).ok().flatten();
    }

    /// Runs `look`, which reads more of the repository, on a workspace that matches the disk and with no
    /// writer at work.
    pub fn beside_the_disk<T>(&self, look: impl FnOnce(&Workspace) -> T) -> Result<T> {
        let _no_writer = FolderLock::for_reading(&self.settings.repo)?;
        if self.is_current(&StoreKind::Repository) {
            return Ok(look(self));
        }
        Ok(look(&self.reopened(Capture::Never)?))
    }

    /// Everything read again. Scores from before no longer fit it.
    pub fn reopened(&self, capture: Capture) -> Result<Workspace> {
        Workspace::open(Arc::clone(&self.settings), capture)
    }

    pub fn resolver(&self) -> PairResolver<'_> {
        PairResolver {
            fleet: &self.fleet,
            inventory: &self.inventory,
            ignored: &self.settings.ignored_builtins,
        }
    }

    /// The scores, and a line for the user where `auto` had to do without the model.
    pub fn score(&self, choice: ScorerChoice) -> Result<(Scored, Option<String>), RankError> {
        let (ranker, hint) = ranking::ranker(&self.settings, choice)?;
        Ok((Scored::new(&self.fleet, &self.inventory, &ranker)?, hint))
    }

    pub fn detect(&self, scored: &Scored, ranking: Ranking) -> Detection {
        Detection::find(&self.resolver(), scored, self.store.as_ref(), &self.seeds, ranking)
    }

    /// How every row stands against today's fleet and inventory, in store order.
    pub fn standings(&self) -> Vec<recheck::RulingStatus> {
        self.store.as_ref().map_or_else(Vec::new, |store| recheck::of_rows(&self.resolver(), store.rows()))
    }

    /// The overlap audit. With `settings.gate` for its ranking, it is the gate.
    pub fn overlap(&self, ranker: &Ranker, ranking: Ranking) -> Result<(Overlap, Vec<Finding>), RankError> {
        let Workspace { settings, fleet, inventory, store, seeds, .. } = self;
        let files =
            gate::Files { store: settings.shown(&settings.store), pairs: settings.shown(&settings.pairs) };
        let (store, ignored) = (store.as_ref(), &settings.ignored_builtins);
        Overlap::run(OverlapInput { fleet, inventory, ignored, store, seeds, ranker, ranking, files })
    }

    /// The ranker that the user chose, and a line for them where `auto` had to do without the model.
    pub fn ranker(&self) -> Result<(Ranker, Option<String>), RankError> {
        ranking::ranker(&self.settings, self.settings.ranking.scorer)
    }

    /// The ranker of the gates, which is the same on every machine.
    pub fn gate_ranker(&self) -> Result<Ranker, RankError> {
        Ok(ranking::ranker(&self.settings, self.settings.gate.scorer)?.0)
    }
}
