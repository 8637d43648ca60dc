//! Edits that make a file's frontmatter readable by every host, and change nothing that it says.

use serde_json::Value;
use strum::VariantArray;

use super::body::splice;
use super::frontmatter::reread;
use super::scalar::Scalar;
use crate::host::others;
use crate::model::{Document, Flaw, FrontmatterField, Host, Kind, Reading};
use crate::repo::frontmatter::{self, Fences};
use crate::sys::Encoding;
use crate::sys::text_file::TextFile;

/// Whatever these hold, their author meant text.
const TEXT_KEYS: [&str; 6] =
    ["name", "description", "when_to_use", "argument-hint", "compatibility", "license"];
/// Of those, the keys for which a host wants a string.
const CHECKED_TEXT_KEYS: [&str; 3] = ["name", "description", "argument-hint"];
const FLAG_KEYS: [&str; 2] = ["user-invocable", "disable-model-invocation"];

/// The file in plain UTF-8, with a bare opening fence, loose values quoted and flags spelled `true` or `false`.
/// No line moves. `None` unless some host then gets further with it, and none loses anything.
pub fn mended(before: &Document, kind: Kind) -> Option<Document> {
    if before.encoding == Encoding::Invalid {
        return None;
    }
    let opening = before.text.strip_prefix("---").map(|rest| rest.trim_start_matches([' ', '\t']));
    let text = opening
        .filter(|rest| rest.starts_with(['\r', '\n']))
        .map_or(before.text.clone(), |rest| format!("---{rest}"));
    let mut document = frontmatter::parse(TextFile { text, encoding: Encoding::Utf8 });
    if matches!(document.strict, Err(Flaw::Yaml { .. })) {
        document = with_loose_values_quoted(&document)?;
    }
    document.strict.as_ref().ok()?;
    let mut retyped = Vec::new();
    for key in CHECKED_TEXT_KEYS.into_iter().chain(FLAG_KEYS) {
        if let Some(text) = with_type_corrected(&document, key) {
            document = reread(&document, text);
            retyped.push(key);
        }
    }
    let is_kept = |key: &str| retyped.contains(&key) || before.fields.get(key) == document.fields.get(key);
    let means_the_same =
        before.fields.0.iter().all(|field| is_kept(&field.key)) && document.body() == before.body();
    (means_the_same && document.strict.is_ok() && is_better(before, &document, kind)).then_some(document)
}

/// The values that were `mended`, as a person would make the same edits. `None` where none was.
pub fn rewritten_lines(before: &Document, mended: &Document) -> Option<String> {
    const LONGEST_QUOTED: usize = 80;
    let (old, new) = (Vec::from_iter(before.text.lines()), Vec::from_iter(mended.text.lines()));
    let changed = mended.fields.0.iter().filter(|field| old.get(field.line - 1) != new.get(field.line - 1));
    let edits = changed.filter_map(|FrontmatterField { key, value, line }| {
        let written = new.get(line - 1)?;
        let is_short =
            written.len() <= LONGEST_QUOTED && !written.contains('`') && written.ends_with(['"', '\'']);
        Some(match value {
            Value::Bool(_) => format!("Write line {line} as `{key}: {value}`."),
            _ if is_short => format!("Quote the value on line {line}: `{written}`."),
            _ => format!("Quote the value of `{key}`."),
        })
    });
    Some(Vec::from_iter(edits).join(" ")).filter(|edits| !edits.is_empty())
}

fn with_loose_values_quoted(document: &Document) -> Option<Document> {
    let block = Fences::strict(&document.text).ok()?.yaml;
    let (yaml, mut text) = (&document.text[..block.end], document.text.clone());
    let starts = yaml.match_indices('\n').map(|(at, _)| at + 1);
    let starts: Vec<usize> =
        starts.filter(|&at| yaml[at..].starts_with(|c: char| c.is_ascii_alphabetic())).collect();
    let mut pieces = Vec::new();
    for scalar in starts.into_iter().filter_map(|start| Scalar::as_typed(yaml, start)) {
        let (entry, value) = (&yaml[scalar.entry.clone()], &yaml[scalar.content.clone()]);
        let (key, rest) = entry.split_once(':')?;
        let alone =
            frontmatter::parse(TextFile { text: format!("---\n{entry}\n---\n"), encoding: Encoding::Utf8 });
        let is_in_quotes =
            ['"', '\''].iter().any(|&quote| value.starts_with(quote) && value.ends_with(quote));
        let starts_on_its_line = rest.lines().next().is_some_and(|line| !line.trim().is_empty());
        // Where Claude Code recovers a value as text, that is what its author has been relying on.
        let is_text = TEXT_KEYS.contains(&key) || document.reading == Reading::Recovered;
        if alone.strict.is_err()
            && is_text
            && starts_on_its_line
            && !is_in_quotes
            && !value.starts_with(['|', '>'])
        {
            let own = Scalar { entry: 0..value.len(), content: 0..value.len(), ..scalar.clone() };
            pieces.push((scalar.content, own.quoted(value)?));
        }
    }
    pieces.into_iter().rev().for_each(|(span, quoted)| text.replace_range(span, &quoted));
    Some(reread(document, text))
}

fn with_type_corrected(document: &Document, key: &str) -> Option<String> {
    let (value, text) = (document.fields.get(key)?, &document.text);
    let scalar = Scalar::find(document, key).filter(|scalar| !text[scalar.entry.clone()].contains('\n'))?;
    match value {
        Value::Null | Value::Bool(_) if FLAG_KEYS.contains(&key) => None,
        _ if FLAG_KEYS.contains(&key) => {
            let is_quoted = usize::from(text[..scalar.content.start].ends_with(['"', '\'']));
            let span = scalar.content.start - is_quoted..scalar.content.end + is_quoted;
            Some(splice(text, span, &document.fields.flag(key)?.to_string()))
        }
        Value::Null | Value::String(_) => None,
        _ => scalar.quoted(text),
    }
}

fn is_better(before: &Document, after: &Document, kind: Kind) -> bool {
    let verdict = |host, document| others::judge(others::table(host), document, kind, "skill");
    let mut gains = before.strict.is_err();
    for &host in Host::VARIANTS {
        match (verdict(host, before), verdict(host, after)) {
            (Ok(was), Ok(is)) if was.name == is.name => {}
            (Ok(_), _) => return false,
            (Err(was), is) => gains |= is.err().is_none_or(|is| is.cause.code() != was.cause.code()),
        }
    }
    gains
}
