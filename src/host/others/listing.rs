//! Which of several skills gets a name, and which descriptions fit in what the model is shown.

use std::collections::{BTreeMap, BTreeSet};

use super::loadout::{HostSkill, Rivalry, Visibility};
use super::table::{HostTable, Listing, Namesakes};
use crate::host::Level;
use crate::model::Kind;

/// `skills` are in falling order of precedence, but that every skill goes before any command.
pub fn settle(table: &HostTable, skills: &mut [HostSkill]) {
    skills.sort_by_key(|skill| skill.kind != Kind::Skill);
    let mut by_name: BTreeMap<String, Vec<&mut HostSkill>> = BTreeMap::new();
    for skill in skills.iter_mut() {
        if let Some(listed) = skill.loaded() {
            by_name.entry(listed.name.clone()).or_default().push(skill);
        }
    }
    by_name.into_values().filter(|rivals| rivals.len() > 1).for_each(|rivals| contest(table, rivals));
    if let Listing::Budget(room) = table.listing {
        spend(room, skills);
    }
}

fn contest(table: &HostTable, rivals: Vec<&mut HostSkill>) {
    // Plugins keep their skills apart, unless a skill from outside any plugin takes the name from them all.
    let skills = rivals.iter().filter(|rival| rival.kind == Kind::Skill);
    let plugins: Option<BTreeSet<String>> = skills.map(|skill| skill.plugin.clone()).collect();
    let mut to_qualify = plugins.filter(|plugins| plugins.len() > 1);
    for (place, rival) in rivals.into_iter().enumerate() {
        let Ok(listed) = &mut rival.verdict else { continue };
        listed.rivalry = match (table.namesakes, &mut to_qualify) {
            (Namesakes::Ambiguous, _) => Rivalry::Ambiguous,
            (Namesakes::AnyWins, _) => Rivalry::Varies,
            (Namesakes::FirstWins, Some(plugins)) => match rival.plugin.as_ref() {
                Some(plugin) if rival.kind == Kind::Skill && plugins.remove(plugin) => {
                    listed.name = format!("{plugin}:{}", listed.name);
                    Rivalry::Qualified
                }
                _ => Rivalry::Loses,
            },
            (Namesakes::FirstWins, None) if place == 0 => Rivalry::Wins,
            (Namesakes::FirstWins, None) => Rivalry::Loses,
        };
    }
}

/// Whole entries are listed by level and then by name, until one does not fit.
fn spend(room: usize, skills: &mut [HostSkill]) {
    /// The tags around one entry's name, description and level.
    const MARKUP: usize = 87;
    let mut entries: Vec<_> = skills
        .iter_mut()
        .filter_map(|skill| {
            let (rank, level) = match skill.level {
                Level::Project => (0, "project"),
                Level::Plugin => (2, "plugin"),
                _ => (1, "user"),
            };
            Some(((skill.kind != Kind::Skill, rank), level, skill.verdict.as_mut().ok()?))
        })
        .filter(|(.., listed)| listed.visibility == Visibility::Described && listed.rivalry != Rivalry::Loses)
        .collect();
    entries.sort_by(|a, b| (a.0, &a.2.name).cmp(&(b.0, &b.2.name)));
    let mut spent = 0;
    for (_, level, listed) in entries {
        spent += MARKUP + level.len() + listed.name.len() + listed.description_length;
        if spent > room {
            listed.visibility = Visibility::OverBudget;
        }
    }
}

/// In UTF-16 units, once it is escaped for XML.
pub fn length_in_markup(text: &str) -> usize {
    let length = |c: char| match c {
        '<' | '>' => "&lt;".len(),
        '&' => "&amp;".len(),
        '"' | '\'' => "&quot;".len(),
        _ => c.len_utf16(),
    };
    text.chars().map(length).sum()
}
