//! Text as terms: words less the stop words, stemmed, with synonyms folded together.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use unicode_segmentation::UnicodeSegmentation;

use super::{tables, unspaced};

/// A stem, or two side by side, as a hash. The hash is our own because terms are summed in its
/// order, which has to be the same on every platform for scores to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u64);

impl Term {
    const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
    const FNV_PRIME: u64 = 0x0100_0000_01b3;

    fn of(stem: &str) -> Term {
        let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(Term::FNV_PRIME);
        Term(stem.bytes().fold(Term::FNV_OFFSET, mix))
    }

    fn then(self, next: Term) -> Term {
        Term(self.0.rotate_left(29).wrapping_mul(Term::FNV_PRIME) ^ next.0)
    }

    /// The term for two neighbours, whatever their order: "review code" is "code review".
    pub fn beside(self, other: Term) -> Term {
        self.min(other).then(self.max(other))
    }
}

struct Lexicon {
    stop_words: FxHashSet<&'static str>,
    /// From a word, or two in a row, to the head of its set of synonyms.
    heads: FxHashMap<Term, Term>,
    /// The first words of the synonyms that have two.
    openers: FxHashSet<Term>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let term = |entry: &str| entry.split('-').map(|word| Term::of(&stem(word))).reduce(Term::then);
    let mut heads = FxHashMap::default();
    for set in tables::synonyms() {
        let terms: Vec<Term> = set.into_iter().filter_map(term).collect();
        heads.extend(terms.iter().map(|&synonym| (synonym, terms[0])));
    }
    let openers = tables::synonyms().flatten().filter_map(|entry| term(entry.split_once('-')?.0)).collect();
    Lexicon { stop_words: tables::stop_words().collect(), heads, openers }
});

fn stem(lowercase: &str) -> Cow<'_, str> {
    Stemmer::create(Algorithm::English).stem(lowercase)
}

/// One letter is a word only outside ASCII, where it may be a whole syllable.
fn is_telling(lowercase: &str) -> bool {
    lowercase.len() > 1 && !lowercase.chars().all(char::is_numeric) && !LEXICON.stop_words.contains(lowercase)
}

/// Unicode words, split also at the marks that join the parts of an identifier or a file name.
/// Those of Chinese and Japanese may overlap.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let place = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let found = unspaced::runs(text).flat_map(|run| {
        let spaced = run.spaced.unicode_words().flat_map(|word| word.split(['.', '_', ':', '\'', '’']));
        spaced.filter(|part| !part.is_empty()).chain(unspaced::pieces(run.unspaced))
    });
    found.map(move |word| (place(word), word))
}

/// The same as `words` for ASCII, in a fraction of the time.
fn ascii_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphanumeric)?;
        end = start;
        loop {
            end += bytes[end..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            match bytes[end - 1..] {
                // `1,000` is one word.
                [b'0'..=b'9', b',' | b';', b'0'..=b'9', ..] => end += 1,
                _ => return Some((start, &text[start..end])),
            }
        }
    })
}

/// A name as words: `HTTPFetchAll` and `http-fetch_all` both give `http fetch all`.
pub fn spaced(name: &str) -> String {
    let (mut spaced, mut before, mut letters) =
        (String::with_capacity(name.len() + 4), ' ', name.chars().peekable());
    while let Some(letter) = letters.next() {
        let ends_initials = before.is_uppercase() && letters.peek().is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (before.is_lowercase() || ends_initials) {
            spaced.push(' ');
        }
        match letter {
            '-' | '_' | ':' | '/' => spaced.push(' '),
            _ if letter.is_ascii() => spaced.push(letter.to_ascii_lowercase()),
            _ => spaced.extend(letter.to_lowercase()),
        }
        before = letter;
    }
    spaced
}

#[derive(Clone, Debug)]
pub struct TermSpan {
    pub term: Term,
    pub bytes: Range<usize>,
}

#[derive(Clone, Copy)]
struct StemmedWord {
    stem: Term,
    /// The stem with synonyms folded; `None` for a stop word.
    term: Option<Term>,
    may_open_phrase: bool,
}

/// By the hash of a spelling.
type Stemmed = FxHashMap<Term, StemmedWord>;
const USUAL_SPELLINGS: usize = 7000;

thread_local! {
    /// Stemming is most of the cost of reading a text, so each spelling is stemmed once.
    static STEMMED: RefCell<Stemmed> = RefCell::new(Stemmed::with_capacity_and_hasher(USUAL_SPELLINGS, FxBuildHasher));
}

impl StemmedWord {
    fn of(spelling: &str, known: &mut Stemmed) -> StemmedWord {
        let key = Term::of(spelling);
        if let Some(&word) = known.get(&key) {
            return word;
        }
        let lowercase = spelling.to_lowercase();
        let word = *known.entry(Term::of(&lowercase)).or_insert_with(|| {
            let stem = Term::of(&stem(&lowercase));
            let term = is_telling(&lowercase).then(|| *LEXICON.heads.get(&stem).unwrap_or(&stem));
            StemmedWord { stem, term, may_open_phrase: LEXICON.openers.contains(&stem) }
        });
        known.insert(key, word);
        word
    }
}

