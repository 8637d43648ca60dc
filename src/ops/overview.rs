//! Everything that `detect` and `report` say about one repository.

use super::Workspace;
use super::upkeep::{self, UpkeepError};
use crate::audit::overlap::{Detection, Scored};
use crate::store::Problem;

pub struct Overview {
    pub workspace: Workspace,
    pub scored: Scored,
    pub detection: Detection,
    /// What the self-check finds in the store, if there is one.
    pub problems: Vec<Problem>,
    /// For stderr, where `auto` had to do without the model.
    pub hint: Option<String>,
}

impl Overview {
    pub fn of(workspace: Workspace) -> Result<Overview, UpkeepError> {
        let ranking = workspace.settings.ranking;
        let (scored, hint) = workspace.score(ranking.scorer)?;
        let problems = match workspace.store {
            Some(_) => {
                upkeep::self_check(&workspace, &upkeep::pinned_current(&workspace.inventory))?.problems
            }
            None => Vec::new(),
        };
        Ok(Overview { detection: workspace.detect(&scored, ranking), workspace, scored, problems, hint })
    }
}
