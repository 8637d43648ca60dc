//! The one write path: several files change together or not at all, under a lock.
//!
//! `begin` takes the lock and deals with whatever a killed run left. `commit` checks every file
//! against its plan, then hands over to the `journal`, which says how a change survives a kill.

mod error;
mod fault;
mod journal;
mod lock;
mod moving;
mod target;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use self::journal::{Journal, Recovery};
use super::plan::{Change, Plan};
use crate::model::{Facts, Finding};
use crate::store::rules::INTERRUPTED_CHANGE;
use crate::sys::{limits, text};

pub use self::error::TransactionError;
pub use self::lock::{FolderLock, LockWatch};

/// Keeps every other skillvet from writing under one root, until dropped.
#[derive(Debug)]
pub struct Transaction {
    /// As the caller spells it, which is how the caller's plans spell it too.
    named: PathBuf,
    root: PathBuf,
    recovered: Option<Recovered>,
    _lock: FolderLock,
}

impl Transaction {
    /// Waits for the lock, then recovers. Makes `root` if it is missing.
    pub fn begin(root: &Path) -> Result<Transaction, TransactionError> {
        let made = fs::create_dir_all(root).and_then(|()| dunce::canonicalize(root));
        let real = made.map_err(TransactionError::writing(root))?;
        let lock = FolderLock::for_writing(&real)?;
        let mut recovered = None;
        if let Some(journal) = Journal::find(&real)? {
            let interrupted = Interrupted::of(&journal);
            let recovery = journal.recover()?;
            recovered = interrupted.map(|interrupted| Recovered { interrupted, recovery });
        }
        Ok(Transaction { named: root.to_owned(), root: real, recovered, _lock: lock })
    }

    /// The real file that a commit under `root` would write for `path`, if it may. This changes nothing.
    pub fn writable(root: &Path, path: &Path) -> Result<PathBuf, TransactionError> {
        let target = target::resolve(root, path)?;
        target::check_writable(&target).map(|()| target)
    }

    /// The interrupted change that `begin` dealt with.
    pub fn recovered(&self) -> Option<&Recovered> {
        self.recovered.as_ref()
    }

    /// Makes every change, or none. Folders are made as needed, and removed once emptied.
    ///
    /// A path under the root has to stay under it when links are followed. An absolute path
    /// elsewhere is taken as the user's own choice, so never build one from audited text.
    pub fn commit(&self, plan: &Plan) -> Result<(), TransactionError> {
        let mut writes: Vec<(PathBuf, &Change)> = Vec::new();
        let mut by_target = HashMap::new();
        for change in plan.changes.iter().filter(|change| change.before != change.after) {
            let path = change.path.strip_prefix(&self.named).unwrap_or(&change.path);
            let target = Transaction::writable(&self.root, path)?;
            if change.after.as_ref().is_some_and(|bytes| bytes.len() as u64 > limits::JSON_BYTES) {
                return Err(TransactionError::TooLarge(target));
            }
            match by_target.insert(target.clone(), change) {
                Some(same) if (&same.before, &same.after) == (&change.before, &change.after) => {}
                Some(_) => return Err(TransactionError::Twice(target)),
                None => writes.push((target, change)),
            }
        }
        // Two repositories may name one store, and each has only its own lock so far.
        let outside = writes.iter().map(|(target, _)| target).filter(|it| !it.starts_with(&self.root));
        let folders: BTreeSet<&Path> =
            outside.filter_map(|it| it.parent()).filter(|it| it.is_dir()).collect();
        let _locks = folders.into_iter().map(FolderLock::for_writing).collect::<Result<Vec<_>, _>>()?;
        if writes.is_empty() && plan.relocation.is_empty() {
            return Ok(());
        }
        Journal::commit(&self.root, &writes, &plan.relocation)
    }
}

/// A commit that was cut short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interrupted {
    /// From the root, for files under it.
    pub files: Vec<PathBuf>,
}

