//! One record for each `SKILL.md`: what becomes of it in both channels.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::gap::{Gap, PluginGap};
use super::installer::{self, Outcome, Refusal, Step};
use super::sightings::{Sightings, sightings};
use super::tree::Tree;
use super::{Aside, Distribution, Plugin};
use crate::model::{Document, Finding};
use crate::repo::Fleet;
use crate::sys::text;

/// What the installer does with a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    Reached(Step, Outcome),
    Unreached(Gap),
}

impl Fate {
    /// A word or two for a table. `None` where there is no gap.
    pub fn brief(&self) -> Option<&'static str> {
        Some(match self {
            Fate::Reached(_, Outcome::Offered(_)) => return None,
            Fate::Reached(_, Outcome::Refused(Refusal::Internal)) => "internal",
            Fate::Reached(_, Outcome::Refused(Refusal::Unreadable(_))) => "unreadable",
            Fate::Reached(_, Outcome::Refused(_)) => "bad frontmatter",
            Fate::Reached(_, Outcome::Locked) => "locked",
            Fate::Reached(_, Outcome::NameTaken(_)) => "name taken",
            Fate::Unreached(Gap::RootSkill) => "hidden by root",
            Fate::Unreached(Gap::Parent(_)) => "hidden by parent",
            Fate::Unreached(Gap::TooDeep { .. }) => "too deep",
            Fate::Unreached(Gap::Linked(_)) => "linked",
            Fate::Unreached(Gap::Entry(_)) => "entry missed",
            Fate::Unreached(Gap::Skipped(_) | Gap::Unsearched) => "not searched",
        })
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fate::Reached(_, Outcome::Offered(_)) => write!(f, "offered"),
            Fate::Reached(_, Outcome::Refused(refusal)) => write!(f, "{refusal}"),
            Fate::Reached(_, Outcome::Locked) => write!(f, "skills-lock.json lists it as installed here"),
            Fate::Reached(_, Outcome::NameTaken(winner)) => {
                write!(f, "its name goes to {}", text::slashed(winner))
            }
            Fate::Unreached(gap) => write!(f, "{gap}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Load {
    /// An index into `Marketplace::plugins`.
    pub plugin: usize,
    /// `namespace:name`.
    pub spelling: String,
}

#[derive(Clone, Debug)]
pub struct Skill {
    /// Its `name`, else its folder's.
    pub name: String,
    /// Of the paths that links give this file, the one by which it gets furthest.
    pub path: PathBuf,
    pub document: Option<Arc<Document>>,
    pub fate: Fate,
    pub offered_at_full_depth: bool,
    pub loads: Vec<Load>,
    /// `None` when a plugin loads it.
    pub plugin_gap: Option<PluginGap>,
    /// Whether git is known not to have it.
    pub untracked: bool,
    /// Whether a copy of it is on offer in its place.
    pub mirrored: bool,
    pub aside: Option<Aside>,
}

impl Skill {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub fn offered(&self) -> bool {
        matches!(self.fate, Fate::Reached(_, Outcome::Offered(_)))
    }

    /// Whether either channel delivers it.
    pub fn ships(&self) -> bool {
        self.offered() || !self.loads.is_empty()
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
        Aside::of_folder(self.folder()) == Some(Aside::AgentFolder)
    }

    /// Whether its author has told the installer to leave it out.
    pub(super) fn withheld(&self) -> bool {
        matches!(self.fate, Fate::Reached(_, Outcome::Locked))
            || self.document.as_deref().map(installer::judge) == Some(Err(Refusal::Internal))
    }

    pub(super) fn same_text(&self, other: &Skill) -> bool {
        self.document.as_ref().zip(other.document.as_ref()).is_some_and(|(a, b)| a.text == b.text)
    }

