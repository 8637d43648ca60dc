//! A copy of the repository with a plan already made, so that the audits can say what it leads to.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use color_eyre::Result;
use color_eyre::eyre::WrapErr;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use tempfile::TempDir;

use super::rewriting;
use crate::ops::{Settings, Workspace};
use crate::repo::Fleet;
use crate::repo::tree::{Symlink, Tree};
use crate::store::{Plan, Relink};
use crate::sys::{limits, link};

/// The endings of the files that audits read. For any other, a blank file of the same size stands in.
const READ: [&str; 4] = ["md", "json", "yaml", "yml"];

pub struct Rehearsal {
    /// Its store is still the repository's own.
    pub workspace: Workspace,
    _folder: TempDir,
}

impl Rehearsal {
    pub fn of(workspace: &Workspace, tree: &Tree, plan: &Plan) -> Result<Rehearsal> {
        let stage = || -> io::Result<(TempDir, PathBuf)> {
            let folder = TempDir::new()?;
            let name = workspace.fleet.root.file_name().unwrap_or("repository".as_ref());
            let root = dunce::canonicalize(folder.path())?.join(name);
            copy(&workspace.fleet, tree, plan, &root).map(|()| (folder, root))
        };
        let (folder, repo) = stage().wrap_err(
            "could not try the rename on a temporary copy, so nothing was changed; check TMPDIR and its free space",
        )?;
        let settings = Arc::new(Settings { repo, ..Settings::clone(&workspace.settings) });
        let fleet = Arc::new(settings.scan()?);
        Ok(Rehearsal { workspace: Workspace { settings, fleet, ..workspace.clone() }, _folder: folder })
    }
}

fn copy(fleet: &Fleet, tree: &Tree, plan: &Plan, root: &Path) -> io::Result<()> {
    let copy_of = |path: &Path| root.join(plan.relocation.destination(path));
    tree.folders.iter().try_for_each(|folder| fs::create_dir_all(copy_of(folder)))?;
    let edited: FxHashMap<&PathBuf, &Vec<u8>> =
        plan.changes.iter().filter_map(|change| Some((&change.path, change.after.as_ref()?))).collect();
    rewriting::files_of(fleet, tree).par_iter().try_for_each(|file| {
        let original = fleet.root.join(file);
        let size = fs::metadata(&original).map_or(0, |found| found.len());
        let is_read =
            file.extension().is_some_and(|own| READ.iter().any(|kind| own.eq_ignore_ascii_case(kind)));
        match edited.get(file) {
            Some(bytes) => fs::write(copy_of(file), bytes),
            // A file that cannot be read here is missing for the audits as well.
            None if is_read && size <= limits::JSON_BYTES => {
                fs::read(&original).map_or(Ok(()), |bytes| fs::write(copy_of(file), bytes))
            }
            None => File::create(copy_of(file))?.set_len(size.min(limits::JSON_BYTES + 1)),
        }
    })?;
    // Links come last, so that nothing is written through one.
    for Symlink { path, target } in &tree.links {
        let original = fleet.root.join(path);
        let relinked = plan.relocation.relinks.iter().find(|one| one.link == *path);
        let written =
            relinked.map_or_else(|| fs::read_link(&original), |Relink { after, .. }| Ok(after.clone()))?;
        let target = match target {
            Some(outside) if outside.is_absolute() => outside.clone(),
            Some(inside) if written.is_absolute() => copy_of(inside),
            _ => written,
        };
        link::make(&target, &copy_of(path), original.is_dir())?;
    }
    Ok(())
}
