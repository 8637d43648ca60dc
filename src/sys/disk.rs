//! The file system as one run sees it: each folder is listed once and each file read once, by
//! however many paths and walkers it is reached.

use std::any::Any;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};
use std::{fmt, fs};

use rustc_hash::FxHashMap;

use super::text_file::{self, Cause, Encoding, ReadError, TextFile};
use super::{limits, path, text};

/// A longer path is resolved in one step, so that its depth cannot overflow the stack.
const LONGEST_MEMOISED_PATH: usize = 512;
/// In a longer listing, asking the file system for a name is quicker than looking for it in any letter case.
const SHORT_LISTING: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    Link,
    Other,
}

impl From<fs::FileType> for FileKind {
    fn from(kind: fs::FileType) -> FileKind {
        match kind {
            _ if kind.is_file() => FileKind::File,
            _ if kind.is_dir() => FileKind::Folder,
            _ if kind.is_symlink() => FileKind::Link,
            _ => FileKind::Other,
        }
    }
}

#[derive(Debug)]
pub struct DirEntry {
    pub name: OsString,
    pub kind: FileKind,
}

/// Where a path leads once its links are followed.
#[derive(Clone, Debug)]
pub struct Resolved {
    /// Absolute.
    pub real: PathBuf,
    pub kind: FileKind,
}

/// The SHA-256 of a file, as it is and without its carriage returns.
#[derive(Clone, Debug, Default)]
pub struct Digests {
    pub as_saved: String,
    pub without_cr: String,
}

/// A parsed file that keeps its text, so that nothing has to read it again.
pub trait Parsed: Any + Send + Sync {
    fn limit() -> u64
    where
        Self: Sized,
    {
        limits::TEXT_BYTES
    }

    fn parse(file: TextFile) -> Result<Self, Cause>
    where
        Self: Sized;
    fn saved(&self) -> (&str, Encoding);
}

impl Parsed for TextFile {
    fn parse(file: TextFile) -> Result<TextFile, Cause> {
        Ok(file)
    }

    fn saved(&self) -> (&str, Encoding) {
        (&self.text, self.encoding)
    }
}

/// A file or folder, and what has been read of it. Threads that ask at once wait for the first.
struct Inode {
    /// Absolute, with no links in it.
    real: PathBuf,
    kind: FileKind,
    entries: OnceLock<Result<Arc<[DirEntry]>, Cause>>,
    content: OnceLock<Result<Arc<dyn Parsed>, Cause>>,
    digests: OnceLock<Option<Box<Digests>>>,
}

impl Inode {
    fn new(real: PathBuf, kind: FileKind) -> Arc<Inode> {
        Arc::new(Inode {
            real,
            kind,
            entries: OnceLock::new(),
            content: OnceLock::new(),
            digests: OnceLock::new(),
        })
    }

    /// What the folder has under `name`, links not followed. Most names that a loader asks for are not there,
    /// and a listing that has been read says so without a system call.
    fn kind_of(&self, name: &OsStr) -> Result<FileKind, Cause> {
        if let Some(Ok(entries)) = self.entries.get() {
            if let Ok(at) = entries.binary_search_by(|entry| entry.name.as_os_str().cmp(name)) {
                return Ok(entries[at].kind);
            }
            // Only the file system knows whether it ignores letter case, or the form of an accent.
            let may_be_it = |entry: &DirEntry| entry.name.eq_ignore_ascii_case(name);
            if entries.len() <= SHORT_LISTING && name.is_ascii() && !entries.iter().any(may_be_it) {
                return Err(Cause::Missing);
            }
        }
        Ok(fs::symlink_metadata(self.real.join(name))?.file_type().into())
    }

    fn content(&self) -> Option<&Arc<dyn Parsed>> {
        self.content.get()?.as_ref().ok()
    }
}

/// Clones share what has been read.
#[derive(Clone, Default)]
pub struct Disk {
    /// By each path that has led to it, and by its real one.
    inodes: Arc<RwLock<FxHashMap<Box<OsStr>, Arc<Inode>>>>,
    /// By real path: files that this clone takes to have another content.
    replaced: FxHashMap<PathBuf, Arc<dyn Parsed>>,
    exact_name: Option<&'static str>,
}

impl fmt::Debug for Disk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Disk")
    }
}

impl Disk {
    /// A disk that has a file called `name` only in that letter case, even where the file system ignores case.
    pub fn exact_about(name: &'static str) -> Disk {
        Disk { exact_name: Some(name), ..Disk::default() }
    }

    fn inode(&self, path: &Path) -> Result<Arc<Inode>, Cause> {
        if let Some(known) = self.inodes.read().unwrap_or_else(PoisonError::into_inner).get(path.as_os_str())
        {
            return Ok(Arc::clone(known));
        }
        let (real, kind) = self.follow(path)?;
        let mut inodes = self.inodes.write().unwrap_or_else(PoisonError::into_inner);
        let found =
            Arc::clone(inodes.entry(real.as_os_str().into()).or_insert_with(|| Inode::new(real, kind)));
        if found.real.as_os_str() != path.as_os_str() {
            inodes.insert(path.as_os_str().into(), Arc::clone(&found));
        }
        Ok(found)
    }

