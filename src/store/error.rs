//! Why a store or a pairs file cannot be read or saved.

use std::fmt::Write;
use std::path::PathBuf;

use super::problem::Problem;
use super::view::ViewError;
use crate::sys::{ReadError, text};

/// An error lists only this many problems; `self-check` lists them all.
const PROBLEMS_SHOWN: usize = 20;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}: schema {schema} is newer than this skillvet, which reads schema 1; upgrade skillvet", path.display())]
    Newer { path: PathBuf, schema: u64 },
    #[error("{} has {}; correct the file, or restore it from git{}", path.display(), text::count(problems.len(), "problem"), listed(problems))]
    Invalid { path: PathBuf, problems: Vec<Problem> },
    /// The file is valid, and the edit would make it invalid.
    #[error("that would leave {} invalid, so nothing was changed{}", path.display(), listed(problems))]
    Refused { path: PathBuf, problems: Vec<Problem> },
    #[error(transparent)]
    View(#[from] ViewError),
}

fn listed(problems: &[Problem]) -> String {
    let mut list = String::new();
    for Problem { finding, .. } in problems.iter().take(PROBLEMS_SHOWN) {
        let line = finding.places.first().and_then(|place| place.line).unwrap_or(1);
        let said = text::one_line(&format!("{}: {}", finding.name, finding.detail));
        let _ = write!(list, "\n  line {line}, {said}");
    }
    if problems.len() > PROBLEMS_SHOWN {
        let _ = write!(list, "\n  and {} more", problems.len() - PROBLEMS_SHOWN);
    }
    list
}
