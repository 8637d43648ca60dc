//! Which lines of a row's evidence skillvet wrote.

use super::{EvidenceLine, EvidenceRecord, Row, released};
use crate::sys::text;

/// Enough of a fingerprint to tell the lines of one row apart.
const MARK_DIGITS: usize = 8;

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
        let (generated, withheld) = (marks(|line| line.generated), marks(|line| line.withheld));
        self.evidence_record = Some(EvidenceRecord { generated, withheld });
        self.evidence = lines.into_iter().map(|line| line.text).collect();
    }
}
