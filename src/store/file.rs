//! What the store and the pairs file share: a top-level object of schema 1, read and written whole.

use std::path::Path;

use serde_json::Value;

use super::error::StoreError;
use super::layout::{self, JsonSequence};
use super::problem::{EntryFlaw, Problem};
use super::tree::{self, JsonNode};
use crate::model::Severity;
use crate::store::rules::INVALID_STORE;
use crate::sys::text_file::{self, Cause};
use crate::sys::{Encoding, ReadError, json};

/// The top level of `text`, cut into members. Their values are valid JSON and not yet read.
pub fn top_level<'a>(path: &Path, text: &'a str) -> Result<JsonSequence<&'a str>, StoreError> {
    let root = JsonSequence::of_members(text, json::parse(path, text)?);
    if tree::repeated(root.items.iter().map(|item| item.key.as_str())).is_some() {
        return Err(unreadable(path, text));
    }
    match root.get("schema").and_then(|schema| schema.parse().ok()) {
        Some(schema @ 2..) => Err(StoreError::Newer { path: path.to_owned(), schema }),
        _ => Ok(root),
    }
}

/// The error for a file in which some part did not read as a `JsonNode`, placed in the whole file.
pub fn unreadable(path: &Path, text: &str) -> StoreError {
    let (line, cause) = match serde_json::from_str::<JsonNode>(text) {
        Err(error) => (error.line(), error.to_string()),
        Ok(_) => (1, "it is nested too deeply".to_owned()),
    };
    ReadError::new(path, Cause::Syntax { format: "JSON", line, cause }).into()
}

/// What is wrong with `schema`, with the `required` array, and with the `optional` ones.
pub fn top_level_flaws(root: &JsonSequence<&str>, required: &str, optional: &[&str]) -> Vec<EntryFlaw> {
    let flaw = |key: &str, wanted: &str| {
        let state = if root.get(key).is_some() { "has to be" } else { "is missing; it has to be" };
        EntryFlaw::new(&INVALID_STORE, key, format!("`{key}` {state} {wanted}."))
    };
    let mut flaws = match root.get("schema").and_then(|text| serde_json::from_str(text).ok()) {
        Some(Value::Number(number)) if number.as_f64() == Some(1.0) => Vec::new(),
        // To Python, `true` equals 1.
        Some(Value::Bool(true)) => vec![flaw("schema", "the number 1").lenient()],
        _ => vec![flaw("schema", "the number 1")],
    };
    let is_array = |key: &str| root.get(key).map(|text| text.starts_with('['));
    flaws.extend((is_array(required) != Some(true)).then(|| flaw(required, "an array")));
    flaws.extend(optional.iter().filter(|key| is_array(key) == Some(false)).map(|key| flaw(key, "an array")));
    flaws
}

/// `flaws` of the top level as problems at their lines.
pub fn top_level_problems(path: &Path, text: &str, flaws: &[EntryFlaw]) -> Vec<Problem> {
    let line = |flaw: &EntryFlaw| 1 + layout::lines_to(text, &flaw.field);
    flaws.iter().map(|flaw| flaw.finding("top level", path, line(flaw)).into()).collect()
}

/// Only the problems that make a file invalid.
pub fn errors(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.retain(|problem| problem.finding.severity == Severity::Error);
    problems
}

/// The bytes of `text`, which was read with this encoding and so can be written in it.
pub fn encode(text: String, encoding: Encoding) -> Vec<u8> {
    match encoding {
        Encoding::Utf8 => text.into_bytes(),
        _ => text_file::encode(&text, encoding).unwrap_or_else(|| text.into_bytes()),
    }
}
