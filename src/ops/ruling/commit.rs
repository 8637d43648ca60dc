//! Lands a plan under the lock, and keeps the workspace in step with the disk.

use std::path::Path;
use std::sync::Arc;

use super::{Edit, EditError, Ledger, Prepared};
use crate::bake::Skipped;
use crate::ops::{Workspace, seeds};
use crate::store::{Interrupted, Plan, Store, Transaction};

/// A change that is on disk.
#[derive(Clone, Debug)]
pub struct Done {
    pub summary: String,
    pub plan: Plan,
    pub ledger: Ledger,
    pub skipped: Vec<Skipped>,
    /// An earlier, interrupted change that was cleared up first.
    pub recovered: Option<Interrupted>,
}

impl Workspace {
    /// Commits what a person has confirmed. If someone else has changed other rulings meanwhile, theirs
    /// are kept; if they changed the same ones, or another file of the plan, nothing is written.
    pub fn commit(&mut self, mut prepared: Prepared) -> Result<Done, EditError> {
        let transaction = Transaction::begin(self.root(prepared.ledger))?;
        if let Some(origin) = prepared.origin.take_if(|origin| !origin.before.is_current()) {
            self.refresh_store()?;
            let now = self.store.as_ref().unwrap_or(&origin.before);
            let differs = |pair: &&_| {
                (now.row(pair), now.dismissal(pair))
                    != (origin.before.row(pair), origin.before.dismissal(pair))
            };
            if let Some(pair) = origin.touched.iter().find(differs) {
                return Err(EditError::ChangedMeanwhile {
                    store: self.settings.store.clone(),
                    pair: pair.to_string(),
                });
            }
            prepared = self.plan(origin.edit, origin.overwrite)?;
        }
        self.land(&transaction, prepared)
    }

    /// Reads, plans and commits with no other writer in between. Only `Edit::Init` makes a store.
    pub fn apply(&mut self, edit: Edit, overwrite: bool) -> Result<Done, EditError> {
        let transaction = Transaction::begin(self.root(edit.ledger()))?;
        self.refresh_store()?;
        let may_create = matches!(edit, Edit::Init { .. });
        let prepared = self.plan(edit, overwrite)?;
        if prepared.creates_store && !may_create {
            return Err(EditError::NoStore(self.settings.store.clone()));
        }
        if !prepared.edited.is_empty() && !overwrite {
            return Err(EditError::WouldOverwrite(prepared.edited));
        }
        self.land(&transaction, prepared)
    }

    /// Reads the store again if its file has changed, and says whether it had.
    pub fn refresh_store(&mut self) -> Result<bool, EditError> {
        let current = self.store.as_ref().map_or_else(|| !self.settings.store.exists(), Store::is_current);
        if !current {
            self.store = Store::load(&self.settings.store)?;
        }
        Ok(!current)
    }

    fn root(&self, ledger: Ledger) -> &Path {
        match ledger {
            Ledger::Repository => &self.settings.repo,
            Ledger::Private => &self.settings.folders.data,
        }
    }

    fn land(&mut self, transaction: &Transaction, prepared: Prepared) -> Result<Done, EditError> {
        let Prepared { summary, plan, ledger, skipped, origin, .. } = prepared;
        transaction.commit(&plan)?;
        match origin.filter(|_| ledger == Ledger::Repository) {
            Some(origin) => self.store = Some(origin.after),
            None => drop(self.refresh_store()?),
        }
        for change in &plan.changes {
            let path = self.settings.repo.join(&change.path);
            if path == self.settings.pairs {
                self.seeds = seeds::load(&self.settings, &self.fleet)?.into();
            } else if let Some(bytes) = change.after.as_ref().filter(|_| self.fleet.holds(&path)) {
                Arc::make_mut(&mut self.fleet).replace(&path, bytes);
            }
        }
        Ok(Done { summary, plan, ledger, skipped, recovered: transaction.recovered().cloned() })
    }
}
