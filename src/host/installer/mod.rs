//! The search of `npx skills add`, replayed. Confirmed on skills 1.7.4.

mod accept;
mod lock;
mod places;

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

pub use accept::{Rejection, install_folder, judge};
pub use lock::{LOCK_FILE, LocalLock, local_locks};
pub use places::{CONTAINER_DEPTH, FALLBACK_DEPTH, Miss, SKIPPED, agent_folder, container};

use crate::model::{Document, SKILL_FILE};
use crate::repo::manifest::Manifest;
use crate::repo::{Fleet, tree};
use crate::sys::{FileKind, text};
use lock::LockedSkills;
use places::{AGENTS, CONTAINERS, Places};

pub const VERSION: &str = "1.7.4";
/// The folders that it leaves out when it copies a skill.
pub const NEVER_COPIED: [&str; 3] = [".git", "__pycache__", "__pypackages__"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Default,
    FullDepth,
}

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Step {
    Root,
    RootChildren,
    Containers,
    AgentFolders,
    Manifests,
    WholeTree,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Under this name.
    Offered(String),
    Refused(Rejection),
    /// `skills-lock.json` says that it was installed here from somewhere else.
    Locked,
    /// By the `SKILL.md` at this path.
    NameTaken(PathBuf),
}

/// One `SKILL.md` that the search reached.
#[derive(Clone, Debug)]
pub struct Visit {
    pub file: PathBuf,
    pub step: Step,
    pub outcome: Outcome,
}

impl Visit {
    pub fn is_offered(&self) -> bool {
        matches!(self.outcome, Outcome::Offered(_))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Search {
    pub visits: Vec<Visit>,
    /// The last step that ran; `None` before any has.
    pub last_step: Option<Step>,
    /// For each marketplace entry, why its folder is not searched.
    pub misses: Vec<Option<Miss>>,
}

impl Search {
    /// The names on offer, sorted.
    pub fn offered(&self) -> Vec<&str> {
        let names = self.visits.iter().filter_map(|visit| match &visit.outcome {
            Outcome::Offered(name) => Some(name.as_str()),
            _ => None,
        });
        let mut names: Vec<&str> = names.collect();
        names.sort_unstable();
        names
    }
}

pub fn search(fleet: &Fleet, marketplace: Option<&Manifest>, mode: Mode) -> Search {
    let Places { folders, misses } = Places::read(fleet, marketplace);
    let (lock, judged, names) = (LockedSkills::read(fleet), FxHashSet::default(), FxHashMap::default());
    let mut installer = Installer { fleet, lock, visits: Vec::new(), judged, names };
    let last_step = Some(installer.steps(mode, &folders));
    Search { visits: installer.visits, last_step, misses }
}

struct Installer<'a> {
    fleet: &'a Fleet,
    lock: LockedSkills,
    visits: Vec<Visit>,
    judged: FxHashSet<PathBuf>,
    /// Each name on offer, with its file.
    names: FxHashMap<String, PathBuf>,
}

impl Installer<'_> {
    /// `declared` are the folders that the manifests add.
    fn steps(&mut self, mode: Mode, declared: &[PathBuf]) -> Step {
        let root = Path::new("");
        self.try_folder(root, Step::Root);
        if mode == Mode::Default && !self.names.is_empty() {
            return Step::Root;
        }
        self.search_below(root, 1, Step::RootChildren);
        for folder in CONTAINERS {
            self.search_below(Path::new(folder), CONTAINER_DEPTH, Step::Containers);
        }
        for agent in AGENTS {
            self.search_below(&Path::new(agent).join("skills"), CONTAINER_DEPTH, Step::AgentFolders);
        }
        for folder in declared {
            self.search_below(folder, 1, Step::Manifests);
        }
        if mode == Mode::Default && !self.names.is_empty() {
            return Step::Manifests;
        }
        self.search_everything(root, FALLBACK_DEPTH);
        Step::WholeTree
    }

    /// In byte order. The installer passes over links and names that are not UTF-8, and knows no `ignore`.
    fn folders_in(&self, folder: &Path) -> Vec<String> {
        let entries = self.fleet.disk.list(&self.fleet.root.join(folder)).unwrap_or_default();
        let folders = entries.iter().filter(|entry| entry.kind == FileKind::Folder);
        folders.filter_map(|entry| Some(entry.name.to_str()?.to_owned())).collect()
    }

    fn search_below(&mut self, place: &Path, levels: usize, step: Step) {
        for name in &self.folders_in(place) {
            let folder = place.join(name);
            if !self.try_folder(&folder, step) && levels > 1 && !SKIPPED.contains(&name.as_str()) {
                self.search_below(&folder, levels - 1, step);
            }
        }
    }

    fn search_everything(&mut self, folder: &Path, levels: usize) {
        self.try_folder(folder, Step::WholeTree);
        for name in
            self.folders_in(folder).iter().filter(|name| levels > 0 && !SKIPPED.contains(&name.as_str()))
        {
            self.search_everything(&folder.join(name), levels - 1);
        }
    }

    /// Judges the folder's `SKILL.md`, once, and says whether it has one.
    fn try_folder(&mut self, folder: &Path, step: Step) -> bool {
        let is_skill = tree::holds_skill(&self.fleet.disk, &self.fleet.root.join(folder));
        if is_skill && self.judged.insert(folder.to_owned()) {
            let file = folder.join(SKILL_FILE);
            let outcome = self.outcome(folder, &file);
            self.visits.push(Visit { file, step, outcome });
        }
        is_skill
    }

    fn outcome(&mut self, folder: &Path, file: &Path) -> Outcome {
        let fleet = self.fleet;
        let document = fleet.disk.read::<Document>(&fleet.root.join(file));
        let judged = document.map_err(|error| Rejection::Unreadable(error.cause.explained()));
        let name = match judged.and_then(|document| judge(&document)) {
            Ok(name) => name,
            Err(refusal) => return Outcome::Refused(refusal),
        };
        if self.lock.hides(folder, &name) {
            return Outcome::Locked;
        }
        if let Some(winner) = self.names.get(&name) {
            return Outcome::NameTaken(winner.clone());
        }
        self.names.insert(name.clone(), file.to_owned());
        // A name of nothing but spaces is listed as its folder's.
        Outcome::Offered(if name.is_empty() { text::file_name(&fleet.root.join(folder)) } else { name })
    }
}
