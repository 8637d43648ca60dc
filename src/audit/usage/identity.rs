//! Which component or built-in a transcript means by a name.
//!
//! What the transcript says comes first: the base directory, then the canonical name. Only a bare spelling is left
//! to today's `Claims`. Where the transcript points at something that is gone, nobody gets the use.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::host::claude::transcripts::{Invoked, OriginHint};
use crate::host::claude::{Claim, Claims, FOLDER, project_of};
use crate::host::{Level, LoadStatus, Loaded, Loadout};
use crate::model::{Class, Kind, Surface};
use crate::sys::path;
use crate::sys::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum UseOwner {
    /// An index into `Loadout::components`.
    Component(usize),
    /// An index into the surfaces.
    BuiltIn(usize),
}

/// The names that a surface shares: those of agents, or those of skills. `None` if its uses are not counted.
pub fn kind_of(surface: &Surface) -> Option<Kind> {
    match surface.class {
        Class::BuiltinTool | Class::MarketplacePlugin => None,
        Class::BuiltinAgent => Some(Kind::Agent),
        _ => Some(Kind::Skill),
    }
}

/// All that has ever answered to one spelling, whether or not it loads today.
#[derive(Default)]
struct Answerers {
    /// Those that load come first.
    components: Vec<usize>,
    built_in: Option<usize>,
}

pub struct Identities<'a> {
    loadout: &'a Loadout,
    claims: Claims<'a>,
    by_spelling: FxHashMap<(Kind, &'a str), Answerers>,
    /// Each component's file, by the whole path that Claude Code reaches it by.
    paths: Vec<PathBuf>,
    /// The project that each component belongs to, if any.
    projects: Vec<Option<PathBuf>>,
    real_folders: &'a [(PathBuf, PathBuf)],
}

