//! What a contested name costs the people who install a repository.
//!
//! On a machine the files are where they are. A repository's are not installed yet, and it may say how they will be.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::host::{Level, Loaded, Loadout};
use crate::model::{Channel, Finding, Kind, Stake};

/// A prefix on this many of a repository's own names is no accident.
const FEWEST_PREFIXED: usize = 2;

/// How a repository's files outside plugins are installed.
pub struct Installation {
    /// Its commands call each other `/PREFIX:NAME`, so its own installer puts them in a folder of that name.
    command_prefix: Option<String>,
    /// Likewise its skills, which only a plugin can give a prefix.
    skill_prefix: Option<String>,
}

impl Installation {
    /// `None` for a machine.
    pub fn of(loadout: &Loadout) -> Option<Installation> {
        loadout.is_repository().then(|| Installation {
            command_prefix: own_prefix(loadout, Kind::Command),
            skill_prefix: own_prefix(loadout, Kind::Skill),
        })
    }

    /// Ties a finding about the name of `side` to the channels through which it gets that name.
    pub fn weighed(&self, finding: Finding, side: &Loaded) -> Finding {
        let kind = side.file.kind;
        let prefix = match kind {
            Kind::Command => self.command_prefix.as_ref(),
            Kind::Skill => self.skill_prefix.as_ref(),
            Kind::Agent => None,
        };
        // Claude Code does not look inside a category's folder; the installer takes the skill out of it.
        let is_in_a_category = side.file.path.starts_with("skills") && side.file.path.iter().count() > 3;
        match (side.origin.level, kind, prefix) {
            (Level::Plugin, ..) => finding.concerning([Channel::Plugins], Stake::Mistake),
            (Level::Repository, _, Some(prefix)) => finding.excused(&format!(
                "That holds only for a plain copy: the {kind}s call each other `/{prefix}:NAME`, so they seem to be installed under that prefix."
            )),
            (Level::Repository, Kind::Skill, _) if is_in_a_category => finding.concerning([Channel::Installer], Stake::Layout),
            (Level::Repository, Kind::Skill, _) => {
                finding.concerning([Channel::Installer, Channel::Copy], Stake::Layout)
            }
            (Level::Repository, ..) => finding.concerning([Channel::Copy], Stake::Layout),
            _ => finding,
        }
    }
}

fn loose(loadout: &Loadout, kind: Kind) -> impl Iterator<Item = &Loaded> {
    loadout
        .components
        .iter()
        .filter(move |one| one.origin.level == Level::Repository && one.file.kind == kind)
}

/// The prefix by which the loose components of one kind call each other.
fn own_prefix(loadout: &Loadout, kind: Kind) -> Option<String> {
    let names: FxHashSet<&str> = loose(loadout, kind).map(|one| one.name.as_str()).collect();
    let mut prefixed: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
    for text in loose(loadout, kind).map(|one| &one.file.document.text) {
        let is_inside = |c: char| c.is_alphanumeric() || "-_".contains(c);
        for (at, _) in text.match_indices(':') {
            let (lead, rest) = (text[..at].trim_end_matches(is_inside), &text[at + 1..]);
            let name = &rest[..rest.len() - rest.trim_start_matches(is_inside).len()];
            let is_marked = lead.ends_with('/') || (kind == Kind::Skill && lead.ends_with('`'));
            if is_marked && lead.len() < at && names.contains(name) {
                prefixed.entry(&text[lead.len()..at]).or_default().insert(name);
            }
        }
    }
    let (prefix, called) = prefixed.into_iter().max_by_key(|(prefix, called)| (called.len(), *prefix))?;
    // A catalogue may hold a few skills that were taken out of some plugin.
    let fewest = if kind == Kind::Skill { names.len() / 4 } else { 0 };
    (called.len() >= FEWEST_PREFIXED.max(fewest)).then(|| prefix.to_owned())
}
