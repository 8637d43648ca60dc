//! Skills that lie where Claude Code does not look, and how to bring each into reach.

use std::path::{Path, PathBuf};

use crate::host::loaded::Level;
use crate::model::{SKILL_FILE, shell};
use crate::sys::{Disk, text};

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

/// A stray as it is first seen: why it is one, its name and its path.
pub type Misplaced = (Misplacement, String, PathBuf);

impl Stray {
    pub(super) fn new(
        disk: &Disk,
        (why, name, path): Misplaced,
        skills_folder: &Path,
        level: Level,
    ) -> Stray {
        let word = |path: &Path| {
            shell::word(&text::slashed(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned())))
        };
        let folder = skills_folder.join(&name);
        let (from, to) = (word(&path), word(&folder.join(SKILL_FILE)));
        let link = || format!("ln -s {} {}", word(path.parent().unwrap_or(&path)), word(&folder));
        let repair = match why {
            Misplacement::LooseFile => format!("mkdir {} && mv {from} {to}", word(&folder)),
            Misplacement::FileName => format!("mv {from} {to}"),
            Misplacement::DanglingLink => format!("rm {from}"),
            _ if disk.is_folder(skills_folder) => link(),
            _ => format!("mkdir -p {} && {}", word(skills_folder), link()),
        };
        let (real, skills_folder) = (disk.real(&path), skills_folder.to_owned());
        Stray { why, name, level, path, real, skills_folder, repair }
    }
}
