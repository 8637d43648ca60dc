//! One sentence for each trouble, in a finding and in the story of one skill.

use super::trouble::{Occurrence, Trouble, Unseen, Way};
use crate::audit::grouping::{group, group_pairs};
use crate::host::others::{
    self, GapCause, HostLoadout, HostSkill, Namesakes, PluginGap, RefusalCause, Rivalry,
};
use crate::model::{Flaw, Hosts, Kind};
use crate::sys::text;

/// Stands in a sentence for the skills or plugins that it is about.
const THEM: &str = "\0";

/// What happens, with the hosts and the skills that fare alike in one sentence.
pub fn sentences(occurrences: &[&Occurrence]) -> String {
    let is_alone = occurrences.iter().all(|one| one.place() == occurrences[0].place());
    let any_host = Hosts::all();
    let by_outcome = group(occurrences, |one| Some(frame(one, &any_host, is_alone)));
    let mut sentences = Vec::new();
    for alike in by_outcome.values() {
        let by_mention = group(alike, |one| Some(mention(one))).into_iter();
        let on_hosts =
            by_mention.map(|(mention, all)| (all.iter().map(|one| one.host).collect::<Hosts>(), mention));
        for (hosts, mentions) in group_pairs(on_hosts) {
            let sentence = frame(alike[0], &hosts, is_alone);
            sentences.push(sentence.replacen(THEM, &text::list_first(5, mentions), 1));
        }
    }
    sentences.join(" ")
}

/// What becomes of one of a loadout's files: that it loads, if it does, then each trouble, and the cure of a refusal.
pub fn story(loadout: &HostLoadout, way: Way, skill: &HostSkill) -> Vec<String> {
    let (title, sigil) = (loadout.host.title(), others::table(loadout.host).sigil);
    let loads = skill.loaded().map(|listed| format!("{title} loads it as `{sigil}{}`.", listed.name));
    let told = Occurrence::of(loadout, way, skill).into_iter().filter_map(|one| {
        let of_it = || frame(&one, &Hosts::from_iter([one.host]), true).replacen(THEM, "it", 1);
        match one.trouble {
            Trouble::Renamed(_) => None,
            Trouble::Refused(_) => Some(format!("{} {}", of_it(), one.remedy())),
            Trouble::RunsUserOnly | Trouble::Unseen(_) => Some(of_it()),
            _ => Some(sentences(&[&one])),
        }
    });
    loads.into_iter().chain(told).collect()
}

pub fn gap_story(loadout: &HostLoadout, gap: &PluginGap) -> String {
    let one = Occurrence { host: loadout.host, way: Way::Plugins, trouble: Trouble::Gap(gap), skill: None };
    format!("{} {}", sentences(&[&one]), one.remedy())
}

fn mention(one: &Occurrence) -> String {
    let (name, listed) = (one.subject(), one.skill.and_then(HostSkill::listed));
    match (one.trouble, one.skill.map(|skill| skill.kind)) {
        (Trouble::Renamed(listed), _) => format!("`{name}` as `{}`", listed.name),
        (Trouble::SameName { first, outcome: Rivalry::Wins, .. }, _) => {
            format!("`{name}` ({})", text::slashed(&first.path))
        }
        (Trouble::SameName { .. }, _) => format!("`{name}`"),
        (Trouble::BuiltinSkill(_), _) => format!("`{}`", listed.map_or(&name, |listed| &listed.name)),
        (Trouble::BuiltinCommand, _) => format!("`/{}`", listed.map_or(&name, |listed| &listed.name)),
        (Trouble::Gap(gap), _) => match &gap.cause {
            GapCause::Unreached(files) => format!("`{name}` ({})", text::count(files.len(), "skill")),
            _ => format!("`{name}`"),
        },
        (_, Some(Kind::Command)) => format!("the command `{name}`"),
        _ => format!("`{name}`"),
    }
}

/// `is_alone` where the sentence is about one file, and so can give a line.
fn frame(one: &Occurrence, hosts: &Hosts, is_alone: bool) -> String {
    let they = |verb| hosts.doing(verb);
    match one.trouble {
        Trouble::Refused(refusal) => match &refusal.cause {
            RefusalCause::Flawed(Flaw::Yaml { .. }) if !is_alone => {
                format!("{} {THEM}: the frontmatter is not valid YAML.", they("refuse"))
            }
            cause => format!("{} {THEM}: {cause}.", they("refuse")),
        },
        Trouble::Gap(gap) => match &gap.cause {
            GapCause::Unreached(_) => {
                format!("{} skills that Claude Code loads from the plugin {THEM}.", they("overlook"))
            }
            GapCause::Plugin(cause) => format!("{} cannot install {THEM}: {cause}.", hosts.titles()),
            cause => format!("{} cannot add the marketplace: {cause}.", hosts.titles()),
        },
        Trouble::Renamed(listed) if listed.stray_namespace.is_some() => {
            format!("{} {THEM}, because of a plugin.json in or above the skill's folder.", they("load"))
        }
        Trouble::Renamed(_) => format!("{} {THEM}.", they("load")),
        Trouble::SameName { first, outcome, .. } => match outcome {
            Rivalry::Ambiguous => {
                format!("{} every skill named {THEM}, and that name then runs neither.", they("list"))
            }
            Rivalry::Varies => {
                format!("{} one skill named {THEM}, and which one varies from run to run.", they("keep"))
            }
            Rivalry::Qualified => {
                format!("{} the plugin's name before each skill named {THEM}.", they("put"))
            }
            _ => format!("{} only the first {} named {THEM}.", they("keep"), first.kind),
        },
        Trouble::BuiltinSkill(Namesakes::Ambiguous) => {
            format!("{} a skill named {THEM} too, and that name then runs neither.", they("ship"))
        }
        Trouble::BuiltinSkill(_) => {
            format!("{} a skill named {THEM}, which this one replaces.", they("ship"))
        }
        Trouble::BuiltinCommand => {
            format!("{} {THEM} for a built-in command, so typing it does not run the skill.", they("keep"))
        }
        Trouble::RunsUserOnly => {
            format!("{} `disable-model-invocation`, so the model can run {THEM} unasked.", they("ignore"))
        }
        Trouble::Unseen(Unseen::NamesOnly) => {
            format!("{} the model names and paths, and no description.", they("show"))
        }
        Trouble::Unseen(Unseen::OverBudget) => format!(
            "With everything installed, {} out of room for descriptions, and the model gets only a name for {THEM}.",
            they("run")
        ),
        Trouble::Unseen(Unseen::NoDescription) => {
            format!("{} {THEM} from the model, as there is no description.", they("hide"))
        }
        Trouble::Unseen(Unseen::WhenToUse) => {
            format!("{} `when_to_use` out of what the model is told about {THEM}.", they("leave"))
        }
        Trouble::Unseen(Unseen::CutAtComment) => {
            format!(
                "{} ` #` for a comment, which cuts short what the model is told about {THEM}.",
                they("take")
            )
        }
    }
}
