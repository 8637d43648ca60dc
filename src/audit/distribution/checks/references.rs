//! Files that a skill sends the model to, and that are missing or do not travel with it.

use std::path::Path;

use super::wording::name_or_count;
use crate::audit::distribution::{Delivery, rules};
use crate::audit::grouping::{group, group_pairs, singly_or_together};
use crate::audit::synergy;
use crate::bake;
use crate::host::Channels;
use crate::model::{Channel, Facts, Finding, Rule, SKILL_FILE, Severity, Stake};
use crate::repo::references::{PathForm, Reference, Whereabouts};
use crate::sys::text;

/// How many paths a finding names. Its places have them all.
const NAMED: usize = 5;
/// Pages for people, which a skill may point at without needing them.
const PAGES: [&str; 5] = ["readme", "license", "changelog", "contributing", "attribution"];

/// Verbs after which a path may be one that the skill makes.
const WRITING: [&str; 6] = ["save", "write", "create", "generate", "store", "append"];

/// What goes wrong with a path. Each is a finding of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Dead,
    /// Dead, and perhaps of no consequence.
    MaybeDead,
    /// A plugin's install lacks it, and so does the installer's.
    OutsidePlugin,
    OutsideSkill,
}

/// One skill, and its paths that have one fault.
type Faulty<'a> = (&'a Delivery, Vec<&'a Reference>);

pub fn check(channels: &Channels, skills: &[&Delivery]) -> Vec<Finding> {
    let shipped = skills.iter().filter(|skill| skill.ships() && !skill.in_agent_folder());
    let faulty = shipped.flat_map(|&skill| {
        let by_fault = group(&skill.references, |reference| fault(channels, skill, reference));
        by_fault.into_iter().map(move |(fault, references)| (fault, (skill, references)))
    });
    let findings = |(fault, faulty): (Fault, Vec<Faulty>)| {
        let habit = match fault {
            Fault::Dead => "links",
            Fault::MaybeDead => "paths",
            Fault::OutsidePlugin => "files outside plugins",
            Fault::OutsideSkill => "files outside skills",
        };
        let own = |(skill, _): &Faulty| format!("{} ({habit})", skill.name);
        singly_or_together(&faulty, habit, own, |name, faulty| finding(fault, name, faulty))
    };
    group_pairs(faulty).into_iter().flat_map(findings).collect()
}

fn fault(channels: &Channels, skill: &Delivery, reference: &Reference) -> Option<Fault> {
    let file = match &reference.whereabouts {
        Whereabouts::Moved(_) => return Some(Fault::Dead),
        Whereabouts::Nowhere if is_doubtful(reference) => return Some(Fault::MaybeDead),
        Whereabouts::Nowhere => return Some(Fault::Dead),
        Whereabouts::Outside(file) => file,
    };
    let name = text::file_name(file).to_lowercase();
    if file.ends_with(SKILL_FILE) || PAGES.iter().any(|page| name.starts_with(page)) {
        return None;
    }
    let plugins = skill.loads.iter().filter_map(|load| channels.marketplace.plugins[load.plugin].folder());
    // Claude Code puts a copy in place of a link, so a linked skill has left its neighbours behind.
    if plugins.clone().any(|folder| !file.starts_with(folder)) {
        return Some(Fault::OutsidePlugin);
    }
    // Whoever installs both skills has them side by side.
    let is_next_door =
        |above: &Path| above.parent() == skill.folder().parent() && channels.holds_skill(above);
    let is_reached = reference.form != PathForm::FromPlugin && file.ancestors().any(is_next_door);
    (skill.offered() && !is_reached).then_some(Fault::OutsideSkill)
}

/// Whether the path may be an example or an output, follows the name of what holds it, only leads to another skill,
/// or is baked text, which the self-check answers for.
fn is_doubtful(Reference { written, form, lead, .. }: &Reference) -> bool {
    let follows_a_name = lead.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '`').ends_with('`');
    let is_written = lead.to_lowercase().split_whitespace().rev().take(8).any(|word| WRITING.contains(&word));
    synergy::is_led_aside(lead)
        || is_written
        || (*form == PathForm::Bare && follows_a_name)
        || written.ends_with(SKILL_FILE)
        || bake::is_named_as_a_reference(written)
}

fn finding(fault: Fault, name: String, faulty: &[Faulty]) -> Finding {
    let skills: Vec<&Delivery> = faulty.iter().map(|&(skill, _)| skill).collect();
    let paths: Vec<(&Delivery, &Reference)> =
        faulty.iter().flat_map(|(skill, references)| references.iter().map(|&one| (*skill, one))).collect();
    let (who, files) = (name_or_count(&skills), text::count(paths.len(), "file"));
    let points = if skills.len() == 1 { "points" } else { "point" };
    let (rule, outcome): (&Rule, _) = match fault {
        Fault::Dead => (&rules::DEAD_LINK, "that the model will not find"),
        Fault::MaybeDead => (&rules::DEAD_LINK, "that the model will not find, and may not need"),
        Fault::OutsidePlugin => {
            (&rules::OUTSIDE_SKILL, "outside the plugin's folder, which is all that Claude Code installs")
        }
        Fault::OutsideSkill => {
            (&rules::OUTSIDE_SKILL, "outside the skill's folder, which is all that `npx skills add` installs")
        }
    };
    let facts =
        Facts::of(paths.iter().flat_map(|(skill, one)| [text::slashed(&skill.path), one.written.clone()]));
    let distinct = text::distinct(paths.iter().map(|(_, one)| one.written.as_str()));
    let named = text::list_first(NAMED, distinct.iter().map(|written| format!("`{written}`")));
    let finding = Finding::new(rule, name, facts, format!("{who} {points} at {files} {outcome}: {named}."));
    let finding = paths.iter().fold(finding, |finding, (skill, one)| finding.at(&skill.path, one.line));
    let finding =
        finding.quoting(paths.iter().filter_map(|&(skill, one)| found_at(skill, one)).take(NAMED).collect());
    match fault {
        Fault::Dead => finding,
        Fault::MaybeDead => finding.severity(Severity::Note),
        Fault::OutsidePlugin => finding.concerning([Channel::Plugins, Channel::Installer], Stake::Mistake),
        Fault::OutsideSkill => finding.concerning([Channel::Installer], Stake::Layout),
    }
}

fn found_at(skill: &Delivery, Reference { written, form, whereabouts, .. }: &Reference) -> Option<String> {
    let variable = if *form == PathForm::FromPlugin { "${CLAUDE_PLUGIN_ROOT}/" } else { "" };
    let really = match whereabouts {
        Whereabouts::Outside(file) => format!("is {}", text::slashed(file)),
        Whereabouts::Moved(file) => format!("seems to mean `{}`", text::slashed(file)),
        Whereabouts::Nowhere => return None,
    };
    Some(format!("In `{}`, `{variable}{written}` {really}", skill.name))
}
