//! A Markdown file with frontmatter, as each program that reads it sees it.

use serde_json::Value;

use super::Facts;
use crate::sys::{Encoding, text};

/// One top-level frontmatter key.
#[derive(Clone, Debug, PartialEq)]
pub struct FrontmatterField {
    pub key: String,
    pub value: Value,
    /// In the file, from 1.
    pub line: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(pub Vec<FrontmatterField>);

impl Fields {
    /// The last one, where a key repeats.
    pub fn field(&self, key: &str) -> Option<&FrontmatterField> {
        self.0.iter().rev().find(|field| field.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.field(key).map(|field| &field.value)
    }

    /// A scalar as Claude Code shows it: numbers and booleans count, blank text does not.
    pub fn text(&self, key: &str) -> Option<String> {
        match self.get(key)? {
            Value::String(text) if !text.trim().is_empty() => Some(text.trim().to_owned()),
            scalar @ (Value::Number(_) | Value::Bool(_)) => Some(scalar.to_string()),
            _ => None,
        }
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.text(key)?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    /// A list, or one string of comma-separated items.
    pub fn list(&self, key: &str) -> Vec<String> {
        let items: Vec<&str> = match self.get(key) {
            Some(Value::Array(items)) => items.iter().filter_map(Value::as_str).collect(),
            Some(Value::String(text)) => text.split(',').collect(),
            _ => Vec::new(),
        };
        items.into_iter().map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect()
    }
}

/// Why a strict reader, such as the `skills` installer, gets no fields from a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("the file is saved as UTF-16")]
    Utf16,
    #[error("the first line is not exactly `---`")]
    NoOpeningFence,
    #[error("the frontmatter has no closing `---`")]
    NoClosingFence,
    #[error("the frontmatter is not valid YAML at line {line}, column {column}: {cause}")]
    Yaml { line: usize, column: usize, cause: String },
    #[error("the frontmatter is past a limit: {0}")]
    PastLimit(String),
}

impl Flaw {
    pub fn code(&self) -> &'static str {
        match self {
            Flaw::Utf16 => "utf-16",
            Flaw::NoOpeningFence => "no-opening-fence",
            Flaw::NoClosingFence => "no-closing-fence",
            Flaw::Yaml { .. } => "yaml",
            Flaw::PastLimit(_) => "past-limit",
        }
    }

    /// Only the kind of flaw, so that a ruling outlasts an edit that moves it to another line.
    pub fn facts(&self) -> Facts {
        let kind = Facts::of([self.code()]);
        if let Flaw::Yaml { cause, .. } = self { kind.beside(cause) } else { kind }
    }

    /// The edit that ends it.
    pub fn remedy(&self) -> &'static str {
        match self {
            Flaw::Utf16 => "Save the file as UTF-8.",
            Flaw::NoOpeningFence => {
                "Start the file with a line of exactly `---`, then `name` and `description`."
            }
            Flaw::NoClosingFence => "End the frontmatter with a line of `---`.",
            Flaw::PastLimit(_) => "Move that data out of the frontmatter.",
            Flaw::Yaml { cause, .. } if cause.ends_with("is repeated") => "Delete one of the two.",
            Flaw::Yaml { cause, .. } if cause.contains("trailing content") => {
                "Quote the value as a whole, writing `\\\"` for a `\"` inside double quotes, and `''` for a `'` inside single ones."
            }
            Flaw::Yaml { .. } => "Quote the value, or correct the YAML.",
        }
    }

    pub fn line(&self) -> usize {
        match self {
            Flaw::Yaml { line, .. } => *line,
            _ => 1,
        }
    }
}

/// What Claude Code makes of the frontmatter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    Parsed,
    /// Not valid YAML, but Claude Code gets the fields once it has quoted the loose values.
    Recovered,
    /// There is a block, and every field in it is dropped.
    FieldsLost,
    NoFrontmatter,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    /// The whole file without its byte-order mark, line ends as saved.
    pub text: String,
    pub encoding: Encoding,
    /// The fields as YAML 1.2 reads them, with no second try.
    pub strict: Result<Fields, Flaw>,
    /// The fields as Claude Code reads them. For UTF-16, what it would read from UTF-8.
    pub fields: Fields,
    pub reading: Reading,
    /// The byte of `text` after the line of the closing fence; 0 with no frontmatter.
    pub body_start: usize,
}

impl Document {
    pub fn body(&self) -> &str {
        &self.text[self.body_start..]
    }

    /// The line, from 1, that holds this byte of `text`.
    pub fn line_at(&self, offset: usize) -> usize {
        text::line_at(&self.text, offset)
    }

    /// The line of a frontmatter key, or 1 without it.
    pub fn line_of(&self, key: &str) -> usize {
        self.fields.field(key).map_or(1, |field| field.line)
    }

    /// The description that Claude Code uses: the field, else the body's first line.
    pub fn description(&self) -> String {
        self.fields.text("description").unwrap_or_else(|| {
            let first = self.body().lines().map(str::trim).find(|line| !line.is_empty());
            as_description(first.unwrap_or_default())
        })
    }

    pub fn when_to_use(&self) -> Option<String> {
        self.fields.text("when_to_use")
    }

    pub fn model_invocable(&self) -> bool {
        self.fields.flag("disable-model-invocation") != Some(true)
    }

    pub fn user_invocable(&self) -> bool {
        self.fields.get("user-invocable").is_none() || self.fields.flag("user-invocable") == Some(true)
    }

    /// Whether its `paths` keep it back until a file is touched. Those that match every file do not.
    pub fn waits_for_paths(&self) -> bool {
        fn narrows(paths: &Value) -> bool {
            let is_narrow = |path: &str| !matches!(path.strip_suffix("/**").unwrap_or(path), "" | "**");
            match paths {
                Value::String(paths) => paths.split([',', '{', '}']).map(str::trim).any(is_narrow),
                Value::Array(items) => items.iter().any(narrows),
                _ => false,
            }
        }
        self.fields.get("paths").is_some_and(narrows)
    }
}

/// A body line without its heading marks, cut as Claude Code 2.1.358 cuts it.
fn as_description(line: &str) -> String {
    const LONGEST: usize = 100;
    let title = Some(line.trim_start_matches('#')).filter(|rest| rest.starts_with(char::is_whitespace));
    let text = title.map_or(line, str::trim_start);
    let units: Vec<u16> = text.encode_utf16().take(LONGEST + 1).collect();
    if units.len() <= LONGEST {
        text.to_owned()
    } else {
        String::from_utf16_lossy(&units[..LONGEST - 3]) + "..."
    }
}
