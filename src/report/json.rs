//! JSON as the Python tools print it, so that their users' scripts and diffs keep working.

use std::fmt::Write;

use serde_json::Value;

/// Two-space indent, keys sorted, only printable ASCII, and a final line feed.
pub fn pretty(mut value: Value) -> String {
    value.sort_all_objects();
    let text = format!("{value:#}");
    let mut ascii = String::with_capacity(text.len() + 1);
    for c in text.chars() {
        if c < '\u{7f}' {
            ascii.push(c);
        } else {
            for unit in c.encode_utf16(&mut [0; 2]) {
                let _ = write!(ascii, "\\u{unit:04x}");
            }
        }
    }
    ascii + "\n"
}
