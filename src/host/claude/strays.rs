//! Files that were meant as components and that Claude Code passes over, and how to bring each into reach.

use std::path::{Path, PathBuf};

use super::workflow::ScriptFault;
use crate::host::loaded::Level;
use crate::model::{Kind, SKILL_FILE, shell};
use crate::sys::link::TextLink;
use crate::sys::{Disk, text};

pub const UNDER_OWN_NAME: &str =
    "Move it to where Claude Code reads, under a name that nothing else there has.";

/// Why a file is passed over, in words that follow a colon. As a `&str`, a code for a finding's facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error, strum::AsRefStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Misplacement {
    #[error("it reads only one folder below `skills/`")]
    Nested,
    #[error("a skill has to be a folder that holds a SKILL.md")]
    LooseFile,
    #[error("the file has to be named SKILL.md, in capitals")]
    FileName,
    #[error("the link leads nowhere")]
    DanglingLink,
    #[error("it never reads `.agents/skills`")]
    AgentsFolder,
    #[error("the link to it was checked out as a plain text file")]
    LinkAsText,
    #[error("it loads no plugin that was only copied into `plugins/`")]
    PluginsFolder,
    #[error("it does not unpack archives")]
    Archive,
    #[error("it reads `skills`, `commands` and `agents`, in the plural")]
    FolderName,
    #[error("the file's name has to end in `.md`, in lower case")]
    Ending,
    #[error("it keeps that name for the skills of an account")]
    ReservedName,
    #[error("its name has `<`, `>`, a character that does not show, or a space too many")]
    OddName,
    #[error("the file is over 1 MB")]
    TooLarge,
    #[error("a worktree that has such a folder of its own does not get the main checkout's")]
    MainCheckout,
    #[error("an agent needs a `name` and a `description` in its frontmatter")]
    Undescribed,
    #[error("a `description` that starts with `#` is a comment in YAML")]
    Comment,
    #[error("an agent's `name` may not hold a colon, start with a hyphen or have over 256 characters")]
    AgentName,
    #[error("its frontmatter is not valid YAML")]
    Frontmatter,
    #[error("frontmatter has to start on the first line")]
    LateFrontmatter,
    #[error("its `hooks` have the wrong shape")]
    AgentHooks,
    #[error("it reads no folder below `workflows/`")]
    NestedScript,
    #[error("{0}")]
    Script(ScriptFault),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Repair {
    /// For a shell.
    Command(String),
    /// A sentence.
    Edit(&'static str),
}

#[derive(Clone, Debug)]
pub struct Stray {
    pub why: Misplacement,
    pub kind: Kind,
    pub name: String,
    pub level: Level,
    /// Its file, or the link that leads nowhere.
    pub path: PathBuf,
    pub real: PathBuf,
    /// The `skills`, `commands`, `agents` or `workflows` folder that it belongs in.
    pub folder: PathBuf,
    pub repair: Repair,
}

/// A stray as it is first seen: why it is one, its name and its path.
pub type Misplaced = (Misplacement, String, PathBuf);

impl Stray {
    pub(super) fn new(
        disk: &Disk,
        (why, name, path): Misplaced,
        kind: Kind,
        folder: &Path,
        level: Level,
    ) -> Stray {
        let repair = repair(disk, Path::new(""), why, kind, &path, &folder.join(&name));
        Stray { why, kind, name, level, real: disk.real(&path), path, folder: folder.to_owned(), repair }
    }

    /// The same with its paths, and those of its repair, from `root`.
    pub(super) fn within(self, disk: &Disk, root: &Path) -> Option<Stray> {
        let repair = repair(disk, root, self.why, self.kind, &self.path, &self.folder.join(&self.name));
        Some(Stray { path: self.path.strip_prefix(root).ok()?.to_owned(), repair, ..self })
    }

    pub fn noun(&self) -> String {
        let is_script = matches!(self.why, Misplacement::Script(_) | Misplacement::NestedScript);
        if is_script { "workflow".to_owned() } else { self.kind.to_string() }
    }

    pub(super) fn behind(self, link: &TextLink) -> Stray {
        Stray { why: Misplacement::LinkAsText, repair: Repair::Command(shell::relink([link])), ..self }
    }
}

/// `meant` is where a skill of its name would be. A command names paths from `root`, unless that is empty.
fn repair(disk: &Disk, root: &Path, why: Misplacement, kind: Kind, path: &Path, meant: &Path) -> Repair {
    let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let word = |path: &Path| shell::word(&text::slashed(absolute(path).strip_prefix(root).unwrap_or(path)));
    let (home, from) = (meant.parent().unwrap_or(meant), word(path));
    // A skill is its folder, and anything else its file.
    let whole = if kind == Kind::Skill { path.parent().unwrap_or(path) } else { path };
    let (own_name, make) = (text::file_name(whole), format!("mkdir -p {} && ", word(home)));
    let make = if disk.is_folder(home) { "" } else { &make };
    let is_taken = disk.exists(&home.join(&own_name));
    // A relative link still leads there in someone else's clone.
    let link = || {
        let [above, home] = [whole.parent()?, home].map(|folder| real_once_made(disk, &absolute(folder)));
        Some(shell::word(&text::slashed(&pathdiff::diff_paths(above, home)?.join(&own_name))))
    };
    Repair::Command(match why {
        Misplacement::LooseFile => {
            format!("mkdir -p {} && mv -n {from} {}", word(meant), word(&meant.join(SKILL_FILE)))
        }
        Misplacement::FileName => format!("mv {from} {}", word(&meant.join(SKILL_FILE))),
        Misplacement::DanglingLink | Misplacement::LinkAsText => format!("rm {from}"),
        Misplacement::Nested if absolute(whole).starts_with(absolute(meant)) => {
            return Repair::Edit("Move the files of the inner folder up into the outer one of its name.");
        }
        Misplacement::Nested | Misplacement::AgentsFolder | Misplacement::FolderName if is_taken => {
            return Repair::Edit(UNDER_OWN_NAME);
        }
        Misplacement::Nested | Misplacement::AgentsFolder | Misplacement::MainCheckout => {
            format!("{make}ln -s -- {} {}/", link().unwrap_or_else(|| word(whole)), word(home))
        }
        Misplacement::FolderName | Misplacement::NestedScript => {
            format!("{make}mv -n {} {}", word(whole), word(&home.join(&own_name)))
        }
        Misplacement::PluginsFolder => {
            return Repair::Edit(
                "Move the plugin's folder into `skills/`, or install it from a marketplace.",
            );
        }
        Misplacement::LateFrontmatter => {
            return Repair::Edit("Remove all that stands before the first `---`.");
        }
        Misplacement::Ending => format!("mv -n {from} {}", word(&path.with_extension("md"))),
        Misplacement::Archive => {
            return Repair::Edit("Unpack it, so that its SKILL.md is one folder below `skills/`.");
        }
        Misplacement::ReservedName | Misplacement::OddName => return Repair::Edit("Rename it."),
        Misplacement::TooLarge => return Repair::Edit("Move most of it into reference files."),
        Misplacement::Comment => return Repair::Edit("Put the description in quotes."),
        Misplacement::Undescribed => {
            return Repair::Edit("Add both `name` and `description` between `---` lines at its top.");
        }
        Misplacement::AgentName => return Repair::Edit("Change `name`."),
        Misplacement::Frontmatter => return Repair::Edit("Quote the value, or correct the YAML."),
        Misplacement::AgentHooks => {
            return Repair::Edit("Write `hooks` as in a settings file, or remove it.");
        }
        Misplacement::Script(fault) => return Repair::Edit(fault.remedy()),
    })
}

fn real_once_made(disk: &Disk, folder: &Path) -> PathBuf {
    match folder.parent().zip(folder.file_name()) {
        Some((above, name)) if !disk.exists(folder) => real_once_made(disk, above).join(name),
        _ => disk.real(folder),
    }
}
