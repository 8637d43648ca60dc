//! The file system as one run sees it: each folder is listed once and each file read once, by
//! however many paths and walkers it is reached.

use std::any::Any;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fmt, fs, io};

use rustc_hash::FxHashMap;

use super::text_file::{self, Cause, Encoding, ReadError, TextFile};
use super::{limits, text};

/// A longer path is resolved in one step, so that its depth cannot overflow the stack.
const LONGEST_MEMOISED_PATH: usize = 512;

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

type MemoCell<T> = Arc<OnceLock<Result<T, Cause>>>;

/// Answers by path. Threads that ask at once wait for the first.
struct Memo<T>(Mutex<FxHashMap<OsString, MemoCell<T>>>);

impl<T> Default for Memo<T> {
    fn default() -> Memo<T> {
        Memo(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    fn get(&self, path: &Path, find: impl FnOnce() -> Result<T, Cause>) -> Result<T, Cause> {
        let cell =
            Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(path.into()).or_default());
        cell.get_or_init(find).clone()
    }

    fn known(&self, path: &Path) -> Option<T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(path.as_os_str())?.get()?.clone().ok()
    }
}

#[derive(Default)]
struct Memos {
    paths: Memo<Resolved>,
    folders: Memo<Arc<[DirEntry]>>,
    files: Memo<Arc<dyn Parsed>>,
    digests: Memo<Digests>,
}

/// Clones share what has been read.
#[derive(Clone, Default)]
pub struct Disk {
    memos: Arc<Memos>,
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

    /// Where case counts, the first look settles it, and no folder is listed.
    fn is_in_other_case(&self, folder: &Path, name: &str) -> bool {
        let is_absent = |entries: Arc<[DirEntry]>| entries.iter().all(|entry| entry.name != name);
        fs::symlink_metadata(folder.join(name.to_ascii_lowercase())).is_ok()
            && self.list(folder).is_ok_and(is_absent)
    }

    pub fn resolve(&self, path: &Path) -> Result<Resolved, ReadError> {
        self.memos.paths.get(path, || self.follow(path)).map_err(|cause| ReadError::new(path, cause))
    }

    fn follow(&self, path: &Path) -> Result<Resolved, Cause> {
        let at_once = |path: &Path| {
            let real = dunce::canonicalize(Path::new(".").join(path))?;
            Ok(Resolved { kind: fs::metadata(&real)?.file_type().into(), real })
        };
        let parts =
            path.parent().zip(path.file_name()).filter(|_| path.as_os_str().len() <= LONGEST_MEMOISED_PATH);
        let Some((parent, name)) = parts else { return at_once(path) };
        let folder = self.resolve(parent).map_err(|error| error.cause)?.real;
        let listed = self.memos.folders.known(&folder).and_then(|entries| {
            Some(entries[entries.binary_search_by(|entry| entry.name.as_os_str().cmp(name)).ok()?].kind)
        });
        if listed.is_none()
            && self.exact_name.is_some_and(|exact| name == exact && self.is_in_other_case(&folder, exact))
        {
            return Err(io::Error::from(io::ErrorKind::NotFound).into());
        }
        let real = folder.join(name);
        // A name that is not listed may still open: only the file system knows whether it ignores case.
        match listed.map_or_else(|| fs::symlink_metadata(&real).map(|file| file.file_type().into()), Ok)? {
            FileKind::Link => at_once(&real),
            kind => Ok(Resolved { real, kind }),
        }
    }

    /// `path` with its links resolved, or as it is where it leads nowhere.
    pub fn real(&self, path: &Path) -> PathBuf {
        self.resolve(path).map_or_else(|_| path.to_owned(), |found| found.real)
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.resolve(path).is_ok()
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.resolve(path).is_ok_and(|found| found.kind == FileKind::Folder)
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.resolve(path).is_ok_and(|found| found.kind == FileKind::File)
    }

