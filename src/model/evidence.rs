//! A row's evidence, and the record of which lines skillvet wrote.

use serde::{Deserialize, Serialize};

use super::{Row, released};
use crate::sys::text;

/// Enough of a fingerprint to tell the lines of one row apart.
const MARK_DIGITS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EvidenceLine {
    pub text: String,
    /// Taken from an inventory, so the next ruling replaces it. Every other line stays for good.
    pub generated: bool,
    /// Never copied into a skill, as Claude Code's own description is not a plugin's to ship.
    pub withheld: bool,
}

impl EvidenceLine {
    pub fn by_a_person(text: &str) -> EvidenceLine {
        EvidenceLine { text: text.trim().to_owned(), generated: false, withheld: false }
    }

    pub fn generated(text: String) -> EvidenceLine {
        EvidenceLine { text, generated: true, withheld: false }
    }
}

/// Lines by their fingerprints, so that one which a person edits or adds is theirs from then on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct EvidenceRecord {
    generated: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    withheld: Vec<String>,
}

fn mark(line: &str) -> String {
    text::fingerprint(line)[..MARK_DIGITS].to_owned()
}

impl Row {
    pub fn evidence_lines(&self) -> Vec<EvidenceLine> {
        let Some(record) = &self.evidence_record else { return released::lines(self) };
        let line = |text: &String| {
            let mark = mark(text);
            let (generated, withheld) = (record.generated.contains(&mark), record.withheld.contains(&mark));
            EvidenceLine { text: text.clone(), generated, withheld }
        };
        self.evidence.iter().map(line).collect()
    }

    pub fn set_evidence(&mut self, lines: Vec<EvidenceLine>) {
        let marks = |wanted: fn(&&EvidenceLine) -> bool| {
            lines.iter().filter(wanted).map(|line| mark(&line.text)).collect()
        };
        self.evidence_record = Some(EvidenceRecord {
            generated: marks(|line| line.generated),
            withheld: marks(|line| line.withheld),
        });
        self.evidence = lines.into_iter().map(|line| line.text).collect();
    }
}
