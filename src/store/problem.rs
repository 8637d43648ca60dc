//! Something wrong with a store or a pairs file.

use std::path::Path;

use super::rules::INVALID_ENTRY;
use crate::model::{Facts, Finding, Pair, Rule, Severity};

/// A finding, and the ruling to open in order to deal with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub finding: Finding,
    pub pair: Option<Pair>,
}

/// Something wrong with one entry.
#[derive(Clone, Debug)]
pub struct EntryFlaw {
    rule: &'static Rule,
    pub severity: Severity,
    /// A dotted path into the entry.
    pub field: String,
    detail: String,
}

impl EntryFlaw {
    pub fn new(rule: &'static Rule, field: &str, detail: impl Into<String>) -> EntryFlaw {
        EntryFlaw { rule, severity: rule.severity, field: field.to_owned(), detail: detail.into() }
    }

    pub fn invalid(field: &str, detail: impl Into<String>) -> EntryFlaw {
        EntryFlaw::new(&INVALID_ENTRY, field, detail)
    }

    /// Lowers the flaw to a warning, for a case that the Python tool lets pass.
    pub fn lenient(self) -> EntryFlaw {
        EntryFlaw { severity: Severity::Warning, ..self }
    }

    pub fn finding(&self, name: &str, path: &Path, line: usize) -> Finding {
        let finding = Finding::new(self.rule, name, Facts::of([&self.field]), &self.detail);
        finding.told_apart_by(&self.field).severity(self.severity).at(path, line)
    }
}

impl From<Finding> for Problem {
    fn from(finding: Finding) -> Problem {
        Problem { finding, pair: None }
    }
}
