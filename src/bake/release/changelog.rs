//! Adds an entry to a changelog, in the style of the entries that it has.

use std::ops::Range;
use std::path::{Path, PathBuf};

use jiff::civil::Date;

use super::notes::is_note;
use crate::bake::body::{self, Body, BodySection};
use crate::model::{Document, Version, markdown};
use crate::repo::{Fleet, PluginFolder, frontmatter};
use crate::sys::text_file::TextFile;

const FILE: &str = "CHANGELOG.md";
const UNRELEASED: &str = "Unreleased";

/// Where a plugin's changes are logged: its own file, else the repository's, else a new one of its own.
pub struct Changelog {
    pub path: PathBuf,
    /// It is the repository's, and the plugin lies in a folder below it.
    pub is_shared: bool,
}

impl Changelog {
    pub fn of(fleet: &Fleet, plugin: &PluginFolder) -> Changelog {
        let folder = fleet.root.join(&plugin.folder);
        match (existing(&folder), existing(&fleet.root)) {
            (None, Some(path)) => Changelog { path, is_shared: true },
            (own, _) => Changelog { path: own.unwrap_or_else(|| folder.join(FILE)), is_shared: false },
        }
    }
}

/// In whatever case it is named.
fn existing(folder: &Path) -> Option<PathBuf> {
    let names = folder.read_dir().into_iter().flatten().flatten().map(|child| child.file_name());
    names.filter(|name| name.eq_ignore_ascii_case(FILE)).min().map(|name| folder.join(name))
}

/// Whether the repository's changelog goes by the versions of its only plugin.
pub fn follows(text: &str, fleet: &Fleet, versions: [Option<&str>; 2]) -> bool {
    let is_alone = fleet.plugins.iter().filter(|plugin| plugin.manifest.is_some()).count() == 1;
    let (document, mut versions) = (parse(text), versions.into_iter().flatten());
    let newest = Body::prose(&document).sections().into_iter().find(is_release);
    is_alone && newest.is_some_and(|newest| versions.any(|version| is_titled(newest.heading, version)))
}

fn parse(text: &str) -> Document {
    let text = if text.trim().is_empty() { "# Changelog\n" } else { text };
    frontmatter::parse(TextFile { text: text.to_owned(), ..TextFile::default() })
}

fn is_release(section: &BodySection) -> bool {
    section.heading.contains(|c: char| c.is_ascii_digit())
        && (section.heading.starts_with("## ") || Version::find(section.heading).is_some())
}

pub struct ChangelogEntry<'a> {
    /// Without a version, the entry is titled with its date.
    pub version: Option<&'a str>,
    pub today: Date,
    pub notes: &'a [String],
}

impl ChangelogEntry<'_> {
    pub fn add_to(&self, text: &str) -> String {
        let document = parse(text);
        let (text, body) = (document.text.as_str(), Body::prose(&document));
        let newest = body.sections().into_iter().find(is_release);
        let newest = newest.as_ref();

        let label = self.version.map_or_else(|| self.today.to_string(), str::to_owned);
        if let Some(own) = newest.filter(|section| is_titled(section.heading, &label)) {
            let renewed = self.version.and_then(|_| renewed(text, own.span.clone(), "", self.notes));
            return renewed.unwrap_or_else(|| self.extend(text, own));
        }
        let block = self.block(&label, newest.map(|section| &text[section.span.clone()]));
        match newest {
            Some(section) => {
                body::replace(text, section.span.start..section.span.start, &format!("{block}\n\n"))
            }
            None => body::insert(text, body.closing(), &block),
        }
    }

    /// A plugin's version is not the repository's, so its lines go under "Unreleased" and name it.
    pub fn add_to_shared(&self, text: &str, plugin: &str) -> String {
        let document = parse(text);
        let (text, body) = (document.text.as_str(), Body::prose(&document));
        let label = markdown::prose(
            &[Some(plugin), self.version].into_iter().flatten().collect::<Vec<_>>().join(" "),
        );
        let mut notes: Vec<String> = self.notes.iter().map(|note| format!("{label}: {note}")).collect();
        if let Some(renewed) =
            self.version.and_then(|_| renewed(text, 0..text.len(), &format!("{label}: "), &notes))
        {
            return renewed;
        }
        notes.retain(|note| !text.contains(note.as_str()));
        if notes.is_empty() {
            return text.to_owned();
        }
        let entry = ChangelogEntry { version: None, notes: &notes, ..*self };
        let is_entry = |section: &BodySection| is_release(section) || section.heading.starts_with("## ");
        let first = body.sections().into_iter().find(is_entry);
        let lines =
            |model| Vec::from_iter(notes.iter().map(|note| format!("{} {note}", bullet(model)))).join("\n");
        let Some(first) = first else {
            return body::insert(text, body.closing(), &format!("## {UNRELEASED}\n\n{}", lines(None)));
        };
        let (written, start) = (&text[first.span.clone()], first.span.start);
        let (level, title) = first.heading.split_once(' ').unwrap_or_default();
        let (lines, has_kinds) = (lines(Some(written)), written.contains("\n### "));
        if !title.trim_matches(['[', ']']).eq_ignore_ascii_case(UNRELEASED) {
            let title =
                if title.starts_with('[') { format!("[{UNRELEASED}]") } else { UNRELEASED.to_owned() };
            let kind = if has_kinds { "### Changed\n\n" } else { "" };
            return body::replace(text, start..start, &format!("{level} {title}\n\n{kind}{lines}\n\n"));
        }
        match written.find("\n### Changed").map(|at| at + 1) {
            Some(at) => {
                let end = written[at..].find("\n### ").map_or(written.len(), |next| at + next);
                let span = start + at..body::end_of_text_before(text, start + end);
                entry.extend(text, &BodySection { span, ..first })
            }
            None if has_kinds => body::insert(text, first.span.end, &format!("### Changed\n\n{lines}")),
            None => entry.extend(text, &first),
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

/// A version's notes cover all that it changes, so they take the place of those that an earlier run wrote for it
/// within `span`. Each of its notes starts with `label`. `None` where none is outdated.
fn renewed(text: &str, span: Range<usize>, label: &str, notes: &[String]) -> Option<String> {
    let written = &text[span.clone()];
    let is_outdated = |line: &str| {
        line.strip_prefix("- ").or(line.strip_prefix("* ")).is_some_and(|item| {
            item.strip_prefix(label).is_some_and(is_note) && !notes.iter().any(|note| note == item)
        })
    };
    let (mut outdated, mut start) = (Vec::new(), span.start);
    for line in text[span.start..].split_inclusive('\n') {
        if start < span.end && is_outdated(line.trim_end()) {
            outdated.push(start..start + line.len());
        }
        start += line.len();
    }
    let (first, others) = outdated.split_first()?;
    let missing = notes.iter().filter(|note| !written.contains(note.as_str()));
    let lines: String = missing.map(|note| format!("{} {note}\n", &text[first.start..][..1])).collect();
    let text = others.iter().rev().fold(text.to_owned(), |text, line| body::splice(&text, line.clone(), ""));
    Some(body::replace(&text, first.clone(), &lines))
}

fn bullet(entry: Option<&str>) -> char {
    if entry.is_some_and(|entry| entry.contains("\n* ")) { '*' } else { '-' }
}

fn is_titled(heading: &str, label: &str) -> bool {
    let mut words = heading.split([' ', '[', ']', '(', ')']);
    words.any(|word| word.trim_start_matches('v') == label.trim_start_matches('v'))
}
