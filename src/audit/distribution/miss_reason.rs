//! Why a skill is missing from a channel.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::host::claude::ListedPlugin;
use crate::host::installer::{self, CONTAINER_DEPTH, FALLBACK_DEPTH, Miss, SKIPPED, Step};
use crate::host::{Channels, Loss};
use crate::model::{Explained, Kind, SKILL_FILE};
use crate::sys::text;

/// Why the installer never reaches a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InstallerMiss {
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

impl InstallerMiss {
    /// `owner` is the plugin whose folder holds `folder`, and `link` a link to it among skills.
    pub(super) fn of(
        folder: &Path,
        owner: Option<&ListedPlugin>,
        link: Option<&Path>,
        channels: &Channels,
    ) -> InstallerMiss {
        let search = &channels.search;
        let everywhere = || InstallerMiss::below(Path::new(""), folder, FALLBACK_DEPTH, None);
        if search.last_step == Some(Step::Root) {
            return InstallerMiss::RootSkill;
        }
        let in_container = installer::container(folder);
        let in_plugin = || {
            let owner = owner?;
            let place = owner.folder()?.join("skills");
            match owner.entry.and_then(|entry| *search.misses.get(entry)?) {
                _ if !folder.starts_with(&place) || search.last_step == Some(Step::WholeTree) => None,
                Some(miss) => Some(InstallerMiss::Entry(miss)),
                None => InstallerMiss::below(&place, folder, 1, Some(channels)),
            }
        };
        (in_container.and_then(|place| InstallerMiss::below(&place, folder, CONTAINER_DEPTH, Some(channels))))
            .or_else(in_plugin)
            .or_else(|| link.map(|link| InstallerMiss::Linked(link.to_owned())))
            .or_else(everywhere)
            .unwrap_or(InstallerMiss::Unsearched)
    }

    /// What stops a search of `place` short of `folder`. With `shadowing`, a skill on the way does.
    fn below(
        place: &Path,
        folder: &Path,
        limit: usize,
        shadowing: Option<&Channels>,
    ) -> Option<InstallerMiss> {
        let names = folder.strip_prefix(place).ok()?;
        let depth = names.iter().count();
        let mut above = place.to_owned();
        for name in names.iter().take(depth - usize::from(shadowing.is_some() && depth > 0)) {
            above.push(name);
            if shadowing.is_some_and(|channels| channels.holds_skill(&above)) {
                return Some(InstallerMiss::Parent(above.join(SKILL_FILE)));
            }
            if SKIPPED.iter().any(|skipped| name == *skipped) {
                return Some(InstallerMiss::Skipped(above));
            }
        }
        (depth > limit).then(|| InstallerMiss::TooDeep { place: place.to_owned(), depth, limit })
    }
}

impl fmt::Display for InstallerMiss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            InstallerMiss::RootSkill => write!(f, "hidden by the root SKILL.md"),
            InstallerMiss::Parent(file) => write!(f, "hidden by {}", text::slashed(file)),
            InstallerMiss::TooDeep { place, depth, limit } => {
                write!(f, "too deep: depth {depth} exceeds {limit} below {}", shown(place))
            }
            InstallerMiss::Skipped(folder) => write!(f, "{} is never entered", shown(folder)),
            InstallerMiss::Linked(link) => write!(f, "the link {} is not followed", text::slashed(link)),
            InstallerMiss::Entry(miss) => write!(f, "{miss}"),
            InstallerMiss::Unsearched => write!(f, "outside every place that is searched"),
        }
    }
}

/// Why no plugin loads a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PluginMiss {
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

impl PluginMiss {
    /// `loss` is `None` for a file that the loader never reached.
    pub(super) fn of(
        loss: Option<Loss>,
        folder: &Path,
        owner: Option<&ListedPlugin>,
        channels: &Channels,
    ) -> PluginMiss {
        match loss {
            Some(Loss::Beaten(kind, winner)) => return PluginMiss::Beaten(kind, winner),
            Some(Loss::Unreadable(cause)) => return PluginMiss::Unreadable(cause),
            None => {}
        }
        let Some((owner, base)) = owner.and_then(|owner| Some((owner, owner.folder()?))) else {
            return PluginMiss::Outside;
        };
        if owner.contents.refusal.is_some() {
            return PluginMiss::Refused(owner.name.clone());
        }
        let place = base.join("skills");
        let above = folder.ancestors().skip(1).take_while(|above| above.starts_with(&place));
        match above.filter(|above| channels.holds_skill(above)).last() {
            Some(parent) if !owner.contents.curated => PluginMiss::Parent(parent.join(SKILL_FILE)),
            _ if folder.starts_with(&place) && !owner.picks_skills => PluginMiss::TooDeep(place),
            _ => PluginMiss::Unlisted(owner.name.clone()),
        }
    }

    /// A word or two for a table.
    pub fn brief(&self) -> &'static str {
        match self {
            PluginMiss::Outside => "no plugin",
            PluginMiss::Refused(_) => "plugin refused",
            PluginMiss::Unlisted(_) => "not listed",
            PluginMiss::Parent(_) => "hidden by parent",
            PluginMiss::TooDeep(_) => "too deep",
            PluginMiss::Beaten(..) => "name taken",
            PluginMiss::Unreadable(_) => "unreadable",
        }
    }
}

impl fmt::Display for PluginMiss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            PluginMiss::Outside => write!(f, "in no plugin's folder"),
            PluginMiss::Refused(plugin) => write!(f, "the plugin {plugin} does not load"),
            PluginMiss::Unlisted(plugin) => write!(f, "not listed by the plugin {plugin}"),
            PluginMiss::Parent(file) => write!(f, "hidden by {}", text::slashed(file)),
            PluginMiss::TooDeep(place) => write!(f, "too deep: a plugin loads one level of {}", shown(place)),
            PluginMiss::Beaten(kind, file) => {
                write!(f, "its name goes to the {kind} {}", text::slashed(file))
            }
            PluginMiss::Unreadable(cause) => write!(f, "{cause}"),
        }
    }
}

/// A folder in a sentence.
pub fn shown(folder: &Path) -> String {
    if folder.as_os_str().is_empty() { "the root".to_owned() } else { text::slashed(folder) + "/" }
}
