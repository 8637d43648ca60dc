//! The semantic scorer: a sentence model's cosine, blended with the lexical evidence.
//!
//! Every text about coding agents is somewhat close to every other, so vectors are measured from
//! the mean of the shipped requests. That mean is fixed, so no score depends on a third text.

#[cfg(feature = "semantic")]
mod bert;
mod cache;

#[cfg_attr(not(feature = "semantic"), path = "no_encoder.rs")]
mod encoder;
mod files;
mod hub;
mod model;
mod passage;
mod progress;
#[cfg(all(test, feature = "semantic"))]
mod relate;
#[cfg(feature = "semantic")]
mod tokenizer;
#[cfg(feature = "semantic")]
mod weights;

use std::iter;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;

pub use hub::Hub;
pub use model::{Model, Published};
pub use passage::{Embedding, closest_sentences};
pub use progress::{Progress, StartMeter};

use super::lexical::Rivals;
use super::request::clauses;
use super::{RankError, Similar, Text, tables};
use cache::Cache;
use encoder::Encoder;
use passage::{ModelPassage, dot, mean, unit};

/// How much of the requests' mean is taken from each vector.
const CENTRING: f32 = 0.7;
/// Against a built-in, the weights of the lexical evidence and of the cosine. More of the model ranks worse.
const WORDS: f32 = 0.8;
const MEANING: f32 = 0.17;
/// A cosine is evidence by itself as far as it exceeds this, so that a pair with no shared word can be found.
const COMMONPLACE: f32 = 0.35;
/// Between two components, the weight of that excess.
const PEER_MEANING: f32 = 0.3;

pub struct Semantic {
    model: Model,
    cache: Mutex<Cache>,
    meter: Option<StartMeter>,
}

/// For each text, the direction of its meaning and the encoding of its description.
struct Embedded {
    directions: Vec<Vec<f32>>,
    encodings: Vec<Arc<Embedding>>,
}

impl Semantic {
    pub fn new(model: Model, cache: &Path, meter: Option<StartMeter>) -> Semantic {
        let cache = Cache::new(cache.join("vectors").join(&model.identity));
        Semantic { model, cache: Mutex::new(cache), meter }
    }

    /// Blends the cosines into a table of lexical evidence, a row for each component. Returns the encoding of
    /// each surface and then of each component, to find a pair's closest sentences later.
    pub fn add_meaning(
        &self,
        surfaces: &[Text],
        components: &[Text],
        table: &mut [Vec<f32>],
    ) -> Result<Vec<Arc<Embedding>>, RankError> {
        let Embedded { directions, encodings } = self.embed(surfaces.iter().chain(components))?;
        let (theirs, ours) = directions.split_at(surfaces.len());
        table.par_iter_mut().zip(ours).for_each(|(row, component)| {
            for (cell, surface) in iter::zip(row, theirs) {
                let cosine = dot(surface, component);
                *cell = (WORDS * *cell + MEANING * cosine).max(cosine - COMMONPLACE);
            }
        });
        Ok(encodings)
    }

    pub fn pairs(&self, texts: &[Text], rivals: &Rivals, threshold: f64) -> Result<Vec<Similar>, RankError> {
        let (directions, least) = (self.embed(texts)?.directions, Rivals::least_likeness(threshold));
        let found = (0..texts.len()).into_par_iter().flat_map_iter(|b| {
            let scored = (0..b).filter_map(|a| {
                let likeness = likeness(dot(&directions[a], &directions[b]), rivals.cosine(a, b));
                (likeness >= least).then(|| rivals.pair(a, b, likeness))?
            });
            Similar::closest(scored, threshold)
        });
        Ok(found.collect())
    }

    /// For each text, the mean of two cosines: of `request` with its keywords, and of the closest clause with its
    /// description or a wording. The request is private, so it is encoded past the cache.
    pub fn nearness(&self, request: &str, texts: &[Text]) -> Result<Vec<f32>, RankError> {
        let keywords = Vec::from_iter(texts.iter().map(Text::keywords));
        let mut passages = Vec::from_iter(keywords.iter().map(|words| ModelPassage::verbatim(words)));
        passages.extend(texts.iter().flat_map(ModelPassage::all_of));
        let encodings = self.encodings(&passages)?;
        let (keywords, mut rest) = encodings.split_at(texts.len());

        let asked = Vec::from_iter(iter::once(request).chain(clauses(request)).map(ModelPassage::verbatim));
        let asked = Encoder::load(&self.model.folder)?.encode(&Vec::from_iter(&asked), &|_| {})?;
        let nearness = |(text, keywords): (&Text, &Arc<Embedding>)| {
            let own;
            (own, rest) = rest.split_at(1 + text.wordings.len());
            let cosines = own.iter().flat_map(|ours| asked.iter().map(|it| dot(&it.whole, &ours.whole)));
            dot(&asked[0].whole, &keywords.whole).midpoint(cosines.fold(0.0, f32::max))
        };
        Ok(iter::zip(texts, keywords).map(nearness).collect())
    }

    /// Both texts were ranked before, so their encodings are cached and the model is not loaded.
    pub fn closest_sentences(&self, a: &Text, b: &Text) -> Option<(String, String)> {
        let encodings = self.encodings(&[ModelPassage::of(a), ModelPassage::of(b)]).ok()?;
        closest_sentences((a, &encodings[0]), (b, &encodings[1]))
    }

    /// A text's direction is the mean of its description and its other wordings.
    fn embed<'a>(&self, texts: impl IntoIterator<Item = &'a Text>) -> Result<Embedded, RankError> {
        let texts: Vec<&Text> = texts.into_iter().collect();
        let requests = tables::jobs().iter().flat_map(|job| job.requests.iter().copied());
        let mut passages: Vec<ModelPassage> = requests.map(ModelPassage::unnamed).collect();
        let request_count = passages.len();
        passages.extend(texts.iter().copied().flat_map(ModelPassage::all_of));
        let encodings = self.encodings(&passages)?;
        let (requests, mut rest) = encodings.split_at(request_count);
        let centre = mean(requests.iter().map(|request| &request.whole));
        let centred = |encoding: &Arc<Embedding>| {
            unit(iter::zip(&encoding.whole, &centre).map(|(x, centre)| x - CENTRING * centre).collect())
        };
        let mut embedded = Embedded { directions: Vec::new(), encodings: Vec::new() };
        for text in texts {
            let own;
            (own, rest) = rest.split_at(1 + text.wordings.len());
            embedded.directions.push(unit(mean(own.iter().map(centred))));
            embedded.encodings.push(Arc::clone(&own[0]));
        }
        Ok(embedded)
    }

    fn encodings(&self, passages: &[ModelPassage]) -> Result<Vec<Arc<Embedding>>, RankError> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        cache.get_or_encode(passages, &self.model.folder, self.meter)
    }
}

/// Of two components. The model only adds to the cosine of their words, so it finds whatever they do.
fn likeness(meaning: f32, words: f32) -> f32 {
    words + PEER_MEANING * (meaning - COMMONPLACE).max(0.0)
}
