//! One record for each `SKILL.md`: what becomes of it in both channels.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::miss_reason::{InstallerMiss, PluginMiss};
use crate::bake;
use crate::host::claude::ListedPlugin;
use crate::host::installer::{self, Outcome, Rejection, Step};
use crate::host::{Channels, Load, Sighting};
use crate::model::{Channel, Document, Finding};
use crate::repo::Exclusion;
use crate::repo::Fleet;
use crate::repo::references::Reference;
use crate::sys::text;

/// What the installer does with a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InstallerFate {
    Reached(Step, Outcome),
    Unreached(InstallerMiss),
}

impl InstallerFate {
    /// A word or two for a table. `None` where there is no gap.
    pub fn brief(&self) -> Option<&'static str> {
        match self {
            Self::Reached(_, Outcome::Offered(_)) => None,
            Self::Reached(_, Outcome::Refused(Rejection::Internal)) => Some("internal"),
            Self::Reached(_, Outcome::Refused(Rejection::Unreadable(_))) => Some("unreadable"),
            Self::Reached(_, Outcome::Refused(_)) => Some("bad frontmatter"),
            Self::Reached(_, Outcome::Locked) => Some("locked"),
            Self::Reached(_, Outcome::NameTaken(_)) => Some("name taken"),
            Self::Unreached(gap) => Some(gap.into()),
        }
    }
}

impl fmt::Display for InstallerFate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reached(_, Outcome::Offered(_)) => write!(f, "offered"),
            Self::Reached(_, Outcome::Refused(refusal)) => write!(f, "{refusal}"),
            Self::Reached(_, Outcome::Locked) => write!(f, "skills-lock.json lists it as installed here"),
            Self::Reached(_, Outcome::NameTaken(file)) => {
                write!(f, "its name goes to {}", text::slashed(file))
            }
            Self::Unreached(gap) => write!(f, "{gap}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Delivery {
    /// Its `name`, else its folder's.
    pub name: String,
    /// Of the paths that links give this file, the one by which it gets furthest.
    pub path: PathBuf,
    /// From the root, or absolute for a file outside it.
    pub real: PathBuf,
    pub document: Option<Arc<Document>>,
    pub fate: InstallerFate,
    pub offered_at_full_depth: bool,
    pub loads: Vec<Load>,
    /// `None` when a plugin loads it.
    pub plugin_gap: Option<PluginMiss>,
    /// Whether git is known not to have it.
    pub untracked: bool,
    /// Whether a copy of it is on offer in its place.
    pub mirrored: bool,
    pub exclusion: Option<Exclusion>,
    /// The files that it points at and does not hold.
    pub references: Vec<Reference>,
}

impl Delivery {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub fn offered(&self) -> bool {
        matches!(self.fate, InstallerFate::Reached(_, Outcome::Offered(_)))
    }

    /// Whether either channel delivers it.
    pub fn ships(&self) -> bool {
        self.offered() || !self.loads.is_empty()
    }

    /// How it reaches Claude Code where the installer is not used.
    pub(super) fn way_to_claude_code(&self) -> Channel {
        if self.loads.is_empty() { Channel::Copy } else { Channel::Plugins }
    }

    /// What keeps it from each channel, in a word or two for a list.
    pub fn brief(&self) -> String {
        let mut causes: Vec<&str> =
            self.fate.brief().into_iter().chain(self.plugin_gap.as_ref().map(Into::into)).collect();
        causes.dedup();
        self.exclusion.map_or_else(|| causes.join(", "), |why| why.noun().to_owned())
    }

    pub fn is_named_in(&self, finding: &Finding) -> bool {
        finding.places.iter().any(|place| place.path == self.path)
    }

    pub fn description(&self) -> String {
        self.document.as_ref().map(|document| document.description()).unwrap_or_default()
    }

    pub(super) fn line_of(&self, key: &str) -> usize {
        self.document.as_ref().map_or(1, |document| document.line_of(key))
    }

    pub(super) fn in_agent_folder(&self) -> bool {
        Exclusion::of_folder(self.folder()) == Some(Exclusion::AgentFolder)
    }

    /// Whether its author has told the installer to leave it out.
    pub(super) fn withheld(&self) -> bool {
        matches!(self.fate, InstallerFate::Reached(_, Outcome::Locked))
            || self.document.as_deref().map(installer::judge) == Some(Err(Rejection::Internal))
    }

    pub(super) fn same_text(&self, other: &Delivery) -> bool {
        let own = |document| bake::comparable(&bake::unbaked(document));
        let documents = self.document.as_deref().zip(other.document.as_deref());
        documents.is_some_and(|(a, b)| a.text == b.text || own(a) == own(b))
    }

    /// The nearest `skills` folder above it, else its parent.
    pub(super) fn home(&self) -> &Path {
        let mut above = self.folder().ancestors().skip(1);
        let parent = above.clone().next().unwrap_or(Path::new(""));
        above.find(|folder| folder.ends_with("skills")).unwrap_or(parent)
    }
}

