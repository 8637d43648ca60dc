//! How much each skill has been used, which decides who keeps a description.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::host::claude::locations::Locations;
use crate::sys::{ReadError, json};

const WEEK_MILLISECONDS: f64 = 7.0 * 86_400_000.0;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StateFile {
    skill_usage: FxHashMap<String, UseCount>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct UseCount {
    usage_count: f64,
    /// In milliseconds since 1970.
    last_used_at: f64,
}

/// Each skill's uses by its listed name. They lose half their weight each week, down to a tenth.
pub fn priorities(locations: &Locations) -> Result<FxHashMap<String, f64>, ReadError> {
    let state = locations.state_file().map(|path| json::read_optional::<StateFile>(&path)).transpose()?;
    let now = jiff::Timestamp::now().as_millisecond() as f64;
    let weight = |usage: UseCount| {
        usage.usage_count * 0.5_f64.powf((now - usage.last_used_at) / WEEK_MILLISECONDS).max(0.1)
    };
    let used = state.flatten().unwrap_or_default().skill_usage;
    Ok(used.into_iter().map(|(name, usage)| (name, weight(usage))).collect())
}
