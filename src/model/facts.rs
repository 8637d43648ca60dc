//! What a finding rests on. A ruling on it holds for as long as these stay the same.

use super::Deferred;
use crate::sys::text;
use crate::sys::text_file::Cause;

/// Names, paths, digests and fixed codes, in a fixed order. Never a sentence of ours, a line number,
/// a line end or anything else that differs between two clones of one commit.
///
/// Their fingerprint is stored, so changing a code or the order reopens users' rulings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    stated: Vec<String>,
    /// No facts, but 0.1.0 hashed them, as it did a parser's message. Only `released` reads them.
    incidental: Vec<String>,
    /// Where the facts are texts.
    texts: Option<Texts>,
}

/// Both go through whole files, and only a finding with a ruling needs them.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Texts {
    digests: Deferred<Vec<String>>,
    prints: Deferred<TextPrints>,
}

/// The other ways in which a ruling may know the texts that it was made on.
#[derive(Debug, PartialEq, Eq)]
pub struct TextPrints {
    /// A fingerprint that polishing them does not change.
    gist: String,
    /// Each thing that 0.1.0 may have hashed for them.
    released: Vec<String>,
    /// For a group, a fingerprint of the name and gist of each member, sorted.
    members: Vec<String>,
}

impl TextPrints {
    /// A ruling outlasts any change that leaves these `gists`, in whatever order. Only a group has `names`.
    pub fn new(gists: &[String], released: Vec<String>, names: &[String]) -> TextPrints {
        let mut digests: Vec<String> = gists.iter().map(|gist| text::digest(gist.as_bytes())).collect();
        let member = |(name, digest)| text::fingerprint(&format!("{name} {digest}"));
        let mut members: Vec<String> = names.iter().zip(&digests).map(member).collect();
        members.sort();
        digests.sort();
        TextPrints { gist: text::fingerprint(&digests.join("\n")), released, members }
    }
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
        self.stated.extend(more.stated().map(str::to_owned));
        self.incidental.extend(more.incidental);
        self
    }

    /// Adds what it takes to know the fingerprint that 0.1.0 gave the same finding.
    pub fn beside(mut self, incidental: impl ToString) -> Facts {
        self.incidental.push(incidental.to_string());
        self
    }

    /// Facts that are the `digests` of texts. Each closure runs at most once, and only for the sake of a ruling.
    pub fn of_texts(
        digests: impl FnOnce() -> Vec<String> + Send + 'static,
        prints: impl FnOnce() -> TextPrints + Send + 'static,
    ) -> Facts {
        Facts {
            texts: Some(Texts { digests: Deferred::new(digests), prints: Deferred::new(prints) }),
            ..Facts::none()
        }
    }

    pub(super) fn stated(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().flat_map(|texts| texts.digests.iter()).chain(&self.stated).map(String::as_str)
    }

    pub(super) fn gist(&self) -> Option<&str> {
        self.texts.as_ref().map(|texts| texts.prints.gist.as_str())
    }

    pub(super) fn incidental(&self) -> &[String] {
        self.texts.as_ref().map_or(&self.incidental, |texts| &texts.prints.released)
    }

    pub fn members(&self) -> &[String] {
        self.texts.as_ref().map_or(&[], |texts| &texts.prints.members)
    }

    pub fn fingerprint(&self) -> String {
        text::fingerprint(&Vec::from_iter(self.stated()).join("\n"))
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
