//! Skills that are offered to everyone, although they were written for work on the repository.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::intent;
use super::wording::{about, count_of, names_of};
use crate::audit::distribution::delivery::InstallerFate;
use crate::audit::distribution::miss_reason::shown;
use crate::audit::distribution::{Delivery, Distribution, rules};
use crate::audit::grouping::group;
use crate::host::installer::{self, Step};
use crate::model::{Channel, Finding, Severity, Stake};
use crate::repo::Exclusion;
use crate::sys::text;

/// The folder that gives a skill away as a development skill or a fixture.
fn private_folder(skill: &Delivery) -> Option<PathBuf> {
    installer::agent_folder(&skill.path).or_else(|| {
        let by_fallback = matches!(skill.fate, InstallerFate::Reached(Step::WholeTree, _));
        let is_private =
            || matches!(Exclusion::of_folder(skill.folder()), Some(Exclusion::Fixture | Exclusion::Backup));
        (by_fallback && is_private()).then(|| skill.path.iter().take(1).collect())
    })
}

/// A skill that a plugin loads, or that is also published from elsewhere, is meant to be public.
pub fn leaked<'a>(skills: &[&'a Delivery]) -> Vec<&'a Delivery> {
    let (private, public): (Vec<&Delivery>, Vec<&Delivery>) =
        skills.iter().partition(|skill| skill.loads.is_empty() && private_folder(skill).is_some());
    let published: FxHashSet<&str> = public.iter().map(|skill| skill.name.as_str()).collect();
    let leaks =
        |skill: &&Delivery| skill.offered() && !skill.untracked && !published.contains(skill.name.as_str());
    private.into_iter().filter(leaks).collect()
}

pub fn check(leaked: &[&Delivery], strays: &[&Delivery], found: &Distribution) -> Vec<Finding> {
    // The finding about the fallback already names the strays, with the same fix.
    if leaked.is_empty() || !strays.is_empty() {
        return Vec::new();
    }
    let withheld = found.skills.iter().filter(|skill| skill.withheld());
    let marked: FxHashMap<&str, &Delivery> = withheld.map(|skill| (skill.name.as_str(), skill)).collect();
    let is_public = |skill: &Delivery| {
        skill.exclusion.is_none() && (private_folder(skill).is_none() || !skill.loads.is_empty())
    };
    let publishes = found.skills.iter().any(|skill| is_public(skill) && (skill.ships() || !skill.mirrored));
    let folders = group(leaked.iter().copied(), |skill| private_folder(skill));
    let weighed = |(folder, skills): (&PathBuf, &Vec<&Delivery>)| {
        let finding =
            finding(folder, skills, &marked, publishes).concerning([Channel::Installer], Stake::Mistake);
        match publishes && is_port(folder, skills, found) {
            true => finding
                .excused("That may be meant: the folder is a version of the repository for another agent."),
            false => finding,
        }
    };
    folders.iter().map(weighed).collect()
}

/// Whether another agent's folder holds at least as many namesakes of published skills as it `leaks`.
fn is_port(folder: &Path, leaks: &[&Delivery], found: &Distribution) -> bool {
    let published = found.skills.iter().filter(|skill| private_folder(skill).is_none());
    let published: FxHashSet<&str> = published.map(|skill| skill.name.as_str()).collect();
    let is_ported =
        |skill: &&Delivery| skill.path.starts_with(folder) && published.contains(skill.name.as_str());
    intent::is_for_another_agent(leaks[0]) && found.skills.iter().filter(is_ported).count() >= leaks.len()
}

fn finding(
    folder: &Path,
    skills: &[&Delivery],
    marked: &FxHashMap<&str, &Delivery>,
    publishes: bool,
) -> Finding {
    let (count, names) = (count_of(skills), names_of(skills));
    let mut detail =
        format!("Everyone who runs `npx skills add` is offered {count} through {}: {names}.", shown(folder));
    let copies = skills.iter().filter_map(|skill| marked.get(skill.name.as_str()));
    let copies: Vec<String> = copies.map(|copy| text::slashed(&copy.path)).collect();
    let severity = if !copies.is_empty() {
        detail += &format!(" Marking {} as internal hides that copy alone.", text::quoted(copies));
        Severity::Error
    } else if publishes {
        Severity::Error
    } else {
        detail += " The repository publishes nothing else, so this may be meant.";
        Severity::Note
    };
    about(&rules::LEAKED_SKILL, text::slashed(folder), detail, skills).severity(severity)
}
