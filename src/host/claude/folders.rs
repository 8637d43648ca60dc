//! The skills, commands and agents that lie loose in a `.claude` folder, and those that lie just beside.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::locations::{plain, real};
use crate::host::loaded::{InstalledComponent, Level, Origin, Status};
use crate::model::Kind;
use crate::repo::{Documents, frontmatter, manifest};
use crate::sys::{ReadError, limits, text_file};

const SKILL_FILE: &str = "SKILL.md";
/// Claude Code keeps the skills of an account here, and loads them by its own rules.
const SYNCED: &str = "synced";
const NEVER_ENTERED: [&str; 2] = [".git", "node_modules"];
/// How far below a folder in `skills/` a misplaced skill is looked for.
const STRAY_DEPTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Misplacement {
    /// More than one folder below `skills/`.
    Nested,
    /// `skills/NAME.md`, with no folder.
    LooseFile,
    /// Its file is not named exactly `SKILL.md`.
    FileName,
    DanglingLink,
    /// In `.agents/skills`, which other agents read.
    AgentsFolder,
}

/// A skill on disk that Claude Code does not load from where it is.
#[derive(Clone, Debug)]
pub struct Stray {
    pub why: Misplacement,
    pub name: String,
    pub level: Level,
    /// Its file, or the link that leads nowhere.
    pub path: PathBuf,
    /// The `skills` folder that it belongs in.
    pub skills_folder: PathBuf,
}

/// A component's file, not yet read.
pub(super) struct Found {
    pub kind: Kind,
    pub origin: Origin,
    pub name: String,
    pub path: PathBuf,
}

#[derive(Default)]
pub(super) struct Search {
    pub found: Vec<Found>,
    pub strays: Vec<Stray>,
    /// Folders in the personal `skills/` that hold a plugin manifest.
    pub plugins: Vec<PathBuf>,
    pub unreadable: Vec<ReadError>,
}

impl Search {
    pub fn claude_folder(&mut self, folder: &Path, level: Level) {
        self.skills(&folder.join("skills"), level);
        for kind in [Kind::Command, Kind::Agent] {
            let start = folder.join(manifest::folder_of(kind));
            self.files(&start, &mut Vec::new(), &mut FxHashSet::default(), kind, level);
        }
    }

    pub fn skills(&mut self, folder: &Path, level: Level) {
        for (name, path) in children(folder, &mut self.unreadable) {
            let file = path.join(SKILL_FILE);
            let is_plugin = path.join(manifest::PLUGIN).exists();
            if is_plugin && level == Level::Personal {
                self.plugins.push(path.clone());
            }
            if file.exists() {
                self.found.push(Found { kind: Kind::Skill, origin: Origin::of(level), name, path: file });
            } else if !is_plugin && name != SYNCED && !name.starts_with('.') {
                let mut misplaced = Vec::new();
                self.misplaced(name, path, 0, &mut misplaced);
                let stray =
                    |(why, name, path)| Stray { why, name, level, path, skills_folder: folder.into() };
                self.strays.extend(misplaced.into_iter().map(stray));
            }
        }
    }

    /// The skills in `base/.agents/skills`, whether or not `skills_folder` links to them.
    pub fn agents_folder(&mut self, base: &Path, skills_folder: &Path, level: Level) {
        for (name, path) in children(&base.join(".agents/skills"), &mut self.unreadable) {
            let (why, path) = (Misplacement::AgentsFolder, path.join(SKILL_FILE));
            if path.is_file() {
                self.strays.push(Stray { why, name, level, path, skills_folder: skills_folder.into() });
            }
        }
    }

