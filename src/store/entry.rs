//! One element of one of the store's lists: its text, what it says, and what is wrong with it.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use strum::{EnumString, IntoStaticStr, VariantArray};

use super::layout::{self, Written};
use super::row_rules;
use super::shape::{self, Flaw};
use super::tree::Node;
use crate::model::{
    Acceptance, BacklogEntry, Class, ComponentId, Dismissal, Integration, Kind, Pair, Row, Severity,
};
use crate::store::rules;
use crate::sys::text;

const FULL_REASON: &str = "full_reason";

/// A top-level array. The Python tool reads the first two and carries the rest along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum List {
    Rows,
    Dismissals,
    ExtendedRows,
    ExtendedDismissals,
    Accepted,
    /// A second project's ruling under a rule and name, which 0.1.0 would take for a duplicate.
    ExtendedAccepted,
    Backlog,
}

impl List {
    pub fn key(self) -> &'static str {
        self.into()
    }

    pub fn is_shared_with_python(self) -> bool {
        matches!(self, List::Rows | List::Dismissals)
    }

    /// What a message calls one entry.
    pub fn noun(self) -> &'static str {
        match self {
            List::Rows => "row",
            List::Dismissals => "dismissal",
            List::ExtendedRows => "extended row",
            List::ExtendedDismissals => "extended dismissal",
            List::Accepted => "acceptance",
            List::ExtendedAccepted => "extended acceptance",
            List::Backlog => "backlog entry",
        }
    }
}

