//! From an edit to every file that it changes. Nothing here writes.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::decided::Decided;
use super::edit::{Edit, StoreKind};
use super::editor::{self, EditEffects, Touched};
use super::error::EditError;
use crate::bake::{self, BakeScope, Baking, Edited, Skipped};
use crate::model::{Baked, Pair, Row, Version};
use crate::ops::{Settings, Workspace, inventory};
use crate::store::{Plan, Store, pairs};

#[derive(Clone, Debug, Default)]
pub struct Prepared {
    /// One line in the imperative, fit for a commit message.
    pub summary: String,
    pub plan: Plan,
    pub store_kind: StoreKind,
    /// The repository has no store yet, so ask before this is committed.
    pub creates_store: bool,
    /// The settings that hold once it has landed, where it changes the config.
    pub new_settings: Option<Arc<Settings>>,
    /// A person's words in baked text that the plan leaves alone, unless it was made with `overwrite`.
    pub edited: Vec<Edited>,
    /// Rows whose baked text could not be brought in line.
    pub skipped: Vec<Skipped>,
    /// Files in the user's data folder that have to be safe on disk before the plan lands.
    pub kept_first: Vec<(PathBuf, Vec<u8>)>,
    pub(super) touched: Touched,
    pub(super) decided: Vec<Decided>,
    /// The store that the plan writes, where it was made from an `Edit`.
    pub(super) store: Option<Store>,
}

impl Prepared {
    /// A plan for the repository that was made elsewhere, so that it can be committed and undone like any other.
    pub fn of_plan(summary: impl Into<String>, plan: Plan) -> Prepared {
        Prepared { summary: summary.into(), plan, ..Prepared::default() }
    }

    pub(in crate::ops) fn add(&mut self, baking: Baking) {
        self.plan.extend(baking.changes);
        self.edited.extend(baking.edited);
        self.skipped.extend(baking.skipped);
    }
}

impl Workspace {
    /// Plans `edit` on the store as it is on disk, so that the diff shows all that would change. With
    /// `overwrite`, baked text follows even where a person has edited it.
    ///
    /// Fails if someone else has changed the same ruling since this workspace last read the store.
    pub fn prepare(&mut self, edit: &Edit, overwrite: bool) -> Result<Prepared, EditError> {
        let store_kind = self.store_kind_for(edit);
        let known = self.store_of(&store_kind).cloned();
        if !self.refresh(&store_kind)? {
            return self.plan(edit, overwrite);
        }
        self.check_no_rival(&store_kind, known.as_ref(), &Touched::default())?;
        let prepared = self.plan(edit, overwrite)?;
        self.check_no_rival(&store_kind, known.as_ref(), &prepared.touched)?;
        Ok(prepared)
    }

    pub(super) fn plan(&self, edit: &Edit, overwrite: bool) -> Result<Prepared, EditError> {
        let (settings, store_kind) = (&self.settings, self.store_kind_for(edit));
        let view = (store_kind == StoreKind::Repository).then_some(settings.view.as_path());
        let found = self.store_of(&store_kind).cloned();
        let creates_store = found.is_none() && store_kind == StoreKind::Repository;
        let before = found.unwrap_or_else(|| Store::empty(&self.store_path(&store_kind)));
        let mut after = before.clone();
        let EditEffects { summary, touched, decided, seeds } =
            editor::make(edit, &mut after, self.resolver(), settings.today)?;
        if creates_store || matches!(edit, Edit::Init { backlog: Some(_) }) {
            after.set_settled_by(Version::of_skillvet());
        }

        let mut prepared = Prepared { summary, store_kind, creates_store, decided, ..Prepared::default() };
        // Installed files are never edited, not even to take out what their author baked.
        if self.installed.is_none() {
            self.follow_in_components(&before, &mut after, &touched.pairs, overwrite, &mut prepared)?;
        }
        self.restate_acceptances(&mut after, &prepared.plan);
        prepared.plan.extend(after.save(view)?.changes);
        if !seeds.is_empty() {
            prepared.plan.push(pairs::add(&settings.pairs, &seeds)?);
        }
        prepared.plan.extend(settings.unsaved.clone());
        prepared.new_settings = settings.unsaved.is_some().then(|| Arc::clone(&self.settings));
        if (creates_store || matches!(edit, Edit::Init { .. })) && !settings.pin.exists() {
            prepared.plan.push(inventory::plan_pin(settings, &self.inventory)?.change);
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
        // For each component, its rows before the edit and after it.
        let mut components: BTreeMap<usize, [Vec<Row>; 2]> = BTreeMap::new();
        let mut orphans = Vec::new();
        for pair in touched.iter().filter(|pair| before.row(pair) != after.row(pair)) {
            match self.fleet.position(&pair.component) {
                Some(index) => _ = components.insert(index, Default::default()),
                None => orphans.extend(after.row(pair).cloned()),
            }
        }
        let names: FxHashSet<&str> =
            components.keys().map(|&index| &*self.fleet.components[index].id.name).collect();
        for (age, store) in [before, after].into_iter().enumerate() {
            for row in store.rows().filter(|row| names.contains(&*row.component.name)) {
                let position = self.fleet.position(&row.component);
                if let Some(rows) = position.and_then(|index| components.get_mut(&index)) {
                    rows[age].push(row.clone());
                }
            }
        }
        let mut batch = after.edit();
        for row in orphans {
            batch.put_row(Row { baked: Baked::default(), baked_text: Default::default(), ..row });
        }
        for (index, [earlier, mut rows]) in components {
            let (root, component) = (&self.fleet.root, &self.fleet.components[index]);
            prepared.add(bake::sync(
                root,
                component,
                &earlier,
                &mut rows,
                BakeScope::Ruling,
                overwrite,
                &self.settings.bake,
            )?);
            rows.into_iter().for_each(|row| batch.put_row(row));
        }
        Ok(())
    }
}
