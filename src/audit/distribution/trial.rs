//! What came of asking a real program.

use schemars::JsonSchema;
use serde::Serialize;

use super::rules;
use crate::model::{Explained, Finding};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Program {
    Skills,
    Claude,
}

#[derive(Debug)]
pub struct Trial {
    pub program: Program,
    pub version: Option<String>,
    /// One sentence for each way in which it differs from the prediction. Or why it gave no answer, in
    /// words that follow its name.
    pub differences: Result<Vec<Explained>, String>,
}

impl Trial {
    pub fn finding(&self) -> Option<Finding> {
        let differences = self.differences.as_ref().ok().filter(|differences| !differences.is_empty())?;
        let facts = differences.iter().map(|difference| difference.facts.clone()).collect();
        let sentences: Vec<&str> = differences.iter().map(|difference| difference.words.as_str()).collect();
        Some(Finding::new(&rules::PREDICTION_DIFFERS, self.program.to_string(), facts, sentences.join(" ")))
    }

    pub fn problem(&self) -> Option<String> {
        self.differences.as_ref().err().map(|cause| format!("{} {cause}", self.program))
    }

    /// What came of it, in a line.
    pub fn outcome(&self) -> String {
        let program =
            self.version.iter().fold(self.program.to_string(), |name, version| name + " " + version);
        match &self.differences {
            Ok(differences) if differences.is_empty() => format!("{program} agrees with the prediction"),
            Ok(_) => format!("{program} differs from the prediction"),
            Err(cause) => format!("degraded, as {program} {cause}"),
        }
    }
}
