//! A workflow: a script that is typed and listed like a command. Only its `meta` is read, and nothing is run.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use serde_json::Value;

use crate::model::{Document, Fields, FrontmatterField, Kind, Reading, SkillFile};
use crate::sys::text_file::TextFile;
use crate::sys::{Disk, ReadError};

/// In a `.claude` folder and in a plugin, where it is also the manifest's key.
pub const FOLDER: &str = "workflows";
const LARGEST_BYTES: usize = 512 << 10;
const DEEPEST: usize = 64;
/// The keys of `meta`, each with the frontmatter field that means the same.
const FIELDS: [(&str, &str); 3] =
    [("name", "name"), ("description", "description"), ("whenToUse", "when_to_use")];

/// Why Claude Code passes over a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum ScriptFault {
    #[error("the file is empty")]
    Empty,
    #[error("a workflow has to be a `.js` file")]
    Ending,
    #[error("a workflow has to start with `export const meta = {{ … }}`, with only literals in it")]
    NoMeta,
    #[error("a workflow's `meta` needs a `name` and a `description`")]
    Unnamed,
    #[error("a workflow may have 512 KiB at most")]
    TooLarge,
}

impl ScriptFault {
    pub fn remedy(self) -> &'static str {
        match self {
            ScriptFault::Ending => "Save it as JavaScript, with the ending `.js`.",
            ScriptFault::Empty | ScriptFault::NoMeta | ScriptFault::Unnamed => {
                "Start it with `export const meta = { name: \"…\", description: \"…\" };`."
            }
            ScriptFault::TooLarge => "Shorten it.",
        }
    }
}

/// Whether a file in a `workflows` folder was meant as one.
pub fn is_script(name: &str) -> bool {
    [".js", ".mjs", ".cjs", ".ts"].iter().any(|ending| name.to_ascii_lowercase().ends_with(ending))
}

/// The script with its name, as a command whose fields are its `meta` and which has no body.
pub fn read(disk: &Disk, path: &Path) -> Result<Result<(String, SkillFile), ScriptFault>, ReadError> {
    let script = disk.read::<TextFile>(path)?;
    Ok(meta(path, &script.text).map(|(name, fields)| {
        let (text, encoding) = (script.text.clone(), script.encoding);
        let document = Document {
            body_start: text.len(),
            text,
            encoding,
            strict: Ok(fields.clone()),
            fields,
            reading: Reading::Parsed,
        };
        (
            name,
            SkillFile {
                kind: Kind::Command,
                path: path.to_owned(),
                real: disk.real(path),
                document: Arc::new(document),
            },
        )
    }))
}

fn meta(path: &Path, text: &str) -> Result<(String, Fields), ScriptFault> {
    if path.extension().is_none_or(|ending| ending != "js") {
        return Err(ScriptFault::Ending);
    } else if text.trim().is_empty() {
        return Err(ScriptFault::Empty);
    } else if text.len() > LARGEST_BYTES {
        return Err(ScriptFault::TooLarge);
    }
    let mut script =
        Script(text.strip_prefix("#!").map_or(text, |rest| rest.trim_start_matches(|c| c != '\n')));
    let meta = script.exported_meta().ok_or(ScriptFault::NoMeta)?;
    let filled = |key: &str| meta[key].as_str().filter(|text| !text.is_empty());
    let name = filled("name").filter(|_| filled("description").is_some()).ok_or(ScriptFault::Unnamed)?;
    let field = |(own, key): (&str, &str)| {
        let line = 1 + text.lines().position(|line| line.contains(own)).unwrap_or(0);
        Some(FrontmatterField { key: key.to_owned(), value: filled(own)?.into(), line })
    };
    Ok((name.to_owned(), Fields(FIELDS.into_iter().filter_map(field).collect())))
}

/// What is left of the script.
struct Script<'a>(&'a str);

impl<'a> Script<'a> {
    fn exported_meta(&mut self) -> Option<Value> {
        ["export", "const", "meta", "="].into_iter().all(|word| self.token() == Some(word)).then_some(())?;
        let meta = self.literal(0).filter(Value::is_object)?;
        // Anything else would go on with the expression.
        self.token()
            .is_none_or(|next| !next.starts_with(['.', '[', '(', '+', '?', '|', '&', ',']))
            .then_some(meta)
    }

    /// The next word, string or sign, past any comments.
    fn token(&mut self) -> Option<&'a str> {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            let token = r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`|-?\d[\w.]*|[\w$]+|\S"#;
            Regex::new(&format!(r"(?s)^(?:\s|//[^\n]*|/\*.*?\*/)*({token})?")).expect("the pattern is fixed")
        });
        let token = TOKEN.captures(self.0)?.get(1)?;
        self.0 = &self.0[token.end()..];
        Some(token.as_str())
    }

    fn takes(&mut self, sign: &str) -> bool {
        let mut ahead = Script(self.0);
        let is_next = ahead.token() == Some(sign);
        self.0 = if is_next { ahead.0 } else { self.0 };
        is_next
    }

    fn literal(&mut self, depth: usize) -> Option<Value> {
        match self.token().filter(|_| depth < DEEPEST)? {
            "{" => self.items("}", |script| {
                let key = script.token().filter(|_| script.takes(":"))?;
                Some((string(key).unwrap_or_else(|| key.to_owned()), script.literal(depth + 1)?))
            }),
            "[" => self.items("]", |script| script.literal(depth + 1)),
            "true" | "false" | "null" => Some(Value::Null),
            number if number.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) => {
                Some(Value::Null)
            }
            other => string(other).map(Value::String),
        }
    }

    fn items<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Value>
    where
        Value: FromIterator<T>,
    {
        let (mut items, mut is_parted) = (Vec::new(), true);
        while !self.takes(end) {
            items.push(item(self).filter(|_| is_parted)?);
            is_parted = self.takes(",");
        }
        Some(items.into_iter().collect())
    }
}

/// The text of a string in any quotes, unless something is put into it when the script runs.
fn string(token: &str) -> Option<String> {
    let quote = token.chars().next().filter(|quote| "\"'`".contains(*quote))?;
    let inside = token[1..]
        .strip_suffix(quote)
        .filter(|inside| quote != '`' || !inside.replace("\\$", "").contains("${"))?;
    let (mut text, mut chars) = (String::new(), inside.chars());
    while let Some(c) = chars.next() {
        let escaped = if c == '\\' { chars.next() } else { None };
        text.push(if escaped == Some('n') { '\n' } else { escaped.unwrap_or(c) });
    }
    Some(text)
}
