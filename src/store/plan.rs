//! Changes to files, as data.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rustc_hash::FxHashSet;
use similar::TextDiff;

use super::relocation::Relocation;
use crate::sys::{ReadError, limits, text, text_file};

/// Past this the search for a short diff ends, and a longer one is shown.
const DIFF_PATIENCE: Duration = Duration::from_millis(500);

/// One file's bytes before and after. `None` means that there is no such file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Absolute, or from the transaction's root.
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl Change {
    /// From whatever is at `path` now to `after`.
    pub fn to(path: &Path, after: Option<Vec<u8>>) -> Result<Change, ReadError> {
        Ok(Change { path: path.to_owned(), before: current(path)?, after })
    }

    /// The first line that differs, from 1.
    pub fn first_line(&self) -> usize {
        let [old, new] = [&self.before, &self.after].map(|bytes| bytes.as_deref().unwrap_or_default());
        1 + old.iter().zip(new).take_while(|(a, b)| a == b).filter(|&(&byte, _)| byte == b'\n').count()
    }

    /// A unified diff that names the file from `root`, or in full if it is outside. The text in it is untrusted.
    pub fn diff(&self, root: &Path) -> String {
        let shown = self.path.strip_prefix(root).unwrap_or(&self.path);
        let side = |prefix: &str, bytes: &Option<Vec<u8>>| match bytes {
            Some(bytes) => (text::slashed(&Path::new(prefix).join(shown)), text_file::decode(bytes).text),
            None => ("/dev/null".to_owned(), String::new()),
        };
        let ((old_name, old), (new_name, new)) = (side("a", &self.before), side("b", &self.after));
        // Cut here, as `similar` would also end a line at a bare carriage return.
        let [old, new] = [&old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let diff =
            TextDiff::configure().timeout(DIFF_PATIENCE).newline_terminated(true).diff_slices(&old, &new);
        format!("--- {old_name}\n+++ {new_name}\n{}", diff.unified_diff())
    }
}

/// The bytes at `path`; `None` when there is no such file.
pub(super) fn current(path: &Path) -> Result<Option<Vec<u8>>, ReadError> {
    text_file::read_optional(path, limits::JSON_BYTES)
}

/// Changes that land together or not at all.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub changes: Vec<Change>,
    /// Follows the changes, which name a file that moves by its old path from the root.
    pub relocation: Relocation,
    /// Every path that was pushed, so that a new one needs no search.
    paths: FxHashSet<PathBuf>,
}

impl Plan {
    /// Adds a change unless it changes nothing. One that carries on from an earlier one joins it.
    pub fn push(&mut self, mut change: Change) {
        let carries_on = |earlier: &Change| earlier.path == change.path && earlier.after == change.before;
        if !self.paths.insert(change.path.clone())
            && let Some(index) = self.changes.iter().rposition(carries_on)
        {
            change.before = self.changes.remove(index).before;
        }
        if change.before != change.after {
            self.changes.push(change);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.relocation.is_empty()
    }

    /// Every change as a unified diff, with files named from `root`.
    pub fn diff(&self, root: &Path) -> String {
        self.changes.iter().map(|change| change.diff(root)).collect()
    }

    /// The plan that undoes this one.
    pub fn inverse(&self) -> Plan {
        let undo = |change: &Change| Change {
            path: self.relocation.destination(&change.path),
            before: change.after.clone(),
            after: change.before.clone(),
        };
        Plan { relocation: self.relocation.inverse(), ..self.changes.iter().rev().map(undo).collect() }
    }
}

impl Extend<Change> for Plan {
    fn extend<I: IntoIterator<Item = Change>>(&mut self, changes: I) {
        changes.into_iter().for_each(|change| self.push(change));
    }
}

impl FromIterator<Change> for Plan {
    fn from_iter<I: IntoIterator<Item = Change>>(changes: I) -> Plan {
        let mut plan = Plan::default();
        plan.extend(changes);
        plan
    }
}
