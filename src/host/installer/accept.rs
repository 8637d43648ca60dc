//! Which files the installer takes, and under what name.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::model::{Document, Explained, Facts, Fields, Flaw};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Rejection {
    #[error("{0}")]
    Unreadable(Explained),
    #[error(transparent)]
    Flawed(Flaw),
    #[error("the frontmatter has no `{0}`")]
    Missing(&'static str),
    #[error("`{0}` is not a string")]
    NotText(&'static str),
    #[error("it is marked `metadata.internal`")]
    Internal,
}

impl Rejection {
    pub fn facts(&self) -> Facts {
        match self {
            Rejection::Unreadable(cause) => cause.facts.clone(),
            Rejection::Flawed(flaw) => flaw.facts(),
            Rejection::Missing(key) => Facts::of(["missing", key]),
            Rejection::NotText(key) => Facts::of(["not-text", key]),
            Rejection::Internal => Facts::of(["internal"]),
        }
    }
}

/// The name under which the installer would offer this file.
pub fn judge(document: &Document) -> Result<String, Rejection> {
    let fields = document.strict.as_ref().map_err(|flaw| Rejection::Flawed(flaw.clone()))?;
    let name = required(fields, "name")?;
    required(fields, "description")?;
    if fields.get("metadata").is_some_and(|metadata| metadata["internal"] == true) {
        return Err(Rejection::Internal);
    }
    Ok(clean(name))
}

fn required<'a>(fields: &'a Fields, key: &'static str) -> Result<&'a str, Rejection> {
    match fields.get(key) {
        Some(Value::String(text)) if !text.is_empty() => Ok(text),
        None | Some(Value::Null | Value::String(_)) => Err(Rejection::Missing(key)),
        Some(_) => Err(Rejection::NotText(key)),
    }
}

/// A name without escape sequences, control characters or line breaks.
fn clean(name: &str) -> String {
    // One after another, since removing one sequence can complete the next.
    static REMOVED: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let patterns = [
            r"(?s)\x1b\].*?(\x07|\x1b\\)",
            r"(?s)\x1b[P^_].*?\x1b\\",
            r"\x1b\[[0-?]*[ -/]*[@-~]",
            r"\x1b[ -~]",
            r"[\p{Cc}--\t\n\x1b]",
        ];
        patterns.into_iter().map(|pattern| Regex::new(pattern).expect("the pattern is fixed")).collect()
    });
    if !name.contains(char::is_control) {
        return name.trim_matches(is_space).to_owned();
    }
    let plain =
        REMOVED.iter().fold(name.to_owned(), |name, pattern| pattern.replace_all(&name, "").into_owned());
    squeeze(&plain, |c| c == '\n', ' ').trim_matches(is_space).to_owned()
}

/// White space as JavaScript counts it.
pub(super) fn is_space(c: char) -> bool {
    (c.is_whitespace() && c != '\u{85}') || c == '\u{feff}'
}

/// `text` with each run of unwanted characters replaced by one `filler`.
pub(super) fn squeeze(text: &str, unwanted: impl Fn(char) -> bool, filler: char) -> String {
    let mut marked: Vec<Option<char>> = text.chars().map(|c| (!unwanted(c)).then_some(c)).collect();
    marked.dedup_by(|a, b| a.is_none() && b.is_none());
    marked.into_iter().map(|c| c.unwrap_or(filler)).collect()
}

/// The folder that a skill of this name is installed into.
pub fn install_folder(name: &str) -> String {
    let slug = squeeze(&name.to_lowercase(), |c| !matches!(c, 'a'..='z' | '0'..='9' | '.' | '_'), '-');
    match slug.trim_matches(['.', '-']) {
        "" => "unnamed-skill".to_owned(),
        slug => slug.chars().take(255).collect(),
    }
}
