//! Surfaces against components.
//!
//! A score depends on its two texts and on nothing else. Rarity is taken from the shipped requests
//! and not from the repository, so adding a skill can never push another over the gate's threshold.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::requests::{Fit, Requests};
use super::spellings::spellings;
use super::vector::{Bag, Index, Rarity, Vector};
use crate::rank::claims::claims;
use crate::rank::tables;
use crate::rank::text::Text;
use crate::rank::words::{TermSpan, spaced, tokens};

/// How many times a word of the name counts, and one of the plugin's name.
const NAME: f32 = 2.0;
const GROUP: f32 = 0.5;
/// Descriptions put the job first: a sentence that starts this many terms in counts half.
const HALF_WAY: f32 = 12.0;
/// What a word outside ASCII counts for. Built-ins are described in English, and at full weight the words
/// of another language would drown the few that can match.
const OTHER_SCRIPT: f32 = 0.1;
/// The most terms that a surface's own text counts for, so that a long one leaves room for its requests.
const SURFACE_TERMS: f32 = 24.0;

/// The share of the strongest term that is not counted: one shared word is usually chance.
const LONE_WORD: f32 = 0.5;
/// The weight of the one request that fits best, beside the surface as a whole.
const BEST_REQUEST: f32 = 0.3;
/// What it adds that a component has every word of a request.
const WHOLE_REQUEST: f32 = 0.09;
/// How far a shared name raises what the descriptions have earned. Alone it earns little.
const SAME_NAME: f32 = 0.3;

static RARITY: LazyLock<Rarity> = LazyLock::new(|| {
    let read = |job: &tables::Job| {
        let mut bag = Bag::default();
        job.requests.iter().for_each(|request| bag.add_phrases(&tokens(request), 1.0));
        bag.summed()
    };
    let bags: Vec<Bag> = tables::jobs().iter().filter(|job| !job.requests.is_empty()).map(read).collect();
    Rarity::new(&bags, |holders| (bags.len() as f64 / (holders + 3.0)).ln_1p().sqrt())
});

/// Builds the tables that the first score would otherwise wait for.
pub fn warm_up() {
    LazyLock::force(&RARITY);
}

fn phrase(tokens: &[TermSpan]) -> Vector {
    let mut bag = Bag::default();
    bag.add_phrases(tokens, 1.0);
    RARITY.vector(bag)
}

fn name(text: &Text) -> Vector {
    phrase(&tokens(&spaced(&text.name)))
}

fn surface(text: &Text) -> Vector {
    let mut bag = Bag::default();
    bag.add_phrases(&tokens(&spaced(&text.name)), NAME);
    text.aliases.iter().for_each(|alias| bag.add_phrases(&tokens(&spaced(alias)), 1.0));
    for prose in text.prose() {
        let sentences: Vec<_> = claims(prose).into_iter().map(tokens).collect();
        let count = (SURFACE_TERMS / sentences.iter().map(Vec::len).sum::<usize>() as f32).min(1.0);
        sentences.iter().for_each(|tokens| bag.add_phrases(tokens, count));
    }
    RARITY.vector(bag)
}

fn component(text: &Text) -> Vector {
    let mut bag = Bag::default();
    bag.add_phrases(&tokens(&spaced(&text.name)), NAME);
    bag.add_phrases(&tokens(&spaced(&text.group)), GROUP);
    let mut read = 0.0;
    for claim in text.claims() {
        let mut english = tokens(claim);
        let other = Vec::from_iter(english.extract_if(.., |token| !claim[token.bytes.clone()].is_ascii()));
        let count = HALF_WAY / (HALF_WAY + read);
        bag.add_phrases(&english, count);
        bag.add_phrases(&other, OTHER_SCRIPT * count);
        read += (english.len() + other.len()) as f32;
    }
    RARITY.vector(bag)
}

/// The surfaces, indexed in each of the ways that they are compared.
#[derive(Default)]
struct Surfaces {
    wholes: Index,
    names: Index,
    requests: Requests,
    count: usize,
}

/// What one component shares with one surface.
#[derive(Clone, Copy, Default)]
struct Match {
    /// The cosine of the two texts, and the largest part of it that comes from one term.
    whole: f32,
    strongest: f32,
    /// The cosine of the two names.
    name: f32,
    request: Fit,
}

impl Surfaces {
    fn new(texts: &[Text]) -> Surfaces {
        let mut all = Surfaces { count: texts.len(), ..Surfaces::default() };
        let read = |text: &Text| {
            let openings = text.prose().filter_map(|prose| claims(prose).first().copied().map(tokens));
            let requests: Vec<_> = openings.map(|tokens| (phrase(&tokens), tokens)).collect();
            (surface(text), name(text), requests)
        };
        let vectors: Vec<_> = texts.par_iter().map(read).collect();
        for (place, (whole, name, requests)) in vectors.iter().enumerate() {
            all.wholes.insert(place, whole);
            all.names.insert(place, name);
            for (vector, tokens) in requests {
                all.requests.insert(place, tokens, vector, &RARITY);
            }
        }
        all
    }

    fn matches(&self, text: &Text) -> Vec<Match> {
        let whole = component(text);
        let fits = self.requests.fits(&whole, self.count).into_iter();
        let mut matches: Vec<_> = fits.map(|request| Match { request, ..Match::default() }).collect();
        self.wholes.products(&whole, |place, product| {
            matches[place].whole += product;
            matches[place].strongest = matches[place].strongest.max(product);
        });
        self.names.products(&name(text), |place, product| matches[place].name += product);
        matches
    }
}

impl Match {
    fn evidence(self) -> f32 {
        let Fit { cosine, covered } = self.request;
        let alike = self.whole - LONE_WORD * self.strongest + BEST_REQUEST * cosine;
        // Squared, since half of a request asks for something else.
        alike * (1.0 + SAME_NAME * self.name) + WHOLE_REQUEST * covered * covered
    }
}

/// For each component, how much speaks for each surface doing its job: 0 with no term in common.
pub fn evidence(surfaces: &[Text], components: &[Text]) -> Vec<Vec<f32>> {
    let surfaces = Surfaces::new(surfaces);
    components.par_iter().map(|text| surfaces.matches(text).iter().map(|m| m.evidence()).collect()).collect()
}

/// The words that count for both, as `ours` spells them, the most telling first.
pub fn shared_words(theirs: &Text, ours: &Text) -> Vec<String> {
    let (their_terms, our_terms) = (surface(theirs), component(ours));
    let (name, group) = (spaced(&ours.name), spaced(&ours.group));
    let parts = Vec::from_iter(ours.claims().chain([name.as_str(), group.as_str()]));
    spellings(&parts, |term| Some(their_terms.get(term)? * our_terms.get(term)?))
}
