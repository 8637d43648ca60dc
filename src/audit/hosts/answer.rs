//! What one name runs on another host, on this machine.

use schemars::JsonSchema;
use serde::Serialize;

use super::remedy;
use crate::audit::collision::Holder;
use crate::host::others::machine::PassedOver;
use crate::host::others::{self, HostLoadout, HostSkill, Namesakes, Rivalry, Visibility};
use crate::model::{Doc, Kind, Tone};
use crate::sys::text;

#[derive(Debug, Serialize, JsonSchema)]
pub struct HostAnswer {
    pub name: String,
    /// Whether nothing answers to it, and nothing on disk is waiting to.
    free: bool,
    /// Null where nothing does, or where that varies.
    runs: Option<Holder>,
    others: Vec<Holder>,
    verdict: String,
}

impl HostAnswer {
    pub fn of(typed: &str, loadout: &HostLoadout, passed_over: &[PassedOver]) -> HostAnswer {
        let (table, title) = (others::table(loadout.host), loadout.host.title());
        let name = typed.trim().trim_start_matches(['/', '$']);
        let is_meant = |skill: &&HostSkill| {
            skill.listed().is_some_and(|it| it.name == name || it.contested_name == name)
                || skill.own_name().eq_ignore_ascii_case(name)
                || skill.kind == Kind::Skill
                    && skill.path.parent().is_some_and(|folder| folder.ends_with(name))
        };
        let meant = loadout.skills.iter().filter(is_meant);
        let (claimants, bystanders): (Vec<_>, Vec<_>) =
            meant.partition(|it| it.loaded().is_some_and(|it| it.name == name));
        let builtin = |noun: &str, fate: &str| Holder {
            what: format!("the built-in {noun} `{name}`"),
            path: None,
            fate: fate.to_owned(),
            fix: None,
        };
        let (has_command, has_skill) =
            (table.builtin_commands.contains(&name), table.builtin_skills.contains(&name));
        let is_ambiguous =
            table.namesakes == Namesakes::Ambiguous && claimants.len() + usize::from(has_skill) > 1;
        let (fate, of_builtin_skill) = match claimants.len() {
            _ if has_command => ("is left to the model", "runs"),
            _ if is_ambiguous => ("shares the name", "shares the name"),
            0 | 1 => ("runs", if claimants.is_empty() { "runs" } else { "is replaced" }),
            _ => ("may be the one that is kept", "is replaced"),
        };
        let mut others = Vec::from_iter(has_command.then(|| builtin("command", "runs")));
        others.extend(claimants.iter().map(|skill| holder(skill, fate.to_owned(), None)));
        others.extend(has_skill.then(|| builtin("skill", of_builtin_skill)));
        let is_claimed = !others.is_empty();
        let is_certain = has_command || is_claimed && !is_ambiguous && claimants.len() < 2;
        let runs = is_certain.then(|| others.remove(0));
        others.extend(bystanders.iter().map(|skill| bystander(skill, loadout)));
        let unreached =
            passed_over.iter().filter(|skill| skill.file.parent().is_some_and(|it| it.ends_with(name)));
        others.extend(unreached.map(|PassedOver { file, folder }| Holder {
            what: format!("the skill `{name}`"),
            path: Some(text::slashed(file)),
            fate: format!("lies where {title} does not look"),
            fix: Some(format!("Move its folder to {}.", text::slashed(&folder.join(name)))),
        }));

        let typed = format!("`{}{name}`", table.sigil);
        let free = !is_claimed && others.iter().all(|holder| holder.fix.is_none());
        let verdict = match &runs {
            Some(holder) => format!("On {title}, {typed} runs {}.", holder.what),
            None if is_ambiguous => {
                format!("On {title}, {typed} runs nothing, as several skills have that name.")
            }
            None if is_claimed => format!(
                "On {title}, {typed} runs one of several skills, and which one varies from run to run."
            ),
            None if free => {
                format!("On {title}, `{name}` is free: nothing that was read answers to {typed}.")
            }
            None => format!("On {title}, `{name}` is on disk and not loaded, so {typed} runs nothing."),
        };
        HostAnswer { name: name.to_owned(), free, runs, others, verdict }
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder> {
        self.runs.iter().chain(&self.others)
    }

    pub fn doc(&self) -> Doc {
        let mut doc = Doc::from(if self.free { Tone::Good } else { Tone::Caution }.of(&self.verdict));
        self.holders().for_each(|holder| holder.add_to(&mut doc));
        doc
    }
}

fn holder(skill: &HostSkill, fate: String, fix: Option<String>) -> Holder {
    let what = match &skill.plugin {
        Some(plugin) => format!("the {} `{}` of the plugin `{plugin}`", skill.kind, skill.own_name()),
        None => format!("the {} {} `{}`", skill.level, skill.kind, skill.own_name()),
    };
    Holder { what, path: Some(text::slashed(&skill.path)), fate, fix }
}

/// A file that goes by the name in some way, and has no claim on it.
fn bystander(skill: &HostSkill, loadout: &HostLoadout) -> Holder {
    let (fate, fix) = match &skill.verdict {
        Err(refusal) => (
            format!("is refused ({})", refusal.cause),
            Some(remedy::of_refusal(loadout.host, skill, refusal)),
        ),
        Ok(listed) if listed.visibility == Visibility::SwitchedOff => (
            "is switched off".to_owned(),
            Some(format!("Turn it on in {}'s settings.", loadout.host.title())),
        ),
        Ok(listed) if listed.rivalry == Rivalry::Loses => ("loses the name".to_owned(), None),
        Ok(listed) => (format!("answers only to `{}`", listed.name), None),
    };
    holder(skill, fate, fix)
}
