//! Everything that `detect` and `report` say about one repository.

use color_eyre::Result;

use super::workspace::Workspace;
use crate::audit::Settled;
use crate::audit::budget::Budget;
use crate::audit::overlap::Overlap;
use crate::audit::overlap::rules::RECHECK_DUE;
use crate::host::claude::listing::Stated;
use crate::model::Finding;

/// What `detect` needs.
pub struct Detected {
    pub workspace: Workspace,
    pub overlap: Overlap,
    /// The overlap audit's, and those on files that could not be read.
    pub findings: Settled,
    /// Those on files alone, whatever has been ruled on them.
    pub reading: Vec<Finding>,
    /// For stderr, where `auto` had to do without the model.
    pub hint: Option<String>,
}

/// What `report` needs.
pub struct Overview {
    pub detected: Detected,
    pub budget: Budget,
    /// What the self-check finds in the store, if there is one.
    pub problems: Vec<Finding>,
}

impl Detected {
    pub fn of(workspace: Workspace) -> Result<Detected> {
        let (ranker, hint) = workspace.ranker()?;
        let (mut overlap, findings) = workspace.overlap(&ranker, workspace.settings.ranking)?;
        let severities = &workspace.settings.severities;
        overlap.detection.candidates.retain(|one| !one.is_open() || !severities.is_off(one.rule()));
        if severities.is_off(&RECHECK_DUE) {
            overlap.standings.iter_mut().for_each(|standing| standing.changes.clear());
        }
        let findings = workspace.settle([workspace.fleet.findings.clone(), findings].concat());
        Ok(Detected { reading: workspace.reading_findings(), workspace, overlap, findings, hint })
    }

    pub fn overview(self) -> Result<Overview> {
        let workspace = &self.workspace;
        let check = workspace.store.is_some().then(|| super::self_check::against_the_pin(workspace));
        let problems = check.transpose()?.unwrap_or_default().problems;
        let problems = problems.into_iter().map(|problem| problem.finding).collect();
        let budget = super::budget::audit(workspace, &workspace.target(), &[], Stated::default())?.audit;
        Ok(Overview { detected: self, budget, problems })
    }
}
