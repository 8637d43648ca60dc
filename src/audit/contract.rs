//! What every audit provides.

use serde::Serialize;

use super::settled::Settled;
use crate::model::{Acceptance, Doc, Finding, Scorer};
use crate::rank::RankError;

/// The implementing type holds whatever the audit learnt beside its findings.
pub trait Audit: Sized {
    /// All that it looks at, read beforehand.
    type Input<'a>;

    /// Its findings, whatever has been ruled on them. Only ranking by the sentence model can fail.
    fn run(input: Self::Input<'_>) -> Result<(Self, Vec<Finding>), RankError>;

    /// Marks the findings that a ruling on a wider finding holds for.
    fn find_wider_rulings(&self, _findings: &mut [Finding], _rulings: &[&Acceptance]) {}

    /// Whether this finding, while it is open, fails the audit's command and `check`.
    fn fails_on(finding: &Finding) -> bool {
        finding.fails(false)
    }

    /// The report for people.
    fn doc(&self, findings: &Settled) -> Doc;

    fn json<'a>(&'a self, findings: &'a Settled) -> impl Serialize;

    /// What ranked the findings, if anything did.
    fn scorer(&self) -> Option<Scorer> {
        None
    }

    /// What a CI log should say below the annotations.
    fn closing(&self, _findings: &Settled) -> Doc {
        Doc::new()
    }
}
