//! Carries out a `Relocation`. Each step is one rename, and the disk alone says whether it was taken.

use std::fs;
use std::path::{Component, Path};

use super::error::TransactionError;
use super::{fault, target};
use crate::store::relocation::{Move, Relink, Relocation};
use crate::sys::link;

/// Where a link is made, in the journal's folder, before it takes the place of the old one.
pub const STAGED_LINK: &str = "link";

/// Fails unless every path stays under `root`, out of `.git`, and clear of links on its way.
pub fn check_paths(root: &Path, relocation: &Relocation) -> Result<(), TransactionError> {
    for path in relocation.paths() {
        let is_plain = |part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        let folder = path.parent().filter(|_| path.components().all(is_plain));
        match folder {
            Some(folder) if target::resolve(root, folder)? == root.join(folder) => {}
            _ => return Err(TransactionError::Outside(root.join(path))),
        }
    }
    Ok(())
}

/// Fails unless the disk is as it was when `relocation` was planned.
pub fn check_ready(root: &Path, relocation: &Relocation) -> Result<(), TransactionError> {
    let stale = |path: &Path| Err(TransactionError::Stale(root.join(path)));
    for Relink { link, before, .. } in &relocation.relinks {
        if !leads_to(&root.join(link), before) {
            return stale(link);
        }
    }
    for Move { from, to } in &relocation.moves {
        if !is_listed(&root.join(from)) {
            return stale(from);
        }
        // Where the file system ignores case, a name that differs only in case opens the old file.
        let is_recased = from.as_os_str().eq_ignore_ascii_case(to);
        if is_listed(&root.join(to)) || (!is_recased && root.join(to).symlink_metadata().is_ok()) {
            return stale(to);
        }
    }
    Ok(())
}

/// Takes each step that has not been taken.
pub fn advance(root: &Path, journal: &Path, relocation: &Relocation) -> Result<(), TransactionError> {
    for Relink { link, before, after } in &relocation.relinks {
        relink(&root.join(link), before, after, journal)?;
    }
    relocation.moves.iter().try_for_each(|Move { from, to }| shift(&root.join(from), &root.join(to)))
}

/// Takes back each step that has been taken.
pub fn retreat(root: &Path, journal: &Path, relocation: &Relocation) -> Result<(), TransactionError> {
    relocation.moves.iter().try_for_each(|Move { from, to }| shift(&root.join(to), &root.join(from)))?;
    let back = |Relink { link, before, after }: &Relink| relink(&root.join(link), after, before, journal);
    relocation.relinks.iter().try_for_each(back)
}

pub fn has_moved(root: &Path, Move { from, to }: &Move) -> bool {
    is_listed(&root.join(to)) && !is_listed(&root.join(from))
}

fn shift(from: &Path, to: &Path) -> Result<(), TransactionError> {
    if !is_listed(from) || is_listed(to) {
        return Ok(());
    }
    let made = fault::step().and_then(|()| to.parent().map_or(Ok(()), fs::create_dir_all));
    made.and_then(|()| fs::rename(from, to)).map_err(TransactionError::writing(to))?;
    [from, to].into_iter().filter_map(Path::parent).for_each(target::sync_folder);
    Ok(())
}

fn relink(link: &Path, before: &Path, after: &Path, journal: &Path) -> Result<(), TransactionError> {
    if !leads_to(link, before) {
        return Ok(());
    }
    let staged = journal.join(STAGED_LINK);
    let _ = fs::remove_file(&staged);
    let made = fault::step().and_then(|()| link::make(after, &staged, link.is_dir()));
    made.and_then(|()| fs::rename(&staged, link)).map_err(TransactionError::writing(link))
}

fn leads_to(link: &Path, target: &Path) -> bool {
    fs::read_link(link).is_ok_and(|written| written == target)
}

/// Whether its folder holds this very name, letter case included.
fn is_listed(path: &Path) -> bool {
    let listing = path.parent().and_then(|folder| fs::read_dir(folder).ok());
    listing.into_iter().flatten().flatten().any(|entry| Some(&*entry.file_name()) == path.file_name())
}
