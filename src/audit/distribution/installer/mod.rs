//! The search of `npx skills add`, replayed. Confirmed on skills 1.7.4.

mod accept;
mod places;

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

pub use accept::{Refusal, install_folder, judge};
pub use places::Miss;

use super::tree::{SKILL_FILE, Tree};
use crate::repo::Fleet;
use crate::repo::manifest::Manifest;
use accept::Lock;
use places::Places;

pub const VERSION: &str = "1.7.4";
/// How far the search goes into `skills/` and the agent folders.
pub const CONTAINER_DEPTH: usize = 3;
/// How far the search of the whole tree goes.
pub const FALLBACK_DEPTH: usize = 5;
/// Never entered, and in the search of the whole tree not even looked at.
pub const SKIPPED: [&str; 5] = ["node_modules", ".git", "dist", "build", "__pycache__"];

const CONTAINERS: [&str; 4] = ["skills", "skills/.curated", "skills/.experimental", "skills/.system"];
/// Each holds a `skills` folder. The installer's own documentation lists others.
#[rustfmt::skip]
const AGENTS: [&str; 30] = [
    ".agents", ".claude", ".cline", ".codebuddy", ".codex", ".commandcode", ".continue", ".factory", ".github",
    ".goose", ".grok", ".iflow", ".junie", ".kilo", ".kilocode", ".kimchi", ".kiro", ".minimax", ".mux",
    ".neovate", ".opencode", ".openhands", ".pi", ".posit/assistant", ".qoder", ".roo", ".trae", ".windsurf",
    ".zcode", ".zencoder",
];

/// The searched agent folder, such as `.claude/skills`, that holds `path`.
pub fn agent_folder(path: &Path) -> Option<PathBuf> {
    let agent = AGENTS.iter().filter(|_| path.as_os_str().as_encoded_bytes().starts_with(b"."));
    agent.map(|agent| Path::new(agent).join("skills")).find(|folder| path.starts_with(folder))
}

/// The innermost place that holds `path` and is searched to `CONTAINER_DEPTH`.
pub fn container(path: &Path) -> Option<PathBuf> {
    let published = CONTAINERS.iter().rev().find(|folder| path.starts_with(folder));
    published.map(PathBuf::from).or_else(|| agent_folder(path))
}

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
    Refused(Refusal),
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

pub(super) struct Installer<'a> {
    fleet: &'a Fleet,
    tree: &'a Tree,
    places: Places,
    lock: Lock,
}

impl<'a> Installer<'a> {
    pub fn new(fleet: &'a Fleet, tree: &'a Tree, marketplace: Option<&Manifest>) -> Installer<'a> {
        Installer {
            fleet,
            tree,
            places: Places::read(&fleet.root, marketplace),
            lock: Lock::read(&fleet.root),
        }
    }

    pub fn search(&self, mode: Mode) -> Search {
        let mut run = Run {
            installer: self,
            visits: Vec::new(),
            judged: FxHashSet::default(),
            names: FxHashMap::default(),
        };
        let last_step = Some(run.steps(mode));
        Search { visits: run.visits, last_step, misses: self.places.misses.clone() }
    }
}

struct Run<'a> {
    installer: &'a Installer<'a>,
    visits: Vec<Visit>,
    judged: FxHashSet<PathBuf>,
    /// Each name on offer, with its file.
    names: FxHashMap<String, PathBuf>,
}

impl Run<'_> {
    fn steps(&mut self, mode: Mode) -> Step {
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
        for folder in &self.installer.places.folders {
            self.search_below(folder, 1, Step::Manifests);
        }
        if mode == Mode::Default && !self.names.is_empty() {
            return Step::Manifests;
        }
        self.search_everything(root, FALLBACK_DEPTH);
        Step::WholeTree
    }

    fn search_below(&mut self, place: &Path, levels: usize, step: Step) {
        for name in &self.installer.tree.listing(place).folders {
            let folder = place.join(name);
            if !self.try_folder(&folder, step) && levels > 1 && !SKIPPED.contains(&name.as_str()) {
                self.search_below(&folder, levels - 1, step);
            }
        }
    }

    fn search_everything(&mut self, folder: &Path, levels: usize) {
        self.try_folder(folder, Step::WholeTree);
        let listing = self.installer.tree.listing(folder);
        for name in listing.folders.iter().filter(|name| levels > 0 && !SKIPPED.contains(&name.as_str())) {
            self.search_everything(&folder.join(name), levels - 1);
        }
    }

    /// Judges the folder's `SKILL.md`, once, and says whether it has one.
    fn try_folder(&mut self, folder: &Path, step: Step) -> bool {
        let is_skill = self.installer.tree.listing(folder).is_skill;
        if is_skill && self.judged.insert(folder.to_owned()) {
            let file = folder.join(SKILL_FILE);
            let outcome = self.outcome(folder, &file);
            self.visits.push(Visit { file, step, outcome });
        }
        is_skill
    }

    fn outcome(&mut self, folder: &Path, file: &Path) -> Outcome {
        let Installer { fleet, lock, .. } = self.installer;
        let document = fleet.documents.read(&fleet.root.join(file));
        let judged = document.map_err(|error| Refusal::Unreadable(error.cause.explained()));
        let name = match judged.and_then(|document| judge(&document)) {
            Ok(name) => name,
            Err(refusal) => return Outcome::Refused(refusal),
        };
        if lock.hides(folder, &name) {
            return Outcome::Locked;
        }
        if let Some(winner) = self.names.get(&name) {
            return Outcome::NameTaken(winner.clone());
        }
        self.names.insert(name.clone(), file.to_owned());
        // A name of nothing but spaces is listed as its folder's.
        let folder_name =
            || fleet.root.join(folder).file_name().unwrap_or_default().to_string_lossy().into_owned();
        Outcome::Offered(if name.is_empty() { folder_name() } else { name })
    }
}
