//! Where GitHub finds the file that a finding names: by its path from the top of the git work tree.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Audience;
use super::config::REPOSITORY_FILE;
use crate::model::SKILL_FILE;
use crate::repo::manifest;
use crate::sys::git::{self, Git};
use crate::sys::{limits, path, text_file};

/// The files that can stand for the folder that holds them, most telling first.
const LANDMARKS: [&str; 5] =
    [SKILL_FILE, manifest::PLUGIN, manifest::MARKETPLACE, REPOSITORY_FILE, "README.md"];

pub struct Checkout {
    /// The top of the work tree, or the repository's root where there is none.
    top: PathBuf,
    repo: PathBuf,
    /// What a relative path may start from, likeliest first.
    bases: [PathBuf; 2],
    audience: Audience,
}

impl Checkout {
    /// `repo` is a real path.
    pub fn around(repo: &Path, audience: Audience) -> Checkout {
        let here = dunce::canonicalize(".").unwrap_or_else(|_| repo.to_owned());
        let own = git::work_tree(repo).unwrap_or_else(|| repo.to_owned());
        let top = git::work_tree(&here).filter(|outer| has_submodule(outer, &own)).unwrap_or(own);
        let bases = match audience {
            Audience::Anyone => [repo.to_owned(), here],
            // What is installed goes by the paths that were typed.
            Audience::Owner => [here, repo.to_owned()],
        };
        Checkout { top, repo: repo.to_owned(), bases, audience }
    }

    /// `path` from the top, whatever is there; a whole path if it is outside.
    pub fn shown(&self, path: &Path) -> PathBuf {
        let whole = self.whole(path);
        let real = dunce::canonicalize(&whole).ok();
        let inside = real.iter().chain([&whole]).find_map(|path| self.inside(path));
        inside.or(real).unwrap_or(whole)
    }

    /// The file at `path`, if code scanning can show it. That takes a plain file, so links are followed.
    /// Only a report on what is installed names one outside the tree, by its whole path.
    pub fn file(&self, path: &Path) -> Option<PathBuf> {
        let real = dunce::canonicalize(self.whole(path)).ok().filter(|real| real.is_file())?;
        self.inside(&real).or((self.audience == Audience::Owner).then_some(real))
    }

    /// The file to show for a `path` that is none: a folder, a dangling link, something missing, or the
    /// repository as a whole. `None` only where the tree has no file to offer.
    pub fn nearest_file(&self, path: Option<&Path>) -> Option<PathBuf> {
        let start = path.map_or_else(|| self.repo.clone(), |path| self.whole(path));
        let in_tree = |folder: &&Path| self.inside(folder).is_some();
        let above = start.ancestors().skip(1).take_while(in_tree);
        let folders = [start.as_path()].into_iter().chain(above).chain([self.repo.as_path()]);
        let mut landmarks = folders.flat_map(|folder| LANDMARKS.map(|landmark| folder.join(landmark)));
        landmarks.find_map(|landmark| self.file(&landmark)).or_else(|| {
            let mut files = [&self.repo, &self.top].into_iter().flat_map(|folder| files_by_name(folder));
            files.find_map(|file| self.file(&file))
        })
    }

    /// The length of each line of a `file`, in the UTF-16 units that SARIF counts.
    pub fn line_lengths(&self, file: &Path) -> Vec<usize> {
        let text = text_file::read(&self.top.join(file), limits::TEXT_BYTES).map(|file| file.text);
        text.unwrap_or_default().lines().map(|line| line.encode_utf16().count()).collect()
    }

    fn whole(&self, path: &Path) -> PathBuf {
        let base = self.bases.iter().find(|base| base.join(path).symlink_metadata().is_ok());
        base.unwrap_or(&self.bases[0]).join(path)
    }

    fn inside(&self, whole: &Path) -> Option<PathBuf> {
        path::within(whole.strip_prefix(&self.top).ok()?, "")
    }
}

/// Whether the work tree `inner` is in a submodule of `outer`, and so part of what a workflow there checked
/// out. A linked worktree or another clone that only lies below `outer` is not.
fn has_submodule(outer: &Path, inner: &Path) -> bool {
    let submodules = || Git::of_work_tree(outer).and_then(|git| git.submodules().ok()).unwrap_or_default();
    inner != outer
        && inner.starts_with(outer)
        && submodules().iter().any(|submodule| inner.starts_with(outer.join(submodule)))
}

fn files_by_name(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| entry.file_name() != ".git").flatten().take(limits::ENTRIES);
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}
