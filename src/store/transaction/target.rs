//! Which real file a path means, and whether it may be written.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Component, Path, PathBuf};

use super::error::TransactionError;

/// `path`, taken from `root`, with its links followed. The file and its folders need not exist.
pub fn resolve(root: &Path, path: &Path) -> Result<PathBuf, TransactionError> {
    let whole = root.join(path);
    let outside = || TransactionError::Outside(whole.clone());
    let existing = whole.ancestors().find(|above| fs::symlink_metadata(above).is_ok()).ok_or_else(outside)?;
    let missing = whole.strip_prefix(existing).map_err(|_| outside())?;
    if missing.components().any(|part| !matches!(part, Component::Normal(_))) {
        return Err(outside());
    }
    // A link to nowhere fails here, and so is never written through.
    let mut real = dunce::canonicalize(existing).map_err(TransactionError::writing(&whole))?;
    real.extend(missing);

    let in_git = |inside: &Path| inside.iter().any(|name| name.eq_ignore_ascii_case(".git"));
    let climbs = whole.components().any(|part| part == Component::ParentDir);
    match real.strip_prefix(root) {
        Ok(inside) if in_git(inside) => Err(outside()),
        Err(_) if climbs || whole.starts_with(root) => Err(outside()),
        _ => Ok(real),
    }
}

/// A rename would replace a read-only file, and the superuser can write anywhere, so ask first.
pub fn check_writable(target: &Path) -> Result<(), TransactionError> {
    for (level, path) in target.ancestors().enumerate() {
        let Ok(metadata) = fs::metadata(path) else { continue };
        // Only Unix means anything by a read-only folder.
        let marked = metadata.permissions().readonly() && (level == 0 || cfg!(unix));
        if marked || (metadata.is_file() && is_denied(path)) {
            return Err(TransactionError::ReadOnly(path.to_owned()));
        }
        if level > 0 {
            break;
        }
    }
    Ok(())
}

fn is_denied(file: &Path) -> bool {
    File::options().write(true).open(file).is_err_and(|error| {
        matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem)
    })
}

/// Gives `file` the mode of the one it replaces, and its owner where that is allowed.
pub fn inherit(file: &File, replaced: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, Some(replaced.uid()), Some(replaced.gid()));
    }
    file.set_permissions(replaced.permissions())
}

/// Whether a file can be renamed from `root` to `target`.
pub fn shares_disk(root: &Path, target: &Path) -> bool {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let device = |path: &Path| path.ancestors().find_map(|above| Some(fs::metadata(above).ok()?.dev()));
        if device(root) != device(target) {
            return false;
        }
    }
    target.starts_with(root)
}

/// Makes a folder's renames survive a power cut, on systems that offer this.
pub fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
