//! Skills that a channel never gets as far as.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::wording::{at_field, count_of, files_of, names_of};
use super::{intent, unlisted};
use crate::audit::distribution::delivery::InstallerFate;
use crate::audit::distribution::miss_reason::{InstallerMiss, PluginMiss, shown};
use crate::audit::distribution::{Delivery, rules};
use crate::host::Channels;
use crate::host::installer::{self, Step};
use crate::model::{Channel, Facts, Finding, SKILL_FILE, Severity, Stake};
use crate::sys::text;

/// More skills than this in the usual places are the repository's real ones.
const MOST_STRAYS: usize = 3;
const ROUTED: &str =
    "That looks meant: it sends the model to them by their paths, and they arrive as its files.";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Obstacle {
    Root,
    Parent(PathBuf),
    TooDeep(PathBuf),
    Skipped(PathBuf),
    /// Links in this folder.
    Linked(PathBuf),
    FallbackOff,
    /// Plugins load them, by paths that the installer does not read.
    PluginPaths,
    /// In this folder of the root.
    Unsearched(PathBuf),
}

/// The skills that one cause keeps from each channel.
#[derive(Default)]
struct Lost<'a> {
    installer: Vec<&'a Delivery>,
    plugins: Vec<&'a Delivery>,
}

/// Why the installer misses a skill that it should have offered.
pub fn gap(skill: &Delivery) -> Option<&InstallerMiss> {
    match &skill.fate {
        InstallerFate::Unreached(gap) if !skill.mirrored && !skill.withheld() => Some(gap),
        _ => None,
    }
}

/// The few skills on offer, where all that they do is keep the fallback from finding the rest.
pub fn strays<'a>(skills: &[&'a Delivery]) -> Vec<&'a Delivery> {
    let lost = skills.iter().filter(|skill| gap(skill) == Some(&InstallerMiss::Unsearched)).count();
    let offered: Vec<&Delivery> = skills.iter().copied().filter(|skill| skill.offered()).collect();
    let by_manifest =
        offered.iter().any(|skill| matches!(skill.fate, InstallerFate::Reached(Step::Manifests, _)));
    let are_few = offered.len() <= lost.min(MOST_STRAYS) && !by_manifest;
    let are_strays = lost > 0 && (are_few || offered.iter().all(|skill| skill.in_agent_folder()));
    if are_strays { offered } else { Vec::new() }
}

pub fn check(channels: &Channels, skills: &[&Delivery], strays: &[&Delivery]) -> Vec<Finding> {
    let mut losses: BTreeMap<Obstacle, Lost> = BTreeMap::new();
    for &skill in skills {
        if let Some(cause) = gap(skill).and_then(|gap| cause(skill, gap, !strays.is_empty())) {
            losses.entry(cause).or_default().installer.push(skill);
        }
        let cause = match &skill.plugin_gap {
            Some(PluginMiss::Parent(file)) => Obstacle::Parent(file.clone()),
            Some(PluginMiss::TooDeep(place)) => Obstacle::TooDeep(place.clone()),
            _ => continue,
        };
        losses.entry(cause).or_default().plugins.push(skill);
    }
    let by_path: FxHashMap<&Path, &Delivery> =
        skills.iter().map(|&skill| (skill.path.as_path(), skill)).collect();
    let weighed = |(cause, loss): (&Obstacle, &Lost)| {
        let lost = loss.skills();
        let finding =
            at_field(finding(cause, loss, strays), &lost, "name").concerning(loss.channels(), Stake::Layout);
        let routes = |file: &Path| by_path.get(file).is_some_and(|skill| intent::routes_to(skill, &lost));
        let released: Vec<&Delivery> =
            lost.iter().copied().filter(|skill| !intent::is_unreleased(skill)).collect();
        match cause {
            Obstacle::Root if routes(Path::new(SKILL_FILE)) => finding.excused(ROUTED),
            Obstacle::Parent(file) if routes(file) => finding.excused(ROUTED),
            _ if released.is_empty() => finding.excused("To judge by the folder's name, that is meant."),
            Obstacle::Unsearched(_) => unlisted::widened(finding, &released, channels),
            _ => finding,
        }
    };
    losses.iter().map(weighed).collect()
}

fn cause(skill: &Delivery, gap: &InstallerMiss, has_strays: bool) -> Option<Obstacle> {
    Some(match gap {
        InstallerMiss::RootSkill => Obstacle::Root,
        InstallerMiss::Parent(file) => Obstacle::Parent(file.clone()),
        InstallerMiss::TooDeep { place, .. } => Obstacle::TooDeep(place.clone()),
        InstallerMiss::Skipped(folder) => Obstacle::Skipped(folder.clone()),
        InstallerMiss::Linked(link) => Obstacle::Linked(link.parent()?.to_owned()),
        // The marketplace's own finding counts these.
        InstallerMiss::Entry(_) => return None,
        InstallerMiss::Unsearched if has_strays => Obstacle::FallbackOff,
        InstallerMiss::Unsearched if skill.ships() => Obstacle::PluginPaths,
        InstallerMiss::Unsearched => Obstacle::Unsearched(skill.path.iter().take(1).collect()),
    })
}

