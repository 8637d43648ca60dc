//! What a contested name costs the people who install a repository.
//!
//! On a machine the files are where they are. A repository's are not installed yet, and it may say how they will be.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::host::{Level, Loaded, Loadout};
use crate::model::{Channel, Finding, Kind, Stake};

/// A prefix on this many of a repository's own commands is no accident.
const FEWEST_PREFIXED: usize = 2;

/// How a repository's files outside plugins are installed.
pub struct Installation {
    /// Its commands call each other `/PREFIX:NAME`, so its own installer puts them in a folder of that name.
    command_prefix: Option<String>,
}

impl Installation {
    /// `None` for a machine.
    pub fn of(loadout: &Loadout) -> Option<Installation> {
        loadout.is_repository().then(|| Installation { command_prefix: command_prefix(loadout) })
    }

    /// Ties a finding about the name of `side` to the channels through which it gets that name.
    pub fn weighed(&self, finding: Finding, side: &Loaded) -> Finding {
        match (side.origin.level, side.file.kind, &self.command_prefix) {
            (Level::Plugin, ..) => finding.concerning([Channel::Plugins], Stake::Mistake),
            (Level::Repository, Kind::Command, Some(prefix)) => finding.excused(&format!(
                "That holds only for a plain copy: the commands call each other `/{prefix}:NAME`, so they seem to be installed under that prefix."
            )),
            (Level::Repository, Kind::Skill, _) => {
                finding.concerning([Channel::Installer, Channel::Copy], Stake::Layout)
            }
            (Level::Repository, ..) => finding.concerning([Channel::Copy], Stake::Layout),
            _ => finding,
        }
    }
}

fn command_prefix(loadout: &Loadout) -> Option<String> {
    let is_loose_command =
        |one: &&Loaded| one.origin.level == Level::Repository && one.file.kind == Kind::Command;
    let commands = || loadout.components.iter().filter(is_loose_command);
    let names: FxHashSet<&str> = commands().map(|one| one.name.as_str()).collect();
    let mut prefixed: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
    for command in commands() {
        let words = command.file.document.text.split(|c: char| !c.is_alphanumeric() && !"/:-_".contains(c));
        let calls = words.filter_map(|word| word.strip_prefix('/')?.split_once(':'));
        for (prefix, name) in calls.filter(|(_, name)| names.contains(name)) {
            prefixed.entry(prefix).or_default().insert(name);
        }
    }
    let (prefix, called) = prefixed.into_iter().max_by_key(|(prefix, called)| (called.len(), *prefix))?;
    (called.len() >= FEWEST_PREFIXED).then(|| prefix.to_owned())
}
