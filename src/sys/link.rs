//! Makes symbolic links, and knows those that a checkout has turned into files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::disk::Disk;
use super::text_file::TextFile;

const LONGEST_TARGET: usize = 1024;

/// A link as git writes it with `core.symlinks=false`: a file that holds nothing but the target's path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextLink {
    pub path: PathBuf,
    pub target: String,
}

impl TextLink {
    pub fn at(disk: &Disk, path: &Path) -> Option<TextLink> {
        fs::metadata(path).ok().filter(|file| file.is_file() && file.len() <= LONGEST_TARGET as u64)?;
        TextLink::holding(disk, path, &disk.read::<TextFile>(path).ok()?.text)
    }

    /// The same for a file whose `text` has been read.
    pub fn holding(disk: &Disk, path: &Path, text: &str) -> Option<TextLink> {
        let target = Some(text.trim_end())
            .filter(|it| (1..=LONGEST_TARGET).contains(&it.len()) && !it.contains('\n'))?;
        let leads_somewhere = target.starts_with("../") || disk.exists(&path.parent()?.join(target));
        leads_somewhere.then(|| TextLink { path: path.to_owned(), target: target.to_owned() })
    }
}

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
