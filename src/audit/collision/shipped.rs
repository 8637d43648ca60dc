//! What a contested name costs the people who install a repository.
//!
//! On a machine the files are where they are. A repository's are not installed yet, and it may say how they will be.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::host::{Level, Loaded, Loadout};
use crate::model::{Channel, Finding, Kind, Stake};

/// A prefix on this many of a repository's own names is no accident.
const FEWEST_PREFIXED: usize = 2;

/// How a repository's files outside plugins are installed.
pub struct Installation<'a> {
    loadout: &'a Loadout,
    /// Its commands call each other `/PREFIX:NAME`, so its own installer puts them in a folder of that name.
    /// Finding that out takes reading them all, and most repositories contest no name.
    command_prefix: OnceCell<Option<String>>,
    /// Likewise its skills, which only a plugin can give a prefix.
    skill_prefix: OnceCell<Option<String>>,
}

impl<'a> Installation<'a> {
    /// `None` for a machine.
    pub fn of(loadout: &'a Loadout) -> Option<Installation<'a>> {
        let (command_prefix, skill_prefix) = Default::default();
        loadout.is_repository().then_some(Installation { loadout, command_prefix, skill_prefix })
    }

    fn prefix(&self, kind: Kind) -> Option<&str> {
        let known = match kind {
            Kind::Command => &self.command_prefix,
            Kind::Skill => &self.skill_prefix,
            Kind::Agent => return None,
        };
        known.get_or_init(|| own_prefix(self.loadout, kind)).as_deref()
    }

    /// Ties a finding about the name of `side` to the channels through which it gets that name.
    pub fn weighed(&self, finding: Finding, side: &Loaded) -> Finding {
        let kind = side.file.kind;
        // Claude Code does not look inside a category's folder; the installer takes the skill out of it.
        let is_in_a_category = side.file.path.starts_with("skills") && side.file.path.iter().count() > 3;
        match side.origin.level {
            Level::Plugin => finding.concerning([Channel::Plugins], Stake::Mistake),
            Level::Repository if let Some(prefix) = self.prefix(kind) => finding.excused(&format!(
                "That holds only for a plain copy: the {kind}s call each other `/{prefix}:NAME`, so they seem to be installed under that prefix."
            )),
            Level::Repository if kind != Kind::Skill => finding.concerning([Channel::Copy], Stake::Layout),
            Level::Repository if is_in_a_category => finding.concerning([Channel::Installer], Stake::Layout),
            Level::Repository => finding.concerning([Channel::Installer, Channel::Copy], Stake::Layout),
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
