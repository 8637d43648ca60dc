//! What each kind of entry has to look like, checked so that every flaw is found in one pass.

use std::fmt::Display;
use std::str::FromStr;

use strum::VariantArray;

use self::JsonShape::{Any, Filled, Flag, List, Object, Text};
use self::Need::{Optional, Required};
use super::problem::EntryFlaw;
use super::tree::JsonNode;
use crate::model::{Class, Decision, Integration, Kind, Marker, ObservationClass, Verdict, Version};
use crate::store::rules;

pub enum JsonShape {
    Any,
    Flag,
    /// The function says what the string should have been.
    Text(fn(&str) -> Result<(), String>),
    List(&'static JsonShape),
    /// A list with at least one item.
    Filled(&'static JsonShape),
    Object(&'static [(&'static str, Need, JsonShape)]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Required,
    Optional,
}

const NAME: JsonShape = Text(|text| want(!text.is_empty(), "some text"));
const PROSE: JsonShape = Text(|text| want(!text.trim().is_empty(), "some text that is not blank"));
const DATE: JsonShape = Text(|text| want(looks_like_date(text), "a date, as in 2026-03-02"));
const VERSION: JsonShape = Text(|text| {
    let bare = text.chars().all(|c| c.is_ascii_digit() || c == '.');
    want(bare && text.parse::<Version>().is_ok(), "a version with no `v`, as in 2.1.358")
});
const FINGERPRINT: JsonShape = Text(|text| want(text.len() == 32 && is_hex(text), "32 lowercase hex digits"));
const FINGERPRINTS: JsonShape =
    Object(&[("native", Required, FINGERPRINT), ("component", Required, FINGERPRINT)]);
const MARKERS: JsonShape = List(&Text(one_of::<Marker>));
const SURFACE: JsonShape = Object(&[("name", Required, NAME), ("class", Required, Text(one_of::<Class>))]);
const ROW_SURFACE: JsonShape = Object(&[
    ("name", Required, NAME),
    ("class", Required, Text(one_of::<Class>)),
    ("markers", Optional, MARKERS),
    ("docs_markers", Optional, MARKERS),
]);
const OBSERVATION: JsonShape = Object(&[
    ("class", Required, Text(one_of::<ObservationClass>)),
    ("detail", Required, NAME),
    ("date", Required, DATE),
]);
const BAKED: JsonShape = Object(&[
    ("description_phrase", Required, Flag),
    ("boundary_section", Required, Flag),
    ("native_step", Optional, Flag),
    ("suggest_sentence", Optional, Flag),
]);

macro_rules! component {
    ($kind:expr) => {
        Object(&[
            ("plugin", Required, NAME),
            ("skill", Required, NAME),
            ("kind", $kind, Text(one_of::<Kind>)),
            ("path", Optional, NAME),
        ])
    };
}

/// Older stores have no `kind`, no `integration` and only the first two baked flags.
pub const ROW: JsonShape = Object(&[
    ("native", Required, ROW_SURFACE),
    ("component", Required, component!(Optional)),
    ("verdict", Required, Text(one_of::<Verdict>)),
    ("reason", Required, PROSE),
    ("integration", Optional, Text(one_of::<Integration>)),
    ("evidence", Required, Filled(&PROSE)),
    ("observation", Required, OBSERVATION),
    ("recheck", Required, Object(&[("trigger", Required, PROSE), ("verified", Required, DATE)])),
    ("baked", Required, BAKED),
    ("budget_caveat", Required, Flag),
    ("evidence_record", Optional, Any),
    ("routing", Optional, Any),
    ("ruled_on", Optional, Any),
    ("baked_text", Optional, Any),
    ("no_bake", Optional, Flag),
    ("retired", Optional, Any),
]);

pub const DISMISSAL: JsonShape = Object(&[
    ("native", Required, SURFACE),
    ("component", Required, component!(Required)),
    ("reason", Required, PROSE),
    ("as_of", Required, VERSION),
    ("date", Required, DATE),
    ("fingerprint", Required, FINGERPRINTS),
    ("ruled_on", Optional, Any),
    ("full_reason", Optional, Any),
]);

pub const ACCEPTANCE: JsonShape = Object(&[
    ("rule", Required, NAME),
    ("name", Required, NAME),
    ("project", Optional, NAME),
    ("decision", Required, Text(one_of::<Decision>)),
    ("reason", Required, PROSE),
    ("trigger", Optional, PROSE),
    ("date", Required, DATE),
    ("fingerprint", Required, FINGERPRINT),
    ("gist", Optional, FINGERPRINT),
    ("members", Optional, List(&FINGERPRINT)),
]);

pub const BACKLOG_ENTRY: JsonShape = Object(&[("rule", Required, NAME), ("name", Required, NAME)]);

pub const SEED: JsonShape =
    Object(&[("native", Required, SURFACE), ("component", Required, component!(Optional))]);

impl JsonShape {
    pub fn flaws(&self, node: &JsonNode) -> Vec<EntryFlaw> {
        let mut flaws = Vec::new();
        self.check(node, &mut Vec::new(), &mut flaws);
        flaws
    }

