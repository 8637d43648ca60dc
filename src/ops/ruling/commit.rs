//! Lands a plan under the lock, and keeps the workspace in step with the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use color_eyre::Report;

use super::decided::Decided;
use super::edit::{Edit, StoreKind};
use super::editor::Touched;
use super::error::EditError;
use super::prepare::Prepared;
use crate::audit::overlap::own_text;
use crate::bake::Skipped;
use crate::model::Component;
use crate::ops::{Workspace, seeds};
use crate::repo::Fleet;
use crate::store::{Plan, Recovered, Store, Transaction};
use crate::sys::text_file;

/// A change that is on disk.
#[derive(Debug)]
pub struct Done {
    pub summary: String,
    pub plan: Plan,
    pub store_kind: StoreKind,
    pub skipped: Vec<Skipped>,
    pub decided: Vec<Decided>,
    /// Whether a component has another name, place or description now, so that earlier scores no longer fit the fleet.
    pub outdates_scores: bool,
    /// An earlier, interrupted change that was dealt with first.
    pub recovered: Option<Recovered>,
    /// Why the workspace could not be read again afterwards. The change has landed all the same.
    pub unread: Option<Report>,
}

impl Workspace {
    /// Commits exactly the plan that a person has confirmed. If the store or a file of the plan has
    /// changed since, nothing is written.
    pub fn commit(&mut self, prepared: Prepared) -> Result<Done, EditError> {
        self.under_lock(&prepared.store_kind.clone(), |workspace| {
            let known = workspace.store_of(&prepared.store_kind).cloned();
            if !workspace.refresh(&prepared.store_kind)? {
                return Ok(prepared);
            }
            workspace.check_no_rival(&prepared.store_kind, known.as_ref(), &prepared.touched)?;
            Err(EditError::StoreChanged(workspace.store_path(&prepared.store_kind)))
        })
    }

    /// Reads, plans and commits with no other writer in between. Only `Edit::Init` makes a store.
    pub fn commit_edit(&mut self, edit: Edit, overwrite: bool) -> Result<Done, EditError> {
        let store_kind = self.store_kind_for(&edit);
        self.under_lock(&store_kind, |workspace| {
            workspace.refresh(&store_kind)?;
            let prepared = workspace.plan(&edit, overwrite)?;
            if prepared.creates_store && !matches!(edit, Edit::Init { .. }) {
                return Err(EditError::NoStore(workspace.settings.store.clone()));
            }
            if !prepared.edited.is_empty() && !overwrite {
                return Err(EditError::WouldOverwrite(prepared.edited));
            }
            Ok(prepared)
        })
    }

    /// The fleet as it is once `plan` has landed.
    pub fn fleet_after(&self, plan: &Plan) -> Arc<Fleet> {
        let written =
            plan.changes.iter().filter_map(|change| Some((change.path.as_path(), change.after.as_deref()?)));
        self.fleet.after(written).map_or_else(|| Arc::clone(&self.fleet), Arc::new)
    }

    /// Whether the store's file still is what this workspace read.
    pub fn is_current(&self, store_kind: &StoreKind) -> bool {
        self.store_of(store_kind).map_or_else(|| !self.store_path(store_kind).exists(), Store::is_current)
    }

    /// Reads the store again if its file has changed, and says whether it had.
    pub(super) fn refresh(&mut self, store_kind: &StoreKind) -> Result<bool, EditError> {
        let has_changed = !self.is_current(store_kind);
        if has_changed {
            *self.store_mut(store_kind) = Store::load(&self.store_path(store_kind))?;
        }
        Ok(has_changed)
    }

    /// Fails if the store has gone, or says something else about the touched rulings, since it was `known`.
    pub(super) fn check_no_rival(
        &self,
        store_kind: &StoreKind,
        known: Option<&Store>,
        touched: &Touched,
    ) -> Result<(), EditError> {
        let store = self.store_path(store_kind);
        let Some(now) = self.store_of(store_kind) else {
            return if known.is_some() { Err(EditError::StoreGone(store)) } else { Ok(()) };
        };
        let rival = touched.changed_between(known.unwrap_or(&Store::empty(&store)), now);
        rival.map_or(Ok(()), |subject| Err(EditError::RivalRuling { store, subject }))
    }

