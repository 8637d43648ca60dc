use std::io;
use std::path::{Path, PathBuf};

use crate::sys::{ReadError, limits};

#[derive(Debug, thiserror::Error)]
pub enum TransactionError {
    #[error("{}: another skillvet has been at work here for a minute; let it finish, then try again", .0.display())]
    Busy(PathBuf),
    #[error("{}: changed since it was read, so nothing was written; try again on the new text", .0.display())]
    Stale(PathBuf),
    #[error("{}: read-only, so nothing was written; make it writable, then try again", .0.display())]
    ReadOnly(PathBuf),
    #[error("{}: leads out of the repository or into .git, so nothing was written; put a real file there", .0.display())]
    Outside(PathBuf),
    #[error("{}: would get two different edits through links to it, so nothing was written; make one of them a copy", .0.display())]
    Twice(PathBuf),
    #[error("{}: would grow past the limit of {} MiB and could not be read again, so nothing was written; take out what is no longer needed", .0.display(), limits::JSON_BYTES >> 20)]
    TooLarge(PathBuf),
    #[error("{}: could not be written: {cause}; nothing was changed, so put that right and try again", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("an interrupted change can be neither finished nor rolled back, as {} {cause}; compare the files with the copies in {}, then delete that folder", path.display(), journal.display())]
    Stuck { path: PathBuf, cause: String, journal: PathBuf },
    #[error(transparent)]
    Read(#[from] ReadError),
}

impl TransactionError {
    pub(super) fn writing(path: &Path) -> impl Fn(io::Error) -> TransactionError {
        move |cause| TransactionError::Write { path: path.to_owned(), cause }
    }
}