pub fn records(fleet: &Fleet, channels: &Channels) -> Vec<Delivery> {
    let mut owners: FxHashMap<&Path, &ListedPlugin> = FxHashMap::default();
    for plugin in channels.marketplace.plugins.iter().rev() {
        owners.extend(plugin.folder().map(|folder| (folder, plugin)));
    }
    let among_skills =
        |path: &Path| path.iter().any(|name| name == "skills") && Exclusion::of_folder(path).is_none();
    let published = channels.tree.links.iter().filter(|link| among_skills(&link.path));
    let links: FxHashMap<&Path, &Path> =
        published.filter_map(|link| Some((link.target.as_deref()?, link.path.as_path()))).collect();

    let record = |(real, seen): (&PathBuf, &Sighting)| {
        let is_meant = |path: &&PathBuf| path.parent().and_then(Exclusion::of_folder).is_none();
        let visited = seen.visit.as_ref().map(|visit| &visit.file);
        let path = visited.or_else(|| seen.paths.iter().find(is_meant)).or(seen.paths.last())?;
        let folder = path.parent().filter(|_| !fleet.ignore.covers(path))?;
        let owner = folder.ancestors().find_map(|above| owners.get(above).copied());
        let link = folder.ancestors().find_map(|above| links.get(above).copied());
        let fate = match &seen.visit {
            Some(visit) => InstallerFate::Reached(visit.step, visit.outcome.clone()),
            None => InstallerFate::Unreached(InstallerMiss::of(folder, owner, link, channels)),
        };
        let plugin_gap = || PluginMiss::of(seen.loss.clone(), folder, owner, channels);
        let tracked = channels.tracked.as_ref().filter(|_| real.is_relative());
        let mut skill = Delivery {
            name: name(&fate, seen.document.as_deref(), &fleet.root.join(folder)),
            path: path.to_owned(),
            real: real.clone(),
            offered_at_full_depth: seen.offered_at_full_depth,
            plugin_gap: seen.loads.is_empty().then(plugin_gap),
            loads: seen.loads.clone(),
            untracked: tracked.is_some_and(|files| !files.contains(real) && !files.contains(path)),
            mirrored: false,
            exclusion: None,
            references: seen.references.clone(),
            document: seen.document.clone(),
            fate,
        };
        skill.exclusion = exclusion(&skill, owner, link);
        Some(skill)
    };
    let mut skills: Vec<Delivery> = channels.files.iter().filter_map(record).collect();
    skills.sort_by(|a, b| a.path.cmp(&b.path));
    mark_copies(&mut skills);
    audit_agent_folders_if_alone(&mut skills);
    skills
}

fn name(fate: &InstallerFate, document: Option<&Document>, folder: &Path) -> String {
    if let InstallerFate::Reached(_, Outcome::Offered(name)) = fate {
        return name.clone();
    }
    let declared =
        document.and_then(|document| installer::judge(document).ok().or(document.fields.text("name")));
    declared.unwrap_or_else(|| text::file_name(folder))
}

fn exclusion(skill: &Delivery, owner: Option<&ListedPlugin>, link: Option<&Path>) -> Option<Exclusion> {
    if skill.ships() {
        return None;
    }
    // A listed plugin is meant to ship, whatever its folder is called.
    let base = owner.and_then(ListedPlugin::folder).unwrap_or(Path::new(""));
    let within = skill.folder().strip_prefix(base).unwrap_or(skill.folder());
    (Exclusion::of_folder(within).filter(|_| link.is_none()))
        .or_else(|| skill.withheld().then_some(Exclusion::Internal))
        .or_else(|| (skill.untracked && !within.starts_with("skills")).then_some(Exclusion::Untracked))
}

/// Finds the files that lose nothing by not being offered, because a copy of them is.
fn mark_copies(skills: &mut [Delivery]) {
    let offered: FxHashMap<&str, &Delivery> =
        skills.iter().filter(|skill| skill.offered()).map(|skill| (skill.name.as_str(), skill)).collect();
    let is_copy = |skill: &Delivery| {
        let Some(winner) = offered.get(skill.name.as_str()).filter(|_| !skill.offered()) else {
            return false;
        };
        let alike = bake::strip(&skill.description()) == bake::strip(&winner.description());
        let is_for_an_agent = || skill.in_agent_folder() || winner.in_agent_folder();
        match skill.fate {
            InstallerFate::Unreached(_) => alike || !(skill.path.starts_with("skills") || skill.ships()),
            InstallerFate::Reached(_, Outcome::NameTaken(_)) if is_for_an_agent() => alike,
            InstallerFate::Reached(_, Outcome::NameTaken(_)) => {
                skill.same_text(winner) && skill.home() != winner.home()
            }
            InstallerFate::Reached(..) => false,
        }
    };
    let copies: Vec<bool> = skills.iter().map(is_copy).collect();
    for (skill, is_copy) in skills.iter_mut().zip(copies) {
        skill.mirrored = is_copy;
        let contests_a_name =
            matches!(skill.fate, InstallerFate::Reached(Step::AgentFolders, Outcome::NameTaken(_)));
        if is_copy && !skill.ships() {
            skill.exclusion.get_or_insert(Exclusion::Copy);
        } else if contests_a_name && !skill.untracked {
            skill.exclusion = None;
        }
    }
}

/// Where the searched agent folders are all that a repository has, they are what it publishes.
fn audit_agent_folders_if_alone(skills: &mut [Delivery]) {
    if skills.iter().all(|skill| skill.exclusion.is_some() || skill.in_agent_folder()) {
        for skill in skills.iter_mut().filter(|skill| installer::agent_folder(&skill.path).is_some()) {
            let is_meant = !(skill.mirrored || skill.untracked || skill.withheld());
            skill.exclusion.take_if(|_| is_meant);
        }
    }
}
