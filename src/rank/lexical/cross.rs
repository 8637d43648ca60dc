//! Surfaces against components.
//!
//! A score depends on its two texts and on nothing else. Rarity is taken from the shipped requests
//! and not from the repository, so adding a skill can never push another over the gate's threshold.

use std::iter;
use std::sync::LazyLock;

use rayon::prelude::*;

use super::vector::{Bag, Index, Rarity, Vector};
use crate::rank::claims::claims;
use crate::rank::tables;
use crate::rank::text::Text;
use crate::rank::words::{spaced, tokens};
use crate::sys::text::one_line;

/// How many times a word of the name counts, and one of the plugin's name.
const NAME: f32 = 2.0;
const GROUP: f32 = 0.5;
/// Descriptions put the job first: a sentence that starts this many terms in counts half.
const HALF_WAY: f32 = 12.0;
/// The most terms that a surface's own text counts for, so that a long one leaves room for its requests.
const SURFACE_TERMS: f32 = 24.0;

/// The share of the strongest term that is not counted: one shared word is usually chance.
const LONE_WORD: f32 = 0.6;
/// The weight of the one request that fits best, beside the surface as a whole.
const BEST_REQUEST: f32 = 0.2;
/// How far a shared name raises what the descriptions have earned. Alone it earns little.
const SAME_NAME: f32 = 0.3;
/// Shapes the curve from evidence to score, so that most pairs from 0.30 up are worth seeing.
const BEND: f32 = 1.5;

/// How many shared words are given for a pair.
const MOST_WORDS: usize = 8;

static RARITY: LazyLock<Rarity> = LazyLock::new(|| {
    let read = |job: &tables::Job| {
        let mut bag = Bag::default();
        job.requests().for_each(|request| bag.add_phrases(&tokens(request), 1.0));
        bag.summed()
    };
    let bags: Vec<Bag> = tables::jobs().iter().map(read).collect();
    Rarity::new(&bags, |holders| (bags.len() as f64 / (holders + 3.0)).ln_1p().sqrt())
});

/// Builds the tables that the first score would otherwise wait for.
pub fn warm_up() {
    LazyLock::force(&RARITY);
}

fn phrase(text: &str) -> Vector {
    let mut bag = Bag::default();
    bag.add_phrases(&tokens(text), 1.0);
    RARITY.vector(bag)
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
        let terms = tokens(claim);
        bag.add_phrases(&terms, HALF_WAY / (HALF_WAY + read));
        read += terms.len() as f32;
    }
    RARITY.vector(bag)
}

/// The surfaces, indexed in each of the ways that they are compared.
#[derive(Default)]
struct Surfaces {
    wholes: Index,
    names: Index,
    requests: Index,
    /// The surface that each request belongs to.
    owners: Vec<usize>,
    count: usize,
}

/// What one component shares with one surface. All but `strongest` are cosines.
#[derive(Clone, Copy, Default)]
struct Match {
    whole: f32,
    strongest: f32,
    request: f32,
    name: f32,
}

impl Surfaces {
    fn new(texts: &[Text]) -> Surfaces {
        let mut all = Surfaces { count: texts.len(), ..Surfaces::default() };
        let read = |text: &Text| {
            let openings = text.prose().filter_map(|prose| claims(prose).first().copied());
            (surface(text), phrase(&spaced(&text.name)), openings.map(phrase).collect::<Vec<_>>())
        };
        let vectors: Vec<_> = texts.par_iter().map(read).collect();
        for (place, (whole, name, openings)) in vectors.iter().enumerate() {
            all.wholes.insert(place, whole);
            all.names.insert(place, name);
            for opening in openings {
                all.requests.insert(all.owners.len(), opening);
                all.owners.push(place);
            }
        }
        all
    }

    fn matches(&self, text: &Text) -> Vec<Match> {
        let whole = component(text);
        let mut matches = vec![Match::default(); self.count];
        self.wholes.products(&whole, |place, product| {
            matches[place].whole += product;
            matches[place].strongest = matches[place].strongest.max(product);
        });
        let name = phrase(&spaced(&text.name));
        self.names.products(&name, |place, product| matches[place].name += product);
        let mut cosines = vec![0.0; self.owners.len()];
        self.requests.products(&whole, |request, product| cosines[request] += product);
        for (&place, cosine) in iter::zip(&self.owners, cosines) {
            matches[place].request = matches[place].request.max(cosine);
        }
        matches
    }
}

impl Match {
    fn evidence(self) -> f32 {
        (self.whole - LONE_WORD * self.strongest + BEST_REQUEST * self.request)
            * (1.0 + SAME_NAME * self.name)
    }
}

/// For each component, how much speaks for each surface doing its job: 0 with no term in common.
pub fn evidence(surfaces: &[Text], components: &[Text]) -> Vec<Vec<f32>> {
    let surfaces = Surfaces::new(surfaces);
    components.par_iter().map(|text| surfaces.matches(text).iter().map(|m| m.evidence()).collect()).collect()
}

pub fn score(evidence: f32) -> f32 {
    let evidence = evidence.min(1.0);
    evidence * (1.0 + BEND) / (evidence + BEND)
}

/// The words that count for both, as `ours` spells them, the most telling first.
pub fn shared_words(theirs: &Text, ours: &Text) -> Vec<String> {
    let (their_terms, our_terms) = (surface(theirs), component(ours));
    let (name, group) = (spaced(&ours.name), spaced(&ours.group));
    let mut shared = Vec::new();
    for part in ours.claims().chain([name.as_str(), group.as_str()]) {
        for token in tokens(part) {
            let both = their_terms.get(token.term).zip(our_terms.get(token.term));
            if let Some((x, y)) = both.filter(|_| shared.iter().all(|&(term, _, _)| term != token.term)) {
                shared.push((token.term, x * y, &part[token.bytes]));
            }
        }
    }
    shared.sort_by(|a, b| b.1.total_cmp(&a.1));
    let spellings = shared.into_iter().take(MOST_WORDS);
    spellings.map(|(_, _, spelling)| one_line(&spelling.to_lowercase())).collect()
}
