//! A cut-off for scores, and how a score is shown beside one.

use std::str::FromStr;

use serde::Deserialize;

/// A score that a person set as a cut-off, by a flag or in a config file. No score compares with
/// NaN or reaches infinity, so either would let every pair through a gate.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Threshold(f64);

#[derive(Debug, thiserror::Error)]
#[error("write a number, as in 0.25")]
pub struct NotANumber;

impl Threshold {
    pub fn get(self) -> f64 {
        self.0
    }
}

impl TryFrom<f64> for Threshold {
    type Error = NotANumber;

    fn try_from(number: f64) -> Result<Threshold, NotANumber> {
        if number.is_finite() { Ok(Threshold(number)) } else { Err(NotANumber) }
    }
}

impl FromStr for Threshold {
    type Err = NotANumber;

    fn from_str(typed: &str) -> Result<Threshold, NotANumber> {
        typed.parse::<f64>().map_err(|_| NotANumber)?.try_into()
    }
}

/// `score` to two decimals, or to as many more as keep it on its side of `limit`.
pub fn score_beside(score: f64, limit: Option<f64>) -> String {
    let is_fair = |shown: &String| {
        limit.is_none_or(|limit| shown.parse().is_ok_and(|shown: f64| (shown < limit) == (score < limit)))
    };
    (2..=f64::DIGITS as usize)
        .map(|digits| format!("{score:.digits$}"))
        .find(is_fair)
        .unwrap_or(score.to_string())
}

#[cfg(test)]
mod tests {
    use super::score_beside;

    #[test]
    fn a_score_is_never_rounded_across_the_limit() {
        for (score, limit, shown) in [
            (0.449, None, "0.45"),
            (0.449, Some(0.45), "0.449"),
            (0.44996, Some(0.45), "0.44996"),
            (0.45, Some(0.45), "0.45"),
            (0.4449, Some(0.444), "0.445"),
            (0.312, Some(0.45), "0.31"),
        ] {
            assert_eq!(score_beside(score, limit), shown);
        }
    }
}
