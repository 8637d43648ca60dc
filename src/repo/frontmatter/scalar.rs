//! What one YAML scalar means under the core schema, as JavaScript holds it.

use saphyr_parser::{ScalarStyle, Tag};
use serde_json::{Map, Value};

/// A tag that the text does not fit, or that nobody knows, leaves the text a string.
pub fn resolve(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Value {
    let resolved = match tag {
        None if style == ScalarStyle::Plain => plain(text),
        // These become objects, which is all that matters here.
        Some(tag) if tag.is_yaml_core_schema() && matches!(tag.suffix.as_str(), "binary" | "timestamp") => {
            Some(Value::Object(Map::new()))
        }
        Some(tag) if tag.is_yaml_core_schema() => plain(text).filter(|value| match tag.suffix.as_str() {
            "null" => value.is_null(),
            "bool" => value.is_boolean(),
            "int" => integer(text).is_some(),
            "float" => value.is_number() && integer(text).is_none(),
            _ => false,
        }),
        _ => None,
    };
    resolved.unwrap_or_else(|| Value::String(text.to_owned()))
}

/// `yes` and `1_000` are strings; `true`, `0x1F` and `1.0` are not.
fn plain(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => Some(Value::Bool(false)),
        _ => integer(text).or_else(|| float(text)).map(number),
    }
}

fn integer(text: &str) -> Option<f64> {
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        _ => (text.strip_prefix(['+', '-']).unwrap_or(text), 10),
    };
    let add = |sum: f64, digit: char| Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?));
    let size = digits.chars().try_fold(0.0, add).filter(|_| !digits.is_empty())?;
    Some(if text.starts_with('-') { -size } else { size })
}

fn float(text: &str) -> Option<f64> {
    let is_infinite = matches!(text.strip_prefix(['+', '-']).unwrap_or(text), ".inf" | ".Inf" | ".INF");
    if is_infinite || matches!(text, ".nan" | ".NaN" | ".NAN") {
        return Some(f64::MAX);
    }
    text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)).then(|| text.parse().ok())?
}

/// JavaScript has one kind of number, so `1.0` is `1`. JSON has no infinity, so the largest stands in.
fn number(value: f64) -> Value {
    let whole = value as i64;
    if whole as f64 == value { Value::from(whole) } else { Value::from(value.clamp(f64::MIN, f64::MAX)) }
}
