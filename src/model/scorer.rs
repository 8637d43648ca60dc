use serde::{Deserialize, Serialize};
use strum::Display;

/// What ranked a list. Every output names it, since scores of two scorers do not compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Scorer {
    Lexical,
    Semantic,
}

/// What the user asked to rank with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum ScorerChoice {
    /// The sentence model if it has been fetched, else lexical
    #[default]
    Auto,
    /// Shared words; needs no download
    Lexical,
    /// The sentence model; an error without it
    Semantic,
}
