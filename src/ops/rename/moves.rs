//! What has to move for a component to have another name, and the links that follow it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use color_eyre::Result;
use color_eyre::eyre::ensure;

use super::request::split_name;
use crate::bake::{self, Destination};
use crate::model::{Component, SKILL_FILE};
use crate::ops::Workspace;
use crate::repo::Fleet;
use crate::repo::tree::{Symlink, Tree};
use crate::store::{Move, Relink, Relocation};
use crate::sys::text;

/// Its own folder or file, its identical copies in the plugin, and each link of the same name to one of those.
pub fn plan(workspace: &Workspace, tree: &Tree, component: &Component, name: &str) -> Result<Relocation> {
    let (fleet, Component { id, file, copies, .. }) = (&*workspace.fleet, component);
    let extension = if file.path.ends_with(SKILL_FILE) { "" } else { ".md" };
    let [old, new] = [&id.name, name].map(|name| format!("{}{extension}", split_name(name).1));
    let is_named_by_its_fields = fleet
        .plugins
        .iter()
        .any(|plugin| plugin.name == id.plugin && file.path == plugin.folder.join(SKILL_FILE));
    let moves_itself = !is_named_by_its_fields && old != new;

    let own: Vec<&PathBuf> = copies.iter().chain([&file.path]).collect();
    let real_files: BTreeSet<PathBuf> = own.iter().filter_map(|path| real(fleet, path)).collect();
    let real_homes: BTreeSet<&Path> = real_files.iter().map(|file| home(file)).collect();
    let leads_here = |link: &&Symlink| {
        link.target
            .as_deref()
            .is_some_and(|target| real_files.contains(target) || real_homes.contains(target))
    };
    let links = tree.links.iter().filter(leads_here).map(|link| &link.path);
    let homes = own.into_iter().chain(&real_files).chain(links).map(|path| home(path));
    let moving: BTreeSet<PathBuf> =
        homes.filter(|home| home.ends_with(&old)).filter_map(|home| in_real_folder(fleet, home)).collect();

    let outermost =
        |from: &&PathBuf| moves_itself && !from.ancestors().skip(1).any(|above| moving.contains(above));
    let renamed = |from: &PathBuf| Move { from: from.clone(), to: from.with_file_name(&new) };
    let mut relocation =
        Relocation { moves: moving.iter().filter(outermost).map(renamed).collect(), relinks: Vec::new() };
    relocation.moves.extend(source_move(workspace, component, name, &relocation)?);
    for Move { from, to } in &relocation.moves {
        let [old, new] = [from, to].map(|path| text::file_name(path));
        let taken = fleet.disk.list(&fleet.root.join(to.parent().unwrap_or(to)))?;
        let taken = taken.iter().find(|entry| entry.name != *old && entry.name.eq_ignore_ascii_case(&new));
        ensure!(taken.is_none(), "{} exists already; choose another name, or remove it", text::slashed(to));
        ensure!(
            fleet.root.join(from).is_symlink() || !fleet.root.join(from).join(".git").exists(),
            "{} is a git repository of its own; move it with `git mv`, then run this again to carry its rulings along",
            text::slashed(from),
        );
    }
    relocation.relinks =
        tree.links.iter().filter_map(|link| relink(fleet, &relocation, &link.path)).collect();
    Ok(relocation)
}

/// The file from which the component is generated: the one that the config names, or a template beside it.
pub fn source_of(Workspace { fleet, settings, .. }: &Workspace, component: &Component) -> Option<PathBuf> {
    if let Destination::Source(path, _) = Destination::of(&fleet.disk, &fleet.root, component, &settings.bake)
    {
        return Some(path);
    }
    let template = bake::template_beside(&fleet.disk, &component.file.real)?;
    real(fleet, &component.file.real.with_file_name(template))
}

/// The move that puts a generated component's source where it will be looked for, unless `others` do.
fn source_move(
    workspace: &Workspace,
    component: &Component,
    name: &str,
    others: &Relocation,
) -> Result<Option<Move>> {
    let Some(source) = source_of(workspace, component) else { return Ok(None) };
    let mut renamed = component.clone();
    (renamed.id.name, renamed.file.path) = (name.to_owned(), others.destination(&component.file.path));
    let pattern = workspace.settings.bake.source.as_ref();
    let wanted = match pattern.filter(|pattern| pattern.path_for(component).as_ref() == Some(&source)) {
        Some(pattern) => pattern.path_for(&renamed).unwrap_or_default(),
        None if component.file.path.ends_with(SKILL_FILE) => return Ok(None),
        None => {
            let [old, new] = [&component.id.name, name].map(|name| split_name(name).1);
            source.with_file_name(text::file_name(&source).replacen(old, new, 1))
        }
    };
    if others.destination(&source) == wanted {
        return Ok(None);
    }
    let shared = source.iter().zip(&wanted).take_while(|(a, b)| a == b).count();
    let [from, to] = [&source, &wanted].map(|path| path.iter().take(shared + 1).collect::<PathBuf>());
    ensure!(
        others.destination(&from) == from && source.strip_prefix(&from) == wanted.strip_prefix(&to),
        "{} would have to move twice to become {}; move the files with `git mv`, then run this again to carry the rulings along",
        text::slashed(&source),
        text::slashed(&wanted),
    );
    Ok(Some(Move { from, to }))
}

/// What a component is named after: a skill's folder, or else its one file.
fn home(file: &Path) -> &Path {
    file.parent().filter(|_| file.ends_with(SKILL_FILE)).unwrap_or(file)
}

/// `path` from the root with its links followed. `None` where it leads nowhere, or out of the repository.
pub fn real(fleet: &Fleet, path: &Path) -> Option<PathBuf> {
    let found = fleet.disk.resolve(&fleet.root.join(path)).ok()?;
    found.real.strip_prefix(&fleet.root).ok().map(Path::to_owned)
}

/// As `real`, but a link at the end of `path` stays a link.
pub fn in_real_folder(fleet: &Fleet, path: &Path) -> Option<PathBuf> {
    Some(real(fleet, path.parent()?)?.join(path.file_name()?))
}

/// The link with a new target, if its way passes through something that moves.
fn relink(fleet: &Fleet, relocation: &Relocation, link: &Path) -> Option<Relink> {
    let before = fs::read_link(fleet.root.join(link)).ok()?;
    let (mut reached, mut after) = (link.parent()?.to_owned(), PathBuf::new());
    for part in &before {
        reached.push(part);
        let is_here = |one: &&Move| {
            one.from.ends_with(part) && in_real_folder(fleet, &reached).is_some_and(|path| path == one.from)
        };
        after.push(relocation.moves.iter().find(is_here).and_then(|one| one.to.file_name()).unwrap_or(part));
    }
    (after != before).then(|| Relink { link: link.to_owned(), before, after })
}
