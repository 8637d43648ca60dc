//! The gate phrase: one sentence of a description that holds a gate token.

use std::borrow::Cow;
use std::ops::Range;

use super::{clause, record};
use crate::model::{Class, Row};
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
    /// With or without its full stop, which depends on how the author's words end.
    pub(super) fn fingerprint(&self) -> String {
        text::fingerprint(self.text.trim_end_matches('.'))
    }

    pub(super) fn is_recorded_in(&self, row: &Row) -> bool {
        row.baked_text.get(record::PHRASE) == Some(&self.fingerprint())
    }

    /// Whether it speaks for this row. A phrase that rows share may name a built-in anywhere.
    pub fn is_for(&self, row: &Row) -> bool {
        let (name, is_shared) = (&row.native.name, row.baked_text.contains_key(record::PHRASE));
        self.gate == PhraseGate::of(row.native.class)
            && (self.names(name) || (is_shared && has_name(&self.text, name)))
    }

    /// What adding it to `description` put there. After words with no full stop, a phrase takes its own in front.
    pub(super) fn as_added(&self, description: &str) -> String {
        let joined = format!(". {}", self.text);
        let has_lent_its_stop = !self.text.ends_with('.') && text::collapse(description).ends_with(&joined);
        if has_lent_its_stop { joined } else { self.text.clone() }
    }

    /// Whether the surface is named, as a word of its own, in front of the gate token.
    pub fn names(&self, surface: &str) -> bool {
        let subject = self.text.split(self.gate.token()).next().unwrap_or_default();
        // The last word is the class noun, and some surfaces are called `skill` or `plugin`.
        let nouns = ["skill", "command", "workflow", "subagent", "tool", "plugin"];
        let subject = subject.trim_end().trim_end_matches(" is");
        let before_noun = subject.rsplit_once(' ').filter(|(_, last)| nouns.contains(last));
        has_name(before_noun.map_or(subject, |(before, _)| before), surface)
    }
}

fn has_name(words: &str, name: &str) -> bool {
    let in_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let mut found = words.match_indices(name);
    found.any(|(at, _)| !words[..at].ends_with(in_name) && !words[at + name.len()..].starts_with(in_name))
}

/// One phrase for each kind of token in each sentence.
pub fn find(description: &str) -> Vec<GatePhrase> {
    if !may_hold_phrase(description) {
        return Vec::new();
    }
    let description = text::collapse(description);
    let phrases = sentences(&description).flat_map(|span| {
        let sentence = description[span].trim_end();
        let sentence = &sentence[opening(sentence).unwrap_or(0)..];
        gates(sentence).map(move |gate| GatePhrase { gate, text: sentence.to_owned() })
    });
    phrases.collect()
}

/// The description less its gate phrases, so that baking changes no score and no fingerprint.
pub fn strip(description: &str) -> Cow<'_, str> {
    if !may_hold_phrase(description) {
        return Cow::Borrowed(description);
    }
    let mut rest = String::new();
    for sentence in sentences(description).map(|span| &description[span]) {
        let start = opening(sentence);
        rest += &sentence[..start.unwrap_or(sentence.len())];
        if start == Some(0) && !sentence.trim_end().ends_with('.') {
            rest.truncate(rest.trim_end().strip_suffix('.').unwrap_or(&rest).len());
        }
    }
    Cow::Owned(rest.trim_end().to_owned())
}

/// Where a phrase starts in this sentence. The author's last words may end in a mark that `sentences` does not split at.
fn opening(sentence: &str) -> Option<usize> {
    gates(&text::collapse(sentence)).next()?;
    let starts = sentence.rmatch_indices("When").map(|(at, _)| at);
    let mut starts = starts.filter(|&at| {
        let (before, after) = (&sentence[..at], &sentence[at + "When".len()..]);
        after.starts_with(char::is_whitespace)
            && (at == 0 || (before.ends_with(char::is_whitespace) && clause::ends_sentence(before)))
    });
    let last_gate = ["resolves", "marketplace"].iter().filter_map(|word| sentence.rfind(word)).max()?;
    let start = starts.find(|&at| at < last_gate)?;
    gates(&text::collapse(&sentence[start..])).next().map(|_| start)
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
