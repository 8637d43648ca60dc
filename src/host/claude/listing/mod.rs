//! The skill listing: what Claude Code tells the model about each skill, and what it drops to fit.
//!
//! `entries` lists a loadout's skills with those of the `build`. `fit` then gives each `entry` its fate, within the
//! `limits` that the settings and the `model` set, the most used by `usage` first.

mod agents;
mod build;
mod entry;
mod limits;
mod model;
mod usage;

use rustc_hash::{FxHashMap, FxHashSet};

pub use agents::{AgentEntry, agents};
pub use build::BuildListing;
pub use entry::{Exemption, Fate, ListingEntry, Standing, entry_length, fit, joined, length};
pub use limits::{ENTRY_CAP, Limits, Stated};
pub use usage::priorities;

use self::build::OwnEntry;
use crate::host::claude::Setting;
use crate::host::loaded::Loaded;
use crate::host::loadout::Loadout;
use crate::model::Kind;

/// Of Claude Code's own entries these are commands, and compete like anybody's skill.
const COMPETING: [&str; 2] = ["init", "security-review"];
/// It comes from a built-in plugin, so `disableBundledSkills` leaves it.
const ALWAYS_LISTED: &str = "plugin-authoring";

/// The parts of the listing, in its order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    LooseSkills,
    LooseCommands,
    PluginWorkflows,
    LooseWorkflows,
    PluginCommands,
    PluginSkills,
}

impl Section {
    fn of(one: &Loaded) -> Section {
        match (one.origin.is_loose(), one.file.kind) {
            (true, _) if one.file.is_workflow() => Section::LooseWorkflows,
            (false, _) if one.file.is_workflow() => Section::PluginWorkflows,
            (true, Kind::Skill) => Section::LooseSkills,
            (true, _) => Section::LooseCommands,
            (false, Kind::Skill) => Section::PluginSkills,
            (false, _) => Section::PluginCommands,
        }
    }
}

/// The entries of a loadout's listing and Claude Code's own, in its order. `priorities` are by name.
pub fn entries(
    loadout: &Loadout,
    build: &BuildListing,
    limits: &Limits,
    priorities: &FxHashMap<String, f64>,
) -> Vec<ListingEntry> {
    let mut components: Vec<&Loaded> = loadout.components.iter().filter(|one| !one.is_agent()).collect();
    components.sort_by_key(|&one| {
        (Section::of(one), one.file.is_workflow().then(|| one.name.to_lowercase()), &one.component)
    });
    let mut entries: Vec<ListingEntry> =
        components.into_iter().filter_map(|one| ListingEntry::of(one, loadout)).collect();
    let taken: FxHashSet<&str> =
        loadout.loaded().filter(|one| !one.is_agent()).map(|one| one.name.as_str()).collect();
    for OwnEntry { name, length } in
        build.entries.iter().filter(|own| !taken.contains(own.name.as_str())).cloned()
    {
        let standing =
            if COMPETING.contains(&name.as_str()) { Standing::Competes } else { Standing::Bundled };
        let is_listed = limits.bundled || name == ALWAYS_LISTED;
        let own = ListingEntry {
            name,
            origin: "Claude Code".to_owned(),
            length,
            standing,
            ..ListingEntry::default()
        };
        entries.extend(is_listed.then_some(own));
    }

    let in_plugins: FxHashSet<&str> =
        loadout.loaded().filter(|one| one.plugin.is_some()).map(|one| one.name.as_str()).collect();
    for entry in &mut entries {
        entry.priority = priorities.get(&entry.name).copied().unwrap_or(0.0);
        let setting = loadout.settings.skill_override(&entry.name);
        entry.standing = match (entry.standing, setting) {
            _ if in_plugins.contains(entry.name.as_str()) => entry.standing,
            (unlisted @ Standing::Unlisted(_), _) => unlisted,
            (_, Some(Setting::NameOnly)) => Standing::NameOnly,
            (_, Some(Setting::UserOnly)) => Standing::Unlisted(Exemption::UserOnly),
            (_, Some(Setting::Off)) => Standing::Unlisted(Exemption::SwitchedOff),
            (standing, _) => standing,
        };
    }
    entries.retain(|entry| entry.file.is_some() || !matches!(entry.standing, Standing::Unlisted(_)));
    entries
}
