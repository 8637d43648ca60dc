//! Makes symbolic links.

use std::io;
use std::path::Path;

/// Only Windows has to be told whether `target` is a folder.
#[cfg(unix)]
pub fn make(target: &Path, link: &Path, _is_folder: bool) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
pub fn make(target: &Path, link: &Path, is_folder: bool) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if is_folder { symlink_dir(target, link) } else { symlink_file(target, link) }
}
