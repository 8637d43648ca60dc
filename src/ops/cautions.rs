//! What is amiss with this clone or its settings, and could mislead whoever reads a gate's answer.
//!
//! These are no findings: they differ between clones of one commit, or are legal and perhaps meant.

use std::path::PathBuf;

use super::{Workspace, merge};
use crate::store::Store;
use crate::sys::git::{self, Git};
use crate::sys::text;

#[derive(Debug, thiserror::Error)]
pub enum Caution {
    #[error(
        "run `skillvet merge --install` again: the old merge driver can lose rulings when git cannot find skillvet"
    )]
    FirstDriver,
    #[error("run `git submodule update --init`: the submodule {} is not checked out, so its skills only look removed", text::slashed(.0))]
    EmptySubmodule(PathBuf),
    #[error("`{key}` is {value}, but scores run from 0 to 1, so no pair reaches it")]
    UnreachableScore { key: &'static str, value: f64 },
    #[error("`ignore_builtins` has `{name}`, which is no built-in's name or alias here; {hint}")]
    UnknownBuiltin { name: String, hint: String },
}

pub fn of(workspace: &Workspace) -> Vec<Caution> {
    let settings = &workspace.settings;
    let scores = [
        ("threshold", Some(settings.gate.threshold)),
        ("fail_threshold", settings.gate.fail_threshold),
        ("overlap", settings.overlap),
    ];
    let unreachable = scores.into_iter().filter_map(|(key, value)| {
        value.filter(|&value| value > 1.0).map(|value| Caution::UnreachableScore { key, value })
    });
    let has_first_driver =
        settings.repo.join(".gitattributes").exists() && merge::has_first_driver(&settings.repo);
    unreachable
        .chain(of_ignored_builtins(workspace))
        .chain(has_first_driver.then_some(Caution::FirstDriver))
        .chain(empty_submodules(workspace).into_iter().map(Caution::EmptySubmodule))
        .collect()
}

/// A name that only a seed or a ruling knows, such as a hosted session's skill, is known too.
pub fn of_ignored_builtins(workspace: &Workspace) -> impl Iterator<Item = Caution> {
    let Workspace { settings, inventory, store, seeds, .. } = workspace;
    let is_known = move |name: &str| {
        inventory.resolve(name, None).is_some()
            || seeds.iter().any(|seed| seed.pair.native == name)
            || store.iter().flat_map(Store::rows).any(|row| row.native.name == name)
    };
    let names = settings.ignored_builtins.iter().map(|name| name.trim_start_matches('/'));
    names.filter(move |name| !is_known(name)).map(|name| {
        let hint = workspace.hint_at_a_built_in(name);
        Caution::UnknownBuiltin { name: text::one_line(name), hint: text::one_line(&hint) }
    })
}

/// Only where a ruling has lost its component, since most submodules hold no skills.
fn empty_submodules(Workspace { settings, fleet, store, .. }: &Workspace) -> Vec<PathBuf> {
    let has_submodules = git::work_tree(&settings.repo).is_some_and(|top| top.join(".gitmodules").exists());
    let rows =
        store.iter().flat_map(Store::rows).filter(|row| row.retired.is_none()).map(|row| &row.component);
    let mut ruled =
        rows.chain(store.iter().flat_map(Store::dismissals).map(|dismissal| &dismissal.component));
    if !has_submodules || ruled.all(|component| fleet.position(component).is_some()) {
        return Vec::new();
    }
    let submodules =
        Git::of_work_tree(&settings.repo).and_then(|git| git.submodules().ok()).unwrap_or_default();
    submodules.into_iter().filter(|path| !settings.repo.join(path).join(".git").exists()).collect()
}
