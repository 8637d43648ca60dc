//! The keys of a row's `baked_text`, and what its fingerprints say about the text in a file.

use crate::model::Row;
use crate::sys::text;

/// The row's line in the Boundary section.
pub const LINE: &str = "line";
/// That section less its lines.
pub const FRAME: &str = "frame";
/// The description phrase, which the rows of a skill share.
pub const PHRASE: &str = "phrase";
pub const STEP: &str = "step";

pub const REFERENCE_FOLDERS: [&str; 2] = ["references", "reference"];

/// Whether this is a name that we could have given a reference file. The store is hand-editable, so no other counts.
fn is_reference(path: &str, stem: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    path.split_once('/').is_some_and(|(folder, name)| {
        let rest = name.strip_prefix(stem).and_then(|rest| rest.strip_suffix(".md"));
        REFERENCE_FOLDERS.contains(&folder) && rest.is_some_and(|rest| rest.chars().all(is_plain))
    })
}

/// Whether this path from a skill's folder could be that of the reference file which its rows share.
pub fn is_named_as_a_reference(path: &str) -> bool {
    is_reference(path, "boundary")
}

/// The skill's reference file, where the row has an entry in it.
pub fn shared_reference(row: &Row) -> Option<&str> {
    row.baked_text.keys().map(String::as_str).find(|path| is_named_as_a_reference(path))
}

/// The file that 0.1.0 wrote for this row alone.
pub fn own_reference(row: &Row) -> Option<&str> {
    row.baked_text.keys().map(String::as_str).find(|path| is_reference(path, "native-"))
}

/// The row's reference file, from its skill's folder.
pub fn reference_file(row: &Row) -> Option<&str> {
    shared_reference(row).or_else(|| own_reference(row))
}

/// What to do about one piece of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Revision {
    /// It has the wanted words, or is a person's edit of those same words.
    Keep,
    /// It is missing, or is as we wrote it.
    Write,
    /// It has to change or go, and holds a person's words.
    Ask,
}

impl Revision {
    pub fn of(present: Option<&str>, recorded: Option<&String>, wanted: Option<&str>) -> Revision {
        let [present, wanted] = [present, wanted].map(|words| words.map(text::fingerprint));
        match (present.as_ref(), wanted.as_ref()) {
            (present, wanted) if present == wanted => Revision::Keep,
            (None, _) => Revision::Write,
            (_, wanted @ Some(_)) if wanted == recorded => Revision::Keep,
            (present, _) if present == recorded => Revision::Write,
            _ => Revision::Ask,
        }
    }
}
