//! The skill listing: what Claude Code tells the model about each skill, and what it drops to fit.

mod builtins;
mod entry;
mod limits;
mod usage;

use rustc_hash::{FxHashMap, FxHashSet};

pub use entry::{Exemption, Fate, ListingEntry, Standing, entry_length, fit, joined, length};
pub use limits::{ENTRY_CAP, Limits, Stated};
pub use usage::priorities;

use crate::host::loaded::Loaded;
use crate::host::loadout::Loadout;
use crate::model::Kind;

/// The entries of a loadout's listing and Claude Code's own, in its order. `priorities` are by name.
pub fn entries(loadout: &Loadout, limits: &Limits, priorities: &FxHashMap<String, f64>) -> Vec<ListingEntry> {
    let mut components: Vec<&Loaded> = loadout.components.iter().filter(|one| !one.is_agent()).collect();
    // Claude Code lists loose skills, loose commands, every plugin's commands, then every plugin's skills.
    components.sort_by_key(|&one| {
        let in_plugin = !one.origin.is_loose();
        (in_plugin, in_plugin == (one.file.kind == Kind::Skill), &one.component)
    });
    let mut entries: Vec<ListingEntry> =
        components.into_iter().filter_map(|one| ListingEntry::of(one, loadout)).collect();
    builtins::add_to(&mut entries, limits);

    let in_plugins: FxHashSet<&str> =
        loadout.loaded().filter(|one| one.plugin.is_some()).map(|one| one.name.as_str()).collect();
    for entry in &mut entries {
        entry.priority = priorities.get(&entry.name).copied().unwrap_or(0.0);
        let setting = loadout.settings.skill_override(&entry.name);
        entry.standing = match (entry.standing, setting) {
            _ if in_plugins.contains(entry.name.as_str()) => entry.standing,
            (unlisted @ Standing::Unlisted(_), _) => unlisted,
            (_, Some("name-only")) => Standing::NameOnly,
            (_, Some("user-invocable-only")) => Standing::Unlisted(Exemption::UserOnly),
            (_, Some("off")) => Standing::Unlisted(Exemption::SwitchedOff),
            (standing, _) => standing,
        };
    }
    entries.retain(|entry| entry.file.is_some() || !matches!(entry.standing, Standing::Unlisted(_)));
    entries
}