fn finding(cause: &Obstacle, loss: &Lost, strays: &[&Delivery]) -> Finding {
    let (lost, facts) = (loss.consequence(), files_of(&loss.skills()));
    let name =
        |folder: &Path| if folder.as_os_str().is_empty() { ".".to_owned() } else { text::slashed(folder) };
    match cause {
        Obstacle::Root => {
            let (count, names) = (count_of(&loss.installer), names_of(&loss.installer));
            let detail = format!(
                "The root SKILL.md hides {count} from `npx skills add`, which offers it alone: {names}."
            );
            Finding::new(&rules::HIDDEN_BY_ROOT, SKILL_FILE, facts, detail).at(SKILL_FILE, 1)
        }
        Obstacle::Parent(file) => {
            let folder = file.parent().unwrap_or(file);
            let parent = shown(folder);
            let detail =
                format!("{parent} has a SKILL.md of its own, so nothing below it is searched. {lost}");
            Finding::new(&rules::HIDDEN_BY_PARENT, name(folder), facts, detail).at(file, 1)
        }
        Obstacle::TooDeep(place) => {
            Finding::new(&rules::TOO_DEEP, name(place), facts, format!("{}{lost}", depths(place, loss)))
        }
        Obstacle::Skipped(folder) => {
            let detail = format!("The installer never enters a folder named like {}. {lost}", shown(folder));
            Finding::new(&rules::UNSEARCHED_FOLDER, name(folder), facts, detail).fix("Rename that folder.")
        }
        Obstacle::Linked(folder) => {
            let detail =
                format!("The installer does not follow the linked folders in {}. {lost}", shown(folder));
            let finding = Finding::new(&rules::LINKED_FOLDER, text::slashed(folder), facts, detail);
            match loss.installer.first().and_then(|skill| gap(skill)) {
                Some(InstallerMiss::Linked(link)) => finding.at(link, None),
                _ => finding,
            }
        }
        Obstacle::FallbackOff => fallback_off(strays, &lost, facts),
        Obstacle::PluginPaths => {
            let detail = format!(
                "Plugins load these from outside their skills/ folders, where the installer does not look. {lost}"
            );
            let fix = "Move each into its plugin's skills/, or list its folder under `skills` in the marketplace entry.";
            Finding::new(&rules::UNSEARCHED_FOLDER, "plugin paths", facts, detail).fix(fix)
        }
        Obstacle::Unsearched(top) => {
            let detail = format!(
                "No manifest at the root points at these folders in {}, and the installer's fallback is off because it finds skills elsewhere. {lost}",
                shown(top)
            );
            Finding::new(&rules::UNSEARCHED_FOLDER, name(top), facts, detail)
        }
    }
}

fn depths(place: &Path, loss: &Lost) -> String {
    let depths = loss.installer.iter().filter_map(|skill| match gap(skill)? {
        InstallerMiss::TooDeep { depth, limit, .. } => Some((depth, limit)),
        _ => None,
    });
    let (place, version) = (shown(place), installer::VERSION);
    let installer = depths.max().map(|(depth, limit)| {
        format!("Below {place}, depth {depth} exceeds the limit of {limit} in skills {version}. ")
    });
    let plugins =
        (!loss.plugins.is_empty()).then(|| format!("Claude Code loads only one level of {place}. "));
    installer.into_iter().chain(plugins).collect()
}

fn fallback_off(strays: &[&Delivery], lost: &str, facts: Facts) -> Finding {
    let mut detail = format!(
        "The installer finds {} in its usual places, so it offers nothing else and skips its fallback, the search of the whole tree. {lost}",
        names_of(strays)
    );
    let only_here = strays.iter().all(|skill| skill.untracked);
    if only_here {
        detail.push_str(" Git tracks no such stray, so this holds only for installs from this working copy.");
    }
    let name = strays.first().map_or_else(String::new, |stray| text::slashed(stray.folder()));
    let finding = at_field(Finding::new(&rules::FALLBACK_OFF, name, facts, detail), strays, "name");
    if only_here { finding.severity(Severity::Note) } else { finding }
}

impl<'a> Lost<'a> {
    fn skills(&self) -> Vec<&'a Delivery> {
        let mut skills = [self.installer.as_slice(), &self.plugins].concat();
        skills.sort_by(|a, b| a.path.cmp(&b.path));
        skills.dedup_by(|a, b| a.path == b.path);
        skills
    }

    fn channels(&self) -> impl Iterator<Item = Channel> {
        let losses = [(Channel::Plugins, &self.plugins), (Channel::Installer, &self.installer)];
        losses.into_iter().filter(|(_, skills)| !skills.is_empty()).map(|(channel, _)| channel)
    }

    fn consequence(&self) -> String {
        let sentence =
            |verb: &str, skills: &[&Delivery]| format!("{verb} {}: {}.", count_of(skills), names_of(skills));
        let in_both =
            [&self.installer, &self.plugins].iter().all(|skills| skills.len() == self.skills().len());
        if in_both {
            return sentence("`npx skills add` never offers, and no plugin loads,", &self.installer);
        }
        let channels =
            [("`npx skills add` never offers", &self.installer), ("No plugin loads", &self.plugins)];
        let sentences = channels.iter().filter(|(_, skills)| !skills.is_empty());
        sentences.map(|(verb, skills)| sentence(verb, skills)).collect::<Vec<_>>().join(" ")
    }
}
