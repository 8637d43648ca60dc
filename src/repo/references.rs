//! The files that a skill's text points at, where they are not in its own folder.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::scan::Fleet;
use crate::model::{Document, SKILL_FILE};
use crate::sys::{limits, path, text};

/// A bare path that starts with one of these is the skill's own. Any other may be in the user's project.
const OWN_FOLDERS: [&str; 2] = ["references", "reference"];
/// These are the skill's own where it has such a folder. So is a page in `resources` where it has none.
const USUAL_FOLDERS: [&str; 5] = ["scripts", "assets", "templates", "resources", "examples"];
/// Past this many, a skill's further paths are not looked up.
const MOST_PATHS: usize = 1000;
const LEAD_BYTES: usize = 120;

/// How a path is written, which says how surely it means a file that the skill brings along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathForm {
    /// The target of a Markdown link.
    Link,
    /// After `${CLAUDE_SKILL_DIR}` or `{baseDir}`.
    FromSkill,
    /// After `${CLAUDE_PLUGIN_ROOT}`.
    FromPlugin,
    /// In backticks, on its own.
    Bare,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Whereabouts {
    /// In the repository and outside the skill's folder, at this path from the root.
    Outside(PathBuf),
    /// In the skill's folder, by this other path.
    Moved(PathBuf),
    Nowhere,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub written: String,
    pub form: PathForm,
    pub line: usize,
    /// What stands before it on its line.
    pub lead: String,
    pub whereabouts: Whereabouts,
}

/// `folder` is the skill's and `plugin` that of a plugin that loads it, both from the root.
pub fn astray(fleet: &Fleet, document: &Document, folder: &Path, plugin: Option<&Path>) -> Vec<Reference> {
    let (search, body, mut seen) =
        (FileSearch { fleet, folder, plugin }, document.body(), FxHashSet::default());
    if !search.may_find_astray(body) {
        return Vec::new();
    }
    let distinct = written_paths(body).into_iter().filter(|(written, ..)| seen.insert(written.clone()));
    let located = |(written, form, offset): (String, PathForm, usize)| {
        let whereabouts = search.whereabouts(&written, form)?;
        let before = &body[body.floor_char_boundary(offset.saturating_sub(LEAD_BYTES))..offset];
        let lead = before.rsplit('\n').next().unwrap_or_default().to_owned();
        Some(Reference {
            written,
            form,
            line: document.line_at(document.body_start + offset),
            lead,
            whereabouts,
        })
    };
    distinct.take(MOST_PATHS).filter_map(located).collect()
}

/// Each path with its form and its offset. Code blocks are left out, as they are so often examples.
fn written_paths(body: &str) -> Vec<(String, PathForm, usize)> {
    static ANCHORED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?:\$\{?CLAUDE_(SKILL_DIR|PLUGIN_ROOT)\}?|\{baseDir\})"?/([^\s"'`)]+)"#)
            .expect("the pattern is fixed")
    });
    let (mut paths, mut link_end) = (Vec::new(), 0);
    for (event, range) in Parser::new(body).into_offset_iter() {
        let (written, form) = match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                link_end = range.end;
                (dest_url, PathForm::Link)
            }
            Event::Code(code) if range.start >= link_end => (code, PathForm::Bare),
            _ => continue,
        };
        let may_be_anchored = written.contains("CLAUDE_") || written.contains("{baseDir}");
        let anchored = may_be_anchored.then(|| ANCHORED.captures(&written)).flatten().map(|found| {
            let is_from_plugin = found.get(1).is_some_and(|variable| variable.as_str() == "PLUGIN_ROOT");
            (found[2].to_owned(), if is_from_plugin { PathForm::FromPlugin } else { PathForm::FromSkill })
        });
        let (written, form) = anchored.unwrap_or_else(|| (written.to_string(), form));
        let file = written.split(['#', '?']).next().unwrap_or_default();
        paths.extend(is_literal_file(file).then(|| (file.to_owned(), form, range.start)));
    }
    paths
}

/// Whether it is a relative path to one file, with no placeholder, pattern or address in it.
fn is_literal_file(written: &str) -> bool {
    let ending = Path::new(written).extension().and_then(|ending| ending.to_str()).unwrap_or_default();
    written.len() <= limits::PATH_BYTES
        && ending.starts_with(|c: char| c.is_ascii_alphabetic())
        && !written.starts_with(['/', '-'])
        && !written.starts_with("www.")
        && !written.contains("...")
        && written.chars().all(is_in_path)
}

/// For the `text` before a `]:`. `[label]: path` defines a link, and `list[str]:` is code.
fn may_define_link(text: &str) -> bool {
    let before = text.rfind('[').and_then(|at| text[..at].chars().next_back());
    !before.is_some_and(char::is_alphanumeric)
}

fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '.' | '_' | '-' | '/' | '%')
}

struct FileSearch<'a> {
    fleet: &'a Fleet,
    folder: &'a Path,
    plugin: Option<&'a Path>,
}

