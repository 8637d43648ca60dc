//! The `ignore` patterns of .skillvet.toml.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use rustc_hash::FxHashSet;

/// The paths that the user has asked every audit to leave out.
#[derive(Clone, Debug, Default)]
pub struct Ignore {
    patterns: GlobSet,
    paths: FxHashSet<PathBuf>,
}

impl Ignore {
    pub fn new(patterns: &[String]) -> Result<Ignore, globset::Error> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            set.add(GlobBuilder::new(pattern).literal_separator(true).build()?);
        }
        Ok(Ignore { patterns: set.build()?, paths: FxHashSet::default() })
    }

    /// Leaves out these very paths too.
    pub fn and_paths(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Ignore {
        self.paths.extend(paths);
        self
    }

    /// Whether this path from the repository's root is left out, or a folder above it is.
    pub fn covers(&self, path: &Path) -> bool {
        let is_named = |part| self.patterns.is_match(part) || self.paths.contains(part);
        !(self.patterns.is_empty() && self.paths.is_empty()) && path.ancestors().any(is_named)
    }
}
