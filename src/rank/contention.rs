//! The texts that contend for a request.

use std::iter;

use super::error::RankError;
use super::lexical::Answers;
use super::request::{abridged, is_latin};
use super::scores::{eased, weight};
use super::semantic::Semantic;
use super::similar::rounded;
use super::text::Text;

/// With the model, the weight of the lexical evidence beside its cosine.
const WORDS: f32 = 0.45;
/// What is taken from the evidence for a built-in, whose many wordings meet more requests by chance.
const BUILT_IN: f32 = 0.05;
/// What more is taken as its weight nears 0, so that plumbing is listed only when it is asked for outright.
const WEIGHTLESS: f32 = 0.35;
/// The least score of a contender, and its least share of the best one's.
const LEAST: f64 = 0.26;
const OF_BEST: f64 = 0.5;
/// The list is full where the best scores this, and shorter below it, since weak matches are mostly chance.
const SURE: f64 = 0.75;
const MOST: usize = 20;
const MOST_BUILT_INS: usize = 5;

/// One text that could answer a request.
#[derive(Clone, Debug, PartialEq)]
pub struct Contention {
    /// Its place in the list given to `Ranker::contenders`.
    pub index: usize,
    pub score: f64,
    /// The words that match, as the text spells them, the most telling first. With the model there may be none.
    pub words: Vec<String>,
}

pub(super) fn contenders(
    request: &str,
    texts: &[Text],
    semantic: Option<&Semantic>,
) -> Result<Vec<Contention>, RankError> {
    let request = abridged(request);
    let answers = Answers::new(&request, texts);
    let mut evidence = answers.evidence();
    // To a model of English, any two texts in another script look alike.
    if let Some(semantic) = semantic.filter(|_| is_latin(&request)) {
        for (words, meaning) in iter::zip(&mut evidence, semantic.nearness(&request, texts)?) {
            *words = meaning + WORDS * *words;
        }
    }
    for (evidence, text) in iter::zip(&mut evidence, texts).filter(|(_, text)| text.is_built_in) {
        *evidence -= BUILT_IN + WEIGHTLESS * (1.0 - weight(&text.name));
    }
    let mut ranked = Vec::from_iter(evidence.into_iter().map(eased).map(rounded).enumerate());
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let best = ranked.first().map_or(0.0, |&(_, score)| score);
    // Words alone meet more texts by chance, so their list shrinks faster.
    let fullness = (best / SURE).min(1.0).powi(if semantic.is_some() { 1 } else { 2 });
    let (least, most) = (LEAST.max(OF_BEST * best), (MOST as f64 * fullness).ceil() as usize);
    let mut room = 0..MOST_BUILT_INS;
    ranked.retain(|(index, score)| *score >= least && (!texts[*index].is_built_in || room.next().is_some()));
    let contention =
        |(index, score)| Contention { index, score, words: answers.matching_words(&texts[index]) };
    Ok(ranked.into_iter().take(most).map(contention).collect())
}
