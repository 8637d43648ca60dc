//! Files that do not load because another has their name, or is the same file.

use std::collections::BTreeMap;

use super::health::plugin_command;
use super::sides::{self, Likeness};
use crate::audit::collision::rules;
use crate::host::claude::installs::InstalledPlugin;
use crate::host::loaded::{InstalledComponent, Status};
use crate::model::{Finding, Kind, Severity};
use crate::sys::text;

type Side<'a> = &'a InstalledComponent;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Contest {
    Levels,
    Kinds,
    OneFolder,
    /// Two plugins that have one name.
    Namesakes,
}

impl Contest {
    fn between(winner: Side, loser: Side) -> Contest {
        let folder = |side: Side| {
            side.path.ancestors().find(|above| above.ends_with(".claude")).map(ToOwned::to_owned)
        };
        if winner.kind != loser.kind {
            Contest::Kinds
        } else if winner.origin != loser.origin
            || (winner.origin.is_loose() && folder(winner) != folder(loser))
        {
            Contest::Levels
        } else if winner.plugin == loser.plugin {
            Contest::OneFolder
        } else {
            Contest::Namesakes
        }
    }
}

pub fn findings(components: &[InstalledComponent], plugins: &[InstalledPlugin]) -> Vec<Finding> {
    let mut contests: BTreeMap<(usize, Contest), Vec<Side>> = BTreeMap::new();
    let mut links: BTreeMap<_, Vec<(Side, Side)>> = BTreeMap::new();
    for loser in components {
        match loser.status {
            Status::LostTo(index) => {
                contests.entry((index, Contest::between(&components[index], loser))).or_default().push(loser);
            }
            // Under one name, a second way to a file changes nothing.
            Status::SameFileAs(index) if components[index].name != loser.name => {
                let first = &components[index];
                links.entry((&loser.origin, &first.origin)).or_default().push((first, loser));
            }
            _ => {}
        }
    }
    let mut namesakes: BTreeMap<&str, Vec<(Side, Side)>> = BTreeMap::new();
    let mut findings = Vec::new();
    for ((index, contest), losers) in contests {
        let winner = &components[index];
        match contest {
            Contest::Levels => findings.push(shadowed(winner, &losers)),
            Contest::Kinds => findings.push(command_and_skill(winner, &losers)),
            Contest::OneFolder => findings.push(twice_in_a_folder(winner, &losers)),
            Contest::Namesakes => {
                namesakes
                    .entry(&winner.origin.source)
                    .or_default()
                    .extend(losers.iter().map(|&loser| (winner, loser)));
            }
        }
    }
    findings.extend(namesakes.iter().map(|(namespace, pairs)| one_plugin_name(namespace, pairs, plugins)));
    findings.extend(links.values().map(|pairs| one_file(pairs)));
    findings
}

fn shadowed(winner: Side, losers: &[Side]) -> Finding {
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
        sides::opening(&sides::named(winner)),
        sides::listed(hidden)
    );
    let how = if winner.is_agent() {
        "change `name` in"
    } else if winner.kind == Kind::Skill {
        "rename the folder of"
    } else {
        "rename"
    };
    let fix = match is_harmless {
        true => "Remove one of the copies, or make it a link to the other.".to_owned(),
        false => format!(
            "To keep both, {how} {}; otherwise remove the one you do not want.",
            text::slashed(&losers[0].path)
        ),
    };
    sides::finding(
        &rules::SHADOWED,
        sides::subject(&winner.name, winner),
        detail,
        &[&[winner], losers].concat(),
    )
    .severity(if is_harmless { Severity::Note } else { Severity::Warning })
    .winner(sides::placed(winner))
    .fix(fix)
}

fn command_and_skill(winner: Side, losers: &[Side]) -> Finding {
    let mut both = [&[winner], losers].concat();
    both.sort_by_key(|side| side.kind != Kind::Command);
    let hidden =
        sides::listed(losers.iter().map(|loser| format!("the {} {}", loser.origin.level, loser.kind)));
    let detail = format!(
        "`{}` is defined by both a command and a skill. Typing it runs the {} {}, never {hidden}, which some builds still list.",
        winner.name, winner.origin.level, winner.kind
    );
    sides::finding(&rules::COMMAND_VS_SKILL, &winner.name, detail, &both).winner(format!(
        "{} ({})",
        winner.kind,
        text::slashed(&winner.path)
    ))
}

/// Claude Code takes these in the order that the file system lists them.
fn twice_in_a_folder(first: Side, others: &[Side]) -> Finding {
    let is_ordered = !first.origin.is_loose();
    let detail = format!(
        "{} of {} have the name `{}`, and only {} loads.",
        text::count(others.len() + 1, &first.kind.to_string()),
        if is_ordered { format!("the {}", first.origin) } else { format!("the {} folder", first.origin) },
        first.name,
        if is_ordered { "the first" } else { "one of them, by the order of the file system," },
    );
    sides::finding(
        &rules::DUPLICATE_IN_FOLDER,
        sides::subject(&first.name, first),
        detail,
        &[&[first], others].concat(),
    )
    .winner(if is_ordered { sides::placed(first) } else { "unclear".to_owned() })
}

fn one_plugin_name(namespace: &str, pairs: &[(Side, Side)], plugins: &[InstalledPlugin]) -> Finding {
    let id =
        |side: Side| side.plugin.and_then(|index| plugins.get(index)).map_or(namespace, |plugin| &plugin.id);
    let (winner, loser) = pairs[0];
    let detail = format!(
        "`{}` and `{}` both load as `{namespace}`. The first was enabled first, and hides the other's {}.",
        id(winner),
        id(loser),
        sides::quoted(pairs.iter().map(|(_, loser)| loser.name.as_str())),
    );
    let files: Vec<Side> = pairs.iter().flat_map(|&(winner, loser)| [winner, loser]).collect();
    sides::finding(&rules::PLUGIN_DUPLICATE, format!("{namespace}:*"), detail, &files)
        .severity(Severity::Warning)
        .winner(sides::placed(winner))
        .fix(format!("Keep one of them, as with `{}`.", plugin_command("disable", id(loser))))
}

fn one_file(pairs: &[(Side, Side)]) -> Finding {
    let (first, later) = pairs[0];
    let each =
        pairs.iter().map(|(first, later)| format!("`{}` is the same file as `{}`", later.name, first.name));
    let detail = format!("{}. A file loads once, here under its {} name.", sides::listed(each), first.origin);
    let files: Vec<Side> = pairs.iter().flat_map(|&(first, later)| [first, later]).collect();
    sides::finding(&rules::SAME_FILE, sides::subject(&later.name, later), detail, &files)
        .winner(sides::placed(first))
}
