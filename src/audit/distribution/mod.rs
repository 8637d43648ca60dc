//! Does each skill arrive, exactly once, where it was meant to?
//!
//! 1. `tree` lists the repository once, to learn every `SKILL.md` that it holds.
//! 2. `installer` replays the search of `npx skills add`, and `plugins` asks the loader about each
//!    marketplace entry. Both say only what the real program would do.
//! 3. `skill` joins the three into one record a file, with the `gap` that keeps it from a channel
//!    and the `aside` that shows it was never meant to ship.
//! 4. `checks` groups the records by cause into findings. `story` tells one of them step by step.

mod aside;
mod checks;
mod gap;
pub mod installer;
mod plugins;
pub mod rules;
mod sightings;
mod skill;
mod story;
mod tree;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

pub use aside::Aside;
pub use checks::listed;
pub use gap::PluginGap;
pub use plugins::{Marketplace, Plugin};
pub use skill::Skill;

use crate::model::{Finding, Severity};
use crate::repo::{Fleet, ScanError, rules as reading};
use crate::sys::git::{self, Git, GitError};
use installer::{Installer, Mode, Search};
use tree::Tree;

#[derive(Clone, Debug)]
pub struct Distribution {
    pub search: Search,
    pub full_depth: Search,
    pub marketplace: Marketplace,
    /// Every `SKILL.md` that is not ignored, by path.
    pub skills: Vec<Skill>,
    /// Whether git could say which of them a clone has.
    pub knows_tracked: bool,
    /// Without the fleet's own; see `reading_findings`.
    pub findings: Vec<Finding>,
}

impl Distribution {
    pub fn predict(fleet: &Fleet) -> Result<Distribution, ScanError> {
        Distribution::audit(fleet, |installer| installer.search(Mode::FullDepth))
    }

    /// The findings alone, which need no `--full-depth` search of ignored folders.
    pub fn findings(fleet: &Fleet) -> Result<Vec<Finding>, ScanError> {
        Ok(Distribution::audit(fleet, |_| Search::default())?.findings)
    }

    fn audit(fleet: &Fleet, full_depth: fn(&Installer) -> Search) -> Result<Distribution, ScanError> {
        // Git mostly waits on its own process, so it gets a thread and not one of rayon's.
        let (tree, marketplace, tracked) = std::thread::scope(|scope| {
            let tracked = scope.spawn(|| tracked_skills(&fleet.root));
            let (tree, marketplace) = rayon::join(|| Tree::walk(fleet), || Marketplace::load(fleet));
            (tree, marketplace, tracked.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (tree, tracked) = (tree?, tracked?);
        let installer = Installer::new(fleet, &tree, marketplace.manifest.as_ref());
        let search = installer.search(Mode::Default);
        let mut distribution = Distribution {
            full_depth: full_depth(&installer),
            search,
            marketplace,
            skills: Vec::new(),
            knows_tracked: tracked.is_some(),
            findings: Vec::new(),
        };
        distribution.skills = skill::records(fleet, &tree, &distribution, tracked.as_ref());
        distribution.findings = checks::run(fleet, &tree, &distribution);
        Ok(distribution)
    }

    /// How many files were counted, and not audited, for each reason.
    pub fn set_aside(&self) -> BTreeMap<Aside, usize> {
        let mut counts = BTreeMap::new();
        for aside in self.skills.iter().filter_map(|skill| skill.aside) {
            *counts.entry(aside).or_default() += 1;
        }
        counts
    }

    /// The skills that a person means by a name, `plugin:name`, a folder's name or a path.
    pub fn lookup(&self, typed: &str) -> Vec<&Skill> {
        let path = Path::new(typed.trim_start_matches("./"));
        let fits = |skill: &&Skill| {
            skill.name == typed
                || (path.file_name().is_some() && skill.folder().ends_with(path))
                || skill.path == path
                || skill.loads.iter().any(|load| load.spelling == typed)
        };
        self.skills.iter().filter(fits).collect()
    }
}

/// Whether a finding of this audit stands between the repository and "ships as intended".
pub fn is_defect(finding: &Finding) -> bool {
    finding.severity != Severity::Note && finding.rule.id != reading::NO_COMPONENTS.id
}

pub fn is_curation(finding: &Finding) -> bool {
    finding.rule.id == rules::CURATION.id
}

/// The fleet's findings about files that it could not read, less those that `found` already explains.
pub fn reading_findings(fleet: &Fleet, found: &[Finding]) -> Vec<Finding> {
    let defects = found.iter().filter(|finding| is_defect(finding));
    let explained: FxHashSet<&Path> =
        defects.filter_map(|finding| Some(finding.places.first()?.path.as_path())).collect();
    let is_new = |finding: &&Finding| {
        [reading::OUTSIDE_REPOSITORY.id, reading::CONFLICT_MARKERS.id].contains(&finding.rule.id)
            || finding.places.first().is_none_or(|place| !explained.contains(place.path.as_path()))
    };
    fleet.findings.iter().filter(is_new).cloned().collect()
}

/// Every `SKILL.md` in git's index or a submodule's. `None` outside git, or in a folder that an outer
/// repository leaves alone.
fn tracked_skills(root: &Path) -> Result<Option<FxHashSet<PathBuf>>, GitError> {
    let Some(git) = Git::of_work_tree(root) else { return Ok(None) };
    let listed = git.paths(&["ls-files", "-z", "--recurse-submodules", "--", ":(icase)*SKILL.md"])?;
    let files: FxHashSet<PathBuf> = listed.iter().map(|file| file.with_file_name(tree::SKILL_FILE)).collect();
    Ok((git::work_tree(root).as_deref() == Some(root) || !files.is_empty()).then_some(files))
}