/// What an entry is about. No two entries share one, and lists are sorted by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key<'a> {
    /// The Python tool's pair key, and then what it leaves out.
    Pair([&'a str; 4], Class, Option<&'a str>),
    /// The rule, the name, and for a private ruling the project.
    Accepted(&'a str, &'a str, Option<&'a str>),
    Backlog(&'a str, &'a str),
}

impl<'a> Key<'a> {
    fn of(native: &'a str, class: Class, component: &'a ComponentId) -> Key<'a> {
        let kind = match component.kind {
            Kind::Skill => "skill",
            Kind::Agent => "agent",
            Kind::Command => "command",
        };
        Key::Pair([native, &component.plugin, &component.name, kind], class, component.path.as_deref())
    }

    pub fn of_pair(pair: &'a Pair) -> Key<'a> {
        Key::of(&pair.native, pair.class, &pair.component)
    }

    pub fn of_acceptance(acceptance: &'a Acceptance) -> Key<'a> {
        let project = acceptance.project.as_ref().map(|project| project.0.as_str());
        Key::Accepted(&acceptance.rule, &acceptance.name, project)
    }

    /// Whether the Python tool or 0.1.0, which know less of a key, would take the two for one.
    pub fn looks_like(self, other: Key) -> bool {
        match (self, other) {
            (Key::Pair(ours, ..), Key::Pair(theirs, ..)) => ours == theirs,
            (Key::Accepted(rule, name, _), Key::Accepted(their_rule, their_name, _)) => {
                (rule, name) == (their_rule, their_name)
            }
            _ => false,
        }
    }

    pub fn in_python(self) -> Option<[&'a str; 4]> {
        if let Key::Pair(key, ..) = self { Some(key) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Record {
    Row(Box<Row>),
    Dismissal(Box<Dismissal>),
    Acceptance(Acceptance),
    Backlog(BacklogEntry),
}

impl Record {
    pub fn key(&self) -> Key<'_> {
        match self {
            Record::Row(row) => Key::of(&row.native.name, row.native.class, &row.component),
            Record::Dismissal(it) => Key::of(&it.native.name, it.native.class, &it.component),
            Record::Acceptance(it) => Key::of_acceptance(it),
            Record::Backlog(it) => Key::Backlog(&it.rule, &it.name),
        }
    }

    pub fn pair(&self) -> Option<Pair> {
        match self {
            Record::Row(row) => Some(row.pair()),
            Record::Dismissal(dismissal) => Some(dismissal.pair()),
            Record::Acceptance(_) | Record::Backlog(_) => None,
        }
    }

    /// The list it goes in, given whether its usual list has an entry that `looks_like` it.
    pub fn home(&self, key_taken: bool) -> List {
        let extended = key_taken || !self.beyond_python().is_empty();
        match self {
            // The Python tool would demand a Boundary section in a file that may be gone.
            Record::Row(row) if extended || row.retired.is_some() => List::ExtendedRows,
            Record::Row(_) => List::Rows,
            Record::Dismissal(_) if extended => List::ExtendedDismissals,
            Record::Dismissal(_) => List::Dismissals,
            Record::Acceptance(_) if extended => List::ExtendedAccepted,
            Record::Acceptance(_) => List::Accepted,
            Record::Backlog(_) => List::Backlog,
        }
    }

    pub fn to_json(&self) -> Value {
        match self {
            Record::Row(row) => json!(row),
            Record::Dismissal(dismissal) => {
                let mut value = json!(dismissal);
                if let Some(short) = abridged(&dismissal.reason) {
                    value[FULL_REASON] = std::mem::replace(&mut value["reason"], short.into());
                }
                value
            }
            Record::Acceptance(acceptance) => json!(acceptance),
            Record::Backlog(entry) => json!(entry),
        }
    }

    fn beyond_python(&self) -> Vec<Flaw> {
        match self {
            Record::Row(row) => beyond_python(&row.component),
            Record::Dismissal(dismissal) => {
                let mut flaws = beyond_python(&dismissal.component);
                if !text::is_segment(&dismissal.native.name.replace([':', ' '], "-")) {
                    let detail =
                        "`native.name` may hold only letters, digits, spaces and `._:-` in this list.";
                    flaws.push(Flaw::new(&rules::INVALID_ENTRY, "native.name", detail));
                }
                flaws
            }
            Record::Acceptance(_) | Record::Backlog(_) => Vec::new(),
        }
    }
}

/// What keeps the Python tool from reading this component.
pub fn beyond_python(component: &ComponentId) -> Vec<Flaw> {
    let segment = "only letters, digits and `._-`, and start with a letter or digit,";
    let limits = [
        ("component.plugin", text::is_segment(&component.plugin), segment),
        ("component.skill", text::is_segment(&component.name), segment),
        ("component.kind", component.kind != Kind::Command, "only `skill` or `agent`"),
    ];
    let flaw = |(field, _, limit)| {
        Flaw::new(&rules::INVALID_ENTRY, field, format!("`{field}` may hold {limit} in this list."))
    };
    limits.into_iter().filter(|&(_, kept, _)| !kept).map(flaw).collect()
}

/// A dismissal's reason cut to fit the Python tool, if it needs that.
fn abridged(reason: &str) -> Option<String> {
    reason.chars().nth(Dismissal::REASON_LIMIT)?;
    Some(reason.chars().take(Dismissal::REASON_LIMIT - 1).chain(['…']).collect())
}

#[derive(Debug)]
pub struct Entry {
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
            List::Rows | List::ExtendedRows => (&shape::ROW, read_row(&text, older)),
            List::Dismissals | List::ExtendedDismissals => (&shape::DISMISSAL, read_dismissal(&text, &node)),
            List::Accepted | List::ExtendedAccepted => {
                (&shape::ACCEPTANCE, serde_json::from_str(&text).map(Record::Acceptance))
            }
            List::Backlog => (&shape::BACKLOG_ENTRY, serde_json::from_str(&text).map(Record::Backlog)),
        };
        let mut flaws = shape.flaws(&node);
        match &record {
            Ok(Record::Row(row)) => flaws.extend(row_rules::flaws(row, older)),
            Ok(Record::Dismissal(dismissal)) => flaws.extend(dismissal_flaws(dismissal, &node)),
            Err(error) if flaws.iter().all(|flaw| flaw.severity != Severity::Error) => {
                flaws.push(Flaw::new(&rules::INVALID_ENTRY, "", format!("It has {error} of the entry.")));
            }
            _ => {}
        }
        let record = record.ok();
        flaws.extend(record.iter().filter(|_| list.is_shared_with_python()).flat_map(Record::beyond_python));
        Ok(Entry {
            line_breaks: layout::line_breaks(&text),
            subject: subject(&node),
            record,
            older,
            flaws,
            text,
        })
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

impl Written for Arc<Entry> {
    fn write_to(&self, out: &mut String) {
        out.push_str(&self.text);
    }
}

fn read_row(text: &str, older: bool) -> serde_json::Result<Record> {
    if !older {
        return serde_json::from_str(text).map(Record::Row);
    }
    let mut fields: serde_json::Map<String, Value> = serde_json::from_str(text)?;
    fields.insert("integration".to_owned(), json!(Integration::Route));
    let mut row = Row::deserialize(fields)?;
    let legal = Integration::legal(row.verdict, row.native.class, &row.native.markers);
    let wraps = row.baked.native_step && legal.contains(&Integration::Wrap);
    row.integration = if wraps { Integration::Wrap } else { legal[0] };
    Ok(Record::Row(Box::new(row)))
}

fn read_dismissal(text: &str, node: &Node) -> serde_json::Result<Record> {
    let mut dismissal: Box<Dismissal> = serde_json::from_str(text)?;
    // A `reason` that someone has reworded since is newer than the long one.
    let full = node.text_at(FULL_REASON).filter(|full| abridged(full).as_ref() == Some(&dismissal.reason));
    if let Some(full) = full {
        full.clone_into(&mut dismissal.reason);
    }
    Ok(Record::Dismissal(dismissal))
}

fn dismissal_flaws(dismissal: &Dismissal, node: &Node) -> impl Iterator<Item = Flaw> {
    let too_long = node.text_at("reason").and_then(abridged).map(|_| {
        let detail = format!("`reason` is longer than {} characters.", Dismissal::REASON_LIMIT);
        Flaw::new(&rules::INVALID_ENTRY, "reason", detail)
    });
    too_long.into_iter().chain(shape::impossible_date("date", &dismissal.date))
}

pub fn subject(node: &Node) -> String {
    let part = |path| node.text_at(path).unwrap_or("?");
    match node.text_at("rule") {
        Some(rule) if node.get("native").is_none() => format!("{rule}: {}", part("name")),
        _ => format!("{} -> {}:{}", part("native.name"), part("component.plugin"), part("component.skill")),
    }
}
