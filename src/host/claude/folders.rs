//! The skills, commands and agents that lie loose in a `.claude` folder.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::strays::{Stray, StraySearch};
use crate::host::loaded::{Level, Loaded, Origin};
use crate::model::{Kind, SKILL_FILE, SkillFile};
use crate::repo::manifest;
use crate::sys::text_file::or_note;
use crate::sys::{Disk, ReadError, limits};

/// Claude Code keeps the skills of an account here, and loads them by its own rules.
const SYNCED: &str = "synced";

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
                self.strays_for(folder, origin.level).below(name, path, 0);
            }
        }
    }

    pub fn strays_for<'b>(&'b mut self, skills_folder: &'b Path, level: Level) -> StraySearch<'b> {
        StraySearch {
            disk: self.disk,
            skills_folder,
            level,
            strays: &mut self.strays,
            unreadable: &mut self.unreadable,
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
