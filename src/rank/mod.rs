//! Text in, scored pairs out. Knows nothing of repositories.

mod claims;
mod lexical;
mod scores;
mod tables;
mod words;

pub use scores::{Scores, Why};
pub use tables::requests;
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

impl Text {
    fn prose(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.description).chain(&self.wordings).map(String::as_str)
    }

    fn claims(&self) -> impl Iterator<Item = &str> {
        self.prose().flat_map(claims::claims)
    }
}

/// Two texts that are alike, by their places in the list; `a` is before `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similar {
    pub a: usize,
    pub b: usize,
    pub score: f64,
}

impl Similar {
    /// Keeps a thousand copies of one text from making half a million pairs. They stay one cluster.
    const MOST_PARTNERS: usize = 50;

    /// The pairs of `b` with the best of these earlier texts.
    fn closest(b: usize, earlier: impl IntoIterator<Item = (usize, f32)>, threshold: f64) -> Vec<Similar> {
        let pairs = earlier.into_iter().map(|(a, score)| Similar { a, b, score: scores::rounded(score) });
        let mut pairs: Vec<_> = pairs.filter(|pair| pair.score > 0.0 && pair.score >= threshold).collect();
        if pairs.len() > Similar::MOST_PARTNERS {
            pairs.select_nth_unstable_by(Similar::MOST_PARTNERS, Similar::best_first);
            pairs.truncate(Similar::MOST_PARTNERS);
            pairs.shrink_to_fit();
        }
        pairs
    }

    fn best_first(&self, other: &Similar) -> std::cmp::Ordering {
        other.score.total_cmp(&self.score).then((self.a, self.b).cmp(&(other.a, other.b)))
    }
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
        let mut table = lexical::evidence(surfaces, components);
        table.iter_mut().flatten().for_each(|cell| *cell = lexical::score(*cell));
        Ok(Scores::new(table, surfaces, components))
    }

    /// The pairs among `texts` that score `threshold` or more, best first.
    pub fn similar(&self, texts: &[Text], threshold: f64) -> Result<Vec<Similar>, RankError> {
        let mut pairs = lexical::Peers::new(texts).pairs(threshold);
        pairs.sort_unstable_by(Similar::best_first);
        Ok(pairs)
    }

    /// What two texts have in common, as for a pair from `similar`.
    pub fn why(&self, a: &Text, b: &Text) -> Why {
        Why::between(a, b)
    }
}
