//! Changes to files, as data.

use std::fmt::Write;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use similar::TextDiff;

use crate::sys::{ReadError, limits, text, text_file};

const CONTEXT_LINES: usize = 3;
/// After this a diff settles for being correct, and no longer for being shortest.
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

    /// A unified diff that names the file from `root`. The text in it is untrusted.
    pub fn diff(&self, root: &Path) -> String {
        let shown = text::slashed(self.path.strip_prefix(root).unwrap_or(&self.path));
        let side = |prefix: &str, bytes: &Option<Vec<u8>>| match bytes {
            Some(bytes) => {
                (format!("{prefix}/{}", shown.trim_start_matches('/')), text_file::decode(bytes).text)
            }
            None => ("/dev/null".to_owned(), String::new()),
        };
        let ((old_name, old), (new_name, new)) = (side("a", &self.before), side("b", &self.after));
        format!("--- {old_name}\n+++ {new_name}\n{}", hunks(&old, &new))
    }
}

/// The bytes at `path`; `None` when there is no such file.
pub(super) fn current(path: &Path) -> Result<Option<Vec<u8>>, ReadError> {
    text_file::optional(text_file::read_bytes(path, limits::JSON_BYTES))
}

/// Only the part between the shared start and end is compared: a store can have 200,000 lines.
fn hunks(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (skipped, dropped) = (start.saturating_sub(CONTEXT_LINES), end.saturating_sub(CONTEXT_LINES));
    let [old, new] = [&old, &new].map(|lines| &lines[skipped..lines.len() - dropped]);

    let range = |lines: Range<usize>| match lines.len() {
        0 => format!("{},0", skipped + lines.start),
        count => format!("{},{count}", skipped + lines.start + 1),
    };
    let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_slices(old, new);
    let mut out = String::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        let (Some(first), Some(last)) = (group.first(), group.last()) else { continue };
        let before = range(first.old_range().start..last.old_range().end);
        let _ = writeln!(out, "@@ -{before} +{} @@", range(first.new_range().start..last.new_range().end));
        for line in group.iter().flat_map(|op| diff.iter_changes(op)) {
            let ending = if line.value().ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            let _ = write!(out, "{}{}{ending}", line.tag(), line.value());
        }
    }
    out
}

/// Changes that land together or not at all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub changes: Vec<Change>,
}

impl Plan {
    /// Adds a change unless it changes nothing. One that carries on from an earlier one joins it.
    pub fn push(&mut self, mut change: Change) {
        let carries_on = |earlier: &Change| earlier.path == change.path && earlier.after == change.before;
        if let Some(index) = self.changes.iter().position(carries_on) {
            change.before = self.changes.remove(index).before;
        }
        if change.before != change.after {
            self.changes.push(change);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// Every change as a unified diff, with files named from `root`.
    pub fn diff(&self, root: &Path) -> String {
        self.changes.iter().map(|change| change.diff(root)).collect()
    }

    /// The plan that undoes this one.
    pub fn inverse(&self) -> Plan {
        let undo = |change: &Change| Change {
            path: change.path.clone(),
            before: change.after.clone(),
            after: change.before.clone(),
        };
        Plan { changes: self.changes.iter().rev().map(undo).collect() }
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
