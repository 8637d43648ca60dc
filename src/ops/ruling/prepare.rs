//! From an edit to every file that it changes. Nothing here writes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::editor::{Editor, Touched};
use super::{Edit, EditError, Ledger};
use crate::bake::{self, BakeScope, Edited, Skipped};
use crate::model::{Baked, Pair, Row, Version};
use crate::ops::{Workspace, inventory};
use crate::store::{Plan, Store, pairs};

#[derive(Clone, Debug)]
pub struct Prepared {
    /// One line in the imperative, fit for a commit message.
    pub summary: String,
    pub plan: Plan,
    pub ledger: Ledger,
    /// The repository has no store yet, so ask before this is committed.
    pub creates_store: bool,
    /// A person's words in baked text that the plan leaves alone, unless it was made by `overwriting`.
    pub edited: Vec<Edited>,
    /// Baked text that could not follow.
    pub skipped: Vec<Skipped>,
    /// Files in the user's data folder that have to be safe on disk before the plan lands.
    pub kept_first: Vec<(PathBuf, Vec<u8>)>,
    pub(super) touched: Touched,
    /// The store that the plan writes, where it was made from an `Edit`.
    pub(super) store: Option<Store>,
}

impl Prepared {
    /// A plan for the repository that was made elsewhere, so that it can be committed and undone like any other.
    pub fn of_plan(summary: impl Into<String>, plan: Plan) -> Prepared {
        let (edited, skipped) = (Vec::new(), Vec::new());
        Prepared {
            summary: summary.into(),
            plan,
            ledger: Ledger::Repository,
            creates_store: false,
            edited,
            skipped,
            kept_first: Vec::new(),
            touched: Touched::default(),
            store: None,
        }
    }
}

impl Edit {
    pub fn ledger(&self) -> Ledger {
        match self {
            Edit::Accept(ledger, _) | Edit::Unaccept(ledger, _) => ledger.clone(),
            _ => Ledger::Repository,
        }
    }
}

impl Workspace {
    /// Plans `edit` on the store as it is on disk, so that the diff shows all that would change. With
    /// `overwrite`, baked text follows even where a person has edited it.
    ///
    /// Fails if someone else has changed the same ruling since this workspace last read the store.
    pub fn prepare(&mut self, edit: &Edit, overwrite: bool) -> Result<Prepared, EditError> {
        let ledger = edit.ledger();
        let known = self.store_of(&ledger).cloned();
        if !self.refresh(&ledger)? {
            return self.plan(edit, overwrite);
        }
        self.check_no_rival(&ledger, known.as_ref(), &Touched::default())?;
        let prepared = self.plan(edit, overwrite)?;
        self.check_no_rival(&ledger, known.as_ref(), &prepared.touched)?;
        Ok(prepared)
    }

    pub(super) fn plan(&self, edit: &Edit, overwrite: bool) -> Result<Prepared, EditError> {
        let (settings, ledger) = (&self.settings, edit.ledger());
        let view = (ledger == Ledger::Repository).then_some(settings.view.as_path());
        let found = self.store_of(&ledger).cloned();
        let creates_store = found.is_none() && ledger == Ledger::Repository;
        let before = found.unwrap_or_else(|| Store::empty(&self.store_path(&ledger)));
        let mut editor = Editor {
            resolver: self.resolver(),
            today: settings.today,
            store: before.clone(),
            touched: Touched::default(),
            seed: None,
        };
        let summary = editor.make(edit)?;
        let Editor { store: mut after, touched, seed, .. } = editor;
        if creates_store || matches!(edit, Edit::Init { backlog: Some(_) }) {
            after.set_settled_by(Version::of_skillvet());
        }

        let mut prepared = Prepared { ledger, creates_store, ..Prepared::of_plan(summary, Plan::default()) };
        self.follow_in_components(&before, &mut after, &touched.pairs, overwrite, &mut prepared)?;
        self.restate_acceptances(&mut after, &prepared.plan);
        prepared.plan.extend(after.save(view)?.changes);
        if let Some((pair, why)) = seed {
            prepared.plan.push(pairs::add(&settings.pairs, &pair, why.as_deref())?);
        }
        if (creates_store || matches!(edit, Edit::Init { .. })) && !settings.pin.exists() {
            prepared.plan.push(inventory::pin_change(settings, &self.inventory)?);
        }
        Ok(Prepared { touched, store: Some(after), ..prepared })
    }

    /// Makes the text baked into each touched component follow its rows.
    fn follow_in_components(
        &self,
        before: &Store,
        after: &mut Store,
        touched: &[Pair],
        overwrite: bool,
        prepared: &mut Prepared,
    ) -> Result<(), EditError> {
        let mut components = BTreeSet::new();
        for pair in touched.iter().filter(|pair| before.row(pair) != after.row(pair)).collect::<Vec<_>>() {
            if let Some(index) = self.fleet.position(&pair.component) {
                components.insert(index);
            } else if let Some(row) = after.row(pair).cloned() {
                after.put_row(Row { baked: Baked::default(), baked_text: Default::default(), ..row });
            }
        }
        for index in components {
            let component = &self.fleet.components[index];
            let rows_in = |store: &Store| -> Vec<Row> {
                let namesakes = store.rows().filter(|row| row.component.name == component.id.name);
                namesakes.filter(|row| self.fleet.position(&row.component) == Some(index)).cloned().collect()
            };
            let mut rows = rows_in(after);
            let baking = bake::sync(
                &self.fleet.root,
                component,
                &rows_in(before),
                &mut rows,
                BakeScope::Ruling,
                overwrite,
            )?;
            rows.into_iter().for_each(|row| after.put_row(row));
            prepared.plan.extend(baking.changes);
            prepared.edited.extend(baking.edited);
            prepared.skipped.extend(baking.skipped);
        }
        Ok(())
    }
}