impl<'a> Identities<'a> {
    pub fn new(
        loadout: &'a Loadout,
        surfaces: &'a [Surface],
        real_folders: &'a [(PathBuf, PathBuf)],
    ) -> Identities<'a> {
        let mut by_spelling: FxHashMap<_, Answerers> = FxHashMap::default();
        let mut installed = Vec::from_iter(loadout.components.iter().enumerate());
        installed
            .retain(|(_, one)| !matches!(one.status, LoadStatus::NotInstalled | LoadStatus::LostToNative));
        installed.sort_by_key(|(_, one)| one.status != LoadStatus::Loaded);
        for (index, one) in installed {
            let kind = if one.is_agent() { Kind::Agent } else { Kind::Skill };
            for spelling in one.known_as() {
                by_spelling.entry((kind, spelling)).or_default().components.push(index);
            }
        }
        for (index, surface) in surfaces.iter().enumerate() {
            if let Some(kind) = kind_of(surface) {
                by_spelling.entry((kind, &surface.name)).or_default().built_in.get_or_insert(index);
            }
        }
        let whole_path = |one: &Loaded| {
            let rebased = |(typed, real): &(PathBuf, PathBuf)| {
                Some(real.join(path::plain(&one.file.path).strip_prefix(path::plain(typed)).ok()?))
            };
            let whole = real_folders.iter().find_map(rebased).unwrap_or_else(|| one.file.path.clone());
            if whole.is_absolute() && !loadout.is_repository() { whole } else { one.file.real.clone() }
        };
        let paths: Vec<PathBuf> = loadout.components.iter().map(whole_path).collect();
        let project = |(one, path): (&Loaded, &PathBuf)| {
            project_of(path).filter(|_| one.origin.level == Level::Project).map(Path::to_owned)
        };
        let projects = loadout.components.iter().zip(&paths).map(project).collect();
        let claims = Claims::new(loadout, surfaces, &[]);
        Identities { loadout, claims, by_spelling, paths, projects, real_folders }
    }

    pub fn of_use(&self, invoked: &Invoked) -> Option<UseOwner> {
        let Invoked { kind, name, hint, .. } = invoked;
        let working_folder = Path::new(&invoked.working_folder);
        if let OriginHint::Folder(folder) = hint {
            let folder = outside_worktree(Path::new(folder));
            if let Some(index) = self.in_folder(*kind, name, &folder) {
                return Some(UseOwner::Component(index));
            }
            if is_in_a_home(&folder) {
                let is_personal =
                    |&index: &usize| self.loadout.components[index].origin.level == Level::Personal;
                return self.answerers(*kind, name).find(is_personal).map(UseOwner::Component);
            }
            // It was another project's namesake, or has been removed.
            if !name.contains(':') && self.is_host_folder(&folder) {
                return None;
            }
        }
        let named = self.named(*kind, name, hint, working_folder);
        named.or_else(|| self.spelled(invoked, working_folder))
    }

    /// What had this as its own name, in a conversation in `working_folder`.
    pub fn named(
        &self,
        kind: Kind,
        name: &str,
        hint: &OriginHint,
        working_folder: &Path,
    ) -> Option<UseOwner> {
        let Answerers { components, built_in } = self.by_spelling.get(&(kind, name))?;
        let fits = |&index: &usize| {
            let one = &self.loadout.components[index];
            let was_built_in = match hint {
                OriginHint::BuiltIn => true,
                OriginHint::NoFolder => one.file.kind == Kind::Skill && built_in.is_some(),
                _ => false,
            };
            one.name == name && !was_built_in && self.reaches(index, working_folder)
        };
        components.iter().copied().find(fits).map(UseOwner::Component).or(built_in.map(UseOwner::BuiltIn))
    }

    /// Whether anything here answers to the name that was invoked.
    pub fn is_known(&self, Invoked { kind, name, .. }: &Invoked) -> bool {
        self.by_spelling.contains_key(&(*kind, name.as_str()))
    }

    /// Whether a component goes by the name of this built-in, with or without its plugin's before it.
    pub fn has_namesake(&self, surface: &Surface) -> bool {
        let answerers = kind_of(surface).and_then(|kind| self.by_spelling.get(&(kind, &surface.name)));
        answerers.is_some_and(|answerers| !answerers.components.is_empty())
    }

    /// What a spelling that is nobody's name runs. Which plugin had it then, the conversation knows best.
    fn spelled(&self, invoked: &Invoked, working_folder: &Path) -> Option<UseOwner> {
        let Invoked { kind, name, hint, listed_as, .. } = invoked;
        let claims = self.claims.on(*kind, name);
        let built_in = claims.iter().find_map(|claim| {
            self.named(*kind, &claim.surface()?.name, &OriginHint::BuiltIn, working_folder)
        });
        if invoked.is_canonical || *hint == OriginHint::BuiltIn {
            return built_in;
        }
        let in_reach = || self.answerers(*kind, name).filter(|&index| self.reaches(index, working_folder));
        let claimant = |claim: &Claim| {
            let one = claim.component()?;
            in_reach()
                .find(|&index| std::ptr::eq(&self.loadout.components[index], one))
                .map(UseOwner::Component)
        };
        let loose = claims.iter().filter(|claim| matches!(claim, Claim::Spelling(_))).find_map(claimant);
        loose.or(built_in).or_else(|| match listed_as {
            Some(listed) => self.named(*kind, listed, hint, working_folder),
            None => claims.iter().find_map(claimant).or_else(|| in_reach().next().map(UseOwner::Component)),
        })
    }

    fn answerers<'s>(&'s self, kind: Kind, spelling: &'s str) -> impl Iterator<Item = usize> + 's {
        self.by_spelling.get(&(kind, spelling)).into_iter().flat_map(|it| &it.components).copied()
    }

    /// The skill in `folder`, or in another version of the plugin that holds `folder`.
    fn in_folder(&self, kind: Kind, spelling: &str, folder: &Path) -> Option<usize> {
        let is_there = |&index: &usize| {
            let file = &self.loadout.components[index].file;
            [&self.paths[index], &file.path, &file.real].iter().any(|path| path.parent() == Some(folder))
        };
        let plugin = |index: usize| Some(&self.loadout.plugins[self.loadout.components[index].plugin?]);
        let is_other_version = |&index: &usize| {
            let versions =
                plugin(index).and_then(|plugin| plugin.install.as_ref()?.install_path.as_ref()?.parent());
            versions.is_some_and(|versions| folder.starts_with(versions))
        };
        // Users install a repository's skills in places that it cannot know.
        let is_copy = |&index: &usize| match plugin(index) {
            Some(plugin) => !is_loose(folder) && folder.iter().any(|part| *part == *plugin.namespace),
            None => self.loadout.components[index].origin.level == Level::Repository && is_loose(folder),
        };
        let answerers = || self.answerers(kind, spelling);
        answerers()
            .find(is_there)
            .or_else(|| answerers().find(is_other_version))
            .or_else(|| answerers().find(is_copy))
    }

    /// Whether Claude Code, started in `working_folder`, can load the component.
    fn reaches(&self, index: usize, working_folder: &Path) -> bool {
        let is_here = |project: &PathBuf| {
            // A package's skills load in a conversation at the top of its repository too.
            let is_package = self.loadout.components[index].status == LoadStatus::InPackage;
            let is_this_project = || self.real_folders.iter().any(|(_, real)| real == working_folder);
            working_folder.starts_with(project) || (is_package && is_this_project())
        };
        self.projects[index].as_ref().is_none_or(is_here)
    }

    fn is_host_folder(&self, folder: &Path) -> bool {
        project_of(folder).is_some() || self.real_folders.iter().any(|(_, real)| folder.starts_with(real))
    }
}

/// Whether `folder` is a skill's in a `.claude` folder, outside any plugin.
fn is_loose(folder: &Path) -> bool {
    folder.parent().is_some_and(|skills| skills.ends_with(Path::new(FOLDER).join("skills")))
}

/// Whether `folder` is a personal skill's by its shape alone. Transcripts move with a home to a new machine or name.
fn is_in_a_home(folder: &Path) -> bool {
    let home = project_of(folder).filter(|_| is_loose(folder)).map(text::slashed).unwrap_or_default();
    matches!(home.split('/').skip(1).collect::<Vec<_>>()[..], ["root"] | ["home" | "Users", _])
}

/// The place in the main checkout of a `folder` in one of Claude Code's own worktrees.
fn outside_worktree(folder: &Path) -> PathBuf {
    let worktrees = Path::new(FOLDER).join("worktrees");
    let top = folder.ancestors().find(|top| top.parent().is_some_and(|above| above.ends_with(&worktrees)));
    let moved = top.and_then(|top| Some(project_of(top)?.join(folder.strip_prefix(top).ok()?)));
    moved.unwrap_or_else(|| folder.to_owned())
}
