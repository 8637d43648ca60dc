//! Reads, decodes and replaces text files. UTF-16 is known by its byte-order mark, and never guessed.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ReadError {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Cause {
    #[error("no such file; check the path")]
    Missing,
    #[error("not a regular file; replace it with one")]
    NotAFile,
    #[error("larger than the limit of {} MiB; split it or remove it", .0 >> 20)]
    TooLarge(u64),
    #[error("cannot be read: {0}")]
    Io(Arc<io::Error>),
    #[error("neither valid UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8")]
    Undecodable,
    #[error("unresolved merge-conflict markers at line {line}; finish the merge first")]
    ConflictMarkers { line: usize },
    #[error("not valid {format}: {cause}; correct it, or restore the file from git")]
    Syntax { format: &'static str, line: usize, cause: String },
    #[error("{0}")]
    Shape(String),
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Cause {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Cause::Missing,
            _ => Cause::Io(error.into()),
        }
    }
}

impl ReadError {
    pub fn new(path: &Path, cause: Cause) -> ReadError {
        ReadError { path: path.to_owned(), cause }
    }

    pub fn io(path: &Path, error: io::Error) -> ReadError {
        ReadError::new(path, error.into())
    }

    pub fn line(&self) -> Option<usize> {
        match self.cause {
            Cause::ConflictMarkers { line } | Cause::Syntax { line, .. } => Some(line),
            _ => None,
        }
    }
}

/// Adds a failure to `unreadable` and goes on without the value, as a report does that says what it read.
pub fn or_note<T>(result: Result<T, ReadError>, unreadable: &mut Vec<ReadError>) -> Option<T> {
    result.map_err(|error| unreadable.push(error)).ok()
}

/// Turns a missing file into `None`, so that absent and unreadable stay two states.
pub fn optional<T>(result: Result<T, ReadError>) -> Result<Option<T>, ReadError> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(ReadError { cause: Cause::Missing, .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

/// How a text file was saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16Le,
    Utf16Be,
    /// Not valid in any of the others; the bad bytes were replaced.
    Invalid,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextFile {
    /// Without the byte-order mark; line ends as saved.
    pub text: String,
    pub encoding: Encoding,
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    let read =
        || if fs::metadata(path)?.is_file() { read_regular(path, limit) } else { Err(Cause::NotAFile) };
    read().map_err(|cause| ReadError::new(path, cause))
}

/// The bytes at `path`; `None` when there is no such file.
pub fn read_optional(path: &Path, limit: u64) -> Result<Option<Vec<u8>>, ReadError> {
    optional(read_bytes(path, limit))
}

/// Only for what is known to be a regular file, as opening a FIFO blocks.
pub(super) fn read_regular(path: &Path, limit: u64) -> Result<Vec<u8>, Cause> {
    let file = File::open(path)?;
    let (size, mut bytes) = (file.metadata()?.len(), Vec::new());
    if size <= limit {
        bytes.reserve_exact(size as usize);
        file.take(limit + 1).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len() as u64) > limit { Err(Cause::TooLarge(limit)) } else { Ok(bytes) }
}

pub fn read(path: &Path, limit: u64) -> Result<TextFile, ReadError> {
    read_bytes(path, limit).map(|bytes| decode(&bytes))
}

/// Puts `bytes` at `path` in one step, so that a kill leaves the old file or the new. For a file of
/// our own; a user's goes through a `Transaction`.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut next = tempfile::NamedTempFile::new_in(folder)?;
    next.write_all(bytes)?;
    Ok(next.persist(path)?)
}

pub fn decode(bytes: &[u8]) -> TextFile {
    let (text, used, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let encoding = match used {
        _ if is_damaged => Encoding::Invalid,
        used if used == encoding_rs::UTF_16LE => Encoding::Utf16Le,
        used if used == encoding_rs::UTF_16BE => Encoding::Utf16Be,
        // Decoding takes nothing out of valid UTF-8 but its mark.
        _ if text.len() < bytes.len() => Encoding::Utf8Bom,
        _ => Encoding::Utf8,
    };
    TextFile { text: text.into_owned(), encoding }
}

/// The bytes of `text` saved as `encoding`. `None` where writing back would lose the bad bytes.
pub fn encode(text: &str, encoding: Encoding) -> Option<Vec<u8>> {
    let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
    match encoding {
        Encoding::Utf8 => Some(text.as_bytes().to_vec()),
        Encoding::Utf8Bom => Some(format!("\u{feff}{text}").into_bytes()),
        Encoding::Utf16Le => Some(units().flat_map(u16::to_le_bytes).collect()),
        Encoding::Utf16Be => Some(units().flat_map(u16::to_be_bytes).collect()),
        Encoding::Invalid => None,
    }
}

/// The bytes of the file at `path` with its text changed and its encoding kept. A missing file is empty.
pub fn edited(
    path: &Path,
    before: Option<&[u8]>,
    edit: impl FnOnce(&str) -> String,
) -> Result<Vec<u8>, ReadError> {
    let file = decode(before.unwrap_or_default());
    encode(&edit(&file.text), file.encoding).ok_or_else(|| ReadError::new(path, Cause::Undecodable))
}

impl TextFile {
    /// The text, for formats in which a replaced byte would be a silent change of data.
    pub fn exact(&self, path: &Path) -> Result<&str, ReadError> {
        match self.encoding {
            Encoding::Invalid => Err(ReadError::new(path, Cause::Undecodable)),
            _ => Ok(&self.text),
        }
    }
}

/// The line end to write in a file that holds `text`: that of its first line.
pub fn line_end(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" }
}

/// The cause to give for `text` that did not parse: git's conflict markers or NUL bytes, if it has any.
pub fn syntax_cause(text: &str, format: &'static str, line: usize, cause: String) -> Cause {
    match text.lines().position(|line| line.starts_with("<<<<<<<")) {
        Some(index) => Cause::ConflictMarkers { line: index + 1 },
        None if text.contains('\0') => Cause::Shape(
            "it holds NUL bytes, as UTF-16 with no byte-order mark does; save it as UTF-8".into(),
        ),
        None => Cause::Syntax { format, line, cause },
    }
}
