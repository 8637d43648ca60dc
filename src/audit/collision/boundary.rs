//! Boundary sentences: finding one in a description, and wording one that is missing.

use rustc_hash::FxHashSet;

use crate::rank::{self, Text};

/// A sentence that draws a line has one of these.
const CUES: [&str; 12] = [
    "not", "never", "instead", "rather", "prefer", "use", "see", "unlike", "except", "don't", "belongs", "→",
];
/// A name of one plain word counts only after one of these; "use when tests fail" does not name `tests`.
const POINTERS: [&str; 6] = ["use", "see", "prefer", "unlike", "try", "→"];
const LONGEST_TOPIC: usize = 4;

/// Whether `description` sends some requests to the component called `name`.
pub fn names(description: &str, name: &str) -> bool {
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
    description.contains(name) && description.lines().flat_map(rank::sentences).any(draws_a_line)
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| c.is_ascii_punctuation())
}

/// `Not for X (use a) or Y (use b).`, from what each rival says and `ours` does not.
pub fn sentence(ours: &Text, rivals: &[(&str, &Text)]) -> Option<String> {
    let known: FxHashSet<String> =
        rank::stems(&format!("{} {}", ours.name, ours.description)).into_iter().collect();
    let clause = |(name, theirs): &(&str, &Text)| {
        let topic = topic(theirs, &known).unwrap_or_else(|| format!("<what only {name} does>"));
        format!("{topic} (use {name})")
    };
    let clauses: Vec<String> = rivals.iter().map(clause).collect();
    (!clauses.is_empty()).then(|| format!("Not for {}.", clauses.join(" or ")))
}

/// The run of words that best tells `theirs` apart: one that echoes its name, else a proper noun, else a long one.
fn topic(theirs: &Text, known: &FxHashSet<String>) -> Option<String> {
    let own_name: Vec<String> =
        rank::stems(&theirs.name).into_iter().filter(|stem| !known.contains(stem)).collect();
    let weight = |run: &[&str]| {
        let stems = rank::stems(&run.join(" "));
        let new = stems.iter().filter(|stem| !known.contains(*stem)).count();
        let echoes = own_name.iter().filter(|stem| stems.contains(stem)).count();
        let is_proper = run.iter().any(|word| word.starts_with(char::is_uppercase));
        (new > 0).then_some((echoes, is_proper, new))
    };
    let runs = phrases(&theirs.description);
    let best =
        runs.iter().rev().filter_map(|run| Some((weight(run)?, run))).max_by_key(|(weight, _)| *weight);
    let from_name = || {
        let is_new = |word: &&str| rank::stems(word).iter().any(|stem| own_name.contains(stem));
        theirs.description.split_whitespace().map(bare).find(is_new).map(str::to_owned)
    };
    best.map(|(_, run)| run.join(" ")).or_else(from_name)
}

/// The runs of telling words between punctuation and filler, less the verb that opens each sentence.
fn phrases(description: &str) -> Vec<Vec<&str>> {
    let mut runs = vec![Vec::new()];
    let mut opens_sentence = true;
    for word in description.split_whitespace() {
        let is_telling = (!opens_sentence || word.chars().skip(1).any(char::is_uppercase))
            && !rank::stems(word).is_empty();
        if !is_telling || word.starts_with(|c: char| c.is_ascii_punctuation()) {
            runs.push(Vec::new());
        }
        if let Some(run) = runs.last_mut().filter(|run| is_telling && run.len() < LONGEST_TOPIC) {
            run.push(bare(word));
        }
        if word.ends_with(|c: char| c.is_ascii_punctuation()) {
            runs.push(Vec::new());
        }
        opens_sentence = word.ends_with(['.', '!', '?']);
    }
    runs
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
