//! Files that do not load because another has their name, or is the same file.

use std::collections::BTreeMap;
use std::path::Path;

use super::health::plugin_command;
use super::rules;
use super::shipped::Installation;
use super::wording::{self, Likeness};
use crate::audit::grouping::{group, singly_or_together};
use crate::host::claude::{self, Plugin};
use crate::host::{LoadStatus, Loaded, Loadout};
use crate::model::{Finding, Kind, SKILL_FILE, Severity};
use crate::rank;
use crate::sys::text;

/// A command of more lines than this has instructions of its own.
const LONGEST_WRAPPER: usize = 15;
const OWN_NAMES: &str = "Give each its own `name`, or remove the one you do not want.";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Contest {
    Levels,
    Kinds,
    OneFolder,
    /// Two plugins that have one name.
    Namesakes,
}

impl Contest {
    fn between(winner: &Loaded, loser: &Loaded) -> Contest {
        fn folder(side: &Loaded) -> Option<&Path> {
            side.file.path.ancestors().find(|above| above.ends_with(claude::FOLDER))
        }
        let is_nested = winner.origin.is_loose() && folder(winner) != folder(loser);
        if winner.file.noun() != loser.file.noun() {
            Contest::Kinds
        } else if winner.origin != loser.origin || is_nested {
            Contest::Levels
        } else if winner.plugin == loser.plugin {
            Contest::OneFolder
        } else {
            Contest::Namesakes
        }
    }
}

pub fn findings(loadout: &Loadout, installation: Option<&Installation>) -> Vec<Finding> {
    let Loadout { components, plugins, .. } = loadout;
    let mut contests: BTreeMap<(usize, Contest), Vec<&Loaded>> = BTreeMap::new();
    let mut links: BTreeMap<_, Vec<(&Loaded, &Loaded)>> = BTreeMap::new();
    for loser in components {
        match loser.status {
            LoadStatus::LostTo(index) => {
                contests.entry((index, Contest::between(&components[index], loser))).or_default().push(loser);
            }
            // Under one name, a second way to a file changes nothing.
            LoadStatus::SameFileAs(index) if components[index].name != loser.name => {
                let first = &components[index];
                links.entry((&loser.origin, &first.origin)).or_default().push((first, loser));
            }
            _ => {}
        }
    }
    let (mut findings, mut namesakes, mut collapsed) = (Vec::new(), Vec::new(), Vec::new());
    for ((index, contest), losers) in contests {
        let winner = &components[index];
        match contest {
            Contest::Kinds => findings.push(command_and_skill(winner, &losers, installation)),
            Contest::OneFolder if loadout.is_repository() && winner.is_agent() => {
                collapsed.push((winner, losers))
            }
            // In a repository, one name on two skills is the distribution audit's: there the installer picks the winner.
            _ if loadout.is_repository() => {}
            Contest::Levels => findings.push(shadowed(winner, &losers)),
            Contest::OneFolder => findings.push(twice_in_a_folder(winner, &losers)),
            Contest::Namesakes => namesakes.extend(losers.iter().map(|&loser| (winner, loser))),
        }
    }
    let own = |(winner, _): &Collapsed| wording::subject(&winner.name, winner);
    findings.extend(singly_or_together(&collapsed, "agents", own, collapsed_agents));
    let namesakes = group(namesakes, |&(winner, _)| Some(&winner.origin.source));
    findings.extend(namesakes.iter().map(|(namespace, pairs)| one_plugin_name(namespace, pairs, plugins)));
    findings.extend(links.values().filter(|_| !loadout.is_repository()).map(|pairs| one_file(pairs)));
    findings
}

fn shadowed(winner: &Loaded, losers: &[&Loaded]) -> Finding {
    let likenesses: Vec<Likeness> = losers.iter().map(|loser| Likeness::of(winner, loser)).collect();
    let hidden = losers.iter().zip(&likenesses).map(|(loser, likeness)| {
        let how = match likeness {
            Likeness::SameFile | Likeness::Identical => "an identical copy",
            Likeness::Diverged => "a diverged copy",
            Likeness::Unrelated => "whose text has diverged entirely",
        };
        format!("the {} one ({how})", loser.origin)
    });
    let is_harmless = likenesses.iter().all(|likeness| likeness.is_same());
    let consequence = if is_harmless {
        "an edit there would have no effect"
    } else {
        "what it says never reaches the model"
    };
    let why = if winner.origin == losers[0].origin { ", being nearer," } else { "" };
    let detail = format!(
        "{}{why} wins. Claude Code ignores {}, so {consequence}.",
        text::capitalised(&wording::named(winner)),
        wording::listed(hidden)
    );
    let how = match winner.file.kind {
        _ if winner.file.is_workflow() => "change `meta.name` in",
        Kind::Agent => "change `name` in",
        Kind::Skill => "change the folder and the `name` of",
        Kind::Command => "rename",
    };
    let path = text::slashed(&losers[0].file.path);
    let fix = match is_harmless {
        true => "Remove one of the copies, or make it a link to the other.".to_owned(),
        false => format!("To keep both, {how} {path}; otherwise remove the one you do not want."),
    };
    let sides = [&[winner], losers].concat();
    wording::finding(&rules::SHADOWED, wording::subject(&winner.name, winner), detail, &sides)
        .severity(if is_harmless { Severity::Note } else { Severity::Warning })
        .fix(fix)
}