    /// The entries of a folder in byte order, up to one past `limits::ENTRIES`.
    pub fn list(&self, folder: &Path) -> Result<Arc<[DirEntry]>, ReadError> {
        let real = self.resolve(folder)?.real;
        let read = || {
            let entry = |entry: fs::DirEntry| {
                Some(DirEntry { kind: entry.file_type().ok()?.into(), name: entry.file_name() })
            };
            let mut entries: Vec<DirEntry> =
                fs::read_dir(&real)?.flatten().take(limits::ENTRIES + 1).filter_map(entry).collect();
            entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
            Ok(entries.into())
        };
        self.memos.folders.get(&real, read).map_err(|cause| ReadError::new(folder, cause))
    }

    /// The names and paths in a folder. One that is not there has none.
    pub fn children(&self, folder: &Path) -> Result<Vec<(String, PathBuf)>, ReadError> {
        let entries = text_file::optional(self.list(folder))?.unwrap_or_default();
        let folder = folder.strip_prefix(".").unwrap_or(folder);
        let child = |entry: &DirEntry| (entry.name.to_string_lossy().into_owned(), folder.join(&entry.name));
        Ok(entries.iter().map(child).collect())
    }

    pub fn read<T: Parsed>(&self, path: &Path) -> Result<Arc<T>, ReadError> {
        let real = self.resolve(path)?.real;
        let read = || {
            let file = text_file::read(&real, T::limit()).map_err(|error| error.cause)?;
            Ok(Arc::new(T::parse(file)?) as Arc<dyn Parsed>)
        };
        let known = self.replaced.get(&real).cloned().map_or_else(|| self.memos.files.get(&real, read), Ok);
        let typed = known.and_then(|known| {
            (Arc::clone(&known) as Arc<dyn Any + Send + Sync>).downcast().or_else(|_| {
                let (text, encoding) = known.saved();
                T::parse(TextFile { text: text.to_owned(), encoding }).map(Arc::new)
            })
        });
        typed.map_err(|cause| ReadError::new(path, cause))
    }

    pub fn digests(&self, path: &Path) -> Option<Digests> {
        let real = self.resolve(path).ok()?.real;
        let digest = || {
            let parsed = self.memos.files.known(&real);
            let known = parsed.and_then(|file| text_file::encode(file.saved().0, file.saved().1));
            let read = || text_file::read_bytes(&real, limits::JSON_BYTES).map_err(|error| error.cause);
            let mut bytes = known.map_or_else(read, Ok)?;
            let as_saved = text::digest(&bytes);
            bytes.retain(|&byte| byte != b'\r');
            Ok(Digests { as_saved, without_cr: text::digest(&bytes) })
        };
        self.memos.digests.get(&real, digest).ok()
    }

    /// Takes `bytes` for the content of a file that has been read, and returns its real path.
    pub fn replace(&mut self, path: &Path, bytes: &[u8]) -> Option<PathBuf> {
        let real = self.real(path);
        self.memos.files.known(&real)?;
        self.replaced.insert(real.clone(), Arc::new(text_file::decode(bytes)));
        Some(real)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Both spellings open and one is listed, as on a file system that ignores case.
    #[test]
    fn an_exact_name_is_not_found_in_another_case() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = dunce::canonicalize(scratch.path()).unwrap();
        ["NOTE.md", "note.md"].iter().for_each(|name| fs::write(folder.join(name), "").unwrap());
        let finds = |disk: Disk, listed: &str| {
            let listing = [DirEntry { name: listed.into(), kind: FileKind::File }];
            disk.memos.folders.get(&folder, || Ok(listing.into())).unwrap();
            disk.is_file(&folder.join("NOTE.md"))
        };
        assert!(finds(Disk::default(), "note.md") && finds(Disk::exact_about("NOTE.md"), "NOTE.md"));
        assert!(!finds(Disk::exact_about("NOTE.md"), "Note.md"));
    }
}
