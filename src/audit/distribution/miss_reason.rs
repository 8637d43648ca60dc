//! Why a skill is missing from a channel.

use std::path::{Path, PathBuf};

use strum::IntoStaticStr;

use crate::host::claude::ListedPlugin;
use crate::host::installer::{self, CONTAINER_DEPTH, FALLBACK_DEPTH, Miss, SKIPPED, Step};
use crate::host::{Channels, Loss};
use crate::model::{Explained, Kind, SKILL_FILE};
use crate::sys::text;

/// Why the installer never reaches a file. As a `&str`, a word or two for a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, IntoStaticStr)]
pub enum InstallerMiss {
    #[error("hidden by the root SKILL.md")]
    #[strum(to_string = "hidden by root")]
    RootSkill,
    #[error("hidden by {}", text::slashed(.0))]
    #[strum(to_string = "hidden by parent")]
    Parent(PathBuf),
    #[error("too deep: depth {depth} exceeds {limit} below {}", shown(.place))]
    #[strum(to_string = "too deep")]
    TooDeep { place: PathBuf, depth: usize, limit: usize },
    #[error("{} is never entered", shown(.0))]
    #[strum(to_string = "not searched")]
    Skipped(PathBuf),
    #[error("the link {} is not followed", text::slashed(.0))]
    #[strum(to_string = "linked")]
    Linked(PathBuf),
    #[error("{0}")]
    #[strum(to_string = "entry missed")]
    Entry(Miss),
    /// Only the search of the whole tree would find it, and that did not run.
    #[error("outside every place that is searched")]
    #[strum(to_string = "not searched")]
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
    fn below(place: &Path, folder: &Path, limit: usize, shadowing: Option<&Channels>) -> Option<Self> {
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

/// Why no plugin loads a file. As a `&str`, a word or two for a table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, IntoStaticStr)]
pub enum PluginMiss {
    #[error("in no plugin's folder")]
    #[strum(to_string = "no plugin")]
    Outside,
    #[error("the plugin {0} does not load")]
    #[strum(to_string = "plugin refused")]
    Refused(String),
    #[error("not listed by the plugin {0}")]
    #[strum(to_string = "not listed")]
    Unlisted(String),
    #[error("hidden by {}", text::slashed(.0))]
    #[strum(to_string = "hidden by parent")]
    Parent(PathBuf),
    #[error("too deep: a plugin loads one level of {}", shown(.0))]
    #[strum(to_string = "too deep")]
    TooDeep(PathBuf),
    /// By a file of the same plugin.
    #[error("its name goes to the {} {}", .0, text::slashed(.1))]
    #[strum(to_string = "name taken")]
    Beaten(Kind, PathBuf),
    #[error("{0}")]
    #[strum(to_string = "unreadable")]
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
}

/// A folder in a sentence.
pub fn shown(folder: &Path) -> String {
    if folder.as_os_str().is_empty() { "the root".to_owned() } else { text::slashed(folder) + "/" }
}
