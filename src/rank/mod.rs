//! Text in, scored pairs out. Knows nothing of repositories.
//!
//! `claims` keeps the sentences of a description that state its job. `lexical` compares their
//! words, and `semantic` adds what a sentence model makes of them. `reference/ranking.md` has the
//! formulas and the measurements.

mod claims;
mod contention;
mod contrast;
mod error;
mod gist;
mod lexical;
mod request;
mod scores;
mod semantic;
mod sentences;
mod similar;
mod tables;
mod text;
mod unspaced;
mod words;

use std::path::Path;
use std::sync::Arc;

pub use claims::{is_retired, takes_requests};
pub use contention::Contention;
pub use contrast::own_phrases;
pub use error::RankError;
pub use gist::gist;
pub use lexical::{like_requests, warm_up};
pub use scores::{Scores, Why};
pub use semantic::{Hub, Model, Progress, Published, StartMeter};
pub use sentences::{ends_sentence, sentences};
pub use similar::{Jobs, Similar};
pub use tables::{job, requests};
pub use text::Text;
pub use words::{highlight, in_both, stems};

use crate::model::Scorer;
use semantic::Semantic;

/// Scores texts from 0 to 1, to four decimals. Cheap to make and to clone.
#[derive(Clone)]
pub struct Ranker {
    semantic: Option<Arc<Semantic>>,
}

impl Ranker {
    pub fn lexical() -> Ranker {
        Ranker { semantic: None }
    }

    /// Keeps its vectors under `cache`, and loads `model` only for a text that has none there.
    /// `meter` shows how far it is with many such texts.
    pub fn semantic(model: Model, cache: &Path, meter: Option<StartMeter>) -> Ranker {
        Ranker { semantic: Some(Arc::new(Semantic::new(model, cache, meter))) }
    }

    pub fn scorer(&self) -> Scorer {
        if self.semantic.is_some() { Scorer::Semantic } else { Scorer::Lexical }
    }

    /// Scores every surface against every component. No score depends on a third text.
    pub fn cross(&self, surfaces: &[Text], components: &[Text]) -> Result<Scores, RankError> {
        Scores::new(surfaces, components, self.semantic.as_deref())
    }

    /// The pairs among `texts` that score `threshold` or more, best first. From 0.5 up, two
    /// descriptions usually compete for some request. Siblings and opposites are left out.
    pub fn similar(&self, texts: &[Text], threshold: f64) -> Result<Vec<Similar>, RankError> {
        let rivals = lexical::Rivals::new(texts);
        let mut pairs = match &self.semantic {
            Some(semantic) => semantic.pairs(texts, &rivals, threshold)?,
            None => rivals.pairs(threshold),
        };
        pairs.sort_unstable_by(Similar::best_first);
        Ok(pairs)
    }

    /// Those of `texts` that plausibly fit `request`: best first, ties in list order, and at most 20.
    /// The request is private, so nothing of it is cached.
    pub fn contenders(&self, request: &str, texts: &[Text]) -> Result<Vec<Contention>, RankError> {
        contention::contenders(request, texts, self.semantic.as_deref())
    }

    /// What the two texts of a pair from `similar` have in common.
    pub fn why(&self, a: &Text, b: &Text) -> Why {
        let sentences = self.semantic.as_ref().and_then(|semantic| semantic.closest_sentences(a, b));
        Why { words: lexical::shared_words(a, b), sentences }
    }
}
