//! Changes one member of one setting in a JSON text. Of a repeated key, the last is the one that counts.

use serde_json::{Value, json};

use crate::store::{JsonSequence, JsonStyle};

/// `text` with `key` of the object `section` set to `value`, or taken out along with a section that it
/// leaves empty. Every other byte stays. Text that holds no such objects comes back as it is.
pub fn changed(text: &str, section: &str, key: &str, value: Option<&Value>) -> String {
    let Ok(mut top) = JsonSequence::object(text).map(JsonSequence::owned) else { return text.to_owned() };
    let is_one_line = |text: &str| !text.trim().contains(['\r', '\n']);
    let style = if is_one_line(text) { JsonStyle::one_line() } else { JsonStyle::of(text) };
    let Some(at) = top.items.iter().rposition(|item| item.key == section) else {
        if let Some(value) = value {
            top.insert(top.items.len(), section, style.write(&json!({ key: value }), 1), &style, 0);
        }
        return top.to_string();
    };
    let written = &top.items[at].value;
    let Ok(mut members) = JsonSequence::object(written).map(JsonSequence::owned) else {
        return text.to_owned();
    };
    let style = if is_one_line(written) && !members.items.is_empty() { JsonStyle::one_line() } else { style };
    match (value, members.items.iter().rposition(|item| item.key == key)) {
        (Some(value), Some(index)) => members.items[index].value = value.to_string(),
        (Some(value), None) => members.insert(members.items.len(), key, value.to_string(), &style, 1),
        (None, _) => members.retain(|item| item.key != key),
    }
    top.items[at].value = members.to_string();
    // An earlier section of the same name would come into force if this one went.
    if members.items.is_empty() && !top.items[..at].iter().any(|item| item.key == section) {
        top.retain(|item| item.key != section);
    }
    top.to_string()
}
