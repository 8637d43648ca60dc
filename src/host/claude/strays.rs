//! Skills that lie where Claude Code does not look, and how to bring each into reach.

use std::path::{Path, PathBuf};

use crate::host::loaded::Level;
use crate::model::{Document, SKILL_FILE, shell};
use crate::sys::text_file::or_note;
use crate::sys::{Disk, ReadError, text};

const NEVER_ENTERED: [&str; 2] = [".git", "node_modules"];
/// How far below a folder in `skills/` a misplaced skill is looked for.
const DEPTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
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

#[derive(Clone, Debug)]
pub struct Stray {
    pub why: Misplacement,
    pub name: String,
    pub level: Level,
    /// Its file, or the link that leads nowhere.
    pub path: PathBuf,
    pub real: PathBuf,
    /// The `skills` folder that it belongs in.
    pub skills_folder: PathBuf,
    /// The shell command that puts it in reach.
    pub repair: String,
}

/// A search for the skills that were meant for one `skills` folder.
pub struct StraySearch<'a> {
    pub disk: &'a Disk,
    pub skills_folder: &'a Path,
    pub level: Level,
    pub strays: &'a mut Vec<Stray>,
    pub unreadable: &'a mut Vec<ReadError>,
}

impl StraySearch<'_> {
    /// The skills in `base/.agents/skills`, whether or not the `skills` folder links to them.
    pub fn agents_folder(&mut self, base: &Path) {
        for (name, folder) in self.children(&base.join(".agents/skills")) {
            if self.disk.is_file(&folder.join(SKILL_FILE)) {
                self.add(Misplacement::AgentsFolder, name, folder.join(SKILL_FILE));
            }
        }
    }

    /// Whatever looks like a skill at or below `path`, which is `depth` below an entry of the `skills` folder.
    pub fn below(&mut self, name: String, path: PathBuf, depth: usize) {
        if !self.disk.is_folder(&path) {
            // A description tells a skill saved as a bare file from a README.
            let is_described = || {
                self.disk.read::<Document>(&path).is_ok_and(|file| file.fields.text("description").is_some())
            };
            match name.strip_suffix(".md") {
                _ if depth > 0 => {}
                _ if !self.disk.exists(&path) => self.add(Misplacement::DanglingLink, name, path),
                Some(stem) if is_described() => self.add(Misplacement::LooseFile, stem.into(), path),
                _ => {}
            }
            return;
        }
        let inside = self.children(&path);
        match inside.iter().find(|(file, _)| file.eq_ignore_ascii_case(SKILL_FILE)) {
            Some((_, file)) if depth > 0 => self.add(Misplacement::Nested, name, file.clone()),
            Some((_, file)) if self.disk.exists(file) => self.add(Misplacement::FileName, name, file.clone()),
            Some((_, file)) => self.add(Misplacement::DanglingLink, name, file.clone()),
            None if depth < DEPTH => {
                for (name, path) in inside.into_iter().filter(|(name, _)| !NEVER_ENTERED.contains(&&**name)) {
                    self.below(name, path, depth + 1);
                }
            }
            None => {}
        }
    }

    fn children(&mut self, folder: &Path) -> Vec<(String, PathBuf)> {
        or_note(self.disk.children(folder), self.unreadable).unwrap_or_default()
    }

    fn add(&mut self, why: Misplacement, name: String, path: PathBuf) {
        let word = |path: &Path| {
            shell::word(&text::slashed(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned())))
        };
        let folder = self.skills_folder.join(&name);
        let (from, to) = (word(&path), word(&folder.join(SKILL_FILE)));
        let link = || format!("ln -s {} {}", word(path.parent().unwrap_or(&path)), word(&folder));
        let repair = match why {
            Misplacement::LooseFile => format!("mkdir {} && mv {from} {to}", word(&folder)),
            Misplacement::FileName => format!("mv {from} {to}"),
            Misplacement::DanglingLink => format!("rm {from}"),
            _ if self.disk.is_folder(self.skills_folder) => link(),
            _ => format!("mkdir -p {} && {}", word(self.skills_folder), link()),
        };
        let (real, skills_folder) = (self.disk.real(&path), self.skills_folder.to_owned());
        self.strays.push(Stray { why, name, level: self.level, path, real, skills_folder, repair });
    }
}
