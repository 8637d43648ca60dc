//! What is on a person's machine is private, so no result about it goes where git would commit it.

use std::fs;
use std::path::{Path, PathBuf};

use super::Settings;
use crate::host::claude::Locations;
use crate::model::Project;
use crate::sys::git::{self, Git, GitError};
use crate::sys::{path, text};

/// As many links as Linux follows.
const LINKS: usize = 40;

/// Who may read a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// It is about a repository, or about Claude Code.
    Anyone,
    /// It tells what is installed on this machine.
    Owner,
}

#[derive(Debug, thiserror::Error)]
pub enum PrivacyError {
    #[error("{}: refused, as git tracks this path or would, and what is installed here is private; add it to .gitignore, or choose another", .0.display())]
    Tracked(PathBuf),
    #[error("{}: refused, as what is installed here is private, and git could not say whether it ignores this path: {cause}", path.display())]
    Unknown { path: PathBuf, cause: GitError },
}

impl Audience {
    /// Where a result for this audience is written, if it may go to `path` at all.
    pub fn admit(self, path: &Path) -> Result<PathBuf, PrivacyError> {
        if self == Audience::Anyone {
            return Ok(path.to_owned());
        }
        let real = destination(path);
        let Some(top) = git::work_tree(&real) else { return Ok(real) };
        match Git::at(&top).and_then(|git| git.ignores(&real)) {
            Ok(true) => Ok(real),
            Ok(false) => Err(PrivacyError::Tracked(path.to_owned())),
            Err(cause) => Err(PrivacyError::Unknown { path: path.to_owned(), cause }),
        }
    }
}

/// Whose private rulings these are: the folder that Claude Code is started in, else the place that was
/// audited. With no locations, the repository.
pub fn project_of(settings: &Settings, locations: Option<&Locations>) -> Project {
    let named = locations.and_then(|Locations { project, home, plugins_root, managed, .. }| {
        [project, home, plugins_root, managed].into_iter().flatten().next()
    });
    Project(text::slashed(&destination(named.unwrap_or(&settings.repo))))
}

/// The file that writing to `path` would fill. It need not exist, even at the end of a link.
fn destination(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let last = std::iter::successors(Some(whole.clone()), follow).take(LINKS).last().unwrap_or(whole);
    path::resolved(&last, 0)
}
