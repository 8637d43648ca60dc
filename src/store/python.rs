//! What the store does for the Python tool's sake: the shapes that it wrote in older releases, and the
//! limits on what it can read. A record past those limits goes in an `extended_` list.
//!
//! "The Python tool" is the one whose store format skillvet shares: see reference/migrating.md.

use serde::Deserialize;
use serde_json::{Value, json};

use super::problem::EntryFlaw;
use super::record::{StoreList, StoreRecord};
use super::shape;
use super::tree::JsonNode;
use crate::model::{ComponentId, Dismissal, Integration, Kind, Row};
use crate::sys::text;

const FULL_REASON: &str = "full_reason";

/// The list that `record` goes in, given whether its usual list has an entry that `looks_like` it.
pub fn list_for(record: &StoreRecord, key_taken: bool) -> StoreList {
    let extended = key_taken || !record_flaws(record).is_empty();
    match record {
        // The Python tool would demand a Boundary section in a file that may be gone.
        StoreRecord::Row(row) if extended || row.retired.is_some() => StoreList::ExtendedRows,
        StoreRecord::Row(_) => StoreList::Rows,
        StoreRecord::Dismissal(_) if extended => StoreList::ExtendedDismissals,
        StoreRecord::Dismissal(_) => StoreList::Dismissals,
        StoreRecord::Acceptance(_) if extended => StoreList::ExtendedAccepted,
        StoreRecord::Acceptance(_) => StoreList::Accepted,
        StoreRecord::Backlog(_) => StoreList::Backlog,
    }
}

pub fn to_json(record: &StoreRecord) -> Value {
    match record {
        StoreRecord::Row(row) => json!(row),
        StoreRecord::Dismissal(dismissal) => {
            let mut value = json!(dismissal);
            if let Some(short) = abridged(&dismissal.reason) {
                value[FULL_REASON] = std::mem::replace(&mut value["reason"], short.into());
            }
            value
        }
        StoreRecord::Acceptance(acceptance) => json!(acceptance),
        StoreRecord::Backlog(entry) => json!(entry),
    }
}

/// What keeps the Python tool from reading this record.
pub fn record_flaws(record: &StoreRecord) -> Vec<EntryFlaw> {
    match record {
        StoreRecord::Row(row) => component_flaws(&row.component),
        StoreRecord::Dismissal(dismissal) => {
            let mut flaws = component_flaws(&dismissal.component);
            if !text::is_segment(&dismissal.native.name.replace([':', ' '], "-")) {
                let detail = "`native.name` may hold only letters, digits, spaces and `._:-` in this list.";
                flaws.push(EntryFlaw::invalid("native.name", detail));
            }
            flaws
        }
        StoreRecord::Acceptance(_) | StoreRecord::Backlog(_) => Vec::new(),
    }
}

pub fn component_flaws(component: &ComponentId) -> Vec<EntryFlaw> {
    let segment = "only letters, digits and `._-`, and start with a letter or digit,";
    let limits = [
        ("component.plugin", text::is_segment(&component.plugin), segment),
        ("component.skill", text::is_segment(&component.name), segment),
        ("component.kind", component.kind != Kind::Command, "only `skill` or `agent`"),
    ];
    let flaw =
        |(field, _, limit)| EntryFlaw::invalid(field, format!("`{field}` may hold {limit} in this list."));
    limits.into_iter().filter(|&(_, kept, _)| !kept).map(flaw).collect()
}

/// A dismissal's reason cut to fit the Python tool, if it needs that.
fn abridged(reason: &str) -> Option<String> {
    reason.chars().nth(Dismissal::REASON_LIMIT)?;
    Some(reason.chars().take(Dismissal::REASON_LIMIT - 1).chain(['…']).collect())
}

/// An `older` row has no `integration`, and gets the one that its baked text implies.
pub fn read_row(text: &str, older: bool) -> serde_json::Result<StoreRecord> {
    if !older {
        return serde_json::from_str(text).map(StoreRecord::Row);
    }
    let mut fields: serde_json::Map<String, Value> = serde_json::from_str(text)?;
    fields.insert("integration".to_owned(), json!(Integration::Route));
    let mut row = Row::deserialize(fields)?;
    let legal = Integration::legal(row.verdict, row.native.class, &row.native.markers);
    let wraps = row.baked.native_step && legal.contains(&Integration::Wrap);
    row.integration = if wraps { Integration::Wrap } else { legal[0] };
    Ok(StoreRecord::Row(Box::new(row)))
}

pub fn read_dismissal(text: &str, node: &JsonNode) -> serde_json::Result<StoreRecord> {
    let mut dismissal: Box<Dismissal> = serde_json::from_str(text)?;
    // A `reason` that someone has reworded since is newer than the long one.
    let full = node.text_at(FULL_REASON).filter(|full| abridged(full).as_ref() == Some(&dismissal.reason));
    if let Some(full) = full {
        full.clone_into(&mut dismissal.reason);
    }
    Ok(StoreRecord::Dismissal(dismissal))
}

pub fn dismissal_flaws(dismissal: &Dismissal, node: &JsonNode) -> impl Iterator<Item = EntryFlaw> {
    let detail = || format!("`reason` is longer than {} characters.", Dismissal::REASON_LIMIT);
    let too_long = node.text_at("reason").and_then(abridged).map(|_| EntryFlaw::invalid("reason", detail()));
    too_long.into_iter().chain(shape::impossible_date("date", &dismissal.date))
}
