//! One writer at a time, or any number of readers. The system lets go of a lock when its holder dies.

use std::cell::OnceCell;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::error::TransactionError;

const PATIENCE: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_millis(5);
/// Another skillvet usually has the lock for less than this, which is not worth a message.
const BRIEF: Duration = Duration::from_millis(300);

thread_local! {
    static WATCH: OnceCell<Arc<LockWatch>> = const { OnceCell::new() };
}

/// Lets one thread see that another waits for a lock, and end that wait. Nothing is written before a lock is had.
#[derive(Debug, Default)]
pub struct LockWatch {
    is_waiting: AtomicBool,
    is_called_off: AtomicBool,
}

impl LockWatch {
    /// Watches the calling thread from now on.
    pub fn attach(self: Arc<Self>) {
        WATCH.with(|watch| _ = watch.set(self));
    }

    /// Whether the thread is in a wait that is more than brief.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting.load(Ordering::Relaxed)
    }

    /// From now on, every such wait fails.
    pub fn call_off(&self) {
        self.is_called_off.store(true, Ordering::Relaxed);
    }
}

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
}

fn wait(file: File, attempt: fn(&File) -> Result<(), TryLockError>) -> Result<FolderLock, TryLockError> {
    let (start, watch) = (Instant::now(), WATCH.with(|watch| watch.get().cloned()).unwrap_or_default());
    loop {
        let patience = if watch.is_called_off.load(Ordering::Relaxed) { BRIEF } else { PATIENCE };
        match attempt(&file) {
            Err(TryLockError::WouldBlock) if start.elapsed() < patience => {
                watch.is_waiting.store(start.elapsed() > BRIEF, Ordering::Relaxed);
                thread::sleep(RETRY);
            }
            ended => {
                watch.is_waiting.store(false, Ordering::Relaxed);
                return ended.map(|()| FolderLock(file));
            }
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
