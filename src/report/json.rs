//! JSON as the Python tools print it, so that their users' scripts and diffs keep working.

use std::fmt::Write;

use serde::Serialize;

/// Two-space indent, keys sorted, only printable ASCII, and a final line feed.
pub fn pretty(report: impl Serialize) -> String {
    let mut value = serde_json::to_value(report).expect("every map in a report has strings for keys");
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
