//! The word lists that only the comparison of two components reads.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rank::tables::entries;
use crate::rank::words::{Term, TermSpan, tokens};

const PRAISE: &str = include_str!("../../../../assets/ranking/praise.txt");
const TOPICS: &str = include_str!("../../../../assets/ranking/topics.txt");
const TARGETS: &str = include_str!("../../../../assets/ranking/targets.txt");
const OPPOSITES: &str = include_str!("../../../../assets/ranking/opposites.txt");

/// One option on one line of a table of choices, such as Go among the languages.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pick {
    line: usize,
    option: usize,
}

impl Pick {
    /// Whether on some line both have picked, and nothing in common.
    pub fn conflict(ours: &[Pick], theirs: &[Pick]) -> bool {
        let agree_on = |line| ours.iter().any(|pick| pick.line == line && theirs.contains(pick));
        ours.iter().any(|pick| theirs.iter().any(|other| other.line == pick.line) && !agree_on(pick.line))
    }
}

fn choices(table: &'static str) -> impl Iterator<Item = (&'static str, Pick)> {
    entries(table).enumerate().flat_map(|(line, options)| {
        let options = options.split('|').enumerate();
        options.flat_map(move |(option, words)| {
            words.split_whitespace().map(move |word| (word, Pick { line, option }))
        })
    })
}

/// The terms of `text`, less its praise.
pub fn telling(text: &str) -> Vec<TermSpan> {
    static PRAISING: LazyLock<FxHashSet<Term>> = LazyLock::new(|| {
        entries(PRAISE).flat_map(str::split_whitespace).flat_map(tokens).map(|token| token.term).collect()
    });
    let mut terms = tokens(text);
    terms.retain(|token| !PRAISING.contains(&token.term));
    terms
}

/// A term that stands for the subject of `term`, and is the term of no word.
pub fn topic(term: Term) -> Option<Term> {
    static TOPIC_OF: LazyLock<FxHashMap<Term, Term>> = LazyLock::new(|| {
        let members = |line: &str| {
            let terms = Vec::from_iter(line.split(' ').flat_map(tokens).map(|token| token.term));
            let topic = terms.iter().copied().reduce(Term::beside);
            terms.into_iter().zip(topic.into_iter().cycle())
        };
        entries(TOPICS).flat_map(members).collect()
    });
    TOPIC_OF.get(&term).copied()
}

/// The languages, frameworks and platforms that a lower-case word stands for.
pub fn targets(word: &str) -> &'static [Pick] {
    static PICKS: LazyLock<FxHashMap<&str, Vec<Pick>>> = LazyLock::new(|| {
        let mut picks = FxHashMap::<_, Vec<_>>::default();
        choices(TARGETS).for_each(|(word, pick)| picks.entry(word).or_default().push(pick));
        picks
    });
    PICKS.get(word).map_or(&[], Vec::as_slice)
}

/// The side that an action takes among opposites.
pub fn side(action: Term) -> Option<Pick> {
    static SIDES: LazyLock<FxHashMap<Term, Pick>> = LazyLock::new(|| {
        choices(OPPOSITES).filter_map(|(word, pick)| Some((tokens(word).first()?.term, pick))).collect()
    });
    SIDES.get(&action).copied()
}
