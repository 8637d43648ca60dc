//! Text: the fingerprints that stored formats depend on, safe display, and counts and lists for sentences.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};

/// Joins the words of `text` with single spaces.
pub fn collapse(text: &str) -> String {
    // Python also splits on U+001C to U+001F, and stored fingerprints depend on it.
    let is_space = |c: char| c.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&c);
    if is_collapsed(text) {
        return text.to_owned();
    }
    text.split(is_space).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// True for most text, and much quicker to tell than its words are to join.
fn is_collapsed(text: &str) -> bool {
    is_printable_ascii(text) && !text.starts_with(' ') && !text.ends_with(' ') && !text.contains("  ")
}

fn is_printable_ascii(text: &str) -> bool {
    // Without an early exit the loop is vectorised.
    text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'))
}

/// `str::contains`, several times as fast on the text of a whole file.
pub fn holds(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// The line, from 1, that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The SHA-256 of `bytes` in lowercase hex.
pub fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().fold(String::with_capacity(64), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}

/// Identifies a text by its words, whatever their spacing: 32 hex digits.
pub fn fingerprint(text: &str) -> String {
    let mut hex = digest(collapse(text).as_bytes());
    hex.truncate(32);
    hex
}

/// `text` without anything that could steer a terminal. Line feeds stay; a tab becomes a space.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        (c.is_control() && c != '\n') || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if is_printable_ascii(text) || !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    text.chars()
        .filter_map(|c| match c {
            '\t' => Some(' '),
            '\r' => None,
            c if steers(c) => Some(char::REPLACEMENT_CHARACTER),
            c => Some(c),
        })
        .collect()
}

/// `text` as one printable line.
pub fn one_line(text: &str) -> String {
    if is_collapsed(text) { text.to_owned() } else { printable(&collapse(text)).into_owned() }
}

/// Whether `name` can stand as a plugin or skill name in the Python tool's store.
pub fn is_segment(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-'))
}

/// A count with its noun: `1 skill`, `2 skills`, `3 copies`.
pub fn count(n: usize, noun: &str) -> String {
    match noun.strip_suffix('y') {
        _ if n == 1 => format!("1 {noun}"),
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{n} {stem}ies"),
        _ => format!("{n} {noun}s"),
    }
}

/// The `count` of each noun that there is any of.
pub fn counts<'a>(nouns: impl IntoIterator<Item = (usize, &'a str)>) -> Vec<String> {
    nouns.into_iter().filter(|&(n, _)| n > 0).map(|(n, noun)| count(n, noun)).collect()
}

/// `38,000`.
pub fn thousands(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", thousands(number / 1000), number % 1000)
    }
}

/// `a, b and c`. Past `most` items, `a, b and 12 more`.
pub fn list_first<T: ToString>(most: usize, items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    shown.extend(Some(items.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// As many items as a sentence can carry.
pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    list_first(8, items)
}

/// The same with each name in backticks.
pub fn quoted<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    list(names.into_iter().map(|name| format!("`{}`", name.as_ref())))
}

/// `texts` in their order, each once.
pub fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = FxHashSet::default();
    texts.filter(|&text| seen.insert(text)).map(str::to_owned).collect()
}

/// `sentence` with a capital at its start.
pub fn capitalised(sentence: &str) -> String {
    let mut chars = sentence.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// The last part of a path; empty where it has none.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A path with forward slashes, so that stores and reports are the same on every platform.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fingerprints_match_the_python_tools() {
        assert_eq!(fingerprint(""), "e3b0c44298fc1c149afbf4c8996fb924");
        assert_eq!(fingerprint(" Trim\u{1c}dead\n branches"), "f73f819a51d4c6238c075472dfca9b31");
    }

    #[test]
    fn escape_sequences_lose_their_effect() {
        assert_eq!(printable("a\u{1b}[2J\tb\r\n\u{202e}"), "a\u{fffd}[2J b\n\u{fffd}");
    }
}
