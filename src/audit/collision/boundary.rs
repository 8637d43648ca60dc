//! Finds the sentence in which a description sends some requests to another component.

use crate::host::Loaded;
use crate::model::Document;
use crate::{bake, rank};

/// One of these just before a name sends requests to it; "use when tests fail" does not name `tests`.
const POINTERS: [&str; 7] = ["use", "see", "prefer", "unlike", "try", "→", "->"];
/// One of these draws a line wherever it stands in the sentence.
const CONTRASTS: [&str; 7] = ["not", "never", "instead", "rather", "except", "don't", "belongs"];
/// The same for Japanese, Chinese and Korean, where a name need have no space beside it.
const UNSPACED_CUES: [&str; 10] =
    ["を使", "を利用", "参照", "代わり", "使用", "请用", "請用", "改用", "参见", "사용"];

/// Each mention reads its whole sentence, so a sentence that is nothing but one name has to be cut short.
const MOST_MENTIONS: usize = 8;

/// How a description speaks of another component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Mention {
    None,
    /// As in "use after x-y", which tells the two apart only if the other answers it.
    InPassing,
    Boundary,
}

/// Whether the two descriptions already tell the model which of them to pick. The model reads both,
/// so one that draws the line is enough, and the other may not be its author's to edit.
pub fn is_settled(one: &Loaded, other: &Loaded) -> bool {
    would_settle(one, &one.file.document, other)
}

/// The same once the file of `one` reads as `document`.
pub fn would_settle(one: &Loaded, document: &Document, other: &Loaded) -> bool {
    let (ours, theirs) = (mention(document, one, other), mention(&other.file.document, other, one));
    ours.max(theirs) == Mention::Boundary || ours.min(theirs) == Mention::InPassing
}

/// Whether either description names the other, so that its author had both in view.
pub fn are_acquainted(one: &Loaded, other: &Loaded) -> bool {
    let names = |of: &Loaded, other| mention(&of.file.document, of, other) != Mention::None;
    names(one, other) || names(other, one)
}

fn mention(document: &Document, of: &Loaded, other: &Loaded) -> Mention {
    let texts = [Some(document.description()), document.when_to_use()];
    // A name that both answer to points at neither.
    let names = other.known_as().filter(|&name| name != of.short_name());
    let in_texts = |name| {
        let holding = texts.iter().flatten().filter(move |text| text.contains(name));
        holding.map(move |text| mention_in(&bake::strip(text), name))
    };
    names.flat_map(in_texts).max().unwrap_or(Mention::None)
}

fn mention_in(description: &str, name: &str) -> Mention {
    let sentences = description.split(['\n', '。']).flat_map(rank::sentences);
    let at_each = |sentence| {
        str::match_indices(sentence, name)
            .take(MOST_MENTIONS)
            .map(move |(at, _)| mention_at(sentence, at, name))
    };
    sentences.flat_map(at_each).max().unwrap_or(Mention::None)
}

fn mention_at(sentence: &str, at: usize, name: &str) -> Mention {
    let (before, after) = (&sentence[..at], &sentence[at + name.len()..]);
    let joins = |sign: char| sign.is_ascii_alphanumeric() || matches!(sign, '-' | '_');
    let lead = before.trim_end_matches(['`', '/']);
    let is_part_of_more = (before.ends_with(joins) || lead.ends_with(':'))
        || (before.ends_with('/') && lead.ends_with(joins))
        || after.strip_prefix([':', '.', '/']).unwrap_or(after).starts_with(joins);
    if is_part_of_more {
        return Mention::None;
    }
    let has = |list: &[&str]| words(sentence).any(|word| is_one_of(list, word));
    // "Use a-b, c-d or e-f" points at all three.
    let is_skipped =
        |word: &&str| is_one_of(&["the", "or", "and", ""], word) || word.contains(['-', ':', '`']);
    let previous = words(before).rfind(|word| is_one_of(&POINTERS, word) || !is_skipped(word));
    let is_pointed_at = previous.is_some_and(|word| is_one_of(&POINTERS, word));
    let is_surely_a_name = lead.len() < before.len() || !name.chars().all(|it| it.is_ascii_alphanumeric());
    let has_cue = has(&CONTRASTS) || UNSPACED_CUES.iter().any(|cue| sentence.contains(cue));
    if is_pointed_at || (is_surely_a_name && has_cue) {
        Mention::Boundary
    } else if is_surely_a_name && has(&POINTERS) {
        Mention::InPassing
    } else {
        Mention::None
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|sign: char| sign.is_whitespace() || sign == ',')
}

fn is_one_of(list: &[&str], word: &str) -> bool {
    let bare = word.trim_matches(|sign: char| sign.is_ascii_punctuation());
    list.iter().any(|it| bare.eq_ignore_ascii_case(it) || word == *it)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_boundary_only_where_it_is_pointed_at() {
        for (description, name, expected) in [
            ("Runs tests. Not for Jest (use jest-runner).", "jest-runner", Mention::Boundary),
            ("Runs tests. For Jest, see `kit:jest`.", "kit:jest", Mention::Boundary),
            ("Not for releases (use the ship skill).", "ship", Mention::Boundary),
            ("For scripts, use jest-runner, /kit:mocha or ava.", "ava", Mention::Boundary),
            ("Jest belongs to jest-runner.", "jest-runner", Mention::Boundary),
            ("Jest -> jest-runner.", "jest-runner", Mention::Boundary),
            ("テストを実行する。Jestにはjest-runnerを使う。", "jest-runner", Mention::Boundary),
            ("运行测试。前端测试请使用`jest`。", "jest", Mention::Boundary),
            ("Use after jest-runner.", "jest-runner", Mention::InPassing),
            ("Use when someone types /review.", "review", Mention::InPassing),
            ("Use when you ship a release.", "ship", Mention::None),
            ("jestを使ってテストする。", "jest", Mention::None),
            ("Wraps jest-runner. Use it daily.", "jest-runner", Mention::None),
            ("Not for Jest (use jest-runner-two).", "jest-runner", Mention::None),
            ("Not for Jest (use other:jest-runner).", "jest-runner", Mention::None),
            ("Do not edit docs/jest-runner or jest-runner.md.", "jest-runner", Mention::None),
        ] {
            assert_eq!(mention_in(description, name), expected, "{description}");
        }
    }
}
