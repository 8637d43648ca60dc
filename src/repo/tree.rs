//! Every `SKILL.md` of a repository, wherever it is, and the links that may lead to more.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::exclusion::CACHE_MARKS;
use super::scan::Fleet;
use super::walk::{self, NEVER_ENTERED, ScanError};
use crate::model::SKILL_FILE;
use crate::sys::{Disk, FileKind, limits};

/// A plugin in category folders, and a skill in category folders of its own.
const DEPTH: usize = 2 * limits::FOLDER_DEPTH;

#[derive(Clone, Debug)]
pub struct Symlink {
    pub path: PathBuf,
    /// From the root if it is inside, else absolute. `None` for a link that dangles or loops.
    pub target: Option<PathBuf>,
}

/// Every path is from the root, and reached without passing through a linked folder.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub folders: FxHashSet<PathBuf>,
    pub skill_files: Vec<PathBuf>,
    pub links: Vec<Symlink>,
    /// Each is a `SKILL.md` in other letter case, with no real one beside it.
    pub misnamed: Vec<PathBuf>,
}

/// Whether `SKILL.md` in this folder is a regular file, or a link to one.
pub fn holds_skill(disk: &Disk, folder: &Path) -> bool {
    // A folder that cannot be listed may still let its files be opened.
    let listed = disk
        .list(folder)
        .map(|entries| entries.iter().any(|entry| entry.name.eq_ignore_ascii_case(SKILL_FILE)));
    listed.unwrap_or(true) && disk.is_file(&folder.join(SKILL_FILE))
}

impl Tree {
    /// Lists all that is not ignored, and reads its skills.
    pub fn walk(fleet: &Fleet) -> Result<Tree, ScanError> {
        let (mut tree, mut level, mut entries) = (Tree::default(), vec![PathBuf::new()], 0);
        for _ in 0..=DEPTH {
            let count = |folder: &PathBuf| {
                fleet.disk.list(&fleet.root.join(folder)).map_or(0, |entries| entries.len())
            };
            entries += level.par_iter().map(count).sum::<usize>();
            if entries > limits::ENTRIES {
                return Err(ScanError::TooManyFiles(fleet.root.clone()));
            }
            level = level.into_iter().flat_map(|folder| tree.take_in(fleet, folder)).collect();
        }
        tree.links.sort_by(|a, b| a.path.cmp(&b.path));
        let skill_files: Vec<&Path> = tree.skill_files.iter().map(PathBuf::as_path).collect();
        walk::read_all(&fleet.disk, &fleet.root, &skill_files)?;
        Ok(tree)
    }

    /// Notes what one folder holds, and returns the folders to enter next.
    fn take_in(&mut self, Fleet { disk, root, ignore, .. }: &Fleet, folder: PathBuf) -> Vec<PathBuf> {
        let absolute = root.join(&folder);
        let entries = disk.list(&absolute).unwrap_or_default();
        let has = |name: &str| entries.iter().any(|entry| entry.name == name);
        let kept = |name: &str| Some(folder.join(name)).filter(|path| !ignore.covers(path));
        let is_source = folder.as_os_str().is_empty() || !CACHE_MARKS.into_iter().any(has);
        self.skill_files.extend(holds_skill(disk, &absolute).then(|| kept(SKILL_FILE)).flatten());

        let mut next = Vec::new();
        for (name, kind) in entries.iter().filter_map(|entry| Some((entry.name.to_str()?, entry.kind))) {
            if name.eq_ignore_ascii_case(SKILL_FILE) && kind != FileKind::Folder && !has(SKILL_FILE) {
                self.misnamed.extend(kept(name));
            }
            match kind {
                FileKind::Folder if is_source && !NEVER_ENTERED.contains(&name) => next.extend(kept(name)),
                FileKind::Link => {
                    let real = disk.resolve(&absolute.join(name)).ok().map(|found| found.real);
                    let target =
                        real.as_deref().map(|real| real.strip_prefix(root).unwrap_or(real).to_owned());
                    self.links.extend(kept(name).map(|path| Symlink { path, target }));
                }
                _ => {}
            }
        }
        self.folders.insert(folder);
        next
    }
}
