//! Skills that are offered to everyone, although they were written for work on the repository.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::wording::{about, count_of, names_of};
use crate::audit::distribution::delivery::InstallerFate;
use crate::audit::distribution::exclusion::Exclusion;
use crate::audit::distribution::miss_reason::shown;
use crate::audit::distribution::{Delivery, Distribution, rules};
use crate::audit::grouping::group;
use crate::host::installer::{self, Step};
use crate::model::{Finding, Severity};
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
    folders.iter().map(|(folder, skills)| finding(folder, skills, &marked, publishes)).collect()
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
