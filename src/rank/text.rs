//! What a ranker is given.

use super::claims::claims;

/// One thing to rank. Build it with `audit::texts`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    pub name: String,
    pub aliases: Vec<String>,
    /// The name of its plugin; empty without one.
    pub group: String,
    pub description: String,
    /// Other ways to put the same job.
    pub wordings: Vec<String>,
}

impl Text {
    pub(super) fn prose(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.description).chain(&self.wordings).map(String::as_str)
    }

    pub(super) fn claims(&self) -> impl Iterator<Item = &str> {
        self.prose().flat_map(claims)
    }
}
