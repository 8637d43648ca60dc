//! Every repository audit and the self-check, over one scan.

use super::upkeep::{self, Checkup};
use super::{Workspace, collisions, distribution, ranking};
use crate::audit::Settled;
use crate::audit::distribution::{is_defect, reading_findings};
use crate::audit::overlap::Scored;
use crate::fleet::ScanError;
use crate::model::{BacklogEntry, Finding, Scorer, Severity};
use crate::rank::RankError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Audit {
    Reading,
    SelfCheck,
    Overlap,
    Collisions,
    Distribution,
}

impl Audit {
    /// Each fails `check` on what fails its own command.
    pub fn fails_on(self, finding: &Finding) -> bool {
        match self {
            Audit::SelfCheck | Audit::Overlap => finding.severity == Severity::Error,
            Audit::Collisions => finding.severity <= Severity::Warning,
            Audit::Reading | Audit::Distribution => is_defect(finding),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error(transparent)]
    Scan(#[from] ScanError),
    #[error(transparent)]
    Rank(#[from] RankError),
}

#[derive(Clone, Debug)]
pub struct Check {
    pub scorer: Scorer,
    pub audits: Vec<(Audit, Settled)>,
}

impl Check {
    pub fn run(workspace: &Workspace) -> Result<Check, CheckError> {
        let Workspace { settings, fleet, inventory, store, .. } = workspace;
        let (ranker, _) = ranking::ranker(settings, settings.gate.scorer)?;
        let overlap = || Scored::new(fleet, inventory, &ranker).map(|scored| workspace.gate(&scored));
        let contested = || collisions::repository_findings(settings, fleet, inventory, &ranker);
        let delivery = || distribution::findings(fleet);
        let own = || match store {
            Some(store) => {
                upkeep::self_check(settings, fleet, store, inventory, &upkeep::pinned_current(inventory))
                    .arranged(&settings.repo)
            }
            None => Checkup::without_store(settings).check,
        };
        let ((overlap, own), (delivery, contested)) =
            rayon::join(|| rayon::join(overlap, own), || rayon::join(delivery, contested));

        let (mut overlap, delivery) = (overlap?, delivery?);
        if store.is_none() {
            // With nowhere to record a ruling, candidates are news and not a failure.
            overlap.iter_mut().for_each(|finding| finding.severity = Severity::Note);
        }
        let audits = vec![
            (Audit::Reading, workspace.settle(reading_findings(fleet, &delivery))),
            (Audit::SelfCheck, Settled { open: own.findings(), ..Settled::default() }),
            (Audit::Overlap, workspace.settle(overlap)),
            (Audit::Collisions, workspace.settle(contested?)),
            (Audit::Distribution, workspace.settle(delivery)),
        ];
        Ok(Check { scorer: ranker.scorer(), audits })
    }

    pub fn failures(&self) -> usize {
        self.audits
            .iter()
            .map(|(audit, settled)| settled.open.iter().filter(|finding| audit.fails_on(finding)).count())
            .sum()
    }

    /// The findings of every audit together.
    pub fn all(&self) -> Settled {
        let mut all = Settled::default();
        self.audits.iter().for_each(|(_, settled)| all.extend(settled.clone()));
        all
    }

    /// What has to wait in the backlog for the repository to pass today. A broken store never can.
    pub fn backlog(&self) -> Vec<BacklogEntry> {
        let waiting = self.audits.iter().filter(|(audit, _)| *audit != Audit::SelfCheck).flat_map(
            |(audit, settled)| {
                settled.open.iter().chain(&settled.backlog).filter(|finding| audit.fails_on(finding))
            },
        );
        let mut entries: Vec<_> = waiting
            .map(|finding| BacklogEntry { rule: finding.rule.id.to_owned(), name: finding.name.clone() })
            .collect();
        entries.sort();
        entries.dedup();
        entries
    }
}
