//! Commits some files, and no others.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Git, GitError, work_tree};
use crate::sys::{conflict, limits, text, text_file};

/// Git's tools cut a longer subject.
pub const SUBJECT_LENGTH: usize = 72;

/// Files that differ from the last commit, by their paths from git's folder.
#[derive(Clone, Debug, Default)]
pub struct Uncommitted {
    pub files: Vec<String>,
    /// Those of `files` that a merge, a rebase or a stash has left in conflict.
    unmerged: Vec<String>,
    /// Not among `files`: only a commit made inside the submodule can take them.
    pub in_submodules: Vec<String>,
}

impl Git {
    /// Those of `wanted`, which are from this folder, that differ from the last commit.
    pub fn uncommitted(&self, wanted: &BTreeSet<PathBuf>) -> Result<Uncommitted, GitError> {
        let mut uncommitted = Uncommitted::default();
        // Git lists a folder only for a submodule that has a new commit, and for a repository that it does not track.
        let above: BTreeSet<&Path> = wanted.iter().flat_map(|path| path.ancestors()).collect();
        let is_wanted = |path: &str| above.contains(Path::new(path)) && !path.ends_with('/');
        for (state, path) in self.status()?.into_iter().filter(|(_, path)| is_wanted(path)) {
            if state.contains('U') || state == "AA" || state == "DD" {
                uncommitted.unmerged.push(path.clone());
            }
            uncommitted.files.push(path);
        }
        let top_of = |path: &PathBuf| work_tree(self.folder.join(path).parent()?);
        let tops: BTreeSet<PathBuf> = wanted.iter().filter_map(top_of).collect();
        for top in tops.into_iter().filter(|top| top.starts_with(&self.folder) && *top != self.folder) {
            let inside = top.strip_prefix(&self.folder).unwrap_or(&top).to_owned();
            let changed = Git { folder: top, ..self.clone() }.status()?;
            let paths = changed.into_iter().map(|(_, path)| inside.join(path));
            let ours = paths.filter(|path| wanted.contains(path));
            uncommitted.in_submodules.extend(ours.map(|path| text::slashed(&path)));
        }
        Ok(uncommitted)
    }

    /// Fails if a commit would leave some of the files out, or tell git that a conflict is resolved.
    pub fn check_ready(&self, uncommitted: &Uncommitted) -> Result<(), GitError> {
        if !uncommitted.in_submodules.is_empty() {
            return Err(GitError::InSubmodule(uncommitted.in_submodules.clone()));
        }
        if let Some(path) = uncommitted.unmerged.first() {
            return Err(GitError::Unmerged(path.clone()));
        }
        let marked = uncommitted.files.iter().find_map(|path| {
            let file = text_file::read(&self.folder.join(path), limits::JSON_BYTES).ok()?;
            Some(GitError::ConflictMarkers { path: path.clone(), line: conflict::find(&file.text)?.line })
        });
        marked.map_or(Ok(()), Err)
    }

    /// Commits these files, whatever else is staged.
    pub fn commit_only(&self, uncommitted: &Uncommitted, message: &str) -> Result<(), GitError> {
        self.check_ready(uncommitted)?;
        let files: Vec<&str> = uncommitted.files.iter().map(String::as_str).collect();
        self.run(&[&["--literal-pathspecs", "add", "--all", "--"], &files[..]].concat())?;
        let commit = ["--literal-pathspecs", "commit", "--quiet", "--only", "--message", message, "--"];
        self.run_on_terminal(&[&commit, &files[..]].concat())
    }

    /// Each changed file below this folder, with its two letters of `git status`.
    fn status(&self) -> Result<Vec<(String, String)>, GitError> {
        let flags =
            ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"];
        let listed = self.run(&[&["status"], &flags[..], &["--", "."]].concat())?;
        // Git names files from the top of its work tree, which may be above this folder.
        let prefix = self.run(&["rev-parse", "--show-prefix"])?;
        let entry = |line: &str| {
            let path = line.get(3..)?.strip_prefix(prefix.trim_end_matches('\n'))?;
            Some((line.get(..2)?.to_owned(), path.to_owned()))
        };
        Ok(listed.split('\0').filter_map(entry).collect())
    }
}
