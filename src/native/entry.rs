//! One name in one lane, as a file holds it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::model::{Source, Version};
use crate::sys::json;

/// One registration of a name. Every field is optional and other tools add their own, so it stays
/// JSON: a value of the wrong type reads as absent, and unknown keys are written back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Registration(pub Map<String, Value>);

impl Registration {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str().filter(|text| !text.is_empty())
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.0.get(key)?.as_bool()
    }

    pub fn list(&self, key: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.0.get(key).into_iter().flat_map(json::strings)
    }

    pub fn aliases(&self) -> impl Iterator<Item = &str> {
        self.list("aliases")
    }

    /// An explicit null means "decided at run time", which the older key must not settle.
    pub fn model_invocable(&self) -> Option<bool> {
        match self.0.get("model_invocable") {
            Some(stated) => stated.as_bool(),
            None => self.flag("disable_model_invocation").map(|disabled| !disabled),
        }
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.0.insert(key.to_owned(), value.into());
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct LaneEntry {
    pub registrations: Vec<Registration>,
    /// Whose words the registrations hold.
    pub source: Source,
    pub last_seen: Option<Version>,
    /// A running build listed it. That says more than `source`, as a build does not describe its tools.
    pub in_roster: bool,
    /// The catalogue's words, where another source has replaced them.
    pub summary: Option<String>,
}

impl LaneEntry {
    pub fn new(source: Source, registration: Registration) -> LaneEntry {
        let registrations = vec![registration];
        LaneEntry { registrations, source, last_seen: None, in_roster: false, summary: None }
    }

    /// An entry that does not say otherwise is from `source`, and was seen in the file's `version`.
    pub fn read(value: Value, source: Source, version: Option<Version>) -> LaneEntry {
        let items = if let Value::Array(items) = value { items } else { vec![value] };
        let mut registrations: Vec<_> = items.into_iter().filter_map(object).map(Registration).collect();
        let mut take = |key: &str| registrations.first_mut()?.0.swap_remove(key);
        let source = take("source").and_then(|named| Source::deserialize(named).ok()).unwrap_or(source);
        let last_seen = take("last_seen").map_or(version, |stated| Version::deserialize(stated).ok());
        let in_roster = take("in_roster") == Some(Value::Bool(true));
        let summary = take("summary").and_then(|summary| String::deserialize(summary).ok());
        LaneEntry { registrations, source, last_seen, in_roster, summary }
    }

    /// `last_seen` is left out where it is the `implied` version.
    pub fn to_json(&self, implied: Option<Version>) -> Value {
        let mut registrations = self.registrations.clone();
        if let Some(first) = registrations.first_mut() {
            first.set("source", self.source.to_string());
            if implied.is_none() || self.last_seen != implied {
                first.set("last_seen", self.last_seen.map(String::from));
            }
            if self.in_roster {
                first.set("in_roster", true);
            }
            if let Some(summary) = &self.summary {
                first.set("summary", summary.as_str());
            }
        }
        if let [only] = &registrations[..] { json!(only) } else { json!(registrations) }
    }

    pub fn description(&self) -> Option<&str> {
        self.registrations.iter().find_map(|each| each.text("description"))
    }

    pub fn first_seen(&self) -> Option<Version> {
        self.registrations.first()?.text("first_seen")?.parse().ok()
    }

    pub fn aliases(&self) -> impl Iterator<Item = &str> {
        self.registrations.iter().flat_map(Registration::aliases)
    }

    pub fn any(&self, flag: &str) -> bool {
        self.registrations.iter().any(|each| each.flag(flag) == Some(true))
    }

    /// A value holds only when all registrations agree on it.
    pub fn agreed<'a, T: PartialEq>(&'a self, read: impl Fn(&'a Registration) -> Option<T>) -> Option<T> {
        let mut values = self.registrations.iter().map(read);
        let first = values.next()??;
        values.all(|other| other.as_ref() == Some(&first)).then_some(first)
    }

    /// The source whose next look would show that this name has gone.
    pub fn witness(&self) -> Source {
        if self.in_roster { Source::Capture } else { self.source }
    }
}

pub fn object(value: Value) -> Option<Map<String, Value>> {
    if let Value::Object(fields) = value { Some(fields) } else { None }
}
