//! One cell of the grid of skills against channels and hosts.

use crate::model::Tone;

/// How a skill fares through one channel or on one host, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arrival {
    Missing,
    /// It arrives with a defect, or by only one of two ways.
    Troubled,
    Arrives,
    /// The repository does not ship that way.
    Unused,
}

impl Arrival {
    pub fn mark(self) -> (Tone, char) {
        match self {
            Arrival::Missing => (Tone::Bad, '✗'),
            Arrival::Troubled => (Tone::Caution, '!'),
            Arrival::Arrives => (Tone::Good, '✓'),
            Arrival::Unused => (Tone::Dim, '-'),
        }
    }
}
