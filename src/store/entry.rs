//! One element of one of the store's lists: its text, what it says, and what is wrong with it.

use std::fmt;

use super::problem::EntryFlaw;
use super::record::{EntryKey, StoreList, StoreRecord};
use super::tree::JsonNode;
use super::{layout, python, row_rules, shape};
use crate::model::{Dismissal, Row, Severity};

#[derive(Debug)]
pub struct StoreEntry {
    pub list: StoreList,
    pub text: String,
    pub line_breaks: usize,
    /// `None` if it is too malformed to read.
    pub record: Option<StoreRecord>,
    /// For messages: `prune -> garden:prune-branches`, as far as the text says.
    pub subject: String,
    /// A row from before rows had an `integration`.
    pub older: bool,
    pub flaws: Vec<EntryFlaw>,
}

impl StoreEntry {
    /// Fails on a repeated key, and on JSON that is nested too deeply.
    pub fn read(list: StoreList, text: String) -> serde_json::Result<StoreEntry> {
        let node: JsonNode = serde_json::from_str(&text)?;
        let is_row = matches!(list, StoreList::Rows | StoreList::ExtendedRows);
        let older = is_row && node.get("integration").is_none();
        let (shape, record) = match list {
            StoreList::Rows | StoreList::ExtendedRows => (&shape::ROW, python::read_row(&text, older)),
            StoreList::Dismissals | StoreList::ExtendedDismissals => {
                (&shape::DISMISSAL, python::read_dismissal(&text, &node))
            }
            StoreList::Accepted | StoreList::ExtendedAccepted => {
                (&shape::ACCEPTANCE, serde_json::from_str(&text).map(StoreRecord::Acceptance))
            }
            StoreList::Backlog => {
                (&shape::BACKLOG_ENTRY, serde_json::from_str(&text).map(StoreRecord::Backlog))
            }
        };
        let mut flaws = shape.flaws(&node);
        match &record {
            Ok(StoreRecord::Row(row)) => flaws.extend(row_rules::flaws(row, older)),
            Ok(StoreRecord::Dismissal(dismissal)) => flaws.extend(python::dismissal_flaws(dismissal, &node)),
            Err(error) if flaws.iter().all(|flaw| flaw.severity != Severity::Error) => {
                flaws.push(EntryFlaw::invalid("", format!("It has {error} of the entry.")));
            }
            _ => {}
        }
        let record = record.ok();
        flaws.extend(record.iter().filter(|_| list.is_shared_with_python()).flat_map(python::record_flaws));
        let (line_breaks, subject) = (layout::line_breaks(&text), subject(&node));
        Ok(StoreEntry { list, text, line_breaks, record, subject, older, flaws })
    }

    pub fn key(&self) -> Option<EntryKey<'_>> {
        self.record.as_ref().map(StoreRecord::key)
    }

    pub fn row(&self) -> Option<&Row> {
        if let Some(StoreRecord::Row(row)) = &self.record { Some(row) } else { None }
    }

    pub fn dismissal(&self) -> Option<&Dismissal> {
        if let Some(StoreRecord::Dismissal(dismissal)) = &self.record { Some(dismissal) } else { None }
    }
}

impl fmt::Display for StoreEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub fn subject(node: &JsonNode) -> String {
    let part = |path| node.text_at(path).unwrap_or("?");
    match node.text_at("rule") {
        Some(rule) if node.get("native").is_none() => format!("{rule}: {}", part("name")),
        _ => format!("{} -> {}:{}", part("native.name"), part("component.plugin"), part("component.skill")),
    }
}
