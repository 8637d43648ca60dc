//! The Python tool's description reader. It is not YAML, but stored fingerprints hash its output.

use crate::model::Document;
use crate::sys::{Encoding, text};

pub fn description(document: &Document) -> String {
    let head = document.text.strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    head.map_or_else(String::new, |(block, _)| from_block(&block.replace("\r\n", "\n").replace('\r', "\n")))
}

/// Every fingerprint that the Python tool may have stored for this text.
pub fn fingerprints(document: &Document) -> Vec<String> {
    let mut all = vec![text::fingerprint(&description(document))];
    // It sees no frontmatter behind a byte-order mark.
    if document.encoding == Encoding::Utf8Bom {
        all.push(text::fingerprint(""));
    }
    all
}

fn from_block(block: &str) -> String {
    let mut lines = block.split('\n');
    let first = lines
        .find_map(|line| line.strip_prefix("description")?.trim_start_matches([' ', '\t']).strip_prefix(':'));
    let Some(first) = first.map(str::trim) else { return String::new() };

    let mut pieces = Vec::new();
    match first.chars().next() {
        Some(quote @ ('"' | '\'')) => {
            for line in std::iter::once(&first[1..]).chain(lines.map(str::trim)) {
                pieces.push(line.strip_suffix(quote).unwrap_or(line));
                if line.ends_with(quote) {
                    break;
                }
            }
        }
        start => {
            if !matches!(start, Some('|' | '>')) {
                pieces.push(first);
            }
            pieces.extend(lines.take_while(|line| line.chars().next().is_none_or(char::is_whitespace)));
        }
    }
    text::collapse(&pieces.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_hashed_as_typed() {
        let read = from_block("\ndescription: \"Say \\\"snip\\\" to prune\"");
        assert_eq!(text::fingerprint(&read), "19ef95049e8aaecffe25dd2c3f1d63d1");
    }

    #[test]
    fn a_block_scalar_ends_at_the_next_key() {
        assert_eq!(from_block("\ndescription: >-\n  one\n\n  two\nname: x"), "one two");
    }
}
