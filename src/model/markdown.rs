//! Keeps untrusted text as text when it is written into Markdown.

use crate::sys::text;

/// A table cell, escaped as the Python tool does it.
pub fn cell(raw: &str) -> String {
    let line = raw.replace(['\r', '\n', '\u{2028}', '\u{2029}'], " ");
    escape(text::printable(&line).trim(), &['\\', '`', '<', '>', '[', ']', '|'])
}

/// One line of prose with no links, tags or emphasis. Code spans survive.
pub fn prose(raw: &str) -> String {
    let line = text::one_line(raw);
    let parts: Vec<&str> = line.split('`').collect();
    if parts.len().is_multiple_of(2) || line.contains("``") {
        return escape(&line, &['\\', '`', '<', '>', '[', ']', '*']);
    }
    let outside_code = |(index, part): (usize, &&str)| match index % 2 {
        0 => escape(part, &['\\', '<', '>', '[', ']', '*']),
        _ => (*part).to_owned(),
    };
    parts.iter().enumerate().map(outside_code).collect::<Vec<_>>().join("`")
}

/// A code span that nothing in `raw` can close.
pub fn code(raw: &str) -> String {
    let line = text::one_line(raw);
    let longest_run = line.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{pad}{line}{pad}{fence}")
}

fn escape(text: &str, special: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if special.contains(&c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}