impl FileSearch<'_> {
    /// False for most skills, which spares parsing them: whatever could be a link or a code span is in place.
    fn may_find_astray(&self, body: &str) -> bool {
        let is_astray = |start: usize, form| {
            let rest = body[start..].trim_start_matches([' ', '\t', '\r', '\n', '>', '<']);
            let written =
                rest.split(|c| !is_in_path(c) && !matches!(c, '\\' | '&')).next().unwrap_or_default();
            // Only the parser knows what an escape or an entity in a link stands for.
            let is_spelt_out = form == PathForm::Bare || !written.contains(['\\', '&']);
            !is_spelt_out || is_literal_file(written) && self.whereabouts(written, form).is_some()
        };
        let mut marks = memchr::memchr2_iter(b']', b'`', body.as_bytes()).enumerate();
        ["CLAUDE_", "{baseDir}"].iter().any(|variable| text::holds(body, variable))
            || marks.any(|(count, at)| match body.as_bytes()[at..] {
                _ if count > MOST_PATHS => true,
                [b']', b'(', ..] => is_astray(at + 2, PathForm::Link),
                [b']', b':', ..] => may_define_link(&body[..at]) && is_astray(at + 2, PathForm::Link),
                [b'`', ..] => is_astray(at + 1, PathForm::Bare),
                _ => false,
            })
    }

    /// `None` for a file that is in the skill's folder, or is not the skill's to bring.
    fn whereabouts(&self, written: &str, form: PathForm) -> Option<Whereabouts> {
        let written = percent_decode_str(written).decode_utf8_lossy();
        let written = written.trim_start_matches("./");
        let first = written.split_once('/').map(|(first, _)| first).unwrap_or_default();
        let is_own = || {
            OWN_FOLDERS.contains(&first)
                || (first == "resources" && written.ends_with(".md"))
                || (USUAL_FOLDERS.contains(&first) && self.found(self.folder, first).is_some())
        };
        let base = if form == PathForm::FromPlugin { self.plugin? } else { self.folder };
        if form == PathForm::Bare && first != ".." && !is_own() {
            return None;
        }
        if let Some(file) = self.found(base, written) {
            // The variable has no value outside a plugin, even for a file of the skill's own.
            let is_outside = form == PathForm::FromPlugin || !file.starts_with(self.folder);
            return is_outside.then_some(Whereabouts::Outside(file));
        }
        // Such a path may be meant from the user's project.
        if first.starts_with('.') && (form == PathForm::Bare || first != "..") {
            return None;
        }
        let above = || self.folder.ancestors().skip(1).find_map(|above| self.found(above, written));
        let elsewhere =
            self.namesake(written).map(Whereabouts::Moved).or_else(|| above().map(Whereabouts::Outside));
        Some(elsewhere.unwrap_or(Whereabouts::Nowhere))
    }

    fn found(&self, base: &Path, written: &str) -> Option<PathBuf> {
        path::within(base, written).filter(|file| self.fleet.disk.exists(&self.fleet.root.join(file)))
    }

    /// A file of that name in any letter case, in the skill's folder or one level down.
    fn namesake(&self, written: &str) -> Option<PathBuf> {
        let (disk, own) = (&self.fleet.disk, self.fleet.root.join(self.folder));
        let name = Some(text::file_name(Path::new(written))).filter(|name| name != SKILL_FILE)?;
        let entries = disk.list(&own).ok()?;
        let mut folders =
            [PathBuf::new()].into_iter().chain(entries.iter().map(|entry| (&entry.name).into()));
        folders.find_map(|folder| {
            let entries = disk.list(&own.join(&folder)).ok()?;
            Some(folder.join(&entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(&name))?.name))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_skill_with_a_path_astray_goes_unparsed() {
        let pieces = [
            "[a](",
            "![a](<",
            "[a]: ",
            "[a]",
            ")",
            ">",
            "`",
            "``",
            "```\n",
            " ",
            "\n",
            "\n\n",
            "> ",
            "- ",
            "\\",
            "&amp;",
            "&#46;",
            "#b",
            "references/",
            "../",
            "x.md",
            "references/x.md",
            "[a](x.md)",
            "`references/x",
            ".md`",
            "x",
            ".md",
            "${CLAUDE_SKILL_DIR}/",
            "| ",
            "\"t\"",
        ];
        let fleet = Fleet { root: "/no such folder".into(), ..Fleet::default() };
        let search = FileSearch { fleet: &fleet, folder: Path::new("skills/a"), plugin: None };
        let (mut random, mut astray) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..50_000 {
            let body: String = (0..7).filter_map(|_| random.choice(pieces)).collect();
            if written_paths(&body)
                .iter()
                .any(|(written, form, _)| search.whereabouts(written, *form).is_some())
            {
                astray += 1;
                assert!(search.may_find_astray(&body), "{body:?}");
            }
        }
        assert!(astray > 500, "{astray}");
        assert!(
            !search.may_find_astray("Run `cargo test`, and read [the book](https://example.com/a.html).")
        );
    }
}
