//! A repository's own wording. Whatever passes here can be found again, by skillvet and by the Python tool.

use serde::Deserialize;

use crate::bake::phrase::PhraseGate;
use crate::sys::text;

const LONGEST: usize = 500;
const OF_A_ROW: &[&str] =
    &["name", "class", "advice", "verdict", "reason", "trigger", "theirs", "ours", "writes", "gate"];

/// The `[templates]` table of a repository's config. What it leaves out has skillvet's wording.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Templates {
    #[serde(deserialize_with = "heading")]
    pub(super) heading: Option<Template>,
    #[serde(deserialize_with = "lead")]
    pub(super) lead: Option<Template>,
    #[serde(deserialize_with = "item")]
    pub(super) line: Option<Template>,
    /// Empty for no link, and so no reference file.
    #[serde(deserialize_with = "link")]
    pub(super) link: Option<Template>,
    #[serde(deserialize_with = "item")]
    pub(super) entry: Option<Template>,
    #[serde(deserialize_with = "phrase")]
    pub(super) phrase: Option<Template>,
    #[serde(deserialize_with = "step")]
    pub(super) step: Option<Template>,
}

/// One line of text with `{placeholders}`.
#[derive(Clone, Debug)]
pub struct Template(String);

impl Template {
    /// Fails with what is wrong, as the start of a sentence about the config.
    pub fn parse(written: &str, known: &[&str]) -> Result<Template, String> {
        let written = written.trim();
        if written.contains(char::is_control) || text::printable(written) != written {
            return Err("this has to be one line with no control characters".to_owned());
        }
        if written.chars().count() > LONGEST {
            return Err(format!("this is longer than {LONGEST} characters"));
        }
        for (index, piece) in written.split('{').enumerate() {
            let (name, rest) = match piece.split_once('}') {
                _ if index == 0 => (None, piece),
                Some((name, rest)) => (Some(name), rest),
                None => return Err("a `{` is never closed".to_owned()),
            };
            if let Some(name) = name.filter(|name| !known.contains(name)) {
                let known: Vec<String> = known.iter().map(|name| format!("{{{name}}}")).collect();
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                return Err(format!("unknown placeholder {{{name}}} (this key takes {known})"));
            }
            if rest.contains('}') {
                return Err("a `}` closes nothing".to_owned());
            }
        }
        Ok(Template(written.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn uses(&self, placeholder: &str) -> bool {
        self.0.contains(&format!("{{{placeholder}}}"))
    }

    /// `None` where a placeholder has no value. A value is never searched for placeholders.
    pub fn fill(&self, value: impl Fn(&str) -> Option<String>) -> Option<String> {
        let mut filled = String::new();
        for piece in self.0.split('{') {
            match piece.split_once('}') {
                Some((name, rest)) => filled += &(value(name)? + rest),
                None => filled += piece,
            }
        }
        Some(filled)
    }
}

/// Defines the reader of one key: its placeholders, then each demand with the complaint if it is not met.
macro_rules! key {
    ($key:ident, $known:expr, |$it:ident| $($demand:expr => $complaint:expr),+ $(,)?) => {
        fn $key<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Template>, D::Error> {
            let checked = |template: Template| {
                let $it = template.as_str();
                stays_a_paragraph($it)?;
                $(if !$demand { return Err($complaint.to_owned()); })+
                Ok(Some(template))
            };
            Template::parse(&String::deserialize(from)?, $known).and_then(checked).map_err(serde::de::Error::custom)
        }
    };
}

key!(heading, &[], |it|
    it.starts_with("Boundary") => "the heading has to start with `Boundary`, by which the section is found",
);
key!(lead, &[], |it|
    it.contains(PhraseGate::Session.token())
        => "the lead-in has to hold the words `resolves in this session`, as not every session has every built-in",
);
key!(item, OF_A_ROW, |it|
    it.trim_start_matches(['*', '_']).starts_with("{name}") => "this has to start with {name}, by which it is found",
);
key!(link, &["path"], |it|
    it.is_empty() || it.contains("{path}") => "the link needs {path}; leave it empty for no reference file",
);
key!(step, OF_A_ROW, |it|
    it.contains("{name}") => "the step needs {name}",
    it.contains("{gate}") => "the step needs {gate}, which stands for `resolves in this session`",
);
key!(phrase, &["names", "gate", "theirs", "ours", "routing"], |it|
    it.starts_with("When ") => "the phrase has to start with `When `, by which it is kept out of scores",
    it.contains("{gate}") => "the phrase needs {gate}, which stands for the gate words `resolves in this session`",
    it.contains("{names}") => "the phrase needs {names}",
    !it.contains(". ") && !it.contains(" When ") => "the phrase has to be one sentence",
    !it.contains("---") => "`---` would end the frontmatter",
);

/// Refuses what would start another block, hide the rest of the file, or pass for another part.
fn stays_a_paragraph(written: &str) -> Result<(), String> {
    let openings = ["#", "- ", "* ", "+ ", "<", ">", "```", "~~~", "---", "==="];
    if let Some(opening) = openings.iter().find(|opening| written.starts_with(**opening)) {
        return Err(format!("this cannot start with `{opening}`; skillvet adds the Markdown around it"));
    }
    match ["<!--", "!`", "is available in your session ("].iter().find(|words| written.contains(**words)) {
        Some(words) => Err(format!("this cannot hold \"{words}\"")),
        None => Ok(()),
    }
}
