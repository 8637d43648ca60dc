//! Why a skill is missing from a channel.

use std::fmt;
use std::path::{Path, PathBuf};

use super::installer::{self, CONTAINER_DEPTH, FALLBACK_DEPTH, Miss, SKIPPED, Search, Step};
use super::plugins::Plugin;
use super::tree::{SKILL_FILE, Tree};
use crate::model::{Explained, Kind};
use crate::sys::text;

/// Why the installer never reaches a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    RootSkill,
    /// This `SKILL.md` above it.
    Parent(PathBuf),
    TooDeep {
        place: PathBuf,
        depth: usize,
        limit: usize,
    },
    /// This folder above it, which is never entered.
    Skipped(PathBuf),
    /// This link to its folder, which is not followed.
    Linked(PathBuf),
    Entry(Miss),
    /// Only the search of the whole tree would find it, and that did not run.
    Unsearched,
}

impl Gap {
    /// `owner` is the plugin whose folder holds `folder`, and `link` a link to it among skills.
    pub(super) fn of(
        folder: &Path,
        owner: Option<&Plugin>,
        link: Option<&Path>,
        search: &Search,
        tree: &Tree,
    ) -> Gap {
        let everywhere = || Gap::below(Path::new(""), folder, FALLBACK_DEPTH, None);
        if search.last_step == Some(Step::Root) {
            return Gap::RootSkill;
        }
        let in_container = installer::container(folder);
        let in_plugin = || {
            let owner = owner?;
            let place = owner.folder()?.join("skills");
            match owner.entry.and_then(|entry| *search.misses.get(entry)?) {
                _ if !folder.starts_with(&place) || search.last_step == Some(Step::WholeTree) => None,
                Some(miss) => Some(Gap::Entry(miss)),
                None => Gap::below(&place, folder, 1, Some(tree)),
            }
        };
        (in_container.and_then(|place| Gap::below(&place, folder, CONTAINER_DEPTH, Some(tree))))
            .or_else(in_plugin)
            .or_else(|| link.map(|link| Gap::Linked(link.to_owned())))
            .or_else(everywhere)
            .unwrap_or(Gap::Unsearched)
    }

    /// What stops a search of `place` short of `folder`. With a tree, a skill on the way does.
    fn below(place: &Path, folder: &Path, limit: usize, shadowing: Option<&Tree>) -> Option<Gap> {
        let names = folder.strip_prefix(place).ok()?;
        let depth = names.iter().count();
        let mut above = place.to_owned();
        for name in names.iter().take(depth - usize::from(shadowing.is_some() && depth > 0)) {
            above.push(name);
            if shadowing.is_some_and(|tree| tree.listing(&above).is_skill) {
                return Some(Gap::Parent(above.join(SKILL_FILE)));
            }
            if SKIPPED.iter().any(|skipped| name == *skipped) {
                return Some(Gap::Skipped(above));
            }
        }
        (depth > limit).then(|| Gap::TooDeep { place: place.to_owned(), depth, limit })
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Gap::RootSkill => write!(f, "hidden by the root SKILL.md"),
            Gap::Parent(file) => write!(f, "hidden by {}", text::slashed(file)),
            Gap::TooDeep { place, depth, limit } => {
                write!(f, "too deep: depth {depth} exceeds {limit} below {}", shown(place))
            }
            Gap::Skipped(folder) => write!(f, "{} is never entered", shown(folder)),
            Gap::Linked(link) => write!(f, "the link {} is not followed", text::slashed(link)),
            Gap::Entry(miss) => write!(f, "{miss}"),
            Gap::Unsearched => write!(f, "outside every place that is searched"),
        }
    }
}

/// Why no plugin loads a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PluginGap {
    /// No plugin's folder holds it.
    Outside,
    /// This plugin's does, and it loads nothing.
    Refused(String),
    /// This plugin's does, and no path of its manifests leads there.
    Unlisted(String),
    /// This `SKILL.md` above it.
    Parent(PathBuf),
    /// In a category folder of this `skills` folder.
    TooDeep(PathBuf),
    /// Its name went to this file of the same plugin.
    Beaten(Kind, PathBuf),
    Unreadable(Explained),
}

impl PluginGap {
    /// For a file that the loader never reached.
    pub(super) fn of(folder: &Path, owner: Option<&Plugin>, tree: &Tree) -> PluginGap {
        let Some((owner, base)) = owner.and_then(|owner| Some((owner, owner.folder()?))) else {
            return PluginGap::Outside;
        };
        if owner.loaded.refusal.is_some() {
            return PluginGap::Refused(owner.name.clone());
        }
        let place = base.join("skills");
        let above = folder.ancestors().skip(1).take_while(|above| above.starts_with(&place));
        match above.filter(|above| tree.listing(above).is_skill).last() {
            Some(parent) if !owner.loaded.curated => PluginGap::Parent(parent.join(SKILL_FILE)),
            _ if folder.starts_with(&place) && !owner.picks_skills => PluginGap::TooDeep(place),
            _ => PluginGap::Unlisted(owner.name.clone()),
        }
    }

    /// A word or two for a table.
    pub fn brief(&self) -> &'static str {
        match self {
            PluginGap::Outside => "no plugin",
            PluginGap::Refused(_) => "plugin refused",
            PluginGap::Unlisted(_) => "not listed",
            PluginGap::Parent(_) => "hidden by parent",
            PluginGap::TooDeep(_) => "too deep",
            PluginGap::Beaten(..) => "name taken",
            PluginGap::Unreadable(_) => "unreadable",
        }
    }
}

impl fmt::Display for PluginGap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PluginGap::Outside => write!(f, "in no plugin's folder"),
            PluginGap::Refused(plugin) => write!(f, "the plugin {plugin} does not load"),
            PluginGap::Unlisted(plugin) => write!(f, "not listed by the plugin {plugin}"),
            PluginGap::Parent(file) => write!(f, "hidden by {}", text::slashed(file)),
            PluginGap::TooDeep(place) => write!(f, "too deep: a plugin loads one level of {}", shown(place)),
            PluginGap::Beaten(kind, file) => write!(f, "its name goes to the {kind} {}", text::slashed(file)),
            PluginGap::Unreadable(cause) => write!(f, "{cause}"),
        }
    }
}

/// A folder in a sentence.
pub fn shown(folder: &Path) -> String {
    if folder.as_os_str().is_empty() { "the root".to_owned() } else { text::slashed(folder) + "/" }
}
