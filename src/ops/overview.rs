//! Everything that `detect` and `report` say about one repository.

use super::Workspace;
use crate::audit::overlap::{Detection, Scored};
use crate::rank::RankError;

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
}
