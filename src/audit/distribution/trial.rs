//! What a real program said when `--verify` asked it.

use schemars::JsonSchema;
use serde::Serialize;

use super::rules;
use crate::model::{Explained, Facts, Finding, Host};
use crate::sys::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Program {
    Skills,
    Claude,
    #[serde(untagged)]
    #[strum(to_string = "{0}")]
    Host(Host),
}

#[derive(Debug)]
pub struct Trial {
    pub program: Program,
    pub version: Option<String>,
    /// Or why it gave no answer, in words that follow its name.
    pub testimony: Result<Testimony, String>,
}

#[derive(Debug, Default)]
pub struct Testimony {
    /// One sentence for each way in which it differs from the prediction.
    pub differences: Vec<Explained>,
    pub remarks: Vec<Remark>,
}

/// Something that a real program refused or warned of, foreseen or not.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Remark {
    pub command: &'static str,
    pub is_error: bool,
    /// The program's own.
    pub words: String,
}

impl Trial {
    pub fn findings(&self) -> Vec<Finding> {
        const QUOTED: usize = 20;
        let Ok(Testimony { differences, remarks }) = &self.testimony else { return Vec::new() };
        let (name, mut findings) = (self.program.to_string(), Vec::new());
        if !differences.is_empty() {
            let facts = differences.iter().map(|difference| difference.facts.clone()).collect();
            let sentences: Vec<&str> =
                differences.iter().map(|difference| difference.words.as_str()).collect();
            findings.push(Finding::new(&rules::PREDICTION_DIFFERS, &name, facts, sentences.join(" ")));
        }
        let (errors, warnings): (Vec<&Remark>, Vec<&Remark>) =
            remarks.iter().partition(|remark| remark.is_error);
        let counts =
            [(errors.len(), "error"), (warnings.len(), "warning")].map(|(n, noun)| text::count(n, noun));
        let rest = if remarks.len() > QUOTED { " These are the first; `--json` has them all." } else { "" };
        let detail = format!("The real {name} gave {}.{rest}", text::list(counts));
        let quotes =
            errors.iter().chain(&warnings).take(QUOTED).map(|it| format!("`{}`: {}", it.command, it.words));
        let finding =
            Finding::new(&rules::PROGRAM_SAYS, name, Facts::none(), detail).quoting(quotes.collect());
        findings.extend((!remarks.is_empty()).then_some(finding));
        findings
    }

    pub fn problem(&self) -> Option<String> {
        self.testimony.as_ref().err().map(|cause| format!("{} {cause}", self.program))
    }

    /// What came of it, in a line.
    pub fn outcome(&self) -> String {
        let program =
            self.version.iter().fold(self.program.to_string(), |name, version| name + " " + version);
        match &self.testimony {
            Ok(said) if said.differences.is_empty() => format!("{program} agrees with the prediction"),
            Ok(_) => format!("{program} differs from the prediction"),
            Err(cause) => format!("degraded, as {program} {cause}"),
        }
    }
}
