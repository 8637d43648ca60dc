//! Names that two skills share, that install to one folder, or that differ from their folder's.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::intent;
use super::wording::{about, count_of, names_of};
use crate::audit::distribution::delivery::InstallerFate;
use crate::audit::distribution::miss_reason::{PluginMiss, shown};
use crate::audit::distribution::{Delivery, rules};
use crate::audit::grouping::group;
use crate::host::installer::{Outcome, install_folder};
use crate::model::{Channel, Finding, Kind, Stake};
use crate::sys::text;

/// More clashes than this between the same two folders are one copied folder.
const MOST_CLASHES: usize = 3;

pub fn check(skills: &[&Delivery]) -> Vec<Finding> {
    duplicates(skills).into_iter().chain(same_install_folder(skills)).chain(unlike_folder(skills)).collect()
}

/// A skill that the installer drops, and the one that has its name.
#[derive(Clone, Copy)]
struct Clash<'a> {
    winner: &'a Delivery,
    loser: &'a Delivery,
}

impl Clash<'_> {
    /// Whether one plugin loads both, or both are copied from one folder. Two plugins keep their names apart.
    fn holds_without_the_installer(&self) -> bool {
        let Clash { winner, loser } = self;
        match (&winner.loads[..], &loser.loads[..]) {
            ([], []) => winner.home() == loser.home(),
            (kept, lost) => kept.iter().any(|one| lost.iter().any(|other| one.plugin == other.plugin)),
        }
    }
}

fn duplicates(skills: &[&Delivery]) -> Vec<Finding> {
    let offered: FxHashMap<&Path, &Delivery> =
        skills.iter().filter(|skill| skill.offered()).map(|&skill| (skill.path.as_path(), skill)).collect();
    let shipped_twice =
        |skill: &Delivery| matches!(skill.plugin_gap, Some(PluginMiss::Beaten(Kind::Skill, _)));
    let clashes = skills.iter().filter_map(|&loser| match &loser.fate {
        InstallerFate::Reached(_, Outcome::NameTaken(file)) if !loser.mirrored => {
            Some(Clash { winner: offered.get(file.as_path())?, loser })
        }
        _ => None,
    });
    let clashes = clashes.filter(|clash| !shipped_twice(clash.winner) && !shipped_twice(clash.loser));
    let by_homes = group(clashes, |clash| Some((clash.winner.home(), clash.loser.home())));
    let (wholesale, single): (Vec<_>, Vec<_>) = by_homes
        .into_iter()
        .partition(|((kept, lost), clashes)| kept != lost && clashes.len() > MOST_CLASHES);
    let by_name =
        group(single.into_iter().flat_map(|(_, clashes)| clashes), |clash| Some(&clash.winner.name));

    let wholesale = wholesale.iter().map(|((kept, lost), clashes)| copied_folder(kept, lost, clashes));
    wholesale.chain(by_name.values().map(|clashes| one_name(clashes))).collect()
}

fn one_name(clashes: &[Clash]) -> Finding {
    let winner = clashes[0].winner;
    let losers: Vec<&Delivery> = clashes.iter().map(|clash| clash.loser).collect();
    let identical = losers.iter().all(|loser| loser.same_text(winner));
    let risk = " Their text is identical today, so an edit to the wrong one would reach nobody.";
    let detail = format!(
        "{} files are named `{}`. `npx skills add` offers {}, and silently drops {}.{}",
        losers.len() + 1,
        winner.name,
        text::slashed(&winner.path),
        text::quoted(losers.iter().map(|loser| text::slashed(&loser.path))),
        if identical { risk } else { "" },
    );
    let all = [&[winner], losers.as_slice()].concat();
    weighed(
        about(&rules::DUPLICATE_NAME, &winner.name, detail, &all).winner(text::slashed(&winner.path)),
        clashes,
    )
}

fn copied_folder(kept: &Path, lost: &Path, clashes: &[Clash]) -> Finding {
    let losers: Vec<&Delivery> = clashes.iter().map(|clash| clash.loser).collect();
    let detail = format!(
        "{} in {} differ from their namesakes in {}, which `npx skills add` offers in their place: {}.",
        count_of(&losers),
        shown(lost),
        shown(kept),
        names_of(&losers)
    );
    let name = format!("{} and {}", text::slashed(kept), text::slashed(lost));
    weighed(about(&rules::DUPLICATE_NAME, name, detail, &losers).winner(text::slashed(kept)), clashes)
}

fn weighed(finding: Finding, clashes: &[Clash]) -> Finding {
    if let Some(clash) = clashes.iter().find(|clash| clash.holds_without_the_installer()) {
        return finding.concerning([clash.loser.way_to_claude_code(), Channel::Installer], Stake::Mistake);
    }
    let finding = finding.concerning([Channel::Installer], Stake::Layout);
    let all =
        |test: fn(&Delivery) -> bool| clashes.iter().all(|clash| test(clash.loser) && !test(clash.winner));
    if all(intent::is_for_another_agent) {
        finding.excused("That looks meant: what it drops is a version for another agent.")
    } else if all(intent::is_unreleased) {
        finding.excused("To judge by its folder's name, what it drops is not meant to be installed.")
    } else {
        finding
    }
}

fn same_install_folder(skills: &[&Delivery]) -> Vec<Finding> {
    let folders = group(skills.iter().copied(), |skill| skill.offered().then(|| install_folder(&skill.name)));
    let is_unnamed = |skill: &&Delivery| !skill.name.contains(|c: char| c.is_ascii_alphanumeric());
    let finding = |(folder, skills): (String, Vec<&Delivery>)| {
        let (names, has_no_name) = (names_of(&skills), skills.iter().any(is_unnamed));
        let detail = match skills.len() {
            1 if !has_no_name => return None,
            1 => format!(
                "`npx skills add` installs {names} into `{folder}`, so users get `/{folder}`, and the next such skill overwrites it."
            ),
            _ => format!(
                "`npx skills add` offers {names} as different skills, and each installs into `{folder}`: whoever takes more than one keeps only the last."
            ),
        };
        let finding = about(&rules::SAME_INSTALL_FOLDER, folder, detail, &skills);
        let finding = match has_no_name || skills.iter().any(|skill| !skill.name.is_ascii()) {
            true => finding.fix("Give each a `name` of ASCII letters, digits and hyphens: the installer drops every other character."),
            false => finding,
        };
        Some(finding.concerning([Channel::Installer], Stake::Layout))
    };
    folders.into_iter().filter_map(finding).collect()
}

/// One note for them all: it is a habit of the repository, and rarely a slip.
fn unlike_folder(skills: &[&Delivery]) -> Option<Finding> {
    let differs = |skill: &&Delivery| {
        skill.ships() && skill.folder().file_name().is_some_and(|folder| folder != skill.name.as_str())
    };
    let unlike: Vec<&Delivery> = skills.iter().copied().filter(differs).collect();
    let (first, rest) = unlike.split_first()?;
    let name = if rest.is_empty() { &first.name } else { "skill names" };
    let others = match rest.len() {
        0 => String::new(),
        n => format!(" The same goes for {}: {}.", text::count(n, "other"), names_of(rest)),
    };
    let detail = format!(
        "`{}` is in the folder {}, so the installer and Claude Code know it by different names.{others}",
        first.name,
        shown(first.folder())
    );
    Some(about(&rules::NAME_UNLIKE_FOLDER, name, detail, &unlike))
}
