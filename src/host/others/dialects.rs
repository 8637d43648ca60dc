//! The two YAML parsers of these hosts: libyaml in Codex and Copilot, and js-yaml in Gemini and OpenCode.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;
use yaml_serde::Value as Yaml;

use super::table::Frontmatter;
use crate::model::{Document, Flaw, FrontmatterField};
use crate::repo::frontmatter::{Fences, libyaml};

/// The fields as we have parsed them already, where nothing in them could make any host read them otherwise.
pub fn undisputed(document: &Document) -> Option<Frontmatter> {
    let fields = document.strict.as_ref().ok()?;
    let (text, block) = (&document.text, Fences::strict(&document.text).ok()?.yaml);
    let is_plain = is_plain(&text[block.clone()]) && text[block.end..].lines().next() == Some("---");
    let is_typed_alike = |field: &FrontmatterField| match (field.key.as_str(), &field.value) {
        ("name" | "description", Value::String(text)) => !text.starts_with(|c: char| c.is_ascii_digit()),
        ("name" | "description", _) | (_, Value::Null) => false,
        _ => true,
    };
    // libyaml is not given the block's last line end, which a block scalar would keep.
    let ends_open = fields.0.last()?.value.as_str().is_some_and(|last| last.ends_with('\n'));
    let entries = fields.0.iter().map(|field| (field.key.clone(), field.value.clone()));
    (is_plain && !ends_open && fields.0.iter().all(is_typed_alike)).then(|| entries.collect())
}

/// Whether YAML has none of the characters and signs on which parsers differ.
fn is_plain(source: &str) -> bool {
    const SIGNS: [&str; 6] = ["---", "\\u", "<<", "? ", "[!", "[:"];
    let is_disputed = |(at, byte): (usize, u8)| match byte {
        b'-' | b'\\' | b'<' | b'?' | b'[' => SIGNS.iter().any(|sign| source[at..].starts_with(sign)),
        b'!' => source[..at].ends_with(' '),
        b' '..=b'~' | b'\n' => false,
        b'\r' => !source[at..].starts_with("\r\n"),
        _ => source.get(at..).is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'))
        }),
    };
    let is_ordinary = |byte: u8| byte.is_ascii_lowercase() || byte == b' ';
    !source.bytes().enumerate().filter(|&(_, byte)| !is_ordinary(byte)).any(is_disputed)
}

/// The block between two lines that pass `is_fence`, without its last line end.
pub fn block(text: &str, is_fence: fn(&str) -> bool) -> Result<&str, Flaw> {
    let block = &text[Fences::between_lines(text, is_fence)?.yaml];
    Ok(block.strip_suffix("\r\n").or(block.strip_suffix('\n')).unwrap_or(block))
}

pub fn by_libyaml(source: &str) -> Result<Frontmatter, Flaw> {
    libyaml::parse(source).map(top_level)
}

/// js-yaml is replayed by libyaml, to which it is nearer than to YAML 1.2, and the differences are made up here.
pub fn by_js_yaml(source: &str) -> Result<Frontmatter, Flaw> {
    static ONLY_TEXT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\\u[dD][89a-fA-F]..|[\u{85}\u{2028}\u{2029}]"));
    /// What YAML 1.1 takes for a number or a date.
    static TYPED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x-u) ^[-+]? ( 0 | 0[0-7_]+ | 0b[01_]+ | 0x[[:xdigit:]_]+ | (0|[1-9][0-9_]*) (\.[0-9_]*)? ([eE][-+]?\d+)?
            | [1-9][0-9_]* (:[0-5]?[0-9])+ | \d{4}-\d\d-\d\d ) $",
        )
    });
    let is_typed = |written: &str| {
        !written.starts_with(char::is_alphabetic)
            && written.contains(|c: char| c.is_ascii_digit())
            && TYPED.is_match(written)
    };
    let readable = if is_plain(source) { source.into() } else { ONLY_TEXT.replace_all(source, "\u{fffd}") };
    let mut parsed: Yaml = libyaml::parse(&format!("{readable}\n"))?;
    let objection = |cause: String| Flaw::Yaml { line: 2, column: 1, cause };
    if has_tag(&parsed) {
        return Err(objection("a value that starts with `!` is taken for a tag".to_owned()));
    }
    if source.lines().filter(|line| line.trim_end() == "...").count() > 1 {
        return Err(objection("a second document starts here".to_owned()));
    }
    parsed.apply_merge().map_err(|error| objection(error.to_string()))?;
    let mut fields = top_level(parsed);
    for key in ["name", "description"] {
        let written = source.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix(':')?.trim()));
        match (fields.get_mut(key), written) {
            (Some(value), Some(written)) if is_typed(written) && *value == written => *value = 0.into(),
            (Some(value), Some(written))
                if value.is_number() && written.starts_with('0') && !is_typed(written) =>
            {
                *value = written.into();
            }
            _ => {}
        }
    }
    Ok(fields)
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is fixed")
}

fn has_tag(value: &Yaml) -> bool {
    match value {
        Yaml::Tagged(_) => true,
        Yaml::Sequence(items) => items.iter().any(has_tag),
        Yaml::Mapping(members) => members.values().any(has_tag),
        _ => false,
    }
}

/// What is no mapping has no fields.
fn top_level(parsed: Yaml) -> Frontmatter {
    let Yaml::Mapping(members) = parsed else { return Frontmatter::new() };
    let field = |(key, value): (Yaml, Yaml)| {
        let value = if let Yaml::Tagged(tagged) = value { tagged.value } else { value };
        // Only a mapping with keys that JSON cannot have fails, and its content matters to no host.
        let value = serde_json::to_value(value).unwrap_or_else(|_| Frontmatter::new().into());
        Some((key.as_str()?.to_owned(), value))
    };
    members.into_iter().filter_map(field).collect()
}
