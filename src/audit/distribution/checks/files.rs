//! Files that are not what they seem: dangling, misspelled, or missing from every clone.

use std::path::{Path, PathBuf};

use super::wording::{about, count_of, names_of};
use crate::audit::distribution::delivery::InstallerFate;
use crate::audit::distribution::miss_reason::{PluginMiss, shown};
use crate::audit::distribution::{Delivery, Distribution, rules};
use crate::audit::grouping::group;
use crate::host::Channels;
use crate::host::installer::{LOCK_FILE, LocalLock, Outcome};
use crate::model::{Channel, Facts, Finding, SKILL_FILE, Severity, Stake};
use crate::repo::Exclusion;
use crate::repo::rules as reading;
use crate::sys::text;

const COMPONENT_FOLDERS: [&str; 3] = ["skills", "agents", "commands"];

pub fn check(channels: &Channels, skills: &[&Delivery]) -> Vec<Finding> {
    let mut findings = dangling(channels);
    findings.extend(misnamed(channels));
    findings.extend(untracked(skills));
    findings.extend(skills.iter().filter_map(|skill| too_large(skill)));
    findings
}

/// The outermost `skills`, `agents` or `commands` folder that `path` is, or is in.
fn component_folder(path: &Path) -> Option<&Path> {
    path.ancestors().filter(|part| COMPONENT_FOLDERS.iter().any(|name| part.ends_with(name))).last()
}

fn dangling(channels: &Channels) -> Vec<Finding> {
    let links =
        channels.tree.links.iter().filter(|link| link.target.is_none()).map(|link| link.path.as_path());
    let folders =
        group(links, |&link| component_folder(link).or(link.parent().filter(|_| link.ends_with(SKILL_FILE))));
    let finding = |(folder, links): (&Path, Vec<&Path>)| {
        let severity = match Exclusion::of_folder(&folder.join(SKILL_FILE)) {
            None => Severity::Warning,
            Some(Exclusion::AgentFolder) => Severity::Note,
            Some(_) => return None,
        };
        let paths: Vec<String> = links.iter().map(|link| text::slashed(link)).collect();
        let (count, listed) = (text::count(links.len(), "dangling link"), text::quoted(&paths));
        let detail =
            format!("Nobody who installs gets what {count} in {} once led to: {listed}.", shown(folder));
        let name = if let [only] = paths.as_slice() { only.clone() } else { text::slashed(folder) };
        let finding = Finding::new(&rules::DANGLING_LINK, name, Facts::of(paths), detail).severity(severity);
        Some(links.into_iter().fold(finding, |finding, link| finding.at(link, None)))
    };
    folders.into_iter().filter_map(finding).collect()
}

/// `skill.md` where a skill would be. Inside another skill, or among the docs, it is just a page.
fn misnamed(channels: &Channels) -> Option<Finding> {
    let is_meant = |file: &&PathBuf| {
        let Some(folder) = file.parent() else { return false };
        let mut above = folder.ancestors().skip(1).take_while(|above| !above.ends_with("skills"));
        folder.parent().is_some_and(|parent| parent.iter().any(|name| name == "skills"))
            && Exclusion::of_folder(folder).is_none()
            && !above.any(|above| channels.holds_skill(above))
    };
    let files: Vec<&PathBuf> = channels.tree.misnamed.iter().filter(is_meant).collect();
    let paths: Vec<String> = files.iter().map(|file| text::slashed(file)).collect();
    let detail = format!(
        "On Linux neither `npx skills add` nor Claude Code finds {}, as the letter case is wrong.",
        text::quoted(&paths)
    );
    let finding = Finding::new(&rules::MISNAMED_FILE, paths.first()?, Facts::of(&paths), detail);
    Some(files.into_iter().fold(finding, |finding, file| finding.at(file, None)))
}

/// Not tracking a skill in an agent folder is how people keep it to themselves.
fn untracked(skills: &[&Delivery]) -> Option<Finding> {
    let is_missed = |skill: &&Delivery| {
        skill.untracked && skill.ships() && Exclusion::of_folder(skill.folder()).is_none()
    };
    let missed: Vec<&Delivery> = skills.iter().copied().filter(is_missed).collect();
    let name = match missed[..] {
        [] => return None,
        [only] => only.name.clone(),
        _ => "untracked skills".to_owned(),
    };
    let (count, names) = (count_of(&missed), names_of(&missed));
    let detail = format!(
        "Git does not track {count}, which only an install from this working copy can find: {names}."
    );
    Some(about(&rules::UNTRACKED_SKILL, name, detail, &missed))
}

fn too_large(skill: &Delivery) -> Option<Finding> {
    let (Some(PluginMiss::Unreadable(cause)), Some(_)) = (&skill.plugin_gap, &skill.document) else {
        return None;
    };
    let detail = format!("Claude Code leaves `{}` out of its plugin, as the file is {cause}.", skill.name);
    let facts = Facts::of(["in-plugin", &skill.name]).and(cause.facts.clone());
    let finding = Finding::new(&reading::UNREADABLE_FILE, text::slashed(&skill.path), facts, detail);
    let fix = "Move most of it into reference files beside it.";
    Some(
        finding
            .severity(Severity::Error)
            .at(&skill.path, None)
            .fix(fix)
            .concerning([Channel::Plugins], Stake::Mistake),
    )
}

/// Entries whose source, a folder of this repository, has no skill of that name any more.
pub fn stale_lock(Distribution { channels, skills, .. }: &Distribution) -> Option<Finding> {
    let locks = match &channels.locks {
        Ok(locks) => locks,
        Err(error) => return Some(reading::unreadable(Path::new(LOCK_FILE), error)),
    };
    let by_name = group(skills, |skill| Some(skill.name.to_lowercase()));
    // What the entry once installed is no source of it.
    let is_stale = |lock: &&LocalLock| {
        let mut namesakes = by_name.get(&lock.name.to_lowercase()).into_iter().flatten();
        !namesakes.any(|it| {
            it.path.starts_with(&lock.source)
                && !matches!(it.fate, InstallerFate::Reached(_, Outcome::Locked))
        })
    };
    let stale: Vec<&LocalLock> = locks.iter().filter(is_stale).collect();
    let names: Vec<&str> = stale.iter().map(|lock| lock.name.as_str()).collect();
    let quoted = text::quoted(&names);
    let detail = format!(
        "{LOCK_FILE} still has {quoted}, and its source has no such skill. `skills experimental_install` fails, or leaves it out without a word."
    );
    let fix = format!(
        "Delete {quoted} from {LOCK_FILE}. `skills remove` would also delete any folder of that name in skills/."
    );
    let finding = Finding::new(&rules::STALE_LOCK, *names.first()?, Facts::of(&names), detail).fix(fix);
    Some(stale.iter().fold(finding, |finding, lock| finding.at(LOCK_FILE, lock.line)))
}
