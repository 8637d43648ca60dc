use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// The paths that the user has asked every audit to leave out.
#[derive(Clone, Debug, Default)]
pub struct Ignore(GlobSet);

impl Ignore {
    pub fn new(patterns: &[String]) -> Result<Ignore, globset::Error> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            set.add(GlobBuilder::new(pattern).literal_separator(true).build()?);
        }
        set.build().map(Ignore)
    }

    /// Whether a pattern matches this path from the repository's root, or a folder above it.
    pub fn covers(&self, path: &Path) -> bool {
        !self.0.is_empty() && path.ancestors().any(|part| self.0.is_match(part))
    }
}
