//! One writer at a time, or any number of readers. The system lets go of a lock when its holder dies.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::error::TransactionError;

const PATIENCE: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_millis(5);

#[derive(Debug)]
pub struct FolderLock(File);

impl FolderLock {
    pub(super) fn for_writing(root: &Path) -> Result<FolderLock, TransactionError> {
        let locked = open(root).map_err(TryLockError::Error).and_then(|file| wait(file, File::try_lock));
        locked.map_err(|error| match error {
            TryLockError::WouldBlock => TransactionError::Busy(root.to_owned()),
            TryLockError::Error(cause) => TransactionError::writing(root)(cause),
        })
    }

    /// Keeps writers out while several files are read, so that they are all from before a change or all
    /// from after it. `None` on a file system with no locks, where skillvet cannot write either.
    pub fn for_reading(root: &Path) -> Result<Option<FolderLock>, TransactionError> {
        match open(root).map_err(TryLockError::Error).and_then(|file| wait(file, File::try_lock_shared)) {
            Ok(lock) => Ok(Some(lock)),
            Err(TryLockError::WouldBlock) => Err(TransactionError::Busy(root.to_owned())),
            Err(TryLockError::Error(_)) => Ok(None),
        }
    }

    /// A reader's lock, unless someone is writing.
    pub(super) fn if_free(root: &Path) -> Option<FolderLock> {
        let file = open(root).ok()?;
        file.try_lock_shared().ok().map(|()| FolderLock(file))
    }

    /// Whether a writer would have to wait.
    pub fn is_taken(root: &Path) -> bool {
        open(root).is_ok_and(|file| {
            matches!(file.try_lock().map(|()| FolderLock(file)), Err(TryLockError::WouldBlock))
        })
    }
}

fn wait(file: File, attempt: fn(&File) -> Result<(), TryLockError>) -> Result<FolderLock, TryLockError> {
    let start = Instant::now();
    loop {
        match attempt(&file) {
            Err(TryLockError::WouldBlock) if start.elapsed() < PATIENCE => thread::sleep(RETRY),
            ended => return ended.map(|()| FolderLock(file)),
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // Closing is not enough while a child being started on another thread shares the handle.
        let _ = self.0.unlock();
    }
}

/// The folder itself is the lock, which leaves no file behind.
#[cfg(unix)]
fn open(root: &Path) -> io::Result<File> {
    File::open(root)
}

#[cfg(not(unix))]
fn open(root: &Path) -> io::Result<File> {
    let name = crate::sys::text::digest(root.as_os_str().as_encoded_bytes());
    let path = std::env::temp_dir().join(format!("skillvet-{name}.lock"));
    File::options().write(true).create(true).truncate(false).open(path)
}
