//! Paths, before any file is opened.

use std::env;
use std::path::{Component, Path, PathBuf};

/// `path` followed from `base`, both relative to one root; `None` if its text leaves that root.
pub fn within(base: &Path, path: &str) -> Option<PathBuf> {
    let mut joined = PathBuf::new();
    for part in base.join(path).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(name) => joined.push(name),
            Component::ParentDir if joined.pop() => {}
            _ => return None,
        }
    }
    Some(joined)
}

/// `path` without the `./` that a flag's value of `.` would put before it.
pub fn plain(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).to_owned()
}

/// `path` made absolute, with the links followed in as much of it as exists. Its last `kept` parts stay as written.
pub fn resolved(path: &Path, kept: usize) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let through = |above: &Path| {
        let rest = whole.strip_prefix(above).ok()?;
        Some(dunce::canonicalize(above).ok()?.iter().chain(rest).collect())
    };
    whole.ancestors().skip(kept).find_map(through).unwrap_or_else(|| whole.clone())
}

/// The path that a variable of the environment holds, unless it is unset or empty.
pub fn in_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