    fn follow(&self, path: &Path) -> Result<(PathBuf, FileKind), Cause> {
        let at_once = |path: &Path| {
            let real = dunce::canonicalize(Path::new(".").join(path))?;
            let kind = fs::metadata(&real)?.file_type().into();
            Ok((real, kind))
        };
        let parts =
            path.parent().zip(path.file_name()).filter(|_| path.as_os_str().len() <= LONGEST_MEMOISED_PATH);
        let Some((parent, name)) = parts else { return at_once(path) };
        let folder = self.inode(parent)?;
        let is_in_other_case = || {
            self.exact_name.is_some_and(|exact| name == exact)
                && self.list(&folder.real).is_ok_and(|entries| entries.iter().all(|entry| entry.name != name))
        };
        match folder.kind_of(name)? {
            _ if is_in_other_case() => Err(Cause::Missing),
            FileKind::Link => at_once(&folder.real.join(name)),
            kind => Ok((folder.real.join(name), kind)),
        }
    }

    pub fn resolve(&self, path: &Path) -> Result<Resolved, ReadError> {
        let found = self.inode(path).map_err(|cause| ReadError::new(path, cause))?;
        Ok(Resolved { real: found.real.clone(), kind: found.kind })
    }

    /// `path` with its links resolved, or as it is where it leads nowhere.
    pub fn real(&self, path: &Path) -> PathBuf {
        self.inode(path).map_or_else(|_| path.to_owned(), |found| found.real.clone())
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.inode(path).is_ok()
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.inode(path).is_ok_and(|found| found.kind == FileKind::Folder)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.inode(path).is_ok_and(|found| found.kind == FileKind::File)
    }

    /// The entries of a folder in byte order, up to one past `limits::ENTRIES`.
    pub fn list(&self, folder: &Path) -> Result<Arc<[DirEntry]>, ReadError> {
        let read = |real: &Path| {
            let entry = |entry: fs::DirEntry| {
                Some(DirEntry { kind: entry.file_type().ok()?.into(), name: entry.file_name() })
            };
            let mut entries: Vec<DirEntry> =
                fs::read_dir(real)?.flatten().take(limits::ENTRIES + 1).filter_map(entry).collect();
            entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
            Ok(entries.into())
        };
        let listed =
            self.inode(folder).and_then(|found| found.entries.get_or_init(|| read(&found.real)).clone());
        listed.map_err(|cause| ReadError::new(folder, cause))
    }

    /// The names and paths in a folder. One that is not there has none.
    pub fn children(&self, folder: &Path) -> Result<Vec<(String, PathBuf)>, ReadError> {
        let entries = text_file::optional(self.list(folder))?.unwrap_or_default();
        let folder = path::plain(folder);
        let child = |entry: &DirEntry| (entry.name.to_string_lossy().into_owned(), folder.join(&entry.name));
        Ok(entries.iter().map(child).collect())
    }

    pub fn read<T: Parsed>(&self, path: &Path) -> Result<Arc<T>, ReadError> {
        let failed = |cause| ReadError::new(path, cause);
        let found = self.inode(path).map_err(failed)?;
        let read = || {
            if found.kind != FileKind::File {
                return Err(Cause::NotAFile);
            }
            let bytes = text_file::read_regular(&found.real, T::limit())?;
            Ok(Arc::new(T::parse(text_file::decode(&bytes))?) as Arc<dyn Parsed>)
        };
        let known = match self.replaced.get(&found.real) {
            Some(replaced) => Arc::clone(replaced),
            None => found.content.get_or_init(read).clone().map_err(failed)?,
        };
        (Arc::clone(&known) as Arc<dyn Any + Send + Sync>).downcast().or_else(|_| {
            let (text, encoding) = known.saved();
            T::parse(TextFile { text: text.to_owned(), encoding }).map(Arc::new).map_err(failed)
        })
    }

    pub fn digests(&self, path: &Path) -> Option<Digests> {
        let found = self.inode(path).ok()?;
        let digest = || {
            let known = found.content().and_then(|file| text_file::encode(file.saved().0, file.saved().1));
            let mut bytes = known.or_else(|| text_file::read_bytes(&found.real, limits::JSON_BYTES).ok())?;
            let as_saved = text::digest(&bytes);
            bytes.retain(|&byte| byte != b'\r');
            Some(Box::new(Digests { as_saved, without_cr: text::digest(&bytes) }))
        };
        found.digests.get_or_init(digest).as_deref().cloned()
    }

    /// Takes `bytes` for the content of a file that has been read, and returns its real path.
    pub fn replace(&mut self, path: &Path, bytes: &[u8]) -> Option<PathBuf> {
        let found = self.inode(path).ok().filter(|found| found.content().is_some())?;
        self.replaced.insert(found.real.clone(), Arc::new(text_file::decode(bytes)));
        Some(found.real.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `NOTE.md` is found where it opens, and its folder lists only `listed`.
    fn finds_note(disk: Disk, listed: &str) -> bool {
        let scratch = tempfile::tempdir().unwrap();
        fs::write(scratch.path().join("NOTE.md"), "").unwrap();
        let listing = [DirEntry { name: listed.into(), kind: FileKind::File }];
        disk.inode(scratch.path()).unwrap().entries.set(Ok(listing.into())).unwrap();
        disk.is_file(&scratch.path().join("NOTE.md"))
    }

    #[test]
    fn a_name_listed_in_another_case_is_left_to_the_file_system_unless_it_is_exact() {
        assert!(finds_note(Disk::default(), "note.md"));
        assert!(!finds_note(Disk::default(), "other.md"));
        assert!(finds_note(Disk::exact_about("NOTE.md"), "NOTE.md"));
        assert!(!finds_note(Disk::exact_about("NOTE.md"), "note.md"));
    }
}
