//! The skills, commands and agents that lie loose in a `.claude` folder, and the skills misplaced there.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::strays::{Misplaced, Misplacement, Stray};
use crate::host::loaded::{Level, Loaded, Origin};
use crate::model::{Document, Kind, SKILL_FILE, SkillFile};
use crate::repo::manifest;
use crate::sys::text_file::or_note;
use crate::sys::{Disk, ReadError, limits};

/// Claude Code keeps the skills of an account here, and loads them by its own rules.
const SYNCED: &str = "synced";
const NEVER_ENTERED: [&str; 2] = [".git", "node_modules"];
/// How far below a folder in `skills/` a misplaced skill is looked for.
const STRAY_DEPTH: usize = 4;

pub struct FolderSearch<'a> {
    disk: &'a Disk,
    /// A real path that links are not followed out of. Empty for none.
    boundary: &'a Path,
    /// Files that are yet to be read, each with the name that its place gives it.
    found: Vec<(Kind, Origin, String, PathBuf)>,
    pub strays: Vec<Stray>,
    /// Folders in the personal `skills/` that hold a plugin manifest.
    pub plugins: Vec<PathBuf>,
    pub unreadable: Vec<ReadError>,
}

impl<'a> FolderSearch<'a> {
    pub fn new(disk: &'a Disk, boundary: &'a Path) -> FolderSearch<'a> {
        FolderSearch {
            disk,
            boundary,
            found: Vec::new(),
            strays: Vec::new(),
            plugins: Vec::new(),
            unreadable: Vec::new(),
        }
    }

    pub fn claude_folder(&mut self, folder: &Path, level: Level) {
        self.skills(&folder.join("skills"), &Origin::of(level));
        for kind in [Kind::Command, Kind::Agent] {
            let start = folder.join(manifest::folder_of(kind));
            self.files(&start, &[], &mut FxHashSet::default(), kind, level);
        }
    }

    pub fn skills(&mut self, folder: &Path, origin: &Origin) {
        for (name, path) in self.children(folder) {
            let file = path.join(SKILL_FILE);
            let is_plugin = self.disk.exists(&path.join(manifest::PLUGIN));
            if is_plugin && origin.level == Level::Personal {
                self.plugins.push(path.clone());
            }
            if self.disk.exists(&file) {
                self.found.push((Kind::Skill, origin.clone(), name, file));
            } else if !is_plugin && name != SYNCED && !name.starts_with('.') {
                for misplaced in self.misplaced(name, path, 0) {
                    self.strays.push(Stray::new(self.disk, misplaced, folder, origin.level));
                }
            }
        }
    }

    /// The skills in `base/.agents/skills`, whether or not `skills_folder` links to them.
    pub fn agents_folder(&mut self, base: &Path, skills_folder: &Path, level: Level) {
        for (name, folder) in self.children(&base.join(".agents/skills")) {
            if self.disk.is_file(&folder.join(SKILL_FILE)) {
                let misplaced = (Misplacement::AgentsFolder, name, folder.join(SKILL_FILE));
                self.strays.push(Stray::new(self.disk, misplaced, skills_folder, level));
            }
        }
    }

    /// Whatever looks like a skill at or below `path`, which is `depth` below an entry of a `skills` folder.
    fn misplaced(&mut self, name: String, path: PathBuf, depth: usize) -> Vec<Misplaced> {
        let disk = self.disk;
        if !disk.is_folder(&path) {
            // A description tells a skill saved as a bare file from a README.
            let is_described =
                || disk.read::<Document>(&path).is_ok_and(|file| file.fields.text("description").is_some());
            return match name.strip_suffix(".md") {
                _ if depth > 0 => Vec::new(),
                _ if !disk.exists(&path) => vec![(Misplacement::DanglingLink, name, path)],
                Some(stem) if is_described() => vec![(Misplacement::LooseFile, stem.into(), path)],
                _ => Vec::new(),
            };
        }
        let inside = self.children(&path);
        match inside.iter().find(|(file, _)| file.eq_ignore_ascii_case(SKILL_FILE)) {
            Some((_, file)) if depth > 0 => vec![(Misplacement::Nested, name, file.clone())],
            Some((_, file)) if disk.exists(file) => vec![(Misplacement::FileName, name, file.clone())],
            Some((_, file)) => vec![(Misplacement::DanglingLink, name, file.clone())],
            None if depth < STRAY_DEPTH => {
                let entered = inside.into_iter().filter(|(name, _)| !NEVER_ENTERED.contains(&name.as_str()));
                entered.flat_map(|(name, path)| self.misplaced(name, path, depth + 1)).collect()
            }
            None => Vec::new(),
        }
    }

    /// Commands and agents, at any depth. A command's folders are part of its name.
    fn files(
        &mut self,
        folder: &Path,
        above: &[&str],
        entered: &mut FxHashSet<PathBuf>,
        kind: Kind,
        level: Level,
    ) {
        let disk = self.disk;
        if above.len() > limits::FOLDER_DEPTH || !entered.insert(disk.real(folder)) {
            return;
        }
        let is_one_command =
            kind == Kind::Command && !above.is_empty() && disk.exists(&folder.join(SKILL_FILE));
        if is_one_command {
            self.found.push((kind, Origin::of(level), above.join(":"), folder.join(SKILL_FILE)));
        }
        let (folders, files): (Vec<_>, Vec<_>) =
            self.children(folder).into_iter().partition(|(_, path)| disk.is_folder(path));
        for (name, path) in files.into_iter().filter(|(_, path)| !is_one_command && disk.exists(path)) {
            if let Some(stem) = name.strip_suffix(".md") {
                self.found.push((kind, Origin::of(level), [above, &[stem]].concat().join(":"), path));
            }
        }
        for (name, path) in folders {
            self.files(&path, &[above, &[&name]].concat(), entered, kind, level);
        }
    }

    fn children(&mut self, folder: &Path) -> Vec<(String, PathBuf)> {
        let is_inside = |path: &Path| self.disk.real(path).starts_with(self.boundary);
        let listed =
            is_inside(folder).then(|| or_note(self.disk.children(folder), &mut self.unreadable)).flatten();
        listed.into_iter().flatten().filter(|(_, path)| is_inside(path)).collect()
    }

    /// Reads the files found so far.
    pub fn read(&mut self) -> Vec<Loaded> {
        let (disk, boundary) = (self.disk, self.boundary);
        let read_one = |(kind, origin, name, path): (Kind, Origin, String, PathBuf)| {
            let real = disk.real(&path);
            if !real.starts_with(boundary) {
                return Ok(None);
            }
            Ok(loose(SkillFile { kind, document: disk.read(&path)?, real, path }, origin, name))
        };
        let read: Vec<_> = std::mem::take(&mut self.found).into_par_iter().map(read_one).collect();
        read.into_iter().filter_map(|result| or_note(result, &mut self.unreadable)?).collect()
    }
}

/// A file outside plugins, whose place gives it `name`. An agent with no `name` or no `description` is not one.
pub fn loose(file: SkillFile, origin: Origin, name: String) -> Option<Loaded> {
    let fields = &file.document.fields;
    let (name, spelling) = match (file.kind, fields.text("name")) {
        (Kind::Agent, written) => (written.filter(|_| fields.text("description").is_some())?, None),
        (Kind::Skill, Some(written)) if written != name => (name, Some(written)),
        _ => (name, None),
    };
    Some(Loaded::new(file, origin, name, spelling.into_iter().collect()))
}
