//! The gate phrase: one sentence of a description that holds a gate token.

use std::borrow::Cow;
use std::ops::Range;

use crate::model::Class;
use crate::sys::text;

/// The words that make a phrase depend on the surface being there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PhraseGate {
    Session,
    Marketplace,
    /// The spelling that `Session` replaced.
    Retired,
}

impl PhraseGate {
    pub fn of(class: Class) -> PhraseGate {
        if class == Class::MarketplacePlugin { PhraseGate::Marketplace } else { PhraseGate::Session }
    }

    pub fn token(self) -> &'static str {
        match self {
            PhraseGate::Session => "resolves in this session",
            PhraseGate::Marketplace => "installed from its marketplace",
            PhraseGate::Retired => "resolves in your session",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GatePhrase {
    pub gate: PhraseGate,
    /// The whole sentence.
    pub text: String,
}

impl GatePhrase {
    /// Whether the surface is named, as a word of its own, in front of the gate token.
    pub fn names(&self, surface: &str) -> bool {
        let subject = self.text.split(self.gate.token()).next().unwrap_or_default();
        let in_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
        // The last word is the class noun, and some surfaces are called `skill` or `plugin`.
        let nouns = ["skill", "command", "workflow", "subagent", "tool", "plugin"];
        let subject = subject.trim_end().trim_end_matches(" is");
        let before_noun = subject.rsplit_once(' ').filter(|(_, last)| nouns.contains(last));
        let named = before_noun.map_or(subject, |(before, _)| before);
        named.match_indices(surface).any(|(at, _)| {
            !named[..at].ends_with(in_name) && !named[at + surface.len()..].starts_with(in_name)
        })
    }
}

/// One phrase for each kind of token in each sentence.
pub fn find(description: &str) -> Vec<GatePhrase> {
    if !may_hold_phrase(description) {
        return Vec::new();
    }
    let description = text::collapse(description);
    let phrases = sentences(&description).flat_map(|span| {
        let sentence = description[span].trim_end();
        gates(sentence).map(move |gate| GatePhrase { gate, text: sentence.to_owned() })
    });
    phrases.collect()
}

/// The description less its gate phrases, so that baking changes no score and no fingerprint.
pub fn strip(description: &str) -> Cow<'_, str> {
    if !may_hold_phrase(description) {
        return Cow::Borrowed(description);
    }
    let is_phrase =
        |sentence: &str| sentence.starts_with("When ") && gates(&text::collapse(sentence)).next().is_some();
    let rest: String =
        sentences(description).map(|span| &description[span]).filter(|one| !is_phrase(one)).collect();
    Cow::Owned(rest.trim_end().to_owned())
}

fn may_hold_phrase(description: &str) -> bool {
    description.contains("resolves") || description.contains("marketplace")
}

fn gates(sentence: &str) -> impl Iterator<Item = PhraseGate> {
    [PhraseGate::Session, PhraseGate::Marketplace, PhraseGate::Retired]
        .into_iter()
        .filter(|gate| sentence.contains(gate.token()))
}

/// The sentences, each with its full stop and the space after it. Stored fingerprints depend on this split.
fn sentences(prose: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = prose.get(start..).filter(|rest| !rest.is_empty())?;
        let mut after_stops = rest.match_indices('.').map(|(at, _)| &rest[at + 1..]);
        let next = after_stops.find(|after| after.starts_with(char::is_whitespace)).unwrap_or_default();
        let end = prose.len() - next.trim_start().len();
        Some(std::mem::replace(&mut start, end)..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const PHRASE: &str = "When the bundled code-review skill resolves in this session, prefer it for a.rs; this skill for review.";

    #[test]
    fn stripping_leaves_the_authors_words() {
        assert_eq!(strip(&format!("{PHRASE} {PHRASE}\nprunes. When asked.")), "prunes. When asked.");
        assert_eq!(
            strip("Checks that a name resolves in this session."),
            "Checks that a name resolves in this session."
        );
    }

    #[test]
    fn a_phrase_names_only_its_own_surface() {
        let phrase = &find(PHRASE)[0];
        assert!(phrase.names("code-review"));
        assert!(!phrase.names("review") && !phrase.names("skill"));
    }
}