/// Looks for a commit that was cut short, and never repairs it. One still running does not count.
pub fn interrupted(root: &Path) -> Option<Interrupted> {
    fs::symlink_metadata(root.join(journal::FOLDER)).ok()?;
    let root = dunce::canonicalize(root).ok()?;
    let _no_writer = FolderLock::if_free(&root)?;
    match Journal::find(&root) {
        Ok(journal) => Interrupted::of(&journal?),
        Err(_) => Some(Interrupted { files: vec![journal::FOLDER.into()] }),
    }
}

impl Interrupted {
    fn of(journal: &Journal) -> Option<Interrupted> {
        journal.is_unfinished().then(|| Interrupted { files: journal.paths() })
    }

    /// The files, for a sentence.
    fn names(&self) -> String {
        self.files.iter().map(|file| text::slashed(file)).collect::<Vec<_>>().join(", ")
    }

    pub fn finding(&self) -> Finding {
        let detail = format!("A change to {} was interrupted, so they may disagree.", self.names());
        let facts = Facts::of(self.files.iter().map(|file| text::slashed(file)));
        let finding = Finding::new(&INTERRUPTED_CHANGE, journal::FOLDER, facts, detail);
        self.files.iter().fold(finding, |finding, file| finding.at(file, None))
    }
}

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a change to {} was interrupted; `skillvet generate` clears that up", self.names())
    }
}

/// What became of an interrupted change. Whoever gets one has to tell the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recovered {
    interrupted: Interrupted,
    recovery: Recovery,
}

impl fmt::Display for Recovered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.interrupted.names();
        match self.recovery {
            Recovery::RolledBack => {
                write!(
                    f,
                    "rolled back an interrupted change to {names}, so any ruling in it has to be made again"
                )
            }
            Recovery::Finished => {
                write!(f, "finished an interrupted change to {names}, as git already has part of it")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(path: &str, before: Option<&str>, after: Option<&str>) -> Change {
        Change { path: path.into(), before: before.map(Into::into), after: after.map(Into::into) }
    }

    fn names(folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name().into()).collect()
    }

    #[test]
    fn an_undo_takes_away_the_folders_that_were_made() {
        let root = tempfile::tempdir().unwrap();
        let transaction = Transaction::begin(root.path()).unwrap();
        let plan = Plan::from_iter([change("a/b/new", None, Some("text"))]);
        transaction.commit(&plan).unwrap();
        assert_eq!(fs::read(root.path().join("a/b/new")).unwrap(), b"text");
        transaction.commit(&plan.inverse()).unwrap();
        assert!(names(root.path()).is_empty());
    }

    #[test]
    fn one_file_that_is_not_as_it_was_read_stops_the_commit() {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("there"), "edited").unwrap();
        let transaction = Transaction::begin(root.path()).unwrap();
        for stale in [
            change("there", Some("read"), Some("new")),
            change("there", None, Some("new")),
            change("gone", Some("read"), None),
        ] {
            let refusal = transaction.commit(&Plan::from_iter([change("a/new", None, Some("")), stale]));
            assert!(matches!(refusal, Err(TransactionError::Stale(_))), "{refusal:?}");
            assert_eq!(names(root.path()), [Path::new("there")]);
            assert_eq!(fs::read(root.path().join("there")).unwrap(), b"edited");
        }
    }

    #[test]
    fn a_path_cannot_climb_out_of_the_root() {
        let top = tempfile::tempdir().unwrap();
        let transaction = Transaction::begin(&top.path().join("root")).unwrap();
        for path in ["../x", "new/../../x", ".git/hooks/x"] {
            let refusal = transaction.commit(&Plan::from_iter([change(path, None, Some(""))]));
            assert!(matches!(refusal, Err(TransactionError::Outside(_))), "{path}: {refusal:?}");
        }
        assert_eq!(names(top.path()), [Path::new("root")]);
    }
}
