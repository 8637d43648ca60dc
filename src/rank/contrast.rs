//! What each of several descriptions says that the others do not, in phrases cut from it as it stands.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::claims::claims;
use super::gist::gist;
use super::sentences::statements;
use super::words::tokens;
use crate::sys::text;

const MOST_PHRASES: usize = 3;
/// A clause with this many words of its own is as telling as any, so the earlier one is quoted.
const TELLING: usize = 3;
/// In a terminal's cells. A short clause is quoted whole, and no phrase is longer than `LONGEST`.
const SHORT: usize = 32;
const LONGEST: usize = 72;
/// Quoting what follows one of these without it would turn the meaning round.
const QUALIFIERS: [&str; 8] = ["not", "no", "never", "without", "only", "except", "don't", "unless"];

/// For each description, up to three phrases with words that no other has, in the order in which they stand.
pub fn own_phrases(descriptions: &[&str]) -> Vec<Vec<String>> {
    let clauses: Vec<Vec<Clause>> = descriptions.iter().map(|description| Clause::all(description)).collect();
    let terms = |clause: &str| tokens(clause).into_iter().map(|token| (token.term, token.bytes)).collect();
    let mut phrases = phrases_by(&clauses, terms);
    if phrases.iter().any(Vec::is_empty) {
        // Terms leave out numbers and words such as "before", which may be all that sets two apart.
        let fallbacks = phrases_by(&clauses, spellings);
        let lacking = phrases.iter_mut().zip(fallbacks).filter(|(own, _)| own.is_empty());
        lacking.for_each(|(own, fallback)| *own = fallback);
    }
    phrases
}

/// The words of a clause: what each counts as, and its bytes.
type Words<W> = Vec<(W, Range<usize>)>;
/// The same, each with its clause's stance.
type Said<W> = Words<(W, Stance)>;

fn spellings(clause: &str) -> Words<String> {
    let words = clause.unicode_word_indices().map(|(at, word)| (gist(word), at..at + word.len()));
    words.filter(|(spelling, _)| !spelling.is_empty()).collect()
}

fn phrases_by<W: Clone + Eq + Hash>(
    descriptions: &[Vec<Clause>],
    words_of: impl Fn(&str) -> Words<W>,
) -> Vec<Vec<String>> {
    let read = |clause: &Clause| -> Vec<_> {
        words_of(clause.text).into_iter().map(|(word, bytes)| ((word, clause.stance), bytes)).collect()
    };
    let read: Vec<Vec<_>> = descriptions.iter().map(|clauses| clauses.iter().map(read).collect()).collect();
    let mut holders = FxHashMap::<_, usize>::default();
    for description in &read {
        let distinct: FxHashSet<_> = description.iter().flatten().map(|(word, _)| word).collect();
        distinct.into_iter().for_each(|word| *holders.entry(word).or_default() += 1);
    }
    let phrases = |(clauses, read): (&Vec<Clause>, &Vec<Said<W>>)| {
        let mut quoted = FxHashSet::default();
        let mut found: Vec<(usize, usize, &str)> = Vec::new();
        for (place, (clause, words)) in clauses.iter().zip(read).enumerate() {
            let own = Vec::from_iter(words.iter().filter(|(word, _)| holders[word] == 1));
            let new = own.iter().filter(|(word, _)| quoted.insert(word.clone())).count();
            if let Some(((_, first), (_, last))) = own.first().zip(own.last()).filter(|_| new > 0) {
                let next = words.iter().map(|(_, bytes)| bytes).find(|bytes| bytes.start >= last.end);
                // "integration tests" reads better than "integration".
                let end = next.filter(|next| &clause.text[last.end..next.start] == " ").unwrap_or(last).end;
                found.push((TELLING.saturating_sub(new), place, clause.quote(first.start..end)));
            }
        }
        found.sort_unstable();
        found.truncate(MOST_PHRASES);
        found.sort_unstable_by_key(|&(_, place, _)| place);
        found.into_iter().map(|(.., phrase)| text::one_line(phrase)).collect()
    };
    descriptions.iter().zip(&read).map(phrases).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stance {
    Claims,
    /// "Not for X" does not say what "for X" does.
    TurnsAway,
}

struct Clause<'a> {
    text: &'a str,
    stance: Stance,
}

