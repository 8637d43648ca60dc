//! How a commit survives a kill.
//!
//! 1. A record of the files goes into a folder that ignores itself in git.
//! 2. For each file, its new bytes are *staged*, and then its old ones are *kept*.
//! 3. Each staged file is renamed into place. The last rename is the moment of commit.
//! 4. The kept files, the staged files and the record are removed, in that order.
//!
//! So the disk alone says how far a commit got. While any staged file is left it is unfinished, and
//! a file that is kept but no longer staged has been replaced. Rolling back only renames and
//! removes, which works on a full disk and can itself be killed and run again. Where git has
//! since recorded a replaced file, people count on the change, so it is finished instead.
//!
//! Files move after step 3. Their list has a record of its own, and while that is there the commit is
//! unfinished: removing it is then the moment of commit.
//!
//! A cloned repository could carry a forged journal. That is why a file outside the root is staged
//! and kept beside itself, where no repository can put anything.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::error::TransactionError;
use super::{fault, moving, target};
use crate::store::plan::{Change, current};
use crate::store::relocation::Relocation;
use crate::sys::git::Git;
use crate::sys::{json, text};

pub const FOLDER: &str = ".skillvet-journal";
const RECORD: &str = "record.json";
const MOVES: &str = "moves.json";
const IGNORE: &str = ".gitignore";

#[derive(Serialize, Deserialize)]
struct Recorded {
    /// From the root for a file under it, so that a moved repository still recovers.
    path: PathBuf,
    existed: bool,
    /// Tells apart the files that two runs put beside one target.
    #[serde(default)]
    process: u32,
    /// The digest of the old bytes, which 0.1.0 left out. A kept file is a hard link, and follows edits.
    #[serde(default)]
    before: Option<String>,
    /// The digest of the new bytes; `None` for a removal.
    after: Option<String>,
}

/// One file of a commit. Where there are no bytes to stage or keep, an empty file stands in.
struct JournalFile {
    recorded: Recorded,
    target: PathBuf,
    staged: PathBuf,
    kept: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recovery {
    RolledBack,
    Finished,
}

pub struct Journal {
    root: PathBuf,
    folder: PathBuf,
    files: Vec<JournalFile>,
    relocation: Relocation,
}

impl Journal {
    /// `writes` pairs each change with its real path.
    pub fn commit(
        root: &Path,
        writes: &[(PathBuf, &Change)],
        relocation: &Relocation,
    ) -> Result<(), TransactionError> {
        let record = |(target, change): &(PathBuf, &Change)| Recorded {
            path: target.strip_prefix(root).unwrap_or(target).to_owned(),
            existed: change.before.is_some(),
            process: std::process::id(),
            before: change.before.as_deref().map(text::digest),
            after: change.after.as_deref().map(text::digest),
        };
        let journal = Journal::new(root, writes.par_iter().map(record).collect(), relocation.clone())?;
        moving::check_ready(root, relocation)?;
        match journal.write(&writes.iter().map(|(_, change)| *change).collect::<Vec<_>>()) {
            Ok(()) => {
                // The change is made. Whatever is left here, the next writer removes.
                let _ = journal.clear();
                Ok(())
            }
            Err(error) => journal.roll_back().and(Err(error)),
        }
    }

    /// The journal that an earlier run left under `root`.
    pub fn find(root: &Path) -> Result<Option<Journal>, TransactionError> {
        let folder = root.join(FOLDER);
        let Ok(metadata) = fs::symlink_metadata(&folder) else { return Ok(None) };
        let damaged = || stuck(&folder, &folder, "is not a journal that this skillvet can read");
        let listed = fs::read_dir(&folder).ok().filter(|_| metadata.is_dir()).ok_or_else(damaged)?;
        let mut names = listed.flatten().map(|file| file.file_name());
        match json::read(&folder.join(RECORD)) {
            Ok(record) => {
                // Nothing is staged until the list of moves is whole.
                let relocation = json::read(&folder.join(MOVES)).unwrap_or_default();
                Journal::new(root, record, relocation).map(Some).map_err(|_| damaged())
            }
            // Nothing else is written until the record is whole.
            Err(_) if names.all(|name| name == RECORD || name == IGNORE) => {
                Journal::new(root, Vec::new(), Relocation::default()).map(Some)
            }
            Err(_) => Err(damaged()),
        }
    }

