//! What a finding rests on. A ruling on it holds for as long as these stay the same.

use crate::sys::text;
use crate::sys::text_file::Cause;

/// Names, paths, digests and fixed codes, in a fixed order. Never a sentence of ours, a line number,
/// a line end or anything else that differs between two clones of one commit.
///
/// Their fingerprint is stored, so changing a code or the order reopens users' rulings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub(super) stated: Vec<String>,
    /// No facts, but 0.1.0 hashed them, as it did a parser's message. Only `released` reads them.
    pub(super) incidental: Vec<String>,
    /// Where the facts are texts, a fingerprint that polishing them does not change.
    pub(super) gist: Option<String>,
}

impl Facts {
    /// For a finding whose rule and name say all that there is to it.
    pub fn none() -> Facts {
        Facts::default()
    }

    pub fn of<T: ToString>(facts: impl IntoIterator<Item = T>) -> Facts {
        Facts { stated: facts.into_iter().map(|fact| fact.to_string()).collect(), ..Facts::none() }
    }

    pub fn and(mut self, more: Facts) -> Facts {
        self.stated.extend(more.stated);
        self.incidental.extend(more.incidental);
        self
    }

    /// Adds what it takes to know the fingerprint that 0.1.0 gave the same finding.
    pub fn beside(mut self, incidental: impl ToString) -> Facts {
        self.incidental.push(incidental.to_string());
        self
    }

    /// Lets a ruling outlast any change to the facts that leaves these gists, in whatever order.
    pub fn with_gists(self, gists: impl Iterator<Item = String>) -> Facts {
        let mut digests: Vec<String> = gists.map(|gist| text::digest(gist.as_bytes())).collect();
        digests.sort();
        Facts { gist: Some(text::fingerprint(&digests.join("\n"))), ..self }
    }

    pub fn fingerprint(&self) -> String {
        text::fingerprint(&self.stated.join("\n"))
    }
}

impl FromIterator<Facts> for Facts {
    fn from_iter<I: IntoIterator<Item = Facts>>(parts: I) -> Facts {
        parts.into_iter().fold(Facts::none(), Facts::and)
    }
}

/// A fault on its way to a finding: the words for a person, and the facts for a ruling.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{words}")]
pub struct Explained {
    pub words: String,
    pub facts: Facts,
}

impl Cause {
    /// Only the kind of fault: a system's or a parser's words for it differ between machines and releases.
    pub fn facts(&self) -> Facts {
        match self {
            Cause::Missing => Facts::of(["missing"]),
            Cause::NotAFile => Facts::of(["not-a-file"]),
            Cause::TooLarge(_) => Facts::of(["too-large"]),
            Cause::Io(error) => Facts::of(["io"]).beside(error),
            Cause::Undecodable => Facts::of(["undecodable"]),
            Cause::ConflictMarkers { line } => Facts::of(["conflict"]).beside(line),
            Cause::Syntax { format, cause, .. } => Facts::of(["syntax", format]).beside(cause),
            Cause::Shape(cause) => Facts::of(["shape"]).beside(cause),
        }
    }

    pub fn explained(&self) -> Explained {
        Explained { words: self.to_string(), facts: self.facts() }
    }
}
