//! `LOCAL_SKILL_REGISTRY.md`. It has no fixed layout, so an entry may be a heading, a list item, a
//! table row or a `name:` field, and whatever is none of these is passed over.

use rustc_hash::FxHashSet;

use super::prose::{self, Zone};
use super::words::{self, Words};
use crate::model::Document;
use crate::sys::text;

/// The first words of keys that describe an entry and do not start one.
static FIELD: Words = Words::exactly(
    "path description desc summary one trigger triggers example examples phrases requires requires_cwd \
     cwd direct origin trust residency generality added date status note notes generated updated last",
);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RegistryEntry {
    /// The heading that it is under, or the part of its name before a colon.
    pub project: Option<String>,
    pub name: String,
    pub description: String,
    pub folder: Option<String>,
    pub line: usize,
}

impl RegistryEntry {
    pub fn label(&self) -> String {
        self.project.as_ref().map_or_else(|| self.name.clone(), |project| format!("{project}:{}", self.name))
    }

    fn set(&mut self, key: &str, value: &str) {
        let (key, bare) = (key.to_lowercase(), unmarked(value));
        if key.contains("desc") || key.contains("summary") {
            self.description = text::one_line(value);
        } else if key.contains("cwd") && bare.contains(['/', '\\']) {
            self.folder = Some(bare.trim_end_matches('/').to_owned());
        } else if matches!(key.as_str(), "project" | "plugin") && is_name(bare) {
            self.project = Some(bare.to_owned());
        }
    }
}

#[derive(Default)]
struct RegistryReader<'a> {
    entries: Vec<RegistryEntry>,
    /// The headings that are open, each with its depth and its place in `entries`.
    headings: Vec<(usize, usize)>,
    /// Headings that turned out to group other entries.
    groups: FxHashSet<usize>,
    columns: Vec<&'a str>,
}

pub fn entries(document: &Document) -> Vec<RegistryEntry> {
    let mut reader = RegistryReader::default();
    for excerpt in prose::excerpts(document).iter().filter(|excerpt| !excerpt.text.contains('↔')) {
        for (number, line) in (excerpt.line..).zip(excerpt.text.lines().map(str::trim)) {
            match excerpt.zone {
                Zone::Field(_) => {}
                Zone::Heading => reader.heading(&text::collapse(line), number),
                _ if line.starts_with('|') => reader.row(line, number),
                _ => reader.line(&text::collapse(line), number),
            }
        }
    }
    let RegistryReader { entries, groups, .. } = reader;
    let entries = entries.into_iter().enumerate().filter(|(index, _)| !groups.contains(index));
    entries.map(|(_, entry)| entry).collect()
}

impl<'a> RegistryReader<'a> {
    fn heading(&mut self, line: &str, number: usize) {
        let title = line.trim_start_matches('#');
        let depth = line.len() - title.len();
        self.headings.retain(|&(above, _)| above < depth);
        self.columns.clear();
        let (key, value) = split(title);
        let is_labelled = matches!(key.to_lowercase().as_str(), "project" | "skill" | "plugin");
        let (name, rest) = if is_labelled { split(value) } else { (key, value) };
        if depth > 1 && self.start(name, rest, number) {
            self.headings.push((depth, self.entries.len() - 1));
        }
    }

    fn row(&mut self, line: &'a str, number: usize) {
        let cells: Vec<&str> = line.trim_matches('|').split('|').map(str::trim).collect();
        if self.columns.is_empty() {
            self.columns = cells;
            return;
        }
        let columns = self.columns.clone();
        let is_key = |column: &&str| {
            matches!(unmarked(column).to_lowercase().as_str(), "name" | "skill" | "skill name" | "id")
        };
        let name = cells.get(columns.iter().position(is_key).unwrap_or(0)).map_or("", |cell| unmarked(cell));
        if let (true, Some(entry)) = (self.start(name, "", number), self.entries.last_mut()) {
            columns.iter().zip(cells).for_each(|(column, cell)| entry.set(unmarked(column), cell));
        }
    }

    fn line(&mut self, line: &str, number: usize) {
        self.columns.clear();
        let item = line.strip_prefix(['-', '*', '+']).filter(|rest| rest.starts_with(' '));
        let (key, value) = split(item.unwrap_or(line));
        let lower = key.to_lowercase();
        let is_field = lower == "project" || FIELD.among(words::split(&lower).next()) && !value.is_empty();
        let may_be_entry = item.is_some() && !is_field && (key == lower || line.contains(['`', '*']));
        if matches!(lower.as_str(), "name" | "id" | "skill") {
            let (name, rest) = split(value);
            if self.entries.last().is_none_or(|last| last.name != name) {
                self.start(name, rest, number);
            }
        } else if !(may_be_entry && self.start(key, value, number))
            && let Some(entry) = self.entries.last_mut()
        {
            if is_field {
                entry.set(key, value);
            } else if entry.description.is_empty() {
                entry.description = text::one_line(item.unwrap_or(line));
            }
        }
    }

    /// Starts an entry, if `written` can be the name of one.
    fn start(&mut self, written: &str, description: &str, line: usize) -> bool {
        let written = written.trim_start_matches('/');
        if !is_name(written) {
            return false;
        }
        let group = self.headings.last().map(|&(_, index)| index);
        self.groups.extend(group);
        let (project, name) = match written.split_once(':') {
            Some((project, name)) => (Some(project.to_owned()), name),
            None => (group.map(|index| self.entries[index].name.clone()), written),
        };
        let description = text::one_line(description);
        self.entries.push(RegistryEntry { project, name: name.to_owned(), description, folder: None, line });
        true
    }
}

/// A name or key, and what follows the mark that ends it.
fn split(line: &str) -> (&str, &str) {
    let marks = [": ", ":** ", " — ", " – ", " - ", " ("];
    match marks.iter().filter_map(|mark| Some((line.find(mark)?, mark.len()))).min() {
        Some((at, length)) => (unmarked(&line[..at]), line[at + length..].trim()),
        None => (unmarked(line), ""),
    }
}

fn unmarked(written: &str) -> &str {
    written.trim_matches([' ', '`', '*', '"', '\'', ':'])
}

fn is_name(written: &str) -> bool {
    written.contains(char::is_alphabetic) && written.split(':').all(text::is_segment)
}