fn command_and_skill(winner: &Loaded, losers: &[&Loaded], installation: Option<&Installation>) -> Finding {
    let mut both = [&[winner], losers].concat();
    both.sort_by_key(|side| side.file.kind != Kind::Command);
    let hidden = wording::listed(
        losers.iter().map(|loser| format!("the {} {}", loser.origin.level, loser.file.noun())),
    );
    let detail = format!(
        "`{}` is defined by both a {} and a {}. Typing it runs the {} {}, never {hidden}, which some builds still list.",
        winner.name,
        both[0].file.noun(),
        both[both.len() - 1].file.noun(),
        winner.origin.level,
        winner.file.noun()
    );
    let fix = format!("Remove or rename the {}.", both[0].file.noun());
    let finding = wording::offering_rename(
        wording::finding(&rules::COMMAND_VS_SKILL, &winner.name, detail, &both).fix(fix),
        both[0],
    )
    .formerly(&rules::COMMAND_VS_SKILL, wording::former_name(winner))
    .winner(format!("{} ({})", winner.file.noun(), text::slashed(&winner.file.path)));
    match installation {
        Some(_) if losers.iter().all(|loser| does_the_same(winner, loser)) => {
            finding.excused("Little is lost, as either leads to the skill's instructions.")
        }
        Some(_) if losers.iter().all(|loser| is_left_over(winner, loser)) => {
            finding.excused("Little is lost, as the hidden one is deprecated or is described alike.")
        }
        Some(installation) => installation.weighed(finding, both[0]),
        None => finding,
    }
}

/// A command that loses only had to call the skill. One that wins has to read the skill's file: calling it by
/// name would run the command again.
fn does_the_same(winner: &Loaded, loser: &Loaded) -> bool {
    let (runs, lost) = (winner.file.document.body(), loser.file.document.body());
    let name = winner.short_name();
    let wraps = match winner.file.kind {
        Kind::Command => runs.contains(&format!("{name}/{SKILL_FILE}")),
        _ => {
            let calls = |line: &str| line.contains(name) && line.to_lowercase().contains("skill");
            lost.lines().filter(|line| !line.trim().is_empty()).count() <= LONGEST_WRAPPER
                && lost.lines().any(calls)
        }
    };
    wraps || runs.split_whitespace().eq(lost.split_whitespace())
}

fn is_left_over(winner: &Loaded, loser: &Loaded) -> bool {
    let [ours, lost] = [winner, loser].map(|side| side.file.document.fields.text("description"));
    lost.is_some_and(|lost| rank::is_retired(&lost) || ours.is_some_and(|ours| ours == lost))
}

/// Of two workflows or commands, Claude Code takes the one that the file system lists first or last.
fn twice_in_a_folder(first: &Loaded, others: &[&Loaded]) -> Finding {
    let is_ordered = !first.file.is_workflow() && (first.is_agent() || !first.origin.is_loose());
    let detail = format!(
        "{} of {} have the name `{}`, and only {} loads.",
        text::count(others.len() + 1, &first.file.noun()),
        if first.origin.is_loose() {
            format!("the {} folder", first.origin)
        } else {
            format!("the {}", first.origin)
        },
        first.name,
        if is_ordered {
            text::slashed(&first.file.path)
        } else {
            "one of them, by the order of the file system,".into()
        },
    );
    let sides = [&[first], others].concat();
    let name = wording::subject(&first.name, first);
    let finding = wording::finding(&rules::DUPLICATE_IN_FOLDER, name, detail, &sides);
    let finding = if first.is_agent() { finding.fix(OWN_NAMES) } else { finding };
    if is_ordered { finding } else { finding.winner("unclear") }
}

/// The agent that loads, and the others of its folder that have its name.
type Collapsed<'a> = (&'a Loaded, Vec<&'a Loaded>);

fn collapsed_agents(name: String, all: &[Collapsed]) -> Finding {
    if let [(winner, losers)] = all {
        return twice_in_a_folder(winner, losers);
    }
    let sides: Vec<&Loaded> =
        all.iter().flat_map(|(winner, losers)| [&[*winner], &losers[..]].concat()).collect();
    let detail = format!(
        "{} have only {} between them, and of each name only the last by its path loads: {}.",
        text::count(sides.len(), "agent"),
        text::count(all.len(), "name"),
        wording::quoted(all.iter().map(|(winner, _)| winner.name.as_str())),
    );
    wording::finding(&rules::DUPLICATE_IN_FOLDER, name, detail, &sides)
        .winner(Finding::NO_WINNER)
        .fix(OWN_NAMES)
}

fn one_plugin_name(namespace: &str, pairs: &[(&Loaded, &Loaded)], plugins: &[Plugin]) -> Finding {
    let id = |side: &Loaded| side.plugin.map_or(namespace, |index| &plugins[index].id);
    let (winner, loser) = pairs[0];
    let detail = format!(
        "`{}` and `{}` both load as `{namespace}`. The first was enabled first, and hides the other's {}.",
        id(winner),
        id(loser),
        wording::quoted(pairs.iter().map(|(_, loser)| loser.name.as_str())),
    );
    let files: Vec<&Loaded> = pairs.iter().flat_map(|&(winner, loser)| [winner, loser]).collect();
    wording::finding(&rules::PLUGIN_DUPLICATE, format!("{namespace}:*"), detail, &files)
        .severity(Severity::Warning)
        .fix(format!("Keep one of them, as with `{}`.", plugin_command("disable", id(loser))))
}

fn one_file(pairs: &[(&Loaded, &Loaded)]) -> Finding {
    let (first, later) = pairs[0];
    let each =
        pairs.iter().map(|(first, later)| format!("`{}` is the same file as `{}`", later.name, first.name));
    let detail =
        format!("{}. A file loads once, here under its {} name.", wording::listed(each), first.origin);
    let files: Vec<&Loaded> = pairs.iter().flat_map(|&(first, later)| [first, later]).collect();
    wording::finding(&rules::SAME_FILE, wording::subject(&later.name, later), detail, &files)
}
