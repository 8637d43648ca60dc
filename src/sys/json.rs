//! The one JSON reader. `serde_json` itself refuses nesting past 128 levels.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::error::Category;

use super::limits;
use super::text_file::{self, Cause, ReadError};

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T, ReadError> {
    parse(path, text_file::read(path, limits::JSON_BYTES)?.exact(path)?)
}

/// `None` when there is no such file.
pub fn read_optional<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, ReadError> {
    text_file::optional(read(path))
}

/// For settings in which comments and trailing commas are allowed. A missing file is `Null`.
pub fn read_with_comments(path: &Path) -> Result<Value, ReadError> {
    let Some(file) = text_file::optional(text_file::read(path, limits::JSON_BYTES))? else {
        return Ok(Value::Null);
    };
    jsonc_parser::parse_to_serde_value(file.exact(path)?, &Default::default()).map_err(|error| {
        ReadError::new(
            path,
            text_file::syntax_cause(&file.text, "JSON", error.line_display(), error.to_string()),
        )
    })
}

/// Parses `text`, which was read from `path`.
pub fn parse<'a, T: Deserialize<'a>>(path: &Path, text: &'a str) -> Result<T, ReadError> {
    serde_json::from_str(text).map_err(|error| {
        let cause = match error.classify() {
            Category::Data => Cause::Shape(format!("{error}; correct that value")),
            Category::Eof if text.trim().is_empty() => {
                Cause::Syntax { format: "JSON", line: 1, cause: "the file is empty".into() }
            }
            _ => text_file::syntax_cause(text, "JSON", error.line(), error.to_string()),
        };
        ReadError::new(path, cause)
    })
}

/// The items of a list. Any other value has none.
pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The items of a list that are strings. Any other value has none.
pub fn strings(list: &Value) -> impl Iterator<Item = &str> {
    items(list).filter_map(Value::as_str)
}

/// The items of a list. Any other value stands for a list of itself.
pub fn one_or_many(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// A string, or the items of a list of nothing but strings. Any other value has none.
pub fn only_strings(value: &Value) -> Vec<&str> {
    one_or_many(value).iter().map(Value::as_str).collect::<Option<_>>().unwrap_or_default()
}
