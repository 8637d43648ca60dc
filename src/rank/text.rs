//! What a ranker is given.

use rustc_hash::FxHashSet;

use super::claims::claims;
use super::words::{spaced, tokens};

/// One thing to rank. Build it with `audit::texts`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    pub name: String,
    /// A component may have a built-in's name.
    pub is_built_in: bool,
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

    /// The words of its name and claims that carry meaning, each once. The model reads further in these than in prose.
    pub(super) fn keywords(&self) -> String {
        let (name, mut seen) = (spaced(&self.name), FxHashSet::default());
        let mut words = Vec::new();
        for part in std::iter::once(name.as_str()).chain(self.claims()) {
            words
                .extend(tokens(part).into_iter().filter(|it| seen.insert(it.term)).map(|it| &part[it.bytes]));
        }
        words.join(" ")
    }
}
