//! Paths, before anything is opened.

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

/// The path that a variable of the environment holds, unless it is unset or empty.
pub fn in_variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
