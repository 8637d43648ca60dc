//! The two ways in which a repository's skills reach users, joined file by file.
//!
//! Links give one file several paths, and each channel may reach it by a different one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::claude::Marketplace;
use super::installer::{self, LocalLock, Mode, Search, Visit};
use super::loaded::Loaded;
use crate::model::{Document, Explained, Kind, SKILL_FILE};
use crate::repo::Fleet;
use crate::repo::references::{self, Reference};
use crate::repo::tree::Tree;
use crate::sys::ReadError;
use crate::sys::git::{self, Git, GitError};

/// One plugin loading one file.
#[derive(Clone, Debug)]
pub struct Load {
    /// An index into `Marketplace::plugins`.
    pub plugin: usize,
    /// `namespace:name`.
    pub spelling: String,
}

/// Why a plugin reached a file and did not load it.
#[derive(Clone, Debug)]
pub enum Loss {
    /// Its name went to this file of the same plugin.
    Beaten(Kind, PathBuf),
    Unreadable(Explained),
}

/// What both channels make of one real `SKILL.md`.
#[derive(Clone, Debug, Default)]
pub struct Sighting {
    /// Its paths inside the repository.
    pub paths: Vec<PathBuf>,
    pub document: Option<Arc<Document>>,
    pub visit: Option<Visit>,
    pub offered_at_full_depth: bool,
    pub loads: Vec<Load>,
    pub loss: Option<Loss>,
    /// The files that it points at and does not hold. Read only for a skill that a channel delivers.
    pub references: Vec<Reference>,
}

#[derive(Clone, Debug)]
pub struct Channels {
    pub tree: Tree,
    pub search: Search,
    /// Empty unless it was asked for.
    pub full_depth: Search,
    pub marketplace: Arc<Marketplace>,
    /// By real path: from the root, or absolute for a file outside it.
    pub files: FxHashMap<PathBuf, Sighting>,
    /// Every `SKILL.md` that a clone has. `None` where git cannot say.
    pub tracked: Option<FxHashSet<PathBuf>>,
    pub locks: Result<Vec<LocalLock>, ReadError>,
    /// The plugins that have changed since their version did. No gate asks, as a shallow clone cannot tell.
    pub unreleased: FxHashSet<String>,
    skill_folders: FxHashSet<PathBuf>,
}

impl Channels {
    /// `deepest` is `Mode::Default` where only the findings matter, which spares a search of ignored folders.
    pub fn read(fleet: &Fleet, marketplace: Arc<Marketplace>, deepest: Mode) -> color_eyre::Result<Channels> {
        // Git mostly waits on its own process, so it gets a thread and not one of rayon's.
        let (tree, tracked) = std::thread::scope(|scope| {
            let tracked = scope.spawn(|| tracked_skills(&fleet.root));
            (Tree::walk(fleet), tracked.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (tree, tracked) = (tree?, tracked?);
        let run = |mode| installer::search(fleet, marketplace.manifest.as_deref(), mode);
        let search = run(Mode::Default);
        let full_depth = if deepest == Mode::FullDepth { run(deepest) } else { Search::default() };

        let skill_files = tree.skill_files.iter().chain(search.visits.iter().map(|visit| &visit.file));
        let skill_folders = skill_files.filter_map(|file| Some(file.parent()?.to_owned())).collect();
        let (files, locks) = (FxHashMap::default(), installer::local_locks(fleet));
        let channels = Channels {
            tree,
            search,
            full_depth,
            marketplace,
            files,
            tracked,
            locks,
            unreleased: FxHashSet::default(),
            skill_folders,
        };
        Ok(Channels { files: channels.join(fleet), ..channels })
    }

    pub fn holds_skill(&self, folder: &Path) -> bool {
        self.skill_folders.contains(folder)
    }

    fn join(&self, fleet: &Fleet) -> FxHashMap<PathBuf, Sighting> {
        let Fleet { disk, root, .. } = fleet;
        let real = |path: &Path| {
            let real = disk.real(&root.join(path));
            real.strip_prefix(root).unwrap_or(&real).to_owned()
        };
        let mut files: FxHashMap<PathBuf, Sighting> = FxHashMap::default();
        for file in &self.tree.skill_files {
            files.entry(real(file)).or_default().paths.push(file.clone());
        }
        for visit in &self.search.visits {
            let seen = files.entry(real(&visit.file)).or_default();
            if seen.visit.is_none() || visit.is_offered() {
                seen.visit = Some(visit.clone());
            }
        }
        for visit in self.full_depth.visits.iter().filter(|visit| visit.is_offered()) {
            files.entry(real(&visit.file)).and_modify(|seen| seen.offered_at_full_depth = true);
        }
        for (index, contents) in self.marketplace.plugins.iter().map(|plugin| &plugin.contents).enumerate() {
            for Loaded { file, name, .. } in &contents.components {
                let real = file.real.strip_prefix(root).unwrap_or(&file.real);
                // A command may be a folder with a SKILL.md, which the installer takes for a skill.
                if file.kind == Kind::Skill || files.contains_key(real) {
                    let seen = files.entry(real.to_owned()).or_default();
                    seen.paths.extend(seen.paths.is_empty().then(|| file.path.clone()));
                    seen.loads.push(Load { plugin: index, spelling: name.clone() });
                }
            }
            let beaten = contents.displaced.iter().filter_map(|displaced| {
                let winner = &contents.components.get(displaced.winner)?.file;
                Some((&displaced.loser.file.path, Loss::Beaten(winner.kind, winner.path.clone())))
            });
            let unreadable = contents.unreadable.iter();
            let unreadable = unreadable.map(|error| (&error.path, Loss::Unreadable(error.cause.explained())));
            for (path, loss) in beaten.chain(unreadable) {
                files.entry(real(path)).and_modify(|seen| seen.loss = Some(loss));
            }
        }
        files.par_iter_mut().for_each(|(real, seen)| {
            seen.document = disk.read(&root.join(real)).ok();
            seen.references = self.references(fleet, real, seen).unwrap_or_default();
        });
        files
    }

    fn references(&self, fleet: &Fleet, real: &Path, seen: &Sighting) -> Option<Vec<Reference>> {
        let plugin = seen.loads.first().and_then(|load| self.marketplace.plugins[load.plugin].folder());
        let is_delivered = plugin.is_some() || seen.visit.as_ref().is_some_and(Visit::is_offered);
        let folder = real.parent().filter(|folder| is_delivered && folder.is_relative())?;
        Some(references::astray(fleet, seen.document.as_ref()?, folder, plugin))
    }
}

/// Every `SKILL.md` in git's index or a submodule's. `None` outside git, or in a folder that an outer
/// repository leaves alone.
fn tracked_skills(root: &Path) -> Result<Option<FxHashSet<PathBuf>>, GitError> {
    let Some(git) = Git::of_work_tree(root) else { return Ok(None) };
    let listed = git.paths(&["ls-files", "-z", "--recurse-submodules", "--", ":(icase)*SKILL.md"])?;
    let files: FxHashSet<PathBuf> = listed.iter().map(|file| file.with_file_name(SKILL_FILE)).collect();
    Ok((git::work_tree(root).as_deref() == Some(root) || !files.is_empty()).then_some(files))
}
