//! Adds words to a frontmatter value and takes them out again, keeping every other byte.
//!
//! Each edit is read back before it is returned: the value has to be the one that was meant, every
//! other field has to be as it was, and YAML that was valid has to be valid still. Baked words are only
//! added where they can be taken out again. `None` means that no such edit was found.

use std::ops::Range;

use serde_json::Value;

use super::body::{splice, start_of_line};
use super::clause;
use super::scalar::{Scalar, ScalarStyle, trimmed};
use crate::model::{Document, Reading};
use crate::repo::frontmatter;
use crate::sys::text;
use crate::sys::text_file::{TextFile, line_end};

pub fn reread(document: &Document, text: String) -> Document {
    frontmatter::parse(TextFile { text, encoding: document.encoding })
}

/// The value on one line. A flow list counts as the text that it was typed as.
pub fn value(document: &Document, key: &str) -> String {
    let typed = || Scalar::find(document, key).map(|scalar| document.text[scalar.content].to_owned());
    let value = match document.fields.get(key) {
        Some(Value::Array(_)) => typed(),
        _ => document.fields.text(key),
    };
    text::collapse(&value.unwrap_or_default())
}

/// The key and its value as written; empty when there is no such key.
pub fn entry<'a>(document: &'a Document, key: &str) -> &'a str {
    Scalar::find(document, key).map_or("", |scalar| &document.text[scalar.entry])
}

pub fn style(document: &Document, key: &str) -> Option<ScalarStyle> {
    Scalar::find(document, key).map(|scalar| scalar.style)
}

/// Puts a sentence, given without its full stop, at the end of the value. Where the value ends without one,
/// the stop goes between the two, so that the value can be told from what was added.
pub fn append(document: &Document, key: &str, sentence: &str) -> Option<Document> {
    let before = value(document, key);
    let (lead, words) = match clause::ends_sentence(&before) {
        true => ("", format!("{sentence}.")),
        false => (".", sentence.to_owned()),
    };
    let edited = extend(document, key, lead, &words);
    edited.filter(|edited| is_reversible(document, edited, key, format!("{lead} {words}").trim_start()))
}

/// Puts `lead` straight after the value, and then `words`.
pub fn extend(document: &Document, key: &str, lead: &str, words: &str) -> Option<Document> {
    edit(document, key, &format!("{}{lead} {words}", value(document, key)), |text, scalar| {
        let content = trimmed(text, scalar.content.clone());
        // Where the value has lines of its own, so do the words.
        let indent = &text[start_of_line(text, content.start)..content.start];
        let gap = if indent.trim().is_empty() { [line_end(text), indent].concat() } else { " ".to_owned() };
        Some(splice(text, content.end..content.end, &[lead, &gap, &scalar.style.escape(words)].concat()))
    })
}

/// Whether taking the words out again gives back the bytes of `before`.
fn is_reversible(before: &Document, after: &Document, key: &str, words: &str) -> bool {
    remove(after, key, words).is_some_and(|removed| {
        restore(&removed, key, &text::fingerprint(entry(before, key))).unwrap_or(removed).text == before.text
    })
}

/// Takes out the words and the space after them; at the value's end, the space before. What is left
/// is the author's own, so it need be no more valid than they wrote it.
pub fn remove(document: &Document, key: &str, words: &str) -> Option<Document> {
    let (text, scalar) = (&document.text, Scalar::find(document, key)?);
    let (found, content) = (written(text, &scalar, words)?, trimmed(text, scalar.content));
    let span = match text[found.end..content.end].trim_start().len() {
        0 => content.start + text[content.start..found.start].trim_end().len()..found.end,
        rest => found.start..content.end - rest,
    };
    reading(document, key, &value(document, key).replacen(words, "", 1), splice(text, span, ""))
}

/// Takes back the quotes or the key that an edit added, if that gives the entry with this fingerprint.
pub fn restore(document: &Document, key: &str, original: &str) -> Option<Document> {
    let (text, scalar) = (&document.text, Scalar::find(document, key)?);
    let meant = value(document, key);
    let next_line = scalar.entry.end + text[scalar.entry.end..].find('\n')? + 1;
    let without_key = meant.is_empty().then(|| splice(text, scalar.entry.start..next_line, ""));
    let candidates = [scalar.unquoted(text), without_key].into_iter().flatten();
    let mut faithful = candidates.filter_map(|text| reading(document, key, &meant, text));
    faithful.find(|restored| text::fingerprint(entry(restored, key)) == original)
}

/// Tries the change in the value's own style, and then in quotes.
fn edit(
    document: &Document,
    key: &str,
    meant: &str,
    change: impl Fn(&str, &Scalar) -> Option<String>,
) -> Option<Document> {
    let attempt =
        |base: &Document| checked(document, key, meant, change(&base.text, &Scalar::find(base, key)?)?);
    // Claude Code's second try misreads a quoted value that has anything after it on its line.
    let is_quotable =
        |scalar: &Scalar| document.reading == Reading::Parsed || scalar.content.end == scalar.entry.end;
    attempt(document).or_else(|| {
        let quoted = Scalar::find(document, key).filter(is_quotable)?.quoted(&document.text)?;
        attempt(&reread(document, quoted))
    })
}

/// `text` as a document, if it has the value that was meant and the body that it had.
fn reading(before: &Document, key: &str, meant: &str, text: String) -> Option<Document> {
    let after = reread(before, text);
    (value(&after, key) == text::collapse(meant) && after.body() == before.body()).then_some(after)
}

/// As `reading`, but the other fields must be unchanged too, and the YAML no less valid.
fn checked(before: &Document, key: &str, meant: &str, text: String) -> Option<Document> {
    let after = reading(before, key, meant, text)?;
    let others = |document: &'_ Document| -> Vec<(String, Value)> {
        let fields = document.fields.0.iter().filter(|field| field.key != key);
        fields.map(|field| (field.key.clone(), field.value.clone())).collect()
    };
    let as_valid = (before.strict.is_err() || after.strict.is_ok())
        && (after.reading == before.reading || after.reading == Reading::Parsed);
    (as_valid && others(&after) == others(before)).then_some(after)
}

/// Where these words are in the value, even if a formatter has since wrapped them.
fn written(text: &str, scalar: &Scalar, words: &str) -> Option<Range<usize>> {
    let (content, escaped) = (&text[scalar.content.clone()], scalar.style.escape(words));
    content.match_indices(escaped.split(' ').next()?).find_map(|(at, _)| {
        let rest =
            escaped.split(' ').try_fold(&content[at..], |rest, word| rest.trim_start().strip_prefix(word))?;
        Some(scalar.content.start + at..scalar.content.end - rest.len())
    })
}
