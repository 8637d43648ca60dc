//! One element of one of the store's lists: its text, what it says, and what is wrong with it.

use std::fmt;

use super::record::{Key, List, Record};
use super::shape::{self, Flaw};
use super::tree::Node;
use super::{layout, python, row_rules};
use crate::model::{Dismissal, Row, Severity};
use crate::store::rules;

#[derive(Debug)]
pub struct Entry {
    pub list: List,
    pub text: String,
    pub line_breaks: usize,
    /// `None` if it is too malformed to read.
    pub record: Option<Record>,
    /// For messages: `prune -> garden:prune-branches`, as far as the text says.
    pub subject: String,
    /// A row from before rows had an `integration`.
    pub older: bool,
    pub flaws: Vec<Flaw>,
}

impl Entry {
    /// Fails on a repeated key, and on JSON that is nested too deeply.
    pub fn read(list: List, text: String) -> serde_json::Result<Entry> {
        let node: Node = serde_json::from_str(&text)?;
        let is_row = matches!(list, List::Rows | List::ExtendedRows);
        let older = is_row && node.get("integration").is_none();
        let (shape, record) = match list {
            List::Rows | List::ExtendedRows => (&shape::ROW, python::read_row(&text, older)),
            List::Dismissals | List::ExtendedDismissals => {
                (&shape::DISMISSAL, python::read_dismissal(&text, &node))
            }
            List::Accepted | List::ExtendedAccepted => {
                (&shape::ACCEPTANCE, serde_json::from_str(&text).map(Record::Acceptance))
            }
            List::Backlog => (&shape::BACKLOG_ENTRY, serde_json::from_str(&text).map(Record::Backlog)),
        };
        let mut flaws = shape.flaws(&node);
        match &record {
            Ok(Record::Row(row)) => flaws.extend(row_rules::flaws(row, older)),
            Ok(Record::Dismissal(dismissal)) => flaws.extend(python::dismissal_flaws(dismissal, &node)),
            Err(error) if flaws.iter().all(|flaw| flaw.severity != Severity::Error) => {
                flaws.push(Flaw::new(&rules::INVALID_ENTRY, "", format!("It has {error} of the entry.")));
            }
            _ => {}
        }
        let record = record.ok();
        flaws.extend(record.iter().filter(|_| list.is_shared_with_python()).flat_map(python::record_flaws));
        let (line_breaks, subject) = (layout::line_breaks(&text), subject(&node));
        Ok(Entry { list, text, line_breaks, record, subject, older, flaws })
    }

    pub fn key(&self) -> Option<Key<'_>> {
        self.record.as_ref().map(Record::key)
    }

    pub fn row(&self) -> Option<&Row> {
        if let Some(Record::Row(row)) = &self.record { Some(row) } else { None }
    }

    pub fn dismissal(&self) -> Option<&Dismissal> {
        if let Some(Record::Dismissal(dismissal)) = &self.record { Some(dismissal) } else { None }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub fn subject(node: &Node) -> String {
    let part = |path| node.text_at(path).unwrap_or("?");
    match node.text_at("rule") {
        Some(rule) if node.get("native").is_none() => format!("{rule}: {}", part("name")),
        _ => format!("{} -> {}:{}", part("native.name"), part("component.plugin"), part("component.skill")),
    }
}