    fn misplaced(
        &mut self,
        name: String,
        path: PathBuf,
        depth: usize,
        out: &mut Vec<(Misplacement, String, PathBuf)>,
    ) {
        if !path.is_dir() {
            match name.strip_suffix(".md") {
                _ if depth > 0 => {}
                _ if !path.exists() => out.push((Misplacement::DanglingLink, name, path)),
                Some(stem) if is_described(&path) => out.push((Misplacement::LooseFile, stem.into(), path)),
                _ => {}
            }
            return;
        }
        let inside = children(&path, &mut self.unreadable);
        match inside.iter().find(|(file, _)| file.eq_ignore_ascii_case(SKILL_FILE)) {
            Some((_, file)) if depth > 0 => out.push((Misplacement::Nested, name, file.clone())),
            Some((_, file)) if file.exists() => out.push((Misplacement::FileName, name, file.clone())),
            Some((_, file)) => out.push((Misplacement::DanglingLink, name, file.clone())),
            None if depth < STRAY_DEPTH => {
                for (name, path) in inside.into_iter().filter(|(name, _)| !NEVER_ENTERED.contains(&&**name)) {
                    self.misplaced(name, path, depth + 1, out);
                }
            }
            None => {}
        }
    }

    /// Commands and agents, at any depth. A command's folders are part of its name.
    fn files(
        &mut self,
        folder: &Path,
        above: &mut Vec<String>,
        entered: &mut FxHashSet<PathBuf>,
        kind: Kind,
        level: Level,
    ) {
        if above.len() > limits::FOLDER_DEPTH || !entered.insert(real(folder)) {
            return;
        }
        let found = |name, path| Found { kind, origin: Origin::of(level), name, path };
        let is_one_command = kind == Kind::Command && !above.is_empty() && folder.join(SKILL_FILE).exists();
        if is_one_command {
            self.found.push(found(above.join(":"), folder.join(SKILL_FILE)));
        }
        let (folders, files): (Vec<_>, Vec<_>) =
            children(folder, &mut self.unreadable).into_iter().partition(|(_, path)| path.is_dir());
        for (name, path) in files.into_iter().filter(|(_, path)| !is_one_command && path.exists()) {
            if let Some(stem) = name.strip_suffix(".md") {
                let parts: Vec<&str> = above.iter().map(String::as_str).chain([stem]).collect();
                self.found.push(found(parts.join(":"), path));
            }
        }
        for (name, path) in folders {
            above.push(name);
            self.files(&path, above, entered, kind, level);
            above.pop();
        }
    }
}

/// Reads the files. An agent with no `name` or no `description` is not one.
pub(super) fn read(
    found: Vec<Found>,
    documents: &Documents,
    unreadable: &mut Vec<ReadError>,
) -> Vec<InstalledComponent> {
    let read_one = |Found { kind, origin, mut name, path }: Found| {
        let document = documents.read(&path)?;
        let written = document.fields.text("name");
        let mut spellings = Vec::new();
        match (kind, written) {
            (Kind::Agent, _) if origin.level == Level::Extra && name.contains(':') => {}
            (Kind::Agent, Some(written)) if document.fields.text("description").is_some() => name = written,
            (Kind::Agent, _) => return Ok(None),
            (Kind::Skill, Some(written)) if written != name => spellings.push(written),
            _ => {}
        }
        let status = if origin.level == Level::Extra { Status::NotInstalled } else { Status::Loaded };
        let real = real(&path);
        Ok(Some(InstalledComponent {
            kind,
            origin,
            name,
            spellings,
            path,
            real,
            document,
            plugin: None,
            status,
        }))
    };
    let read: Vec<Result<_, ReadError>> = found.into_par_iter().map(read_one).collect();
    read.into_iter().filter_map(|result| result.map_err(|error| unreadable.push(error)).ok()?).collect()
}

/// The names and paths in a folder, in byte order. A folder that is not there has none.
pub(super) fn children(folder: &Path, unreadable: &mut Vec<ReadError>) -> Vec<(String, PathBuf)> {
    let listing = text_file::optional(fs::read_dir(folder).map_err(|error| ReadError::io(folder, error)));
    let entries =
        listing.map_err(|error| unreadable.push(error)).ok().flatten().into_iter().flatten().flatten();
    let mut children: Vec<_> = entries
        .take(limits::ENTRIES)
        .map(|entry| (entry.file_name().to_string_lossy().into_owned(), plain(entry.path())))
        .collect();
    children.sort();
    children
}

/// Tells a skill saved as a bare file from a README.
fn is_described(path: &Path) -> bool {
    frontmatter::read(path).is_ok_and(|document| document.fields.text("description").is_some())
}
