//! How many characters the listing may have.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::build::BuildListing;
use super::model::ModelSize;
use crate::host::claude::settings::HostSettings;
use crate::sys::text;

/// The default of `skillListingMaxDescChars`.
pub const ENTRY_CAP: usize = 1536;
const FRACTION: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Limits {
    /// In tokens.
    pub window: usize,
    pub bytes_per_token: usize,
    pub fraction: f64,
    /// `SLASH_COMMAND_TOOL_CHAR_BUDGET`, which replaces the three above.
    pub fixed: Option<usize>,
    /// For one entry's text.
    #[serde(rename = "entry_cap")]
    pub cap: usize,
    /// Whether Claude Code's bundled skills are listed too.
    #[serde(rename = "bundled_skills")]
    pub bundled: bool,
}

/// What the user says the limits are, over any that were read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stated {
    pub window: Option<usize>,
    pub bytes_per_token: Option<usize>,
    pub fraction: Option<f64>,
    pub fixed: Option<usize>,
    pub cap: Option<usize>,
    pub no_bundled: bool,
}

impl Stated {
    /// Whether it says how large the budget is.
    pub fn sets_budget(&self) -> bool {
        self.has_formula() || self.fixed.is_some()
    }

    fn has_formula(&self) -> bool {
        self.window.is_some() || self.bytes_per_token.is_some() || self.fraction.is_some()
    }
}

impl Limits {
    /// For a user with no settings.
    pub fn usual(build: &BuildListing) -> Limits {
        Limits::of(build, &HostSettings::default())
    }

    pub fn of(build: &BuildListing, settings: &HostSettings) -> Limits {
        let ModelSize { window, bytes_per_token } = build.size_of_model(settings);
        let fraction = settings.get("skillListingBudgetFraction").and_then(Value::as_f64);
        let cap = settings.get("skillListingMaxDescChars").and_then(Value::as_u64);
        Limits {
            window,
            bytes_per_token,
            fraction: fraction.filter(|&share| share > 0.0).unwrap_or(FRACTION),
            fixed: settings.number("SLASH_COMMAND_TOOL_CHAR_BUDGET"),
            cap: cap.and_then(|cap| usize::try_from(cap).ok()).unwrap_or(ENTRY_CAP),
            bundled: settings.has_bundled_skills(),
        }
    }

    /// Either half of an older model's size, stated alone, brings the other.
    pub fn with(self, stated: Stated) -> Limits {
        let older = ModelSize::OLDER;
        let is_older = stated.window.is_some_and(|window| window <= older.window)
            || stated.bytes_per_token == Some(older.bytes_per_token);
        let usual = if is_older { self.on_an_older_model() } else { self };
        Limits {
            window: stated.window.unwrap_or(usual.window),
            bytes_per_token: stated.bytes_per_token.unwrap_or(usual.bytes_per_token),
            fraction: stated.fraction.unwrap_or(self.fraction),
            fixed: stated.fixed.or(self.fixed.filter(|_| !stated.has_formula())),
            cap: stated.cap.unwrap_or(self.cap),
            bundled: self.bundled && !stated.no_bundled,
        }
    }

    pub fn on_an_older_model(self) -> Limits {
        let ModelSize { window, bytes_per_token } = ModelSize::OLDER;
        Limits { window, bytes_per_token, ..self }
    }

    pub fn budget(&self) -> usize {
        let share = self.window as f64 * self.bytes_per_token as f64 * self.fraction;
        self.fixed.unwrap_or(share as usize).max(1)
    }
}

/// What the budget rests on.
impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.fixed.is_some() {
            return f.write_str("a fixed budget");
        }
        let percent = (self.fraction * 1e6).round() / 1e4;
        let window = text::thousands(self.window);
        write!(f, "{percent}% of a {window}-token window at {} characters a token", self.bytes_per_token)
    }
}