    fn new(root: &Path, record: Vec<Recorded>, relocation: Relocation) -> Result<Journal, TransactionError> {
        moving::check_paths(root, &relocation)?;
        let folder = root.join(FOLDER);
        let file = |(index, recorded): (usize, Recorded)| {
            let target = target::resolve(root, &recorded.path)?;
            let name = target.file_name().unwrap_or_default().to_string_lossy();
            let [staged, kept] = ["new", "old"].map(|age| match target::shares_disk(root, &target) {
                true => folder.join(format!("{index}-{age}")),
                false => target.with_file_name(format!(".{name}.skillvet-{}-{age}", recorded.process)),
            });
            Ok(JournalFile { recorded, target, staged, kept })
        };
        let files = record.into_iter().enumerate().map(file).collect::<Result<_, TransactionError>>()?;
        Ok(Journal { root: root.to_owned(), folder, files, relocation })
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.relocation.paths().chain(self.files.iter().map(|file| &file.recorded.path)).cloned().collect()
    }

    pub fn is_unfinished(&self) -> bool {
        self.is_moving() || self.files.iter().any(|file| is_file(&file.staged))
    }

    fn is_moving(&self) -> bool {
        !self.relocation.is_empty() && is_file(&self.folder.join(MOVES))
    }

    /// Leaves the files wholly before or wholly after the commit, and removes the journal.
    pub fn recover(&self) -> Result<Recovery, TransactionError> {
        if self.is_unfinished() && self.is_partly_in_git()? {
            self.finish().map(|()| Recovery::Finished)
        } else {
            self.roll_back().map(|()| Recovery::RolledBack)
        }
    }

