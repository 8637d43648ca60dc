//! Which model a session uses, and how much context that has.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelSize {
    /// In tokens.
    pub window: usize,
    pub bytes_per_token: usize,
}

impl ModelSize {
    /// Claude 3 to 4.6.
    pub const OLDER: ModelSize = ModelSize { window: 200_000, bytes_per_token: 4 };
    pub const LONG_WINDOW: usize = 1_000_000;
}

/// What Claude Code goes by in a model's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generation {
    Older,
    Current,
    /// Another maker's, or a name of a gateway's own.
    Unknown,
}

impl Generation {
    /// With `is_remapped`, Opus 4 and 4.1 stand for the current Opus.
    pub fn of(model: &str, is_remapped: bool) -> Generation {
        // A number of more than two digits is a release date.
        static VERSION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"claude-(?:([a-z]+)-)?(\d)(?:[-.](\d\d?)\b)?").expect("the pattern is fixed")
        });
        let Some(found) = VERSION.captures(model) else { return Generation::Unknown };
        let part = |index| found.get(index).map(|part| part.as_str());
        match (part(1), &found[2], part(3).unwrap_or("0")) {
            (Some("opus"), "4", "0" | "1") if is_remapped => Generation::Current,
            (None, "3", _) | (Some(_), "4", "0" | "1" | "5" | "6") => Generation::Older,
            _ => Generation::Current,
        }
    }
}
