//! One repository, or what is installed, as read at one moment: its fleet, its rulings and the native side.

use std::sync::Arc;

use color_eyre::Result;

use super::installed::Installed;
use super::inventory::{self, Capture};
use super::target::{Part, Target};
use super::{Settings, StoreKind, ranking, seeds};
use crate::audit::Audit;
use crate::audit::overlap::{Detection, Overlap, OverlapInput, PairResolver, Ranking, Scored, gate, recheck};
use crate::audit::usage::{PairUse, Usage};
use crate::host::claude;
use crate::model::{Finding, Pair, SKILL_FILE, ScorerChoice};
use crate::native::{Inventory, InventoryOrigin};
use crate::rank::{self, RankError, Ranker};
use crate::repo::{Fleet, ScanError};
use crate::store::pairs::Seed;
use crate::store::{FolderLock, Store, StoreError};
use crate::sys::Disk;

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
    /// The rulings on `fleet`: the repository's, or for what is installed the private ones. `None` until the first.
    pub store: Option<Store>,
    pub seeds: Arc<[Seed]>,
    /// The one that `store` is not. Read only by `read_other_store` and by an edit to it, since no gate may depend on it.
    pub other_store: Option<Store>,
    /// Set where `fleet` is what is installed.
    pub installed: Option<Arc<Installed>>,
    /// Set once a machine's transcripts have been read.
    pub usage: Option<Arc<Usage>>,
}

impl Settings {
    /// The repository's components as they are on disk now.
    pub(super) fn scan(&self) -> Result<Fleet, ScanError> {
        // A repository is judged as it would be on Linux, where `skill.md` is no skill.
        Fleet::scan(&Disk::exact_about(SKILL_FILE), &self.repo, &self.ignore, claude::FOLDER)
    }
}

impl Workspace {
    pub fn open(settings: impl Into<Arc<Settings>>, capture: Capture) -> Result<Workspace> {
        Workspace::open_parts(settings, &[Part::Fleet, Part::Store, Part::Inventory, Part::Seeds], capture)
    }

    /// For what is installed, the built-ins are those of this machine, whatever the repository has pinned.
    pub fn open_on(
        settings: impl Into<Arc<Settings>>,
        target: &Target,
        capture: Capture,
    ) -> Result<Workspace> {
        let Some(locations) = target.locations() else { return Workspace::open(settings, capture) };
        let settings = Arc::new(Arc::unwrap_or_clone(settings.into()).for_what_is_installed());
        let read_the_rest = || {
            rank::warm_up();
            (inventory::unpinned(&settings, capture), Store::load(&settings.folders.private_store()))
        };
        let (read, (inventory, store)) =
            rayon::join(|| Installed::read(locations, &settings.repo), read_the_rest);
        let (installed, fleet) = read?;
        Ok(Workspace {
            store: store.map_err(UnreadableStore)?,
            seeds: seeds::load(&settings, &fleet)?.into(),
            inventory: inventory?.into(),
            fleet: fleet.into(),
            installed: Some(installed.into()),
            other_store: None,
            usage: None,
            settings,
        })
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
        Ok(Workspace {
            settings,
            fleet,
            inventory,
            store,
            seeds,
            other_store: None,
            installed: None,
            usage: None,
        })
    }

    pub fn target(&self) -> Target {
        self.installed.as_ref().map_or(Target::Repository, |it| Target::Installed(it.locations.clone()))
    }

    /// Which of the two `store` is.
    pub fn store_kind(&self) -> StoreKind {
        self.target().store_kind(&self.settings)
    }

    /// Notes the other store's rulings as they are now, so that `prepare` can tell one that is made elsewhere
    /// later. A store that cannot be read is reported by whatever needs it.
    pub fn read_other_store(&mut self) {
        let Settings { store, folders, .. } = &*self.settings;
        let path = if self.installed.is_some() { store.clone() } else { folders.private_store() };
        self.other_store = Store::load(&path).ok().flatten();
    }

    /// Reads the fleet again, after a change that moved files or settings.
    pub(super) fn rescan(&mut self) -> Result<()> {
        let Some(Installed { locations, .. }) = self.installed.as_deref() else {
            self.fleet = self.settings.scan()?.into();
            return Ok(());
        };
        let (installed, fleet) = Installed::read(locations, &self.settings.repo)?;
        (self.installed, self.fleet) = (Some(installed.into()), fleet.into());
        self.seeds = seeds::load(&self.settings, &self.fleet)?.into();
        Ok(())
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
        Workspace::open_on(Arc::clone(&self.settings), &self.target(), capture)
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

    /// `None` where use is unknown, and once either side is off: earlier runs then decide nothing.
    pub fn use_of(&self, pair: &Pair) -> Option<PairUse> {
        let (usage, installed) = self.usage.as_ref().zip(self.installed.as_ref())?;
        let is_on = !installed.loadout.settings.switches_off(&pair.native);
        let ours = installed.component(&pair.component).filter(|one| is_on && one.status.is_in_play())?;
        let theirs = self.resolver().surface(pair).and_then(|surface| usage.of_surface(surface));
        Some(PairUse { ours: usage.of_component(ours)?, theirs })
    }

    /// Why the pair's built-in is not to be had on this machine, as a clause. `None` in a repository.
    pub fn absence_of_built_in(&self, pair: &Pair) -> Option<String> {
        self.installed.as_ref()?.absence_of(pair)
    }

    /// How every row stands against today's fleet and inventory, in store order.
    pub fn standings(&self) -> Vec<recheck::RulingStatus> {
        self.store.as_ref().map_or_else(Vec::new, |store| recheck::of_rows(&self.resolver(), store.rows()))
    }

    /// The overlap audit. With `settings.gate` for its ranking, it is the gate.
    pub fn overlap(&self, ranker: &Ranker, ranking: Ranking) -> Result<(Overlap, Vec<Finding>), RankError> {
        let Workspace { settings, fleet, inventory, store, seeds, .. } = self;
        let path = self.store_path(&self.store_kind());
        let files = gate::Files { store: settings.shown(&path), pairs: settings.shown(&settings.pairs) };
        let (store, ignored) = (store.as_ref(), &settings.ignored_builtins);
        let use_of = &|pair: &Pair| self.use_of(pair);
        Overlap::run(OverlapInput { fleet, inventory, ignored, store, seeds, ranker, ranking, files, use_of })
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