pub fn tokens(text: &str) -> Vec<TermSpan> {
    let room = Vec::with_capacity(text.len() / 6 + 1);
    if text.is_ascii() { terms_of(ascii_words(text), room) } else { terms_of(words(text), room) }
}

fn terms_of<'a>(words: impl Iterator<Item = (usize, &'a str)>, mut tokens: Vec<TermSpan>) -> Vec<TermSpan> {
    STEMMED.with_borrow_mut(|known| {
        let mut words =
            words.map(|(at, word)| (at..at + word.len(), StemmedWord::of(word, known))).peekable();
        while let Some((bytes, word)) = words.next() {
            let phrase =
                word.may_open_phrase.then(|| words.peek()).flatten().and_then(|(next_bytes, next)| {
                    let term = *LEXICON.heads.get(&word.stem.then(next.stem))?;
                    Some(TermSpan { term, bytes: bytes.start..next_bytes.end })
                });
            if phrase.is_some() {
                words.next();
            }
            tokens.extend(phrase.or(word.term.map(|term| TermSpan { term, bytes })));
        }
    });
    tokens
}

/// The stems of the words of `text` that carry meaning, in order. Synonyms stay apart.
pub fn stems(text: &str) -> Vec<String> {
    let lowercase = words(text).map(|(_, word)| word.to_lowercase());
    lowercase.filter(|word| is_telling(word)).map(|word| stem(&word).into_owned()).collect()
}

/// The stems that both texts have, of `words` and their synonyms.
pub fn in_both(words: &[String], a: &str, b: &str) -> Vec<String> {
    let wanted: FxHashSet<Term> =
        words.iter().flat_map(|word| tokens(word)).map(|token| token.term).collect();
    let stems_in = |text| -> Vec<String> {
        let telling = tokens(text).into_iter().filter(|token| wanted.contains(&token.term));
        telling.flat_map(|token| stems(&text[token.bytes])).collect()
    };
    let in_b: FxHashSet<String> = stems_in(b).into_iter().collect();
    stems_in(a).into_iter().filter(|stem| in_b.contains(stem)).collect()
}

/// The bytes of `text` that hold a word with one of these stems. In order, never overlapping.
pub fn highlight(text: &str, stems: &[String]) -> Vec<Range<usize>> {
    let found = words(text).filter(|(_, word)| stems.contains(&stem(&word.to_lowercase()).into_owned()));
    let mut spans = Vec::from_iter(found.map(|(at, word)| at..at + word.len()));
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = next.end;
        }
        overlaps
    });
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    fn terms(text: &str) -> Vec<Term> {
        tokens(text).into_iter().map(|token| token.term).collect()
    }

    #[test]
    fn forms_of_a_word_meet() {
        assert_eq!(
            terms("change update class plan commit debug simplify verify analyze"),
            terms(
                "changes updates classes planning committed debugging simplification verification analysis"
            ),
        );
    }

    #[test]
    fn words_of_the_trade_are_not_stop_words() {
        assert_eq!(terms("the code of a skill, plugin, command, model or setup").len(), 6);
    }

    #[test]
    fn ascii_is_cut_as_unicode_cuts_it() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let byte = |_| if random.bool() { b"aZ19,;.:_' "[random.usize(..11)] } else { random.u8(..128) };
            let text = String::from_utf8((0..8).map(byte).collect()).unwrap();
            assert!(ascii_words(&text).eq(words(&text)), "{text:?}");
        }
    }

    #[test]
    fn names_split_at_marks_and_capitals() {
        assert_eq!(spaced("HTTPFetchAll"), "http fetch all");
        assert_eq!(spaced("ship:fetch_all-now"), "ship fetch all now");
    }

    #[test]
    fn only_words_of_both_texts_are_highlighted_in_any_form_and_script() {
        let text = "Überprüft Pull Requests; reviewer's notes.md 代码审查工具 and merges";
        let words = ["pr", "review", "überprüft", "notes", "代码审查", "merge"].map(String::from);
        let shared = in_both(&words, text, "überprüft a PR: reviews a note, 做代码审查");
        let found: Vec<&str> = highlight(text, &shared).into_iter().map(|bytes| &text[bytes]).collect();
        assert_eq!(found, ["Überprüft", "reviewer", "notes", "代码审查"]);
    }

    #[test]
    fn no_word_is_in_two_sets_of_synonyms() {
        for set in tables::synonyms() {
            for synonym in &set {
                assert_eq!(terms(synonym).len(), 1, "{synonym}");
                assert_eq!(terms(synonym), terms(set[0]), "{synonym}");
            }
        }
    }
}
