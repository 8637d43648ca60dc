//! One writer at a time. The system lets go of the lock when its holder dies.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::TransactionError;

const PATIENCE: Duration = Duration::from_secs(60);
const RETRY: Duration = Duration::from_millis(5);

#[derive(Debug)]
pub struct Lock(File);

impl Lock {
    pub fn wait(root: &Path) -> Result<Lock, TransactionError> {
        let file = open(root).map_err(TransactionError::writing(root))?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Lock(file)),
                Err(TryLockError::WouldBlock) if start.elapsed() < PATIENCE => thread::sleep(RETRY),
                Err(TryLockError::WouldBlock) => return Err(TransactionError::Busy(root.to_owned())),
                Err(TryLockError::Error(cause)) => return Err(TransactionError::writing(root)(cause)),
            }
        }
    }

    /// A reader's lock, unless someone is writing.
    pub fn if_free(root: &Path) -> Option<Lock> {
        let file = open(root).ok()?;
        file.try_lock_shared().ok().map(|()| Lock(file))
    }
}

impl Drop for Lock {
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
    let name = crate::model::text::digest(root.as_os_str().as_encoded_bytes());
    let path = std::env::temp_dir().join(format!("skillvet-{name}.lock"));
    File::options().write(true).create(true).truncate(false).open(path)
}
