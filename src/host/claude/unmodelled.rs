//! What a machine has that changes what loads, and that skillvet does not replay.

use serde_json::Value;

use super::locations::Locations;
use super::settings::HostSettings;
use crate::sys::{Disk, text};

const VARIABLES: [&str; 4] =
    ["CLAUDE_CODE_PLUGIN_DIRS", "CLAUDE_CODE_PLUGIN_SEED_DIR", "CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_SIMPLE"];
const POLICIES: [&str; 2] = ["blockedMarketplaces", "strictKnownMarketplaces"];

/// A few words for each.
pub fn met(disk: &Disk, locations: &Locations, settings: &HostSettings) -> Vec<String> {
    let synced = ["skills/synced", "plugins/synced"].map(|name| Some(locations.config_folder()?.join(name)));
    let synced = synced.into_iter().flatten().filter(|folder| disk.is_folder(folder));
    let synced =
        synced.map(|folder| format!("what is synced from an account into {}", text::slashed(&folder)));
    let variables = VARIABLES.into_iter().filter(|name| settings.variable(name).is_some());
    let policies = POLICIES.into_iter().filter(|key| settings.managed(key).is_some());
    let denied =
        settings.files.iter().filter_map(|file| file.values.get("permissions")?["deny"].as_array()).flatten();
    let denied = denied
        .filter_map(Value::as_str)
        .filter(|rule| ["Skill", "Agent(", "Task("].iter().any(|it| rule.starts_with(it)));
    let untrusted = locations.untrusted_above(disk).into_iter();
    let untrusted = untrusted
        .map(|folder| format!("what is withheld of {}, which you have not trusted", text::slashed(&folder)));
    let named = variables.chain(policies).map(|name| format!("`{name}`"));
    synced
        .chain(untrusted)
        .chain(named)
        .chain(denied.map(|rule| format!("the denied permission `{rule}`")))
        .collect()
}
