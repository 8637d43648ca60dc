//! Everything that `detect` and `report` say about one repository.

use super::{Workspace, WorkspaceError, upkeep};
use crate::audit::overlap::{Detection, Scored};
use crate::rank::RankError;
use crate::store::Problem;

pub struct Overview {
    pub workspace: Workspace,
    pub scored: Scored,
    pub detection: Detection,
    /// For stderr, where `auto` had to do without the model.
    pub hint: Option<String>,
}

impl Overview {
    pub fn of(workspace: Workspace) -> Result<Overview, RankError> {
        let ranking = workspace.settings.ranking;
        let (scored, hint) = workspace.score(ranking.scorer)?;
        Ok(Overview { detection: workspace.detect(&scored, ranking), workspace, scored, hint })
    }

    /// What the self-check finds in the store, if there is one.
    pub fn problems(&self) -> Result<Vec<Problem>, WorkspaceError> {
        let workspace = &self.workspace;
        if workspace.store.is_none() {
            return Ok(Vec::new());
        }
        Ok(upkeep::self_check(workspace, &upkeep::pinned_current(&workspace.inventory))?.problems)
    }
}
