//! The two ways of ranking, and the choice between them. `rank` has the ranking itself.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

/// What ranked a list. Every output names it, since scores of two scorers do not compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Scorer {
    Lexical,
    Semantic,
}

/// What the user asked to rank with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Display, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ScorerChoice {
    #[default]
    Auto,
    Lexical,
    Semantic,
}

impl ScorerChoice {
    pub fn meaning(self) -> &'static str {
        match self {
            ScorerChoice::Auto => "The sentence model if it has been fetched, else lexical",
            ScorerChoice::Lexical => {
                "Shared words; needs no download, and finds about as many overlaps with built-ins"
            }
            ScorerChoice::Semantic => "The sentence model; an error without it",
        }
    }
}