impl<'a> Clause<'a> {
    fn all(description: &'a str) -> Vec<Clause<'a>> {
        let (claims, mut clauses) = (claims(description), Vec::new());
        for statement in statements(description) {
            let claim = claims.iter().find(|claim| claim.as_ptr() == statement.as_ptr());
            // What follows "avoid" is a list of things that it is not for, whatever commas part them.
            let end =
                claim.map_or(0, |claim| claim.find("avoid ").or(claim.find("Avoid ")).unwrap_or(claim.len()));
            let (claim, exclusion) = statement.split_at(end);
            clauses.extend(split(claim).map(|text| Clause { text: bare(text), stance: Stance::Claims }));
            clauses.push(Clause { text: bare(exclusion), stance: Stance::TurnsAway });
        }
        clauses
    }

    /// As much of the clause around the bytes `own` as it takes to read them rightly.
    fn quote(&self, own: Range<usize>) -> &'a str {
        let (text, before) = (self.text, &self.text[..own.start]);
        // Where words have no spaces between them, there is no safe place to cut.
        let is_unspaced = text.contains(|letter: char| letter.width() == Some(2));
        let is_qualifier = |word: &str| QUALIFIERS.iter().any(|it| it.eq_ignore_ascii_case(word));
        let qualifier = before.unicode_word_indices().rfind(|(_, word)| is_qualifier(word));
        let word_start = before.rfind(char::is_whitespace).unwrap_or(0);
        let word_end = text[own.end..].find(char::is_whitespace).map_or(text.len(), |at| own.end + at);
        clipped(bare(match self.stance {
            Stance::TurnsAway => text,
            Stance::Claims if text.width() <= if is_unspaced { LONGEST } else { SHORT } => text,
            Stance::Claims if is_unspaced && before.width() <= SHORT => text,
            Stance::Claims if is_unspaced => &text[own.start..],
            Stance::Claims => &text[qualifier.map_or(word_start, |(at, _)| at)..word_end],
        }))
    }
}

/// Cuts at the marks that end a clause, but not within `1,000`, `plugin:name` or `run()`.
fn split(statement: &str) -> impl Iterator<Item = &str> {
    let marks = [
        ", ", ": ", " (", ") ", " - ", " -- ", "—", " – ", "\\n", "、", "，", "；", "：", "！", "？", "（",
        "「", "」", "）",
    ];
    let mut rest = Some(statement);
    std::iter::from_fn(move || {
        let text = rest?;
        let is_plain = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
        let is_in_words = |at: usize| is_plain(at) || text.as_bytes()[at] == b' ' && is_plain(at + 1);
        let mark_at = |at| {
            let here = text.get(at..)?;
            marks.iter().find(|mark| here.starts_with(**mark)).map(|mark| (at, mark.len()))
        };
        let cut = (0..text.len()).filter(|&at| !is_in_words(at)).find_map(mark_at);
        rest = cut.map(|(at, length)| &text[at + length..]);
        Some(cut.map_or(text, |(at, _)| &text[..at]))
    })
}

/// Without the marks and the conjunction that only joined it to its neighbours.
fn bare(phrase: &str) -> &str {
    let is_mark = |mark: char| mark.is_whitespace() || ",;:!?。—–-*".contains(mark);
    let mut phrase = phrase.trim_matches(is_mark).trim_end_matches('.');
    phrase = ["and ", "or "].iter().find_map(|word| phrase.strip_prefix(word)).unwrap_or(phrase);
    for (opening, closing) in [('(', ')'), ('"', '"'), ('\'', '\''), ('“', '”')] {
        let inner = phrase.strip_prefix(opening).unwrap_or(phrase);
        let inner = inner.strip_suffix(closing).unwrap_or(inner);
        if !inner.contains([opening, closing]) {
            phrase = inner;
        }
    }
    phrase
}

/// At most `LONGEST` cells, ending where there are spaces on a whole word that is no filler.
fn clipped(phrase: &str) -> &str {
    let mut cells = 0;
    let overflows = |&(_, letter): &(usize, char)| {
        cells += letter.width().unwrap_or(1);
        cells > LONGEST
    };
    let Some((end, _)) = phrase.char_indices().find(overflows) else { return phrase };
    let space = phrase[..end].rfind(char::is_whitespace).filter(|&at| at > end / 2);
    let mut kept = &phrase[..space.unwrap_or(end)];
    while let Some((start, _)) = kept.rsplit_once(' ').filter(|(_, last)| gist(last).is_empty()) {
        kept = start;
    }
    bare(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHARED: &str = "Prunes the fruit trees of an orchard";

    fn own(more: &str, other: &str) -> Vec<String> {
        own_phrases(&[&format!("{SHARED}{more}"), &format!("{SHARED}{other}")]).remove(0)
    }

    #[test]
    fn a_phrase_keeps_the_word_that_turns_it_round() {
        assert_eq!(own(" without a tall ladder.", "."), ["without a tall ladder"]);
        assert_eq!(
            own(". Not for roses, vines or hedges.", " and roses."),
            ["Not for roses, vines or hedges"]
        );
        assert_eq!(own(" and roses.", ". Not for roses."), ["roses"]);
    }

    #[test]
    fn a_number_or_a_small_word_may_be_the_whole_difference() {
        assert_eq!(own(" in 2024.", " in 2025."), ["2024"]);
        assert_eq!(own(", before frost.", ", after frost."), ["before frost"]);
    }

    #[test]
    fn polish_is_no_difference() {
        assert!(own(".", "!").is_empty());
    }

    #[test]
    fn every_phrase_stands_in_its_description_and_is_short() {
        let long = "剪".repeat(900);
        let texts =
            ["", "(", "\"", "a — b) (c: ", "İß ﬁ, ａ、。", "- x\n- y\\n<z> 'q'", &long, &"pear ".repeat(900)];
        for (text, phrases) in texts.iter().zip(own_phrases(&texts)) {
            for phrase in phrases {
                assert!(text::one_line(text).contains(&phrase) && phrase.width() <= LONGEST, "{phrase}");
            }
        }
    }
}
