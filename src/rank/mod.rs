//! Text in, scored pairs out. Knows nothing of repositories.

mod lexical;
mod scores;
mod words;

pub use scores::{Scores, Why};
pub use words::{highlight, stems};

use crate::model::Scorer;

/// One thing to rank. Build it with `audit::texts`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    pub name: String,
    pub aliases: Vec<String>,
    /// The plugin that it belongs to, if any.
    pub group: String,
    /// What it says of itself.
    pub description: String,
    /// Other ways to put the same job.
    pub wordings: Vec<String>,
}

/// Two texts that are alike, by their places in the list; `a` is before `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similar {
    pub a: usize,
    pub b: usize,
    pub score: f64,
}

/// The sentence model could not do its work. The lexical scorer never fails.
#[derive(Debug, thiserror::Error)]
pub enum RankError {
    #[error("the sentence model is not on this machine; run `skillvet model fetch`, or pass --model DIR")]
    NoModel,
}

/// Scores texts from 0 to 1, to four decimals. Cheap to make and to clone.
#[derive(Clone, Debug)]
pub struct Ranker {}

impl Ranker {
    pub fn lexical() -> Ranker {
        Ranker {}
    }

    pub fn scorer(&self) -> Scorer {
        Scorer::Lexical
    }

    /// Scores every surface against every component.
    pub fn cross(&self, surfaces: &[Text], components: &[Text]) -> Result<Scores, RankError> {
        Ok(Scores::new(lexical::cross(surfaces, components), surfaces, components))
    }

    /// The pairs among `texts` that score `threshold` or more, best first.
    pub fn similar(&self, texts: &[Text], threshold: f64) -> Result<Vec<Similar>, RankError> {
        let mut pairs = lexical::similar(texts, threshold);
        pairs.sort_by(|x, y| y.score.total_cmp(&x.score).then((x.a, x.b).cmp(&(y.a, y.b))));
        Ok(pairs)
    }

    /// What two texts have in common, as for a pair from `similar`.
    pub fn why(&self, a: &Text, b: &Text) -> Why {
        Why::between(a, b)
    }
}
