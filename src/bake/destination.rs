//! Which file takes a skill's text. A generator would write over its own output, so that never does.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::settings::BakeSettings;
use crate::model::{Component, Document, Kind};
use crate::sys::Disk;

const TEMPLATE_SUFFIXES: [&str; 11] =
    ["tmpl", "tpl", "template", "in", "j2", "jinja", "jinja2", "hbs", "mustache", "ejs", "liquid"];
/// How many lines of a body, blank ones aside, a banner may come after.
const BANNER_LINES: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GeneratedSign {
    #[error("line {0} says so")]
    Banner(usize),
    #[error("{0} lies beside it")]
    Template(String),
}

#[derive(Clone, Debug)]
pub enum Destination {
    /// The skill's own file.
    Skill,
    /// The file that the config names for it, from the repository's root. `None` where that cannot be read.
    Source(PathBuf, Option<Arc<Document>>),
    /// No file, as the skill is generated and the config names no source for it.
    Nowhere(GeneratedSign),
}

impl Destination {
    pub fn of(disk: &Disk, root: &Path, component: &Component, settings: &BakeSettings) -> Destination {
        let file = &component.file;
        let source = settings
            .source
            .as_ref()
            .filter(|_| file.kind == Kind::Skill)
            .and_then(|pattern| pattern.path_for(component));
        let is_apart =
            |path: &PathBuf| disk.is_file(&root.join(path)) && disk.real(&root.join(path)) != file.real;
        if let Some(path) = source.filter(is_apart) {
            let whole = disk.real(&root.join(&path));
            return Destination::Source(
                path,
                whole.starts_with(root).then(|| disk.read(&whole).ok()).flatten(),
            );
        }
        generated_sign(disk, &file.real, &file.document).map_or(Destination::Skill, Destination::Nowhere)
    }
}

/// What shows that a generator writes `file`, which is absolute.
pub fn generated_sign(disk: &Disk, file: &Path, document: &Document) -> Option<GeneratedSign> {
    banner(document)
        .map(GeneratedSign::Banner)
        .or_else(|| template_beside(disk, file).map(GeneratedSign::Template))
}

/// The name of the template that lies beside `file`.
pub fn template_beside(disk: &Disk, file: &Path) -> Option<String> {
    let stem = file.file_stem()?.to_str()?;
    let is_template = |name: &str| {
        let rest = name.strip_prefix(stem).and_then(|rest| rest.strip_prefix('.'));
        let suffix =
            rest.and_then(|rest| rest.strip_prefix("md.").or(rest.strip_suffix(".md")).or(Some(rest)));
        suffix.is_some_and(|suffix| TEMPLATE_SUFFIXES.contains(&suffix)) && !file.ends_with(name)
    };
    let entries = disk.list(file.parent()?).ok()?;
    entries.iter().filter_map(|entry| entry.name.to_str()).find(|name| is_template(name)).map(str::to_owned)
}

/// The line of a notice at the top of the file. Further down, such words are about something that the skill makes.
fn banner(document: &Document) -> Option<usize> {
    static WORDS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r"(?i)\b(do not|don't|never) (hand[- ])?(edit|modify)\b",
            r"(?i)@generated\b|^\W*(this (file|skill) (is|was) )?(auto-?|automatically )?generated( file| from\b|\W*$)",
            r"(?i)^\W*((note|warning)\W+)?(this (file|skill) (is|was) |do not edit ?[^\w ]\W*|code )?(auto-?|automatically )?generated\b",
        ]
        .map(|source| Regex::new(source).expect("the pattern is fixed"))
    });
    let [forbids, is_output, opens_with_generated] = &*WORDS;
    let head = document.text[..document.body_start].lines().zip(1..);
    let mut comments = head.filter(|(line, _)| line.starts_with('#'));
    let body = document.body().lines().zip(document.line_at(document.body_start)..);
    let opening = body.filter(|(line, _)| !line.trim().is_empty());
    let mut in_comment = false;
    let mut opening = opening.take_while(|(line, _)| !line.starts_with("```")).take(BANNER_LINES);
    let is_notice = |line: &str| forbids.is_match(line) || is_output.is_match(line);
    let found = comments.find(|(line, _)| is_notice(line)).or_else(|| {
        opening.find(|(line, _)| {
            let is_comment = in_comment || line.trim_start().starts_with("<!--");
            in_comment = is_comment && !line.contains("-->");
            if is_comment {
                is_notice(line)
            } else {
                opens_with_generated.is_match(line) && forbids.is_match(line)
            }
        })
    });
    found.map(|(_, line)| line)
}
