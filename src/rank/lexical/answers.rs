//! One request against the texts that could answer it, by BM25.
//!
//! Each word of the request is also looked for by its near spellings and related words. Rarity comes from the
//! texts themselves, since the question is which of them stands out.

use std::borrow::Cow;
use std::iter;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::related::{Trigrams, related};
use super::spellings::spellings;
use crate::rank::text::Text;
use crate::rank::words::{Term, spaced, tokens};

/// What it adds that a word is in the name.
const NAME: f32 = 0.2;
/// In a text of the usual length, the count at which a word has half of its full weight.
const SATURATION: f32 = 1.2;
const USUAL_TERMS: f32 = 30.0;
/// Rarity is worked out as if there were this many more texts, which keeps a small set steady.
const PADDING: f64 = 20.0;
/// A text is measured against this many of a request's rarest words. The rest are mostly circumstance.
const KEY_WORDS: usize = 4;
/// A request of more terms than this meets every text by chance, and its scores are scaled down.
const LONG_REQUEST: f32 = 12.0;
/// How many of the best texts lift those that are named like them, and by what share of the gap.
const LEADERS: usize = 3;
const LIFT: f32 = 0.5;

/// The texts, by the terms that they hold.
pub struct Answers<'a> {
    texts: &'a [Text],
    /// For each term, the place of each text that holds it, and how much the text is about it.
    holders: FxHashMap<Term, Vec<(usize, f32)>>,
    /// For each word of the request, the terms that stand for it, with their weights.
    sought: Vec<Vec<(Term, f32)>>,
    /// The evidence that scores 1.
    ideal: f32,
}

fn name_terms(text: &Text) -> FxHashSet<Term> {
    tokens(&spaced(&text.name)).into_iter().map(|token| token.term).collect()
}

/// All that is read of `text`.
fn parts(text: &Text) -> impl Iterator<Item = Cow<'_, str>> {
    let names = iter::once(&text.name).chain(&text.aliases).map(|name| Cow::Owned(spaced(name)));
    text.claims().map(Cow::Borrowed).chain(names)
}

/// Each term of `text`, as it is first spelt, and how much the text is about it.
fn terms(text: &Text) -> FxHashMap<Term, (String, f32)> {
    let mut terms = FxHashMap::default();
    for part in parts(text) {
        for token in tokens(&part) {
            terms.entry(token.term).or_insert_with(|| (part[token.bytes].to_owned(), 0.0)).1 += 1.0;
        }
    }
    let length: f32 = terms.values().map(|(_, count)| count).sum();
    let (half, name) = (SATURATION * (length / USUAL_TERMS).midpoint(1.0), name_terms(text));
    for (term, (_, count)) in &mut terms {
        *count = *count / (*count + half) + if name.contains(term) { NAME } else { 0.0 };
    }
    terms
}

/// The names that `request` spells as two words: "log out" asks for `logout`.
fn split_names<'a>(request: &str, texts: &'a [Text]) -> impl Iterator<Item = &'a str> {
    let words = Vec::from_iter(request.split(|it: char| !it.is_alphanumeric()).map(str::to_lowercase));
    let joined = FxHashSet::from_iter(words.windows(2).map(<[String]>::concat));
    texts.iter().map(|text| text.name.as_str()).filter(move |name| joined.contains(*name))
}

