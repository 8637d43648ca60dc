//! Text as people really save it: with a byte-order mark, as UTF-16, or not quite UTF-8.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::model::rules::fleet::UNREADABLE_FILE;
use crate::model::{Encoding, Explained, Facts, Finding, text};

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ReadError {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("no such file; check the path")]
    Missing,
    #[error("not a regular file; replace it with one")]
    NotAFile,
    #[error("larger than the limit of {} MiB; split it or remove it", .0 >> 20)]
    TooLarge(u64),
    #[error("cannot be read: {0}")]
    Io(io::Error),
    #[error("not valid UTF-8 or UTF-16; save it as UTF-8")]
    Undecodable,
    #[error("unresolved merge-conflict markers at line {line}; finish the merge first")]
    ConflictMarkers { line: usize },
    #[error("not valid {format}: {cause}; correct it, or restore the file from git")]
    Syntax { format: &'static str, line: usize, cause: String },
    #[error("{0}")]
    Shape(String),
}

impl Cause {
    /// Only the kind of fault: a system's or a parser's words for it differ between machines and releases.
    pub fn facts(&self) -> Facts {
        match self {
            Cause::Missing => Facts::of(["missing"]),
            Cause::NotAFile => Facts::of(["not-a-file"]),
            Cause::TooLarge(_) => Facts::of(["too-large"]),
            Cause::Io(error) => Facts::of(["io"]).beside(error),
            Cause::Undecodable => Facts::of(["undecodable"]),
            Cause::ConflictMarkers { line } => Facts::of(["conflict"]).beside(line),
            Cause::Syntax { format, cause, .. } => Facts::of(["syntax", format]).beside(cause),
            Cause::Shape(cause) => Facts::of(["shape"]).beside(cause),
        }
    }

    pub fn explained(&self) -> Explained {
        Explained { words: self.to_string(), facts: self.facts() }
    }
}

impl ReadError {
    pub fn new(path: &Path, cause: Cause) -> ReadError {
        ReadError { path: path.to_owned(), cause }
    }

    pub fn io(path: &Path, error: io::Error) -> ReadError {
        let cause = match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Cause::Missing,
            _ => Cause::Io(error),
        };
        ReadError::new(path, cause)
    }

    /// `detail` says what the run lacks without the file.
    pub fn finding(&self, detail: String) -> Finding {
        Finding::new(&UNREADABLE_FILE, text::slashed(&self.path), self.cause.facts(), detail)
            .at(&self.path, self.line())
    }

    pub fn line(&self) -> Option<usize> {
        match self.cause {
            Cause::ConflictMarkers { line } | Cause::Syntax { line, .. } => Some(line),
            _ => None,
        }
    }
}

/// Turns a missing file into `None`, so that absent and unreadable stay two states.
pub fn optional<T>(result: Result<T, ReadError>) -> Result<Option<T>, ReadError> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(ReadError { cause: Cause::Missing, .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextFile {
    /// Without the byte-order mark; line ends as saved.
    pub text: String,
    pub encoding: Encoding,
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    let failed = |error| ReadError::io(path, error);
    // Opening a FIFO blocks, so look first.
    let metadata = fs::metadata(path).map_err(failed)?;
    if !metadata.is_file() {
        return Err(ReadError::new(path, Cause::NotAFile));
    }
    let mut bytes = Vec::new();
    if metadata.len() <= limit {
        bytes.reserve_exact(metadata.len() as usize);
        File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).map_err(failed)?;
    }
    if metadata.len().max(bytes.len() as u64) > limit {
        return Err(ReadError::new(path, Cause::TooLarge(limit)));
    }
    Ok(bytes)
}

pub fn read(path: &Path, limit: u64) -> Result<TextFile, ReadError> {
    read_bytes(path, limit).map(decode)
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

pub fn decode(mut bytes: Vec<u8>) -> TextFile {
    let utf16 = |decoder: &'static encoding_rs::Encoding, encoding, bytes: &[u8]| {
        let (text, damaged) = decoder.decode_with_bom_removal(bytes);
        TextFile { text: text.into_owned(), encoding: if damaged { Encoding::Invalid } else { encoding } }
    };
    // Text that starts with ASCII gives UTF-16 away even with no mark.
    let encoding = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, _, 0, ..] => {
            return utf16(encoding_rs::UTF_16LE, Encoding::Utf16Le, &bytes);
        }
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, ..] => {
            return utf16(encoding_rs::UTF_16BE, Encoding::Utf16Be, &bytes);
        }
        [0xef, 0xbb, 0xbf, ..] => {
            bytes.drain(..3);
            Encoding::Utf8Bom
        }
        _ => Encoding::Utf8,
    };
    match String::from_utf8(bytes) {
        Ok(text) => TextFile { text, encoding },
        Err(error) => TextFile {
            text: String::from_utf8_lossy(error.as_bytes()).into_owned(),
            encoding: Encoding::Invalid,
        },
    }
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

impl TextFile {
    /// The text, for formats in which a replaced byte would be a silent change of data.
    pub fn exact(&self, path: &Path) -> Result<&str, ReadError> {
        match self.encoding {
            Encoding::Invalid => Err(ReadError::new(path, Cause::Undecodable)),
            _ => Ok(&self.text),
        }
    }
}

/// The cause to give for `text` that did not parse: git's conflict markers if it has any.
pub fn syntax_cause(text: &str, format: &'static str, line: usize, cause: String) -> Cause {
    match text.lines().position(|line| line.starts_with("<<<<<<<")) {
        Some(index) => Cause::ConflictMarkers { line: index + 1 },
        None => Cause::Syntax { format, line, cause },
    }
}
