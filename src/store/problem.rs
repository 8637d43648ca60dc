//! Something wrong with a store or a pairs file.

use std::path::Path;

use super::shape::EntryFlaw;
use crate::model::{Facts, Finding, Pair};

/// A finding, and the ruling to open in order to deal with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub finding: Finding,
    pub pair: Option<Pair>,
}

impl Problem {
    pub(super) fn of(flaw: &EntryFlaw, name: &str, path: &Path, line: usize) -> Problem {
        let finding = Finding::new(flaw.rule, name, Facts::of([&flaw.field]), &flaw.detail);
        finding.told_apart_by(&flaw.field).severity(flaw.severity).at(path, line).into()
    }
}

impl From<Finding> for Problem {
    fn from(finding: Finding) -> Problem {
        Problem { finding, pair: None }
    }
}
