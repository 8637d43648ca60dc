//! The distribution audit of one repository, with its rulings and, if asked, the real programs' answers.

mod installer;
mod loader;
mod stage;
mod verify;

pub use verify::{Programs, Trial, Verification};

use super::Settings;
use crate::audit::Settled;
use crate::audit::distribution::{self, Distribution};
use crate::model::Finding;
use crate::repo::rules::NO_COMPONENTS;
use crate::repo::{Fleet, ScanError};
use crate::store::{Lock, Store, StoreError, TransactionError};

#[derive(Debug, thiserror::Error)]
pub enum DistributionError {
    #[error(transparent)]
    Scan(#[from] ScanError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Busy(#[from] TransactionError),
}

/// The audit's findings, for a caller that reports `fleet.findings` and applies rulings itself.
pub fn findings(fleet: &Fleet) -> Result<Vec<Finding>, ScanError> {
    Distribution::findings(fleet)
}

/// The audit's findings, those of the scan that add something to them, and the real programs' objections.
pub fn all_findings(
    fleet: &Fleet,
    distribution: &Distribution,
    verification: Option<&Verification>,
) -> Vec<Finding> {
    let mut reading = distribution::reading_findings(fleet, &distribution.findings);
    // The installer looks in more places than the scan does.
    reading.retain(|finding| finding.rule.id != NO_COMPONENTS.id || distribution.skills.is_empty());
    let differences = verification.into_iter().flat_map(Verification::findings);
    distribution.findings.iter().cloned().chain(reading).chain(differences).collect()
}

pub struct Audited {
    pub fleet: Fleet,
    pub distribution: Distribution,
    /// The backlog is not applied: it lets `check` pass, and does not make a skill arrive.
    pub settled: Settled,
    pub verification: Option<Verification>,
}

impl Audited {
    pub fn run(settings: &Settings, verify_with: Option<&Programs>) -> Result<Audited, DistributionError> {
        let no_writer = Lock::for_reading(&settings.repo)?;
        let store = Store::load(&settings.store)?;
        let fleet = Fleet::scan(&settings.repo, &settings.ignore)?;
        let distribution = Distribution::predict(&fleet)?;
        drop(no_writer);
        let verification =
            verify_with.map(|programs| Verification::run(programs, &fleet.root, &distribution));
        let findings = all_findings(&fleet, &distribution, verification.as_ref());
        let settled = Settled::new(findings, store.iter().flat_map(Store::accepted), []);
        Ok(Audited { fleet, distribution, settled, verification })
    }

    pub fn defects(&self) -> usize {
        self.settled.open.iter().filter(|finding| distribution::is_defect(finding)).count()
    }

    /// Whether there was nothing to audit, so that a pass would mean nothing.
    pub fn is_empty(&self) -> bool {
        self.fleet.components.is_empty() && self.distribution.skills.is_empty()
    }

    pub fn is_verified(&self) -> bool {
        self.verification.as_ref().is_some_and(|verification| !verification.is_degraded())
    }
}