    /// The nearest `skills` folder above it, else its parent.
    pub(super) fn home(&self) -> &Path {
        let mut above = self.folder().ancestors().skip(1);
        let parent = above.clone().next().unwrap_or(Path::new(""));
        above.find(|folder| folder.ends_with("skills")).unwrap_or(parent)
    }
}

pub fn records(
    fleet: &Fleet,
    tree: &Tree,
    found: &Distribution,
    tracked: Option<&FxHashSet<PathBuf>>,
) -> Vec<Skill> {
    let mut owners: FxHashMap<&Path, &Plugin> = FxHashMap::default();
    for plugin in found.marketplace.plugins.iter().rev() {
        owners.extend(plugin.folder().map(|folder| (folder, plugin)));
    }
    let among_skills =
        |path: &Path| path.iter().any(|name| name == "skills") && Aside::of_folder(path).is_none();
    let published = tree.links.iter().filter(|link| among_skills(&link.path));
    let links: FxHashMap<&Path, &Path> =
        published.filter_map(|link| Some((link.target.as_deref()?, link.path.as_path()))).collect();

    let record = |(real, seen): (PathBuf, Sightings)| {
        let path = seen.visit.map(|visit| visit.file.as_path()).or(seen.path)?;
        let folder = path.parent().filter(|_| !fleet.ignore.covers(path))?;
        let owner = folder.ancestors().find_map(|above| owners.get(above).copied());
        let link = folder.ancestors().find_map(|above| links.get(above).copied());
        let document = fleet.documents.read(&fleet.root.join(path)).ok();
        let fate = match seen.visit {
            Some(visit) => Fate::Reached(visit.step, visit.outcome.clone()),
            None => Fate::Unreached(Gap::of(folder, owner, link, &found.search, tree)),
        };
        let mut skill = Skill {
            name: name(&fate, document.as_deref(), &fleet.root.join(folder)),
            path: path.to_owned(),
            offered_at_full_depth: seen.offered_at_full_depth,
            plugin_gap: seen
                .loads
                .is_empty()
                .then(|| seen.loss.unwrap_or_else(|| PluginGap::of(folder, owner, tree))),
            loads: seen.loads,
            untracked: real.is_relative()
                && tracked.is_some_and(|files| !files.contains(&real) && !files.contains(path)),
            mirrored: false,
            aside: None,
            document,
            fate,
        };
        skill.aside = aside(&skill, owner, link);
        Some(skill)
    };
    let mut skills: Vec<Skill> = sightings(fleet, tree, found).into_iter().filter_map(record).collect();
    skills.sort_by(|a, b| a.path.cmp(&b.path));
    mark_copies(&mut skills);
    audit_agent_folders_if_alone(&mut skills);
    skills
}

fn name(fate: &Fate, document: Option<&Document>, folder: &Path) -> String {
    if let Fate::Reached(_, Outcome::Offered(name)) = fate {
        return name.clone();
    }
    let declared =
        document.and_then(|document| installer::judge(document).ok().or(document.fields.text("name")));
    declared.unwrap_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into_owned())
}

fn aside(skill: &Skill, owner: Option<&Plugin>, link: Option<&Path>) -> Option<Aside> {
    if skill.ships() {
        return None;
    }
    // A listed plugin is meant to ship, whatever its folder is called.
    let base = owner.and_then(Plugin::folder).unwrap_or(Path::new(""));
    let within = skill.folder().strip_prefix(base).unwrap_or(skill.folder());
    (Aside::of_folder(within).filter(|_| link.is_none()))
        .or_else(|| skill.withheld().then_some(Aside::Internal))
        .or_else(|| (skill.untracked && !within.starts_with("skills")).then_some(Aside::Untracked))
}

/// Finds the files that lose nothing by not being offered, because a copy of them is.
fn mark_copies(skills: &mut [Skill]) {
    let offered: FxHashMap<&str, &Skill> =
        skills.iter().filter(|skill| skill.offered()).map(|skill| (skill.name.as_str(), skill)).collect();
    let is_copy = |skill: &Skill| {
        let Some(winner) = offered.get(skill.name.as_str()).filter(|_| !skill.offered()) else {
            return false;
        };
        let alike = skill.description() == winner.description();
        match skill.fate {
            Fate::Unreached(_) => alike || !(skill.path.starts_with("skills") || skill.ships()),
            Fate::Reached(_, Outcome::NameTaken(_))
                if skill.in_agent_folder() || winner.in_agent_folder() =>
            {
                alike
            }
            Fate::Reached(_, Outcome::NameTaken(_)) => {
                skill.same_text(winner) && skill.home() != winner.home()
            }
            Fate::Reached(..) => false,
        }
    };
    let copies: Vec<bool> = skills.iter().map(is_copy).collect();
    for (skill, is_copy) in skills.iter_mut().zip(copies) {
        skill.mirrored = is_copy;
        let contests_a_name = matches!(skill.fate, Fate::Reached(Step::AgentFolders, Outcome::NameTaken(_)));
        if is_copy && !skill.ships() {
            skill.aside.get_or_insert(Aside::Copy);
        } else if contests_a_name && !skill.untracked {
            skill.aside = None;
        }
    }
}

/// Where the searched agent folders are all that a repository has, they are what it publishes.
fn audit_agent_folders_if_alone(skills: &mut [Skill]) {
    if skills.iter().all(|skill| skill.aside.is_some() || skill.in_agent_folder()) {
        for skill in skills.iter_mut().filter(|skill| installer::agent_folder(&skill.path).is_some()) {
            let is_meant = !(skill.mirrored || skill.untracked || skill.withheld());
            skill.aside.take_if(|_| is_meant);
        }
    }
}