    pub fn store_kind_for(&self, edit: &Edit) -> StoreKind {
        edit.store_kind().cloned().unwrap_or_else(|| self.store_kind())
    }

    pub fn store_of(&self, store_kind: &StoreKind) -> Option<&Store> {
        if self.is_own(store_kind) { &self.store } else { &self.other_store }.as_ref()
    }

    fn store_mut(&mut self, store_kind: &StoreKind) -> &mut Option<Store> {
        if self.is_own(store_kind) { &mut self.store } else { &mut self.other_store }
    }

    fn is_own(&self, store_kind: &StoreKind) -> bool {
        (*store_kind == StoreKind::Repository) == self.installed.is_none()
    }

    pub fn store_path(&self, store_kind: &StoreKind) -> PathBuf {
        match store_kind {
            StoreKind::Repository => self.settings.store.clone(),
            StoreKind::Private(_) => self.settings.folders.private_store(),
        }
    }

    /// Takes the lock, and lands what `prepare` returns. An error always means that nothing of it landed.
    pub(super) fn under_lock(
        &mut self,
        store_kind: &StoreKind,
        prepare: impl FnOnce(&mut Workspace) -> Result<Prepared, EditError>,
    ) -> Result<Done, EditError> {
        let root: &Path = match store_kind {
            StoreKind::Repository => &self.settings.repo,
            StoreKind::Private(_) => &self.settings.folders.data,
        };
        let transaction = Transaction::begin(root)?;
        let landed = prepare(self).and_then(|prepared| self.land(&transaction, prepared));
        landed.map_err(|error| match transaction.recovered() {
            Some(recovered) => EditError::AfterRecovery { recovered: recovered.clone(), error: error.into() },
            None => error,
        })
    }

    fn land(&mut self, transaction: &Transaction, prepared: Prepared) -> Result<Done, EditError> {
        let Prepared { summary, plan, store_kind, skipped, store, kept_first, decided, .. } = prepared;
        for (path, bytes) in kept_first {
            let written = text_file::replace(&path, &bytes).and_then(|file| file.sync_all());
            written.map_err(|cause| EditError::NotKept { path, cause })?;
        }
        transaction.commit(&plan)?;
        let edited = self.fleet_after(&plan);
        let name = |one: &Component| one.file.document.fields.text("name");
        let has_renamed = !plan.relocation.is_empty()
            || edited.components.iter().map(name).ne(self.fleet.components.iter().map(name));
        let is_ours = |path: &Path| path.starts_with(&self.settings.folders.data);
        let has_switched = self.installed.is_some() && !plan.changes.iter().all(|it| is_ours(&it.path));
        let needs_scan = has_renamed || has_switched;
        let is_reworded = |(now, then): (&Component, &Component)| {
            now.description != then.description && own_text(now) != own_text(then)
        };
        let outdates_scores =
            needs_scan || edited.components.iter().zip(&self.fleet.components).any(is_reworded);
        self.fleet = edited;
        let unread = self.follow(&plan, &store_kind, store, needs_scan).err();
        Ok(Done {
            summary,
            plan,
            store_kind,
            skipped,
            decided,
            outdates_scores,
            recovered: transaction.recovered().cloned(),
            unread,
        })
    }

    /// Takes in a plan that has landed. `store` is what it wrote, where that is at hand.
    fn follow(
        &mut self,
        plan: &Plan,
        store_kind: &StoreKind,
        store: Option<Store>,
        needs_scan: bool,
    ) -> Result<(), Report> {
        if needs_scan {
            self.rescan()?;
        }
        let config = self.settings.config_file();
        if self.installed.is_none() && plan.changes.iter().any(|change| change.path == config) {
            self.settings = self.settings.reread()?.into();
        }
        match store {
            Some(store) => *self.store_mut(store_kind) = Some(store),
            None => drop(self.refresh(store_kind)?),
        }
        if plan.changes.iter().any(|change| change.path == self.settings.pairs) {
            self.seeds = seeds::load(&self.settings, &self.fleet)?.into();
        }
        Ok(())
    }
}