impl<'a> Answers<'a> {
    pub fn new(request: &str, texts: &'a [Text]) -> Answers<'a> {
        let (mut holders, mut spelt) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        for (place, terms) in texts.par_iter().map(terms).collect::<Vec<_>>().into_iter().enumerate() {
            for (term, (spelling, about)) in terms {
                holders.entry(term).or_default().push((place, about));
                spelt.insert((term, spelling));
            }
        }
        let known = Vec::from_iter(spelt.iter().map(|(term, spelling)| (*term, Trigrams::of(spelling))));
        let mut answers = Answers { texts, holders, sought: Vec::new(), ideal: 0.0 };
        let mut words = Vec::from_iter(tokens(request).into_iter().map(|it| (it.term, &request[it.bytes])));
        words.extend(split_names(request, texts).flat_map(|name| Some((tokens(name).first()?.term, name))));
        words.sort_by_key(|&(term, _)| term);
        words.dedup_by_key(|&mut (term, _)| term);
        answers.sought =
            words.par_iter().map(|&(term, word)| answers.stand_ins(term, word, &known)).collect();

        let mut rarities = Vec::from_iter(words.iter().map(|&(term, _)| answers.rarity(term)));
        rarities.sort_by(|a, b| b.total_cmp(a));
        let key_words: f32 = rarities.iter().take(KEY_WORDS).map(|rarity| rarity * rarity).sum();
        answers.ideal = (key_words * (words.len() as f32 / LONG_REQUEST).max(1.0)).sqrt();
        answers
    }

    fn rarity(&self, term: Term) -> f32 {
        let holders = self.holders.get(&term).map_or(0, Vec::len);
        // Narrowing to `f32` drops the last bits, in which platforms' logarithms differ.
        ((self.texts.len() as f64 + PADDING) / (holders as f64 + 1.0)).ln() as f32
    }

    /// None outweighs the word itself, however rare it is.
    fn stand_ins(&self, term: Term, word: &str, known: &[(Term, Trigrams)]) -> Vec<(Term, f32)> {
        let spelling = Trigrams::of(word);
        let near = known.iter().filter_map(|(other, theirs)| Some((*other, spelling.likeness(theirs)?)));
        let weighed =
            |(other, share): (Term, f32)| (other, share * self.rarity(other).min(self.rarity(term)));
        let mut all = Vec::from_iter(near.chain(related(term)).chain([(term, 1.0)]).map(weighed));
        all.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        all.dedup_by_key(|&mut (other, _)| other);
        all
    }

    /// For each text: 0 with nothing in common, and about 1 where it is all about the request's key words.
    pub fn evidence(&self) -> Vec<f32> {
        let mut evidence = vec![0.0; self.texts.len()];
        for stand_ins in &self.sought {
            // Summed as squares, so that many words related to one count for less than a match of another.
            let mut squares = vec![0.0; self.texts.len()];
            for (term, weight) in stand_ins {
                for (place, about) in self.holders.get(term).into_iter().flatten() {
                    squares[*place] += (weight * about) * (weight * about);
                }
            }
            iter::zip(&mut evidence, squares).for_each(|(sum, square)| *sum += square.sqrt() / self.ideal);
        }
        self.lift_namesakes(&mut evidence);
        evidence
    }

    /// Texts that are named like the best are their rivals, in whatever words they describe the job.
    fn lift_namesakes(&self, evidence: &mut [f32]) {
        let mut matched = Vec::from_iter((0..evidence.len()).filter(|&at| evidence[at] > 0.0));
        matched.sort_by(|&a, &b| evidence[b].total_cmp(&evidence[a]));
        let leader = |&at: &usize| (name_terms(&self.texts[at]), evidence[at]);
        let leaders = Vec::from_iter(matched.iter().take(LEADERS).map(leader));
        for at in matched {
            let name = name_terms(&self.texts[at]);
            let lifts = leaders.iter().map(|(theirs, best)| {
                // Squared, since half of a name is the name of something else.
                let share = name.intersection(theirs).count() as f32 / theirs.len().max(1) as f32;
                LIFT * share * share * (best - evidence[at])
            });
            evidence[at] += lifts.fold(0.0, f32::max);
        }
    }

    /// For each word of the request, the word of `text` that stands for it best. The most telling are first.
    pub fn matching_words(&self, text: &Text) -> Vec<String> {
        let held = terms(text);
        let best = self.sought.iter().filter_map(|stand_ins| {
            stand_ins.iter().filter(|(term, _)| held.contains_key(term)).max_by(|a, b| a.1.total_cmp(&b.1))
        });
        let mut best = Vec::from_iter(best.copied());
        best.sort_by(|a, b| a.1.total_cmp(&b.1));
        let weights = FxHashMap::from_iter(best);
        spellings(&Vec::from_iter(parts(text)), |term| weights.get(&term).copied())
    }
}
