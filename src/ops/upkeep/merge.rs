//! skillvet as git's merge driver for the store and the view.

use std::path::Path;

use super::UpkeepError;
use crate::fleet::{ReadError, git, limits, text_file};
use crate::model::text;
use crate::ops::Settings;
use crate::store::merge::{self, Versions};
use crate::store::{Change, Plan, Transaction};

const ATTRIBUTE: &str = "merge=skillvet";
const DRIVER: &str = "skillvet merge %O %A %B %P";

/// Merges into the file `ours`, and returns what is left in conflict. `name` is for messages.
pub fn drive(files: Versions<&Path>, name: &Path) -> Result<Vec<String>, UpkeepError> {
    let bytes = files.try_map(|path| text_file::read_bytes(path, limits::JSON_BYTES))?;
    let before = Some(bytes.ours.clone());
    let merged = merge::merge(name, bytes)?;
    let path = dunce::canonicalize(files.ours).map_err(|error| ReadError::io(files.ours, error))?;
    let transaction = Transaction::begin(path.parent().unwrap_or(&path))?;
    transaction.commit(&Plan::from_iter([Change { path, before, after: Some(merged.bytes) }]))?;
    Ok(merged.conflicts)
}

/// The change that gives the store and the view to the driver in `.gitattributes`. In a clone that
/// has not run `install`, git ignores those lines and merges as usual.
pub fn attributes(settings: &Settings) -> Result<Change, ReadError> {
    let mut change = Change::to(&settings.repo.join(".gitattributes"), None)?;
    let mut bytes = change.before.clone().unwrap_or_default();
    let had = String::from_utf8_lossy(&bytes).into_owned();
    let newline = if had.contains("\r\n") { "\r\n" } else { "\n" };
    for file in
        [&settings.store, &settings.view].into_iter().filter_map(|it| it.strip_prefix(&settings.repo).ok())
    {
        let pattern = pattern(file);
        let is_set = |line: &str| line.starts_with(&format!("{pattern} ")) && line.contains(ATTRIBUTE);
        if !had.lines().any(is_set) {
            let gap = if bytes.last().is_none_or(|&last| last == b'\n') { "" } else { newline };
            bytes.extend(format!("{gap}{pattern} {ATTRIBUTE}{newline}").bytes());
        }
    }
    change.after = if bytes.is_empty() { change.before.clone() } else { Some(bytes) };
    Ok(change)
}

/// A pattern that matches this path and no other.
fn pattern(file: &Path) -> String {
    let path = text::slashed(file);
    let mut pattern =
        String::from(if path.contains('/') && !path.starts_with(['#', '!', '"']) { "" } else { "/" });
    for c in path.chars() {
        match c {
            c if c.is_ascii_whitespace() => pattern.push_str("[[:space:]]"),
            '*' | '?' | '[' | '\\' => pattern.extend(['\\', c]),
            c => pattern.push(c),
        }
    }
    pattern
}

/// Registers the driver in this clone's git config, and writes the attributes.
pub fn install(settings: &Settings) -> Result<Plan, UpkeepError> {
    let transaction = Transaction::begin(&settings.repo)?;
    let plan = Plan::from_iter([attributes(settings)?]);
    git::run(&settings.repo, &["config", "--local", "merge.skillvet.driver", DRIVER])?;
    transaction.commit(&plan)?;
    Ok(plan)
}
