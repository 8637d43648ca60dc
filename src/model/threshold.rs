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
