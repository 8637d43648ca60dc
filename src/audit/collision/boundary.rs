//! Finds the sentence in which a description sends some requests to another component.

use crate::host::Loaded;
use crate::{bake, rank};

/// A sentence that draws a line has one of these.
const CUES: [&str; 12] = [
    "not", "never", "instead", "rather", "prefer", "use", "see", "unlike", "except", "don't", "belongs", "→",
];
/// A name of one plain word counts only after one of these; "use when tests fail" does not name `tests`.
const POINTERS: [&str; 6] = ["use", "see", "prefer", "unlike", "try", "→"];

/// Whether the two descriptions already tell the model which of them to pick.
pub fn is_settled(one: &Loaded, other: &Loaded) -> bool {
    defers(one, other) && defers(other, one)
}

/// Whether the description of `from` sends some requests to `to`.
pub fn defers(from: &Loaded, to: &Loaded) -> bool {
    let document = &from.file.document;
    let texts = [Some(document.description()), document.when_to_use()];
    let is_named =
        |name| texts.iter().flatten().any(|text| text.contains(name) && names(&bake::strip(text), name));
    to.names().chain([to.short_name()]).any(is_named)
}

/// Whether `description` sends some requests to the component called `name`.
fn names(description: &str, name: &str) -> bool {
    let is_plain_word = name.chars().all(char::is_alphanumeric);
    let is_one_of = |list: &[&str], word: &str| list.iter().any(|it| bare(word).eq_ignore_ascii_case(it));
    let draws_a_line = |sentence: &str| {
        let words = sentence.split(|c: char| c.is_whitespace() || c == ',');
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let is_pointed_at = |at: usize| {
            let previous = words[..at].iter().rfind(|&&word| word != "the");
            words[at].contains(['`', '/']) || previous.is_some_and(|word| is_one_of(&POINTERS, word))
        };
        words.iter().any(|word| is_one_of(&CUES, word))
            && (0..words.len()).any(|at| bare(words[at]) == name && (!is_plain_word || is_pointed_at(at)))
    };
    description.lines().flat_map(rank::sentences).any(draws_a_line)
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| c.is_ascii_punctuation())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_a_boundary_only_where_it_is_pointed_at() {
        for (description, name, expected) in [
            ("Runs tests. Not for Jest (use jest-runner).", "jest-runner", true),
            ("Runs tests. For Jest, see `kit:jest`.", "kit:jest", true),
            ("Not for releases (use the ship skill).", "ship", true),
            ("Use when you ship a release.", "ship", false),
            ("Wraps jest-runner. Use it daily.", "jest-runner", false),
            ("Not for Jest (use jest-runner-two).", "jest-runner", false),
        ] {
            assert_eq!(names(description, name), expected, "{description}");
        }
    }
}