    fn check(&self, node: &JsonNode, path: &mut Vec<&'static str>, flaws: &mut Vec<EntryFlaw>) {
        let (found, wanted) = match (self, node) {
            (Any, _) | (Flag, JsonNode::Flag) => return,
            (Text(test), JsonNode::Text(text)) => match test(text) {
                Ok(()) => return,
                Err(wanted) => (format!("{text:?}"), wanted),
            },
            (Filled(_), JsonNode::List(items)) if items.is_empty() => {
                ("empty".into(), "at least one item".into())
            }
            (List(shape) | Filled(shape), JsonNode::List(items)) => {
                return items.iter().for_each(|item| shape.check(item, path, flaws));
            }
            (Object(fields), JsonNode::Object(_)) => return check_fields(fields, node, path, flaws),
            (Flag, _) => (node.noun().into(), "true or false".into()),
            (Text(_), _) => (node.noun().into(), "a string".into()),
            (List(_) | Filled(_), _) => (node.noun().into(), "an array".into()),
            (Object(_), _) => (node.noun().into(), "an object".into()),
        };
        let field = path.join(".");
        let subject = if path.is_empty() { "The entry is".to_owned() } else { format!("`{field}` holds") };
        flaws.push(EntryFlaw::invalid(&field, format!("{subject} {found}; it needs {wanted}.")));
    }
}

fn check_fields(
    fields: &'static [(&'static str, Need, JsonShape)],
    object: &JsonNode,
    path: &mut Vec<&'static str>,
    flaws: &mut Vec<EntryFlaw>,
) {
    let JsonNode::Object(members) = object else { return };
    let is_known = |key: &str| fields.iter().any(|(known, ..)| *known == key);
    let unknown: Vec<&str> =
        members.iter().map(|(key, _)| key.as_ref()).filter(|key| !is_known(key)).collect();
    for (key, need, shape) in fields {
        path.push(key);
        match (object.get(key), need) {
            (Some(value), _) => shape.check(value, path, flaws),
            (None, Required) => {
                let field = path.join(".");
                flaws.push(EntryFlaw::invalid(&field, format!("`{field}` is missing.")));
            }
            (None, Optional) => flaws.extend(misspelling(key, &unknown, &path[..path.len() - 1])),
        }
        path.pop();
    }
}

/// A flaw if one of the `unknown` keys in the object at `path` looks like a try at the absent `key`.
pub fn misspelling(key: &str, unknown: &[&str], path: &[&str]) -> Option<EntryFlaw> {
    if unknown.is_empty() {
        return None;
    }
    let written = *similar::get_close_matches(key, unknown, 1, 0.8).first()?;
    let field = [path, &[written]].concat().join(".");
    Some(EntryFlaw::new(&rules::MISSPELT_KEY, &field, format!("`{field}` is ignored; was `{key}` meant?")))
}

fn want(holds: bool, wanted: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(wanted.to_owned()) }
}

fn one_of<T: FromStr + VariantArray + Display>(text: &str) -> Result<(), String> {
    text.parse::<T>().map(drop).map_err(|_| {
        format!("one of {}", T::VARIANTS.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
    })
}

pub fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// Whether `text` has the form of a date. The Python tool asks no more.
fn looks_like_date(text: &str) -> bool {
    text.split('-').map(str::len).eq([4, 2, 2]) && text.chars().all(|c| c.is_ascii_digit() || c == '-')
}

/// A flaw if `text` has the form of a date and is in no calendar.
pub fn impossible_date(field: &str, text: &str) -> Option<EntryFlaw> {
    (looks_like_date(text) && text.parse::<jiff::civil::Date>().is_err()).then(|| {
        EntryFlaw::new(&rules::IMPOSSIBLE_DATE, field, format!("`{field}` is {text}, which is no day."))
    })
}
