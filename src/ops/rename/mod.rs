//! Gives a component another name, in one plan.
//!
//! 1. `request` checks what was asked, and whether the files have moved already.
//! 2. `moves` plans the moves and links; `rewriting` sets `name` and rewrites the `mentions` that are sure.
//! 3. `rehearsal` makes that plan on a copy. For files that have moved, it plays the rename back instead.
//! 4. With the repository on both sides of the rename, `succession` says what has become of each component
//!    and finding, and `carrying` files the rulings there.

mod carrying;
mod mentions;
mod moves;
mod rehearsal;
mod renaming;
mod request;
mod rewriting;
mod succession;

use color_eyre::Result;
use color_eyre::eyre::{OptionExt, bail, ensure};

pub use renaming::Renaming;
pub use request::RenameRequest;

use super::{Prepared, Workspace};
use crate::model::{Component, ComponentId};
use crate::repo::tree::Tree;
use crate::store::{Plan, Relocation, Store, pairs};
use crate::sys::text;
use carrying::Carried;
use rehearsal::Rehearsal;
use rewriting::Rewriting;
use succession::Succession;

/// Plans the rename, and writes nothing.
pub fn prepare(workspace: &Workspace, request: &RenameRequest) -> Result<Renaming> {
    let tree = rewriting::whole_tree(&workspace.fleet)?;
    let find = |id| workspace.fleet.component(id).ok_or_eyre("that component has gone; try again");
    match request {
        RenameRequest::Move { old, name } => rename(workspace, &tree, find(old)?, name),
        RenameRequest::Follow { old, new } => follow(workspace, &tree, old, find(new)?),
    }
}

fn rename(workspace: &Workspace, tree: &Tree, component: &Component, name: &str) -> Result<Renaming> {
    let Rewriting { plan, left, copies } = Rewriting::of(workspace, tree, component, name)?;
    let (old, relocation) = (&component.id, plan.relocation.clone());
    for ours in [&workspace.settings.store, &workspace.settings.view].map(|it| workspace.settings.shown(it)) {
        let shown = text::slashed(ours);
        ensure!(
            relocation.destination(ours) == ours,
            "{shown} is inside the folder that would move; keep it elsewhere"
        );
    }
    let rehearsal = Rehearsal::of(workspace, tree, &plan)?;
    let after = &rehearsal.workspace;
    let heir = succession::heir(&workspace.fleet, &after.fleet, &relocation, component);
    let Some(new) = heir.map(|heir| &heir.id).filter(|id| id.name == name) else {
        bail!(
            "{}: skillvet cannot give this {} the name `{name}`, as its file is generated, has no `name` or would not \
             be found again; rename it yourself, then run this again to carry its rulings along",
            text::slashed(&component.file.path),
            old.kind,
        );
    };
    let succession = Succession::new(Some(&workspace.fleet), &after.fleet, &relocation, [old, new]);
    let renaming = carry(workspace, &succession, plan, Some(workspace), after)?;
    if let Some(pair) = renaming.carried.superseded.first() {
        let taken = succession.pair(pair);
        bail!(
            "the store has a ruling on {taken} from an earlier component of that name; delete it in `skillvet review` first"
        );
    }
    Ok(Renaming { left, copies, ..renaming })
}

fn follow(workspace: &Workspace, tree: &Tree, old: &ComponentId, component: &Component) -> Result<Renaming> {
    let new = &component.id;
    let is_in_place =
        old.plugin == new.plugin && request::split_name(&old.name).0 == request::split_name(&new.name).0;
    let back = (is_in_place && text::is_segment(request::split_name(&old.name).1))
        .then(|| Rewriting::of(workspace, tree, component, &old.name).ok())
        .flatten();
    let rehearsal = back.as_ref().map(|back| Rehearsal::of(workspace, tree, &back.plan)).transpose()?;
    let before =
        rehearsal.as_ref().map(|it| &it.workspace).filter(|before| before.fleet.component(old).is_some());
    let relocation: Relocation = back.map(|back| back.plan.relocation.inverse()).unwrap_or_default();
    let succession = Succession::new(before.map(|it| &*it.fleet), &workspace.fleet, &relocation, [old, new]);
    let renaming = carry(workspace, &succession, Plan::default(), before, workspace)?;
    ensure!(
        !renaming.prepared.plan.is_empty() || !renaming.carried.superseded.is_empty(),
        "this repository has no component `{old}`, and no ruling is filed under that name; `{new}` stays as it is",
    );
    Ok(Renaming { had_moved: true, ..renaming })
}

/// Adds to `plan` the store, its view and the seeded pairs as they are under the new name.
fn carry(
    workspace: &Workspace,
    succession: &Succession,
    mut plan: Plan,
    before: Option<&Workspace>,
    after: &Workspace,
) -> Result<Renaming> {
    let (settings, mut carried) = (&workspace.settings, Carried::default());
    let mut store = workspace.store.clone().unwrap_or_else(|| Store::empty(&settings.store));
    carried.pairs(&mut store, succession, workspace);

    let own_seeds = pairs::read(&settings.pairs)?.unwrap_or_default();
    carried.seeds = own_seeds.iter().filter(|seed| succession.id(&seed.pair.component).is_some()).count();
    plan.push(pairs::repoint(&settings.pairs, |pair| succession.id(&pair.component).cloned())?);
    let seeds =
        workspace.seeds.iter().map(|seed| pairs::Seed { pair: succession.pair(&seed.pair), ..seed.clone() });

    let after = Workspace {
        store: workspace.store.as_ref().map(|_| store.clone()),
        seeds: seeds.collect(),
        ..after.clone()
    };
    let new_failures = carried.findings(&mut store, succession, before, &after)?;
    if workspace.store.is_some() && store.clone().save(None).map_or(true, |saved| !saved.is_empty()) {
        plan.extend(store.save(Some(&settings.view))?.changes);
    }
    let summary = format!("Rename {} to {}", succession.old.label(), succession.new);
    Ok(Renaming {
        prepared: Prepared::of_plan(text::one_line(&summary), plan),
        old: succession.old.clone(),
        new: succession.new.clone(),
        had_moved: false,
        carried,
        left: Vec::new(),
        copies: Vec::new(),
        new_failures,
    })
}
