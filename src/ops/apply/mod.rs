//! Bakes one plugin's rulings into its skills: the text, the flags, the view and the self-check as one plan.
//!
//! `selection` reads which rows are meant, and `waiting` says what is left to write. `released` reads from git
//! what a plugin's users have, and `release` plans the version bump that brings them the rest.

mod caveats;
pub mod release;
mod released;
pub mod selection;
pub mod summary;
mod waiting;

use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::{Prepared, Workspace};
use crate::audit::Audit;
use crate::audit::self_check::{self, Current, SelfCheck, SelfCheckInput};
use crate::bake::release::ReleaseError;
use crate::bake::{self, BakeError, BakeScope, BakeSurvey, Skip, Skipped};
use crate::model::{Finding, Kind, Pair, Routing, Row};
use crate::repo::{Fleet, PluginFolder};
use crate::store::{Plan, Store, StoreError, view};

#[derive(Debug, thiserror::Error)]
pub enum ApplyError {
    #[error("{}: there is no store, so there is nothing to apply; run `skillvet init` and rule on a pair first", .0.display())]
    NoStore(PathBuf),
    #[error("this repository has no plugin `{name}`; {hint}")]
    UnknownPlugin { name: String, hint: String },
    #[error("nothing was written, as the self-check would fail:{}", listed(.0))]
    SelfCheck(Vec<Finding>),
    #[error(transparent)]
    Bake(#[from] BakeError),
    #[error(transparent)]
    Release(#[from] ReleaseError),
    #[error(transparent)]
    Store(#[from] StoreError),
}

fn listed(findings: &[Finding]) -> String {
    findings.iter().map(|Finding { name, detail, fix, .. }| format!("\n  {name}: {detail} {fix}")).collect()
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub plugin: String,
    /// Only these rows; with `None`, all of the plugin's.
    pub only: Option<Vec<Pair>>,
    /// What the person has just said. A field that is `None` stays as the row has it.
    pub splits: BTreeMap<Pair, Routing>,
    /// Whether baked text is replaced even where a person has edited it.
    pub overwrite: bool,
    /// Whether text in an earlier wording is put into today's.
    pub rewrite: bool,
}

#[derive(Clone, Debug)]
pub struct Application {
    pub prepared: Prepared,
    /// The rows whose baked text changes.
    pub baked: Vec<Row>,
    /// Self-check errors that were there before, and still are.
    pub broken: Vec<Finding>,
    /// The repository once the plan is committed.
    pub after: Workspace,
}

pub fn plugin<'a>(fleet: &'a Fleet, name: &str) -> Result<&'a PluginFolder, ApplyError> {
    const NAMED: usize = 8;
    fleet.plugin(name).ok_or_else(|| {
        let all = || fleet.plugins.iter().map(|plugin| plugin.name.as_str());
        let near: Vec<&str> =
            all().filter(|known| known.contains(name) || name.contains(known)).take(NAMED).collect();
        let hint = match fleet.plugins.len() {
            _ if !near.is_empty() => format!("did you mean {}?", near.join(" or ")),
            1..=NAMED => format!("it has {}", all().collect::<Vec<_>>().join(", ")),
            _ => "`skillvet budget --all` lists those that it has".to_owned(),
        };
        ApplyError::UnknownPlugin { name: name.to_owned(), hint }
    })
}

pub fn store(workspace: &Workspace) -> Result<&Store, ApplyError> {
    workspace.store.as_ref().ok_or_else(|| ApplyError::NoStore(workspace.settings.store.clone()))
}

pub fn rows_of<'a>(workspace: &'a Workspace, plugin: &'a str) -> impl Iterator<Item = &'a Row> {
    workspace.store.iter().flat_map(Store::rows).filter(move |row| row.component.plugin == plugin)
}

/// How many of the plugin's skills have no row, and so are left alone.
pub fn unruled(workspace: &Workspace, plugin: &str) -> usize {
    let fleet = &workspace.fleet;
    let rows = rows_of(workspace, plugin);
    let ruled: FxHashSet<usize> = rows.filter_map(|row| fleet.position(&row.component)).collect();
    let unruled = fleet.components.iter().enumerate().filter(|(index, _)| !ruled.contains(index));
    unruled.filter(|(_, one)| one.id.plugin == plugin && one.id.kind == Kind::Skill).count()
}

/// Plans the whole change and checks its result. Nothing is written.
pub fn prepare(workspace: &Workspace, request: &Request) -> Result<Application, ApplyError> {
    let (mut store, settings) = (store(workspace)?.clone(), &workspace.settings);
    plugin(&workspace.fleet, &request.plugin)?;
    store.validate()?;

    let mut prepared = Prepared::of_plan("", Plan::default());
    let rows = bake_rows(workspace, request, &mut prepared)?;
    // This has to come first: it reads the sources of generated skills, and `fleet_after` takes in edits only to
    // files that have been read.
    let known = errors(workspace);
    let fleet = workspace.fleet_after(&prepared.plan);
    let exposed = workspace.recorded_budget(&fleet).exposes(&request.plugin);
    let mut baked = Vec::new();
    let mut batch = store.edit();
    for (old, mut row) in rows {
        if row.baked.description_phrase {
            row.budget_caveat = exposed;
        }
        if (row.baked, &row.baked_text) != (old.baked, &old.baked_text) {
            baked.push(row.clone());
        }
        if row != old {
            batch.put_row(row);
        }
    }
    drop(batch);
    prepared.summary = match request.rewrite {
        true => summary::of_rewriting(&request.plugin, &baked),
        false => summary::of_writing(&request.plugin, baked.iter(), None),
    };
    workspace.restate_acceptances(&mut store, &prepared.plan);
    prepared.plan.extend(store.save(Some(&settings.view))?.changes);

    let after = Workspace { fleet, store: Some(store), ..workspace.clone() };
    let broken = errors(&after);
    let known: FxHashSet<_> = known.iter().map(|old| (old.rule.id, &old.subject)).collect();
    let is_new = |error: &&Finding| !known.contains(&(error.rule.id, &error.subject));
    match broken.iter().filter(is_new).cloned().collect::<Vec<_>>() {
        new if new.is_empty() => Ok(Application { prepared, baked, broken, after }),
        new => Err(ApplyError::SelfCheck(new)),
    }
}

/// Each of the plugin's rows as it was, and as baking leaves it.
fn bake_rows(
    workspace: &Workspace,
    request: &Request,
    prepared: &mut Prepared,
) -> Result<Vec<(Row, Row)>, ApplyError> {
    let fleet = &workspace.fleet;
    let ruled: FxHashSet<Pair> = rows_of(workspace, &request.plugin).map(Row::pair).collect();
    let pairs = request.only.as_ref().map_or_else(|| ruled.clone(), |only| only.iter().cloned().collect());
    let mut by_component: BTreeMap<usize, Vec<Row>> = BTreeMap::new();
    for row in rows_of(workspace, &request.plugin) {
        if let Some(index) = fleet.position(&row.component) {
            by_component.entry(index).or_default().push(row.clone());
        } else if pairs.contains(&row.pair()) {
            let why = Skip::of(row).unwrap_or(Skip::NoComponent);
            prepared.skipped.push(Skipped { pair: row.pair(), why });
        }
    }
    let unruled = request.only.iter().flatten().filter(|pair| !ruled.contains(pair));
    prepared.skipped.extend(unruled.map(|pair| Skipped { pair: pair.clone(), why: Skip::NoRow }));

    let mut baked = Vec::new();
    for (index, before) in by_component {
        let mut after: Vec<Row> = before.iter().map(|row| with_split(row, request)).collect();
        let component = &fleet.components[index];
        let scope = if request.rewrite { BakeScope::Rewrite(&pairs) } else { BakeScope::Apply(&pairs) };
        prepared.add(bake::sync(
            &fleet.root,
            component,
            &before,
            &mut after,
            scope,
            request.overwrite,
            &workspace.settings.bake,
        )?);
        baked.extend(before.into_iter().zip(after));
    }
    Ok(baked)
}

fn with_split(row: &Row, request: &Request) -> Row {
    let said = request.splits.get(&row.pair()).filter(|_| Skip::of(row).is_none());
    Row { routing: said.cloned().unwrap_or_default().or(Some(&row.routing)), ..row.clone() }
}

/// What the self-check fails on. The view is left out, as the plan renders it afresh.
fn errors(workspace: &Workspace) -> Vec<Finding> {
    let Some(store) = &workspace.store else { return Vec::new() };
    let view = view::refresh(store, &workspace.settings.view).map(|mut change| {
        change.before.clone_from(&change.after);
        change
    });
    let current = Current { version: Err("it was not asked for".to_owned()), upstream: Vec::new() };
    let (fleet, baking) =
        (&workspace.fleet, &BakeSurvey::of(&workspace.fleet, store.rows(), &workspace.settings.bake));
    let input = SelfCheckInput { store, fleet, baking, view: &view, inventory: None, current: &current };
    let mut check = self_check::inspect(&input);
    workspace.settings.severities.apply_to_self_check(&mut check);
    check.findings().into_iter().filter(SelfCheck::fails_on).collect()
}

impl Application {
    /// The rows that were skipped for want of a routing split.
    pub fn unsplit(&self) -> Vec<Pair> {
        let skipped = self.prepared.skipped.iter().filter(|skipped| skipped.why == Skip::NoSplit);
        skipped.map(|skipped| skipped.pair.clone()).collect()
    }
}
