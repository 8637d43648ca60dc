//! Adds an entry to a changelog, in the style of the entries that it has.

use std::path::{Path, PathBuf};

use jiff::civil::Date;

use crate::bake::body::{self, Body, BodySection};
use crate::model::{Version, markdown};
use crate::repo::frontmatter;
use crate::sys::text_file::TextFile;

/// The plugin's changelog in whatever case it is named, else where one would go.
pub fn path(folder: &Path) -> PathBuf {
    let names = folder.read_dir().into_iter().flatten().flatten().map(|child| child.file_name());
    let named = names.filter(|name| name.eq_ignore_ascii_case("CHANGELOG.md")).min();
    folder.join(named.unwrap_or_else(|| "CHANGELOG.md".into()))
}

pub struct ChangelogEntry<'a> {
    /// Without a version, the entry is titled with its date.
    pub version: Option<&'a str>,
    pub today: Date,
    pub notes: &'a [String],
}

impl ChangelogEntry<'_> {
    pub fn add_to(&self, text: &str) -> String {
        let text = if text.trim().is_empty() { "# Changelog\n" } else { text };
        let document = frontmatter::parse(TextFile { text: text.to_owned(), ..TextFile::default() });
        let body = Body::prose(&document);
        let sections = body.sections();
        let is_release = |section: &&BodySection| {
            section.heading.contains(|c: char| c.is_ascii_digit())
                && (section.heading.starts_with("## ") || Version::find(section.heading).is_some())
        };
        let newest = sections.iter().find(is_release);

        let label = self.version.map_or_else(|| self.today.to_string(), str::to_owned);
        if let Some(own) = newest.filter(|section| is_titled(section.heading, &label)) {
            return self.extend(text, own);
        }
        let block = self.block(&label, newest.map(|section| &text[section.span.clone()]));
        match newest {
            Some(section) => {
                body::replace(text, section.span.start..section.span.start, &format!("{block}\n\n"))
            }
            None => body::insert(text, body.closing(), &block),
        }
    }

    /// Adds to the entry that this version already has.
    fn extend(&self, text: &str, section: &BodySection) -> String {
        let written = &text[section.span.clone()];
        let bullet = bullet(Some(written));
        let missing = self.notes.iter().filter(|note| !written.contains(note.as_str()));
        let lines: String = missing.map(|note| format!("\n{bullet} {note}")).collect();
        let in_list = written.lines().last().is_some_and(|line| line.starts_with([bullet, ' ']));
        let gap = if in_list || lines.is_empty() { "" } else { "\n" };
        body::replace(text, section.span.end..section.span.end, &format!("{gap}{lines}"))
    }

    fn block(&self, label: &str, model: Option<&str>) -> String {
        let heading = model.and_then(|entry| entry.lines().next()).unwrap_or_default();
        let (level, title) = heading.split_once(' ').unwrap_or(("##", ""));
        let prefix =
            if title.trim_start_matches('[').starts_with('v') && !label.starts_with('v') { "v" } else { "" };
        let name = format!("{prefix}{}", markdown::prose(label));
        let name = if title.starts_with('[') { format!("[{name}]") } else { name };
        let date = match self.version {
            None => String::new(),
            Some(_) if title.trim_end().ends_with(')') => format!(" ({})", self.today),
            Some(_) => format!(" - {}", self.today),
        };
        let kind = if model.is_some_and(|entry| entry.contains("\n### ")) { "### Changed\n\n" } else { "" };
        let lines: Vec<String> = self.notes.iter().map(|note| format!("{} {note}", bullet(model))).collect();
        format!("{level} {name}{date}\n\n{kind}{}", lines.join("\n"))
    }
}

fn bullet(entry: Option<&str>) -> char {
    if entry.is_some_and(|entry| entry.contains("\n* ")) { '*' } else { '-' }
}

fn is_titled(heading: &str, label: &str) -> bool {
    let mut words = heading.split([' ', '[', ']', '(', ')']);
    words.any(|word| word.trim_start_matches('v') == label.trim_start_matches('v'))
}