    fn is_partly_in_git(&self) -> Result<bool, TransactionError> {
        let mut moved = self.relocation.moves.iter().filter(|one| moving::has_moved(&self.root, one));
        let git = Git::of_work_tree(&self.root);
        if git.is_some_and(|git| moved.any(|one| git.has_recorded(&one.to).unwrap_or(false))) {
            return Ok(true);
        }
        for file in self.files.iter().filter(|file| file.was_replaced() && file.recorded.after.is_some()) {
            let Some(git) = file.target.parent().and_then(Git::of_work_tree) else { continue };
            let unknown =
                |error| stuck(&file.target, &self.folder, &format!("may have been committed ({error})"));
            if file.digest_now()? == file.recorded.after && git.has_recorded(&file.target).map_err(unknown)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Every file was staged before the first was replaced, so only renames are left to do.
    fn finish(&self) -> Result<(), TransactionError> {
        moving::retreat(&self.root, &self.folder, &self.relocation)?;
        let mut waiting = Vec::new();
        for file in &self.files {
            let (now, Recorded { existed, before, after, .. }) = (file.digest_now()?, &file.recorded);
            if now == *before && now.is_some() == *existed && is_file(&file.staged) {
                waiting.push(file);
            } else if now != *after {
                return Err(stuck(&file.target, &self.folder, "may have been edited since"));
            }
        }
        for file in waiting {
            file.replace().map_err(|cause| self.unwritable(file, &cause))?;
        }
        self.sync_targets();
        self.relocate()?;
        self.clear().map_err(TransactionError::writing(&self.folder))
    }

    fn relocate(&self) -> Result<(), TransactionError> {
        if self.relocation.is_empty() {
            return Ok(());
        }
        moving::advance(&self.root, &self.folder, &self.relocation)?;
        remove(&self.folder.join(MOVES)).map_err(TransactionError::writing(&self.folder))
    }

    fn unwritable(&self, file: &JournalFile, cause: &io::Error) -> TransactionError {
        stuck(&file.target, &self.folder, &format!("cannot be written ({cause})"))
    }

    /// Puts the old files back unless the commit had finished, and removes the journal.
    fn roll_back(&self) -> Result<(), TransactionError> {
        if self.is_unfinished() {
            moving::retreat(&self.root, &self.folder, &self.relocation)?;
            let mut replaced = Vec::new();
            for file in self.files.iter().filter(|file| file.was_replaced()) {
                let now = current(&file.target)?;
                let before = if file.recorded.existed { current(&file.kept)? } else { None };
                if now.as_deref().map(text::digest) == file.recorded.after {
                    replaced.push(file);
                } else if now != before {
                    return Err(stuck(&file.target, &self.folder, "has been edited since"));
                }
            }
            for file in replaced {
                file.restore().map_err(|cause| self.unwritable(file, &cause))?;
            }
            self.sync_targets();
        }
        self.clear().map_err(TransactionError::writing(&self.folder))
    }

    fn write(&self, changes: &[&Change]) -> Result<(), TransactionError> {
        self.open().map_err(TransactionError::writing(&self.folder))?;
        self.files.par_iter().zip(changes).try_for_each(|(file, change)| {
            file.prepare(change).map_err(TransactionError::writing(&file.target))
        })?;
        target::sync_folder(&self.folder);
        // Files are compared with the plan just before the renames, since an editor takes no lock.
        self.files.par_iter().zip(changes).try_for_each(|(file, change)| {
            let unchanged = is_file(&file.staged) && current(&file.target)? == change.before;
            if unchanged { Ok(()) } else { Err(TransactionError::Stale(file.target.clone())) }
        })?;
        for file in &self.files {
            file.replace().map_err(TransactionError::writing(&file.target))?;
        }
        self.sync_targets();
        self.relocate()
    }

    fn open(&self) -> io::Result<()> {
        let record: Vec<&Recorded> = self.files.iter().map(|file| &file.recorded).collect();
        fault::step()?;
        fs::create_dir(&self.folder)?;
        create(&self.folder.join(IGNORE), b"*\n")?;
        create(&self.folder.join(RECORD), &serde_json::to_vec_pretty(&record)?)?.sync_all()?;
        if self.relocation.is_empty() {
            return Ok(());
        }
        create(&self.folder.join(MOVES), &serde_json::to_vec_pretty(&self.relocation)?)?.sync_all()
    }

    fn sync_targets(&self) {
        let mut folders: Vec<&Path> = self.files.iter().filter_map(|file| file.target.parent()).collect();
        folders.sort_unstable();
        folders.dedup();
        folders.into_iter().for_each(target::sync_folder);
    }

    fn clear(&self) -> io::Result<()> {
        self.files.iter().try_for_each(|file| remove(&file.kept))?;
        self.files.iter().try_for_each(|file| remove(&file.staged))?;
        let moved = self.relocation.paths().map(|path| self.root.join(path));
        for path in self.files.iter().map(|file| file.target.clone()).chain(moved) {
            let inside = |folder: &&Path| folder.starts_with(&self.root) && *folder != self.root;
            for folder in path.ancestors().skip(1).take_while(inside) {
                // Only an empty folder goes.
                let _ = fs::remove_dir(folder);
            }
        }
        already_gone(fs::remove_file(self.folder.join(MOVES)))?;
        already_gone(fs::remove_file(self.folder.join(moving::STAGED_LINK)))?;
        remove(&self.folder.join(RECORD))?;
        fault::step()?;
        already_gone(fs::remove_dir_all(&self.folder))
    }
}

impl JournalFile {
    fn prepare(&self, change: &Change) -> io::Result<()> {
        if let Some(folder) = self.target.parent() {
            fault::step()?;
            fs::create_dir_all(folder)?;
        }
        let replaced = fs::metadata(&self.target).ok();
        if replaced.is_some() != self.recorded.existed {
            // The commit is about to be refused, and a rollback must not bring a deleted file back.
            return Ok(());
        }
        let copy = |path: &Path, bytes: Option<&[u8]>| {
            let file = create(path, bytes.unwrap_or_default())?;
            replaced.as_ref().map_or(Ok(()), |replaced| target::inherit(&file, replaced))?;
            file.sync_all()
        };
        copy(&self.staged, change.after.as_deref())?;
        fault::step()?;
        fs::hard_link(&self.target, &self.kept).or_else(|_| copy(&self.kept, change.before.as_deref()))
    }

    fn replace(&self) -> io::Result<()> {
        fault::step()?;
        match self.recorded.after {
            Some(_) => fs::rename(&self.staged, &self.target),
            None => remove(&self.target).and_then(|()| remove(&self.staged)),
        }
    }

    fn digest_now(&self) -> Result<Option<String>, TransactionError> {
        Ok(current(&self.target)?.as_deref().map(text::digest))
    }

    fn was_replaced(&self) -> bool {
        // A removal takes two steps, and may have been stopped between them.
        let removed = self.recorded.after.is_none() && !self.target.exists();
        is_file(&self.kept) && (removed || !is_file(&self.staged))
    }

    fn restore(&self) -> io::Result<()> {
        fault::step()?;
        if self.recorded.existed { fs::rename(&self.kept, &self.target) } else { remove(&self.target) }
    }
}

fn stuck(path: &Path, journal: &Path, cause: &str) -> TransactionError {
    TransactionError::Stuck { path: path.to_owned(), cause: cause.to_owned(), journal: journal.to_owned() }
}

/// Whether `path` is a real file, and not a link to one.
fn is_file(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file())
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<File> {
    fault::step()?;
    let mut file = File::create_new(path)?;
    file.write_all(bytes)?;
    Ok(file)
}

fn remove(path: &Path) -> io::Result<()> {
    fault::step()?;
    already_gone(fs::remove_file(path))
}

fn already_gone(removal: io::Result<()>) -> io::Result<()> {
    match removal {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(())
        }
        other => other,
    }
}
